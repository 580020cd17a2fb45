//! Shows a program's console, tone and further pins, and lets the player drive them.

use ratatui::crossterm::event::KeyCode;
use ratatui::text::{Line, Span};

use super::machine::Machine;
use super::theme::Theme;
use crate::hardware::devices::Direction;
use crate::sim::{Action, VirtualPanel, values};

/// What the keys go to in place of the panel.
pub enum Entry {
    Console,
    /// The line that is being typed for a group of pins.
    Pins(String),
}

impl Entry {
    /// The entry that `key` starts, if the design has a use for it.
    pub fn opened_by(key: KeyCode, panel: &VirtualPanel) -> Option<Self> {
        match key {
            KeyCode::Tab if panel.has_console() => Some(Self::Console),
            KeyCode::Char('i' | 'I') => Some(Self::Pins(format!("{} ", first_inputs(panel)?))),
            _ => None,
        }
    }

    /// Takes a key, and says whether the entry goes on. The error is for the player.
    pub fn handle(&mut self, key: KeyCode, machine: &mut Machine) -> Result<bool, String> {
        let typed = |text: &str| Vec::from_iter(text.bytes().map(Action::Type));
        let (actions, goes_on) = match (self, key) {
            (_, KeyCode::Esc | KeyCode::Tab) => (vec![], false),
            (Self::Console, KeyCode::Char(letter)) => (typed(&letter.to_string()), true),
            (Self::Console, KeyCode::Enter) => (typed("\n"), true),
            (Self::Console, KeyCode::Backspace) => (typed("\x08"), true),
            (Self::Pins(line), KeyCode::Enter) => {
                let (name, levels) = line.trim().split_once(' ').unwrap_or_default();
                let levels = values::hex(levels.trim(), 4).ok_or(values::NAME_AND_LEVELS)?;
                let action = machine.panel().pins_action(name, levels);
                (vec![action.map_err(|error| error.to_string().replace('\n', "; "))?], false)
            }
            (Self::Pins(line), key) => {
                line.extend(key.as_char());
                if key == KeyCode::Backspace {
                    line.pop();
                }
                (vec![], true)
            }
            _ => (vec![], true),
        };
        let dropped = || "too many keys are waiting, so that one was dropped".to_owned();
        machine.enqueue(&actions).then_some(goes_on).ok_or_else(dropped)
    }
}

fn first_inputs(panel: &VirtualPanel) -> Option<&str> {
    let mut groups = panel.plain_pins().map(|(pins, _)| &pins.group);
    groups.find(|group| group.direction == Direction::Input).map(|group| group.name.as_str())
}

/// The pane's title, with the keys that it offers.
pub fn title(panel: &VirtualPanel, entry: Option<&Entry>) -> String {
    match entry {
        Some(Entry::Console) => "typing; tab ends".to_owned(),
        Some(Entry::Pins(line)) => format!("in hex: {line}▏"),
        None => {
            let keys =
                [(panel.has_console(), ", tab types"), (first_inputs(panel).is_some(), ", i sets")];
            keys.iter().filter(|key| key.0).fold("devices".to_owned(), |title, key| title + key.1)
        }
    }
}

/// The pins, and under them the end of the console's text.
pub fn lines(
    panel: &VirtualPanel,
    theme: &Theme,
    (width, height): (usize, usize),
) -> Vec<Line<'static>> {
    let field = |name: &str, value: String| {
        Line::from(vec![Span::styled(format!("{name} "), theme.faint), value.into()])
    };
    let mut lines = Vec::new();
    for (pins, levels) in panel.plain_pins() {
        let lamp = |bit: usize| if levels >> bit & 1 == 1 { '●' } else { '○' };
        lines.push(field(&pins.group.name, (0..pins.group.width).rev().map(lamp).collect()));
    }
    if panel.has_tone() {
        let hertz = panel.tone();
        lines.push(field(
            "tone",
            if hertz == 0 { "silent".into() } else { format!("♪ {hertz} Hz") },
        ));
    }
    let mut rows = vec![Vec::new()];
    let text = panel.console();
    // More than this cannot be in sight, unless it rubs itself out.
    for letter in text[text.floor_char_boundary(text.len().saturating_sub(4096))..].chars() {
        let last = rows.len() - 1;
        match letter {
            '\n' => rows.push(Vec::new()),
            '\x08' => drop(rows[last].pop()),
            _ if letter.is_control() => {}
            _ if rows[last].len() >= width => rows.push(vec![letter]),
            _ => rows[last].push(letter),
        }
    }
    let hidden = rows.len().saturating_sub(height.saturating_sub(lines.len()));
    lines.extend(rows[hidden..].iter().map(|row| Line::from(String::from_iter(row))));
    lines
}
