//! Puts a board's pins under Gatecade's own port names. Most follow from the parts; `[inputs]`,
//! `[outputs]` and `[held]` choose the rest.

use std::collections::HashSet;

use super::Reader;
use super::table::{Entry, Table};
use crate::board::file::format::{Checked, Value};
use crate::board::file::layout::GAP;
use crate::board::parts::{NamedPins, Part, PartKind, PinId};
use crate::error::nearest;
use crate::hardware::devices::{PIN_NAMES, console, is_pin_name, pin_name};

/// The ports whose first bits a file may choose. The other parts of their kind follow those.
const ROWS: [(&str, bool); 3] = [("buttons", true), ("switches", true), ("leds", false)];

impl Reader<'_> {
    pub fn name_ports(&mut self, file: &Table<'_>) -> Checked<()> {
        let mut ports = ports_of(&self.layout.parts[..self.layout.parts.len() - self.chips]);
        let mut chosen = HashSet::new();
        for (key, is_input) in [("inputs", true), ("outputs", false)] {
            for (written, entry) in file.entries_of(key)? {
                let name = pin_name(&written.get_ref().0);
                let refuse =
                    |message: String, help| Err(self.source.error(written.span(), &message, help));
                if !is_pin_name(&name) {
                    return refuse(
                        format!("{:?} cannot name pins", written.get_ref().0),
                        PIN_NAMES,
                    );
                }
                let mut pins = self.look_up(entry)?;
                self.check_direction(entry, &pins, is_input)?;
                if matches!(&*name, "reset" | "tone") && pins.len() > 1 {
                    return refuse(format!("`{name}` has one pin"), "choose one");
                }
                let is_first = chosen.insert(name.clone());
                match ports.iter_mut().find(|port| port.name == name) {
                    None => ports.push(NamedPins { name, is_input, pins }),
                    Some(row) if is_first && ROWS.contains(&(&name, is_input)) => {
                        row.pins.retain(|pin| !pins.contains(pin));
                        pins.append(&mut row.pins);
                        row.pins = pins;
                    }
                    Some(tone) if is_first && name == "tone" && !is_input => tone.pins = pins,
                    Some(_) => {
                        let message = format!("there are pins named `{name}` already");
                        return refuse(message, "rename these");
                    }
                }
            }
        }
        for port in ports {
            self.layout.add_named(&port.name, port.is_input, &port.pins);
        }
        Ok(())
    }

    pub fn hold(&mut self, file: &Table<'_>) -> Checked<()> {
        let Some(table) = file.get("held").map(Entry::table).transpose()? else { return Ok(()) };
        let levels = ["low", "high"];
        table.allow(&levels)?;
        for (level, key) in levels.into_iter().enumerate() {
            let Some(entry) = table.get(key) else { continue };
            let pins = self.look_up(entry)?;
            self.check_direction(entry, &pins, false)?;
            if let Some(pin) = pins.iter().flatten().find(|pin| self.layout.held[0].contains(pin)) {
                let message = format!("pin {} is held low too", self.layout.pins[pin.0].location);
                return Err(self.source.error(entry.span(), &message, "choose one level"));
            }
            self.layout.held[level] = pins.into_iter().flatten().collect();
        }
        Ok(())
    }

    /// The pins of a list of labels, makers' names and locations, each at most once.
    pub fn look_up(&self, entry: Entry<'_>) -> Checked<Vec<Option<PinId>>> {
        let (mut pins, mut seen) = (Vec::new(), HashSet::new());
        for word in entry.words()? {
            if word.get_ref().0 == GAP {
                pins.push(None);
                continue;
            }
            for pin in self.pins_called(&word)? {
                if !seen.insert(pin) {
                    let message = format!("`{}` is in this list twice", word.get_ref().0);
                    return Err(self.source.error(word.span(), &message, "remove one"));
                }
                pins.push(Some(pin));
            }
        }
        Ok(pins)
    }

    fn pins_called(&self, word: &Value) -> Checked<Vec<PinId>> {
        let upper = word.get_ref().0.to_uppercase();
        let pin = || self.names.get(&upper).copied().or_else(|| self.layout.pin_at(&upper));
        self.labels.get(&upper).cloned().or_else(|| Some(vec![pin()?])).ok_or_else(|| {
            let labels = self.layout.parts.iter().map(|part| &*part.label);
            let names = self.layout.pins.iter().flat_map(|pin| &pin.names).map(String::as_str);
            let help = match nearest(&upper, labels.chain(names)) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "give a part's label, or a name or a pin from a part's table".to_owned(),
            };
            let message = format!("the board has no `{}`", word.get_ref().0);
            self.source.error(word.span(), &message, &help)
        })
    }

    /// Refuses an output on a pin that the board drives, and an input on a lamp's.
    fn check_direction(
        &self,
        entry: Entry<'_>,
        pins: &[Option<PinId>],
        is_input: bool,
    ) -> Checked<()> {
        for part in &self.layout.parts {
            let opposed = match part.kind {
                PartKind::Header(_) | PartKind::Ps2 { .. } => continue,
                PartKind::Serial { rx, tx, .. } => vec![if is_input { tx } else { rx }],
                PartKind::Clock { .. } | PartKind::Button { .. } | PartKind::Switch(_) => {
                    if is_input {
                        Vec::new()
                    } else {
                        part.kind.pins()
                    }
                }
                _ if is_input => part.kind.pins(),
                _ => continue,
            };
            if opposed.into_iter().any(|pin| pins.contains(&Some(pin))) {
                let verb = if is_input { "read" } else { "drive" };
                let message = format!("the FPGA cannot {verb} `{}`", part.label);
                return Err(self.source.error(entry.span(), &message, "choose another pin"));
            }
        }
        Ok(())
    }
}

/// The ports that follow from `parts`. Of several clocks or connectors, the first has the name.
fn ports_of(parts: &[Part]) -> Vec<NamedPins> {
    let row =
        |(name, is_input): (&str, bool)| NamedPins { name: name.into(), is_input, pins: vec![] };
    let [mut buttons, mut switches, mut leds] = ROWS.map(row);
    let (mut ports, mut digits) = (Vec::<NamedPins>::new(), 0);
    let mut add = |name: &str, is_input: bool, pins: Vec<Option<PinId>>| {
        if ports.iter().all(|port| (&*port.name, port.is_input) != (name, is_input)) {
            ports.push(NamedPins { name: name.to_owned(), is_input, pins });
        }
    };
    let all = |pins: &[PinId]| Vec::from_iter(pins.iter().copied().map(Some));
    for part in parts {
        match &part.kind {
            PartKind::Clock { pin, .. } => add("clock", true, all(&[*pin])),
            PartKind::Button { pin, .. } => buttons.pins.push(Some(*pin)),
            PartKind::Switch(pin) => switches.pins.push(Some(*pin)),
            PartKind::Led { pin, .. } => leds.pins.push(Some(*pin)),
            PartKind::RgbLed(_) => {}
            PartKind::ScannedDisplay { segments, selects } => {
                add("segments", false, segments.to_vec());
                add("digits", false, selects.clone());
            }
            PartKind::StaticDigit(segments) => {
                add(&format!("hex{digits}"), false, segments.to_vec());
                digits += 1;
            }
            PartKind::Serial { rx, tx, .. } => {
                add(console::RX, true, all(&[*rx]));
                add(console::TX, false, all(&[*tx]));
            }
            PartKind::Vga(vga) => {
                for (name, pins) in ["vga_red", "vga_green", "vga_blue"].iter().zip(&vga.colours) {
                    add(name, false, all(pins));
                }
                add("vga_hsync", false, all(&[vga.hsync]));
                add("vga_vsync", false, all(&[vga.vsync]));
            }
            PartKind::Ps2 { clock, data } => {
                add("ps2_clock", true, all(&[*clock]));
                add("ps2_data", true, all(&[*data]));
            }
            PartKind::Speaker(pin) => add("tone", false, all(&[*pin])),
            PartKind::Header(_) => {}
        }
    }
    ports.extend([buttons, switches, leds]);
    for part in parts {
        let name = pin_name(&part.label);
        let is_free = is_pin_name(&name) && ports.iter().all(|port| port.name != name);
        if let (PartKind::Header(pins), true) = (&part.kind, is_free) {
            let port = |is_input| NamedPins { name: name.clone(), is_input, pins: all(pins) };
            ports.extend([true, false].map(port));
        }
    }
    ports
}
