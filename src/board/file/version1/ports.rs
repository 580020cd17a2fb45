//! One table of a version 1 file: a port's pins, and the keys that say how they are wired.

use toml::Spanned;

use super::keys::{PinsTable, ResetTable};
use crate::board::file::format::{Checked, Several, Value, choose, text, values};
use crate::board::file::layout::{GAP, LEVELS, Layout};
use crate::board::parts::PinId;
use crate::source::Source;

/// The port that a table gives pins to.
#[derive(Clone, Copy)]
pub(super) struct Port<'a> {
    pub name: &'a str,
    pub is_input: bool,
    pub width: usize,
}

impl<'a> Port<'a> {
    pub fn input(name: &'a str, width: usize) -> Self {
        Self { name, is_input: true, width }
    }

    pub fn output(name: &'a str, width: usize) -> Self {
        Self { name, is_input: false, width }
    }
}

/// The keys beside a list of pins. Each but `pull` gives one value for them all, or a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Wiring<'a> {
    pub active: Option<&'a Spanned<Several>>,
    pub io_standard: Option<&'a Spanned<Several>>,
    pub kind: Option<&'a Spanned<Several>>,
    pub pull: Option<&'a Value>,
}

impl<'a> From<&'a PinsTable> for Wiring<'a> {
    fn from(table: &'a PinsTable) -> Self {
        Self {
            active: table.active.as_ref(),
            io_standard: table.io_standard.as_ref(),
            kind: table.kind.as_ref(),
            pull: table.pull.as_ref(),
        }
    }
}

impl<'a> From<&'a ResetTable> for Wiring<'a> {
    fn from(table: &'a ResetTable) -> Self {
        Self {
            active: table.active.as_ref(),
            io_standard: table.io_standard.as_ref(),
            kind: None,
            pull: table.pull.as_ref(),
        }
    }
}

/// Adds ports to a layout.
pub(super) struct Ports<'a> {
    pub source: &'a Source,
    pub layout: Layout<'a>,
}

impl Ports<'_> {
    /// As [`Self::add`], for a table that the file may lack.
    pub fn add_table(
        &mut self,
        port: Port<'_>,
        table: &Option<PinsTable>,
    ) -> Checked<Vec<Option<PinId>>> {
        let Some(table) = table else { return Ok(Vec::new()) };
        self.add(port, table.pins.get_ref(), table.into())
    }

    /// Claims the pins at `locations`, and puts them under the port's name.
    pub fn add(
        &mut self,
        port: Port<'_>,
        locations: &[Value],
        wiring: Wiring<'_>,
    ) -> Checked<Vec<Option<PinId>>> {
        let (source, name) = (self.source, port.name);
        let mut pins = Vec::new();
        for (bit, value) in locations.iter().enumerate() {
            if bit == port.width {
                let message = format!("`{name}` has at most {bit} pins");
                let help = "leave out the rest; spare LEDs belong in [held]";
                return Err(source.error(value.span(), &message, help));
            }
            let is_scalar = matches!(name, "clock" | "reset");
            let claimant = if is_scalar { name.to_owned() } else { format!("{name}[{bit}]") };
            let is_fitted = text(source, value)? != GAP;
            pins.push(is_fitted.then(|| self.layout.claim(&claimant, value)).transpose()?);
        }
        for (pin, value) in share_out(source, wiring.active, &pins)? {
            self.layout.pins[pin.0].active_low = choose(source, &value, "level", &LEVELS)?;
        }
        for (pin, value) in share_out(source, wiring.io_standard, &pins)? {
            self.layout.pins[pin.0].io_standard = Some(self.layout.io_standard(&value)?);
        }
        if let Some(kind) = wiring.kind.filter(|_| name != "buttons") {
            return Err(source.error(kind.span(), "only [buttons] takes `kind`", "remove it"));
        }
        if let Some(value) = wiring.pull {
            let pull = self.layout.pull(value, port.is_input)?;
            pins.iter().flatten().for_each(|pin| self.layout.pins[pin.0].pull = pull);
        }
        self.layout.add_named(name, port.is_input, &pins);
        Ok(pins)
    }

    /// Those of the buttons' `pins` that the table calls switches.
    pub fn stand_ins(
        &self,
        buttons: &Option<PinsTable>,
        pins: &[Option<PinId>],
    ) -> Checked<Vec<PinId>> {
        let kinds = buttons.as_ref().and_then(|table| table.kind.as_ref());
        let mut switches = Vec::new();
        for (pin, value) in share_out(self.source, kinds, pins)? {
            let choices = [("button", None), ("switch", Some(pin))];
            switches.extend(choose(self.source, &value, "kind of contact", &choices)?);
        }
        Ok(switches)
    }
}

/// Each pin's value. A list may keep places for the gaps, or leave them all out.
fn share_out(
    source: &Source,
    key: Option<&Spanned<Several>>,
    pins: &[Option<PinId>],
) -> Checked<Vec<(PinId, Value)>> {
    let Some(key) = key else { return Ok(Vec::new()) };
    let (values, fitted) = (values(key), pins.iter().flatten().copied());
    match (key.get_ref(), values.len()) {
        (Several::One(_), _) => Ok(fitted.zip(values.into_iter().cycle()).collect()),
        (_, count) if count == pins.len() => {
            Ok(pins.iter().zip(values).filter_map(|(pin, value)| Some(((*pin)?, value))).collect())
        }
        (_, count) if count == fitted.clone().count() => Ok(fitted.zip(values).collect()),
        (_, count) => {
            let message =
                format!("this list has a length of {count}, and its pins' is {}", pins.len());
            let help = "give one value for each pin, or one for them all without brackets";
            Err(source.error(key.span(), &message, help))
        }
    }
}
