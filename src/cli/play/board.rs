//! Draws the display, the LEDs, the switches and the buttons.

use ratatui::text::{Line, Span};

use super::App;
use super::fitted::Fitted;
use super::theme::Theme;
use crate::design::ports::{BUTTONS, DIGITS, LEDS, SEGMENTS, SWITCHES};
use crate::sim::guide::{Guide, LATCH_KEYS, PRESS_KEYS, SWITCH_KEYS};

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
    let fitted = &app.controls.fitted;
    let mut lines: Vec<Line> =
        DIGIT.map(|row| display_row(row, panel.segments(), fitted, theme)).into();

    let [left, right] = [1, 0].map(|half| caption(&app.controls.guide, half));
    lines.push(Line::styled(" ".repeat(WIDTH.into()), theme.face()));
    lines.push(Line::styled(format!("{:10}{left:17.16}{right}", ""), theme.faint));

    let is_set = |byte: u8, place: usize| byte << place & 0x80 != 0;
    lines.push(row("LEDs", theme, |place| match is_set(leds, place) {
        _ if !fitted.has(LEDS, 7 - place) => gap(),
        true => vec![Span::styled(" ●  ", theme.led)],
        false => vec![Span::styled(" ○  ", theme.faint)],
    }));
    lines.push(row("switches", theme, |place| match fitted.has(SWITCHES, 7 - place) {
        true => switch(is_set(contacts.switches, place), &SWITCH_KEYS[place..=place], theme),
        false => gap(),
    }));
    lines.push(row("buttons", theme, |place| {
        let key = PRESS_KEYS.get(place / 2..=place / 2).unwrap_or_default();
        match (place % 2, contacts.buttons >> (place / 2) & 1 == 1) {
            (0, _) if !fitted.has(BUTTONS, place / 2) => [gap(), vec![" ".into()]].concat(),
            (0, is_up) if fitted.is_stand_in(place / 2) => {
                [switch(is_up, key, theme), vec![" ".into()]].concat()
            }
            (0, true) => vec![Span::styled(format!("▐█{key}█▌"), theme.alert)],
            (0, false) => vec!["( ".into(), Span::styled(key, theme.key), " )".into()],
            _ => vec!["   ".into()],
        }
    }));
    lines.push(row("hold", theme, |place| match place % 2 {
        0 if fitted.has(BUTTONS, place / 2) => {
            vec![Span::styled(format!("  {} ", &LATCH_KEYS[place / 2..=place / 2]), theme.key)]
        }
        _ => gap(),
    }));
    lines
}

/// The labels that end in one half of the LED row.
fn caption(guide: &Guide, half: u32) -> String {
    let labels =
        guide.labels.iter().filter(|it| it.port == LEDS && it.bits.trailing_zeros() / 4 == half);
    Vec::from_iter(labels.map(|it| it.text.to_lowercase())).join(" ")
}

fn gap() -> Vec<Span<'static>> {
    vec!["    ".into()]
}

fn switch(is_up: bool, key: &'static str, theme: &Theme) -> Vec<Span<'static>> {
    let lever =
        if is_up { Span::styled("▲", theme.alert) } else { Span::styled("▽", theme.faint) };
    vec![" ".into(), lever, Span::styled(key, theme.key), " ".into()]
}

/// A caption, then eight places from left to right in two groups of four.
fn row(caption: &str, theme: &Theme, cell: impl Fn(usize) -> Vec<Span<'static>>) -> Line<'static> {
    let mut line = Line::from(Span::styled(format!(" {caption:8}"), theme.faint));
    line.extend((0..4).flat_map(&cell).chain([" ".into()]).chain((4..8).flat_map(&cell)));
    line
}

fn display_row(template: &str, digits: [u8; 4], fitted: &Fitted, theme: &Theme) -> Line<'static> {
    let cell = |place: usize, cell: char| {
        let segments = digits[place];
        let is_there = |&bit: &usize| fitted.has(DIGITS, 3 - place) && fitted.has(SEGMENTS, bit);
        let Some(segment) = "abcdefgh".find(cell.to_ascii_lowercase()).filter(is_there) else {
            return " ".into();
        };
        let shape = match cell {
            'a' | 'd' | 'g' | 'h' => "▄",
            'A'..='Z' => "▀",
            _ => "█",
        };
        let style =
            if segments >> segment & 1 == 1 { Some(theme.segment) } else { theme.unlit_segment };
        style.map_or(" ".into(), |style| Span::styled(shape, style))
    };
    let cells = (0..4).flat_map(|place| template.chars().map(move |c| cell(place, c)));
    Line::from_iter([" ".into()].into_iter().chain(cells).chain(["  ".into()])).style(theme.face())
}
