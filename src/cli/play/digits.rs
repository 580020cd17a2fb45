//! Draws seven-segment digits.

use ratatui::text::{Line, Span};

use super::theme::Theme;
use crate::sim::VirtualPanel;

/// The segment that each cell belongs to; `h` is the point, and capitals are upper half cells.
pub type Font = &'static [&'static str];

#[rustfmt::skip]
pub const LARGE: Font = &[
    "  aaaaa   ",
    " f     b  ",
    " f     b  ",
    " FgggggB  ",
    " e     c  ",
    " e     c  ",
    " EdddddC h",
];

#[rustfmt::skip]
pub const SMALL: Font = &[
    "  aaa   ",
    " f   b  ",
    " FgggB  ",
    " e   c  ",
    " EdddC h",
];

/// All of the panel's digits, on as many rows of them as `width` columns need.
pub fn lines(panel: &VirtualPanel, font: Font, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let front = panel.front();
    let fitted = front
        .digits
        .iter()
        .rev()
        .map(|place| place.map_or(0, |it| front.displays[it.display].fitted));
    let digits = Vec::from_iter(panel.all_segments().into_iter().zip(fitted));
    let rows = digits.chunks((width.saturating_sub(3) / font[0].len()).max(1));
    rows.flat_map(|digits| font.iter().map(|template| line(template, digits, theme))).collect()
}

/// Each of `digits` is the segments that are lit, and those that are there.
fn line(template: &str, digits: &[(u8, u8)], theme: &Theme) -> Line<'static> {
    let cell = |&(lit, fitted): &(u8, u8), cell: char| {
        let Some(segment) =
            "abcdefgh".find(cell.to_ascii_lowercase()).filter(|bit| fitted >> bit & 1 == 1)
        else {
            return " ".into();
        };
        let shape = match cell {
            'a' | 'd' | 'g' | 'h' => "▄",
            'A'..='Z' => "▀",
            _ => "█",
        };
        let style = if lit >> segment & 1 == 1 { Some(theme.segment) } else { theme.unlit_segment };
        style.map_or(" ".into(), |style| Span::styled(shape, style))
    };
    let cells = digits.iter().flat_map(|digit| template.chars().map(move |c| cell(digit, c)));
    Line::from_iter([" ".into()].into_iter().chain(cells).chain(["  ".into()])).style(theme.face())
}
