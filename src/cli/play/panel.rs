//! Draws the panel of a game with no board, which leaves room for the inspector beside it.

use ratatui::text::{Line, Span};

use super::theme::Theme;
use super::{App, board, digits};
use crate::design::guide::{Guide, Move};
use crate::design::panel::LEDS;

pub const WIDTH: u16 = 43;
pub const HEIGHT: u16 = 13;

pub fn lines(app: &App) -> Vec<Line<'static>> {
    let (panel, theme, guide) = (app.machine.panel(), &app.theme, &app.machine.design().guide);
    let front = panel.front();
    let mut lines = digits::lines(panel, digits::LARGE, WIDTH.into(), theme);

    let [left, right] = [1, 0].map(|half| caption(guide, half));
    lines.push(Line::styled(" ".repeat(WIDTH.into()), theme.face()));
    lines.push(Line::styled(format!("{:10}{left:17.16}{right}", ""), theme.faint));

    let is_closed = |contact: Option<_>| contact.is_some_and(|it| panel.is_closed(it));
    let key = |wanted: Move| guide.key_of(wanted).map(String::from).unwrap_or_default();
    lines.push(row("LEDs", theme, |place| {
        vec![" ".into(), board::lamp(app, 7 - usize::from(place)), "  ".into()]
    }));
    lines.push(row("switches", theme, |place| {
        let lever = board::lever(is_closed(front.switches[7 - usize::from(place)]), theme);
        vec![" ".into(), lever, Span::styled(key(Move::Flip(7 - place)), theme.key), " ".into()]
    }));
    lines.push(row("buttons", theme, |place| match place % 2 {
        0 => board::button(
            &key(Move::Press(place / 2 + 1)),
            is_closed(front.buttons[usize::from(place / 2)]),
            theme,
        ),
        _ => vec!["   ".into()],
    }));
    lines.push(row("hold", theme, |place| match place % 2 {
        0 => vec![Span::styled(format!("  {} ", key(Move::Latch(place / 2 + 1))), theme.key)],
        _ => vec!["    ".into()],
    }));
    lines
}

/// The labels that end in one half of the LED row.
fn caption(guide: &Guide, half: u32) -> String {
    let labels =
        guide.labels.iter().filter(|it| it.port == LEDS && it.bits.trailing_zeros() / 4 == half);
    Vec::from_iter(labels.map(|it| it.text.to_lowercase())).join(" ")
}

/// A caption, then eight places from left to right in two groups of four.
fn row(caption: &str, theme: &Theme, cell: impl Fn(u8) -> Vec<Span<'static>>) -> Line<'static> {
    let mut line = Line::from(Span::styled(format!(" {caption:8}"), theme.faint));
    line.extend((0..4).flat_map(&cell).chain([" ".into()]).chain((4..8).flat_map(&cell)));
    line
}
