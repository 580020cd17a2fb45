//! What a virtual panel offers for a program: its console, tone, further pins and variables.

use super::{Action, VirtualPanel, debugger};
use crate::hardware::devices::{Direction, PlacedPins, pin_name, tone};
use crate::whyp::Image;
use crate::{Error, Result};

impl VirtualPanel {
    /// Sends text to `KEY`, a byte every 40 ms as a quick typist would.
    pub fn type_text(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        if !self.wires.has_console() {
            let refusal = "the design has no console to type at\nread it with `KEY` in the program";
            return Err(Error::Request(refusal.to_owned()));
        }
        text.as_ref().iter().try_for_each(|&byte| self.perform(Action::Type(byte)))
    }

    /// All that the program has printed since power-up, as read from its serial pin.
    pub fn console(&self) -> String {
        String::from_utf8_lossy(&self.wires.printed).into_owned()
    }

    /// The hertz that `TONE` is playing, or 0.
    pub fn tone(&self) -> u16 {
        let path = self.image().and_then(pitch_path);
        path.and_then(|path| debugger::read(self.simulator(), [&path])).map_or(0, |[pitch]| pitch)
    }

    /// Sets a group of input pins, with no bounce, and waits 40 ms.
    pub fn set_pins(&mut self, name: &str, levels: u16) -> Result<()> {
        self.perform(self.pins_action(name, levels)?)
    }

    /// The levels of a group of pins; bit 0 is its first pin.
    pub fn pins(&self, name: &str) -> Result<u16> {
        Ok(self.wires.value(&self.wires.pins[self.group(name)?]))
    }

    /// What a `VARIABLE` or a `VALUE` holds, or the first cell of any word that `CREATE` made.
    pub fn variable(&self, name: &str) -> Result<u16> {
        let variables = self.image().map(|image| image.variables()).unwrap_or_default();
        let names = Vec::from_iter(variables.iter().map(|it| it.0));
        let found = variables.iter().find(|it| it.0.to_uppercase() == name.to_uppercase());
        let (_, address) = found.ok_or_else(|| unknown("variable", name, &names))?;
        let cells = debugger::cells(self.simulator(), debugger::MEMORY).ok_or_else(|| {
            let refusal = "this engine does not show the CPU's memory\nuse `compiled` or `rust`";
            Error::Request(refusal.to_owned())
        })?;
        Ok(cells[usize::from(*address) % cells.len()])
    }

    pub(crate) fn has_console(&self) -> bool {
        self.wires.has_console()
    }

    pub(crate) fn has_tone(&self) -> bool {
        self.group(tone::PIN).is_ok()
    }

    /// The groups other than the console's and the tone's, with their levels.
    pub(crate) fn plain_pins(&self) -> impl Iterator<Item = (&PlacedPins, u16)> {
        self.wires
            .pins
            .iter()
            .filter(|pins| pins.is_plain())
            .map(|pins| (pins, self.wires.value(pins)))
    }

    pub(crate) fn pins_action(&self, name: &str, levels: u16) -> Result<Action> {
        let index = self.group(name)?;
        let group = &self.wires.pins[index].group;
        let refusal = if group.direction == Direction::Output {
            format!("`{name}` are outputs, which the program sets\ncheck them with `expect pins`")
        } else if u32::from(levels) >> group.width != 0 {
            format!(
                "{levels:X} does not fit `{name}`\nthe most is {:X}",
                (1_u32 << group.width) - 1
            )
        } else {
            return Ok(Action::Pins(index, levels));
        };
        Err(Error::Request(refusal))
    }

    /// An action's line in a script.
    pub(crate) fn spell(&self, action: Action) -> String {
        match action {
            Action::Pins(index, levels) => {
                format!("pins {} {levels:X}", self.wires.pins[index].group.name)
            }
            _ => action.to_string(),
        }
    }

    fn group(&self, name: &str) -> Result<usize> {
        let names = Vec::from_iter(self.wires.pins.iter().map(|it| it.group.name.as_str()));
        let found = names.iter().position(|it| *it == pin_name(name));
        found.ok_or_else(|| unknown("group of pins", name, &names))
    }
}

/// The signal that holds the hertz of `TONE`, if the program has one.
pub(crate) fn pitch_path(image: &Image) -> Option<String> {
    image.fitting.path(tone::NAME, tone::PITCH)
}

fn unknown(kind: &'static str, name: &str, names: &[&str]) -> Error {
    match names {
        [] => Error::Request(format!("the design has no {kind} `{name}`\nits program uses none")),
        _ => Error::unknown(kind, name, names, ""),
    }
}
