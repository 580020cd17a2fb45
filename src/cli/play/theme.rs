//! Colours. They only repeat what the shapes already say.

use ratatui::style::{Color, Style};

use crate::board::Colour;

#[derive(Clone, Copy)]
pub struct Theme {
    pub segment: Style,
    /// Without colour, unlit segments are not drawn.
    pub unlit_segment: Option<Style>,
    pub key: Style,
    pub faint: Style,
    pub alert: Style,
}

impl Theme {
    pub const COLOUR: Self = Self {
        segment: Style::new().fg(Color::Indexed(203)),
        unlit_segment: Some(Style::new().fg(Color::Indexed(236))),
        key: Style::new().fg(Color::Indexed(38)).bold(),
        faint: Style::new().fg(Color::Indexed(244)),
        alert: Style::new().fg(Color::Indexed(208)).bold(),
    };

    pub const PLAIN: Self = Self {
        segment: Style::new(),
        unlit_segment: None,
        key: Style::new().bold(),
        faint: Style::new(),
        alert: Style::new().bold(),
    };

    pub fn has_colour(&self) -> bool {
        self.unlit_segment.is_some()
    }

    pub fn led(&self, colour: Colour) -> Style {
        let index = match colour {
            Colour::Red => 196,
            Colour::Green => 40,
            Colour::Blue => 33,
            Colour::Yellow => 220,
            Colour::White => 255,
        };
        if self.has_colour() { Style::new().fg(Color::Indexed(index)) } else { Style::new() }
    }

    /// The display has a dark face of its own, so that it reads on a light terminal too.
    pub fn face(&self) -> Style {
        self.unlit_segment.map_or(Style::new(), |_| Style::new().bg(Color::Indexed(233)))
    }
}
