//! A signal of a part: its pins, the maker's names for them, and how they are wired.

use std::ops::RangeInclusive;

use super::Reader;
use super::table::{Entry, Table};
use crate::board::file::format::{Checked, SEE_TEMPLATE, Value, choose};
use crate::board::file::layout::{GAP, LEVELS};
use crate::board::parts::PinId;

/// The keys that say how pins are wired. A signal takes them from its part, unless it has its own.
pub(super) const WIRING: [&str; 3] = ["active", "pull", "io_standard"];

/// What a part asks of one of its signals.
#[derive(Clone)]
pub(super) struct Signal {
    /// Its key. `pins` stands for a part that has only one signal, whose keys are the part's own.
    key: &'static str,
    width: RangeInclusive<usize>,
    may_be_input: bool,
    may_have_gaps: bool,
}

impl Signal {
    pub fn output(key: &'static str, width: RangeInclusive<usize>) -> Self {
        Self { key, width, may_be_input: false, may_have_gaps: false }
    }

    pub fn input(key: &'static str, width: RangeInclusive<usize>) -> Self {
        Self { may_be_input: true, ..Self::output(key, width) }
    }

    pub fn with_gaps(self) -> Self {
        Self { may_have_gaps: true, ..self }
    }
}

/// The table of a group of parts, and its name.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub name: &'a str,
    pub table: &'a Table<'a>,
}

impl Reader<'_> {
    /// The pins of a signal that has no gaps.
    pub fn pins(&mut self, group: Group<'_>, signal: Signal) -> Checked<Vec<PinId>> {
        Ok(self.places(group, signal)?.into_iter().flatten().collect())
    }

    /// The pin of a signal of one bit, if the group has that signal.
    pub fn optional_output(
        &mut self,
        group: Group<'_>,
        key: &'static str,
    ) -> Checked<Option<PinId>> {
        let pins = group.table.get(key).map(|_| self.pins(group, Signal::output(key, 1..=1)));
        Ok(pins.transpose()?.map(|pins| pins[0]))
    }

    /// Claims a signal's pins, names them and wires them.
    pub fn places(&mut self, group: Group<'_>, signal: Signal) -> Checked<Vec<Option<PinId>>> {
        let entry = group.table.require(signal.key)?;
        let is_own = signal.key == "pins";
        let inner = (entry.is_table() && !is_own).then(|| entry.table()).transpose()?;
        inner.iter().try_for_each(|it| it.allow(&[&["pins", "names"][..], &WIRING].concat()))?;
        let list = inner.as_ref().map_or(Ok(entry), |inner| inner.require("pins"))?;
        let claimant =
            if is_own { group.name.into() } else { format!("{}.{}", group.name, signal.key) };
        let first_new = self.layout.pins.len();
        let pins = self.claim_all(&claimant, list, &signal)?;

        let key = |key| inner.as_ref().and_then(|it| it.get(key)).or_else(|| group.table.get(key));
        for spelling in key("names").into_iter().flat_map(Entry::elements) {
            for (pin, name) in pins.iter().zip(spelling.one_each(pins.len(), "pin")?) {
                pin.iter().try_for_each(|&pin| self.add_name(pin, &name))?;
            }
        }
        let levels = key("active").map(|it| it.one_or_each(pins.len(), "pin")).transpose()?;
        let standard = key("io_standard").map(|it| self.layout.io_standard(&it.value()?));
        let pull = key("pull").map(|it| self.layout.pull(&it.value()?, signal.may_be_input));
        let (standard, pull) = (standard.transpose()?, pull.transpose()?);
        for (bit, id) in pins.iter().enumerate() {
            // A header leaves a pin that it shares as the other part has wired it.
            let Some(id) = id.filter(|id| id.0 >= first_new) else { continue };
            let pin = &mut self.layout.pins[id.0];
            if let Some(levels) = &levels {
                pin.active_low = choose(self.source, &levels[bit], "level", &LEVELS)?;
            }
            pin.io_standard = standard.clone().or(pin.io_standard.take());
            pin.pull = pull.unwrap_or_default();
        }
        Ok(pins)
    }

    fn claim_all(
        &mut self,
        claimant: &str,
        list: Entry<'_>,
        signal: &Signal,
    ) -> Checked<Vec<Option<PinId>>> {
        let words = list.words()?;
        if !signal.width.contains(&words.len()) {
            let wanted = match (*signal.width.start(), *signal.width.end()) {
                (fewest, most) if fewest == most => most.to_string(),
                (fewest, _) if words.len() < fewest => format!("at least {fewest}"),
                (_, most) => format!("at most {most}"),
            };
            let message = format!("`{claimant}` has {} pins, and takes {wanted}", words.len());
            return Err(self.source.error(list.span(), &message, SEE_TEMPLATE));
        }
        let claim = |word: &Value| match &*word.get_ref().0 {
            GAP if signal.may_have_gaps => Ok(None),
            GAP => {
                let help = "leave the part out; a gap in a port belongs in [inputs] or [outputs]";
                Err(self.source.error(word.span(), &format!("`{claimant}` needs a pin here"), help))
            }
            _ => self.layout.claim(claimant, word).map(Some),
        };
        words.iter().map(claim).collect()
    }

    fn add_name(&mut self, pin: PinId, word: &Value) -> Checked<()> {
        let name = &word.get_ref().0;
        if name == GAP {
            return Ok(());
        }
        if !is_port_bit(name) {
            let help = "write a port or one bit of it, as in `btnC` or `sw[3]`, or `-` for none";
            return Err(self.source.error(word.span(), &format!("`{name}` is not a port"), help));
        }
        // VHDL's names are the same in any case.
        let owner = *self.names.entry(name.to_uppercase()).or_insert(pin);
        if owner != pin {
            let message = format!("`{name}` names pin {} too", self.layout.pins[owner.0].location);
            return Err(self.source.error(word.span(), &message, "give each pin its own names"));
        }
        let names = &mut self.layout.pins[pin.0].names;
        if !names.contains(name) {
            names.push(name.clone());
        }
        Ok(())
    }
}

/// Whether `name` has the form of `btnC` or `sw[3]`.
fn is_port_bit(name: &str) -> bool {
    let (port, index) = name.strip_suffix(']').and_then(|it| it.split_once('[')).unzip();
    let port = port.unwrap_or(name);
    port.starts_with(|c: char| c.is_ascii_alphabetic())
        && port.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && index.is_none_or(|index| index.parse::<u16>().is_ok())
}
