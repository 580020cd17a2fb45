//! Draws the display, the LEDs, the switches and the buttons.

use ratatui::text::{Line, Span};

use super::App;
use super::controls::{LATCH_KEYS, PRESS_KEYS, SWITCH_KEYS};
use super::theme::Theme;

pub const WIDTH: u16 = 43;
pub const HEIGHT: u16 = 13;

/// The segment that each cell belongs to; `h` is the point, and capitals are upper half cells.
const DIGIT: [&str; 7] = [
    "  aaaaa   ",
    " f     b  ",
    " f     b  ",
    " FgggggB  ",
    " e     c  ",
    " e     c  ",
    " EdddddC h",
];

pub fn lines(app: &App) -> Vec<Line<'static>> {
    let (panel, theme) = (app.machine.panel(), &app.theme);
    let (leds, contacts) = (panel.leds(), panel.contacts());
    let mut lines: Vec<Line> = DIGIT.map(|row| display_row(row, panel.segments(), theme)).into();

    let [left, right] = app.controls.guide.led_captions;
    lines.push(Line::styled(" ".repeat(WIDTH.into()), theme.face()));
    lines.push(Line::styled(format!("{:10}{left:17}{right}", ""), theme.faint));

    let is_set = |byte: u8, place: usize| byte << place & 0x80 != 0;
    lines.push(row("LEDs", theme, |place| match is_set(leds, place) {
        true => vec![Span::styled(" ●  ", theme.led)],
        false => vec![Span::styled(" ○  ", theme.faint)],
    }));
    lines.push(row("switches", theme, |place| {
        let lever = match is_set(contacts.switches, place) {
            true => Span::styled("▲", theme.alert),
            false => Span::styled("▽", theme.faint),
        };
        vec![" ".into(), lever, Span::styled(&SWITCH_KEYS[place..=place], theme.key), " ".into()]
    }));
    lines.push(row("buttons", theme, |place| {
        let key = PRESS_KEYS.get(place / 2..=place / 2).unwrap_or_default();
        match (place % 2, contacts.buttons >> (place / 2) & 1 == 1) {
            (0, true) => vec![Span::styled(format!("▐█{key}█▌"), theme.alert)],
            (0, false) => vec!["( ".into(), Span::styled(key, theme.key), " )".into()],
            _ => vec!["   ".into()],
        }
    }));
    lines.push(row("hold", theme, |place| match place % 2 {
        0 => vec![Span::styled(format!("  {} ", &LATCH_KEYS[place / 2..=place / 2]), theme.key)],
        _ => vec!["    ".into()],
    }));
    lines
}

/// A caption, then eight places from left to right in two groups of four.
fn row(caption: &str, theme: &Theme, cell: impl Fn(usize) -> Vec<Span<'static>>) -> Line<'static> {
    let mut line = Line::from(Span::styled(format!(" {caption:8}"), theme.faint));
    line.extend((0..4).flat_map(&cell).chain([" ".into()]).chain((4..8).flat_map(&cell)));
    line
}

fn display_row(template: &str, digits: [u8; 4], theme: &Theme) -> Line<'static> {
    let cell = |segments: u8, cell: char| {
        let Some(segment) = "abcdefgh".find(cell.to_ascii_lowercase()) else { return " ".into() };
        let shape = match cell {
            'a' | 'd' | 'g' | 'h' => "▄",
            'A'..='Z' => "▀",
            _ => "█",
        };
        let style =
            if segments >> segment & 1 == 1 { Some(theme.segment) } else { theme.unlit_segment };
        style.map_or(" ".into(), |style| Span::styled(shape, style))
    };
    let cells = digits.into_iter().flat_map(|lit| template.chars().map(move |c| cell(lit, c)));
    Line::from_iter([" ".into()].into_iter().chain(cells).chain(["  ".into()])).style(theme.face())
}
