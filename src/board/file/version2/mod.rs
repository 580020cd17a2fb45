//! Reads a version 2 board file, which lists a board's parts as tables `[KIND.GROUP]`.

mod kinds;
mod named;
mod signals;
mod table;

use std::collections::HashMap;

use table::Table;
use toml::de::DeTable;

use super::format::{self, Checked, Value};
use super::layout::Layout;
use crate::board::Fpga;
use crate::board::parts::{PartKind, PinId};
use crate::hardware::Frequency;
use crate::source::Source;

/// The most that a board may have of each, which is what the virtual board can show.
const MOST_CONTACTS: usize = 64;
const MOST_LEDS: usize = 64;
const MOST_DIGITS: usize = 16;
/// The most pins, which is more than any package has.
const MOST_PINS: usize = 4096;

/// The keys of the file besides the kinds of parts.
const OTHER_KEYS: [&str; 9] = [
    "version",
    "description",
    "fpga",
    "inputs",
    "outputs",
    "held",
    "io_standards",
    "settings",
    "programmer",
];

/// The main clock's rate, and the board's pins and parts.
pub fn read<'a>(source: &'a Source, fpga: &'a Fpga) -> Checked<(Frequency, Layout<'a>)> {
    let file = DeTable::parse(&source.text).map_err(|error| format::locate(source, &error))?;
    let file = Table::new(source, 0..0, file.get_ref())?;
    file.allow(&[&OTHER_KEYS[..], &kinds::KINDS.map(|kind| kind.key)].concat())?;
    let layout = Layout::new(source, fpga);
    let mut reader =
        Reader { source, layout, labels: HashMap::new(), names: HashMap::new(), chips: 0 };
    for kind in &kinds::KINDS {
        for (group, entry) in file.entries_of(kind.key)? {
            if !entry.is_table() {
                let message = format!("`{}` holds tables, one for each group of parts", kind.key);
                let help = format!("give this table a name, as in [{}.NAME]", kind.key);
                return Err(source.error(group.span(), &message, &help));
            }
            reader.add_group(kind, &group, &entry.table()?)?;
            reader.check_limits(&group)?;
        }
    }
    let clock = reader.main_clock()?.1;
    reader.name_ports(&file)?;
    reader.hold(&file)?;
    for (standard, pins) in file.entries_of("io_standards")? {
        let standard = reader.layout.io_standard(&standard)?;
        for pin in reader.look_up(pins)?.into_iter().flatten() {
            reader.layout.pins[pin.0].io_standard = Some(standard.clone());
        }
    }
    Ok((clock, reader.layout))
}

struct Reader<'a> {
    source: &'a Source,
    layout: Layout<'a>,
    /// The pins of each part, by its label in capitals.
    labels: HashMap<String, Vec<PinId>>,
    /// Each pin, by the maker's names for it in capitals.
    names: HashMap<String, PinId>,
    /// How many of the parts, at their end, are from `[chips]`.
    chips: usize,
}

impl Reader<'_> {
    /// The first clock in the file.
    fn main_clock(&self) -> Checked<(PinId, Frequency)> {
        let first = self.layout.parts.iter().find_map(|part| match part.kind {
            PartKind::Clock { pin, rate } => Some((pin, rate)),
            _ => None,
        });
        let help = "add a [clocks.NAME] table with `pins` and `rate`";
        first.ok_or_else(|| self.source.error(0..0, "the board has no clock", help))
    }

    /// Fails at `group`, the last one read, if the board now has too much of something.
    fn check_limits(&self, group: &Value) -> Checked<()> {
        let (mut contacts, mut leds, mut digits) = (0, 0, 0);
        for part in &self.layout.parts {
            match &part.kind {
                PartKind::Button { .. } | PartKind::Switch(_) => contacts += 1,
                PartKind::Led { .. } => leds += 1,
                PartKind::RgbLed(colours) => leds += colours.len(),
                PartKind::ScannedDisplay { selects, .. } => digits += selects.len(),
                PartKind::StaticDigit(_) => digits += 1,
                _ => {}
            }
        }
        let counts = [
            (contacts, MOST_CONTACTS, "buttons and switches"),
            (leds, MOST_LEDS, "LEDs"),
            (digits, MOST_DIGITS, "digits"),
            (self.layout.pins.len(), MOST_PINS, "pins"),
        ];
        let Some((_, most, things)) = counts.into_iter().find(|it| it.0 > it.1) else {
            return Ok(());
        };
        let message = format!("a board has at most {most} {things}");
        Err(self.source.error(group.span(), &message, "leave out the rest"))
    }
}
