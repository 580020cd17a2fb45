//! The kinds of parts, and the keys of each kind's tables.

use std::ops::RangeInclusive;

use toml::Spanned;

use super::Reader;
use super::signals::{Group, Signal, WIRING};
use super::table::Table;
use crate::board::file::format::{Checked, Text, Value, choose};
use crate::board::file::layout;
use crate::board::parts::{Colour, Cross, PartKind, PinId, Vga};

/// A kind of part. A file has a table `[KEY.GROUP]` for each group of them.
pub(super) struct Kind {
    pub key: &'static str,
    /// The keys of such a table, besides `labels` and [`WIRING`].
    keys: &'static [&'static str],
    read: fn(&mut Reader<'_>, Group<'_>) -> Checked<Vec<PartKind>>,
}

/// Clocks are first, as a serial port's rate depends on them. Headers and chips are last, as they
/// may share the pins of any other part.
pub(super) const KINDS: [Kind; 13] = [
    Kind { key: "clocks", keys: &["pins", "names", "rate"], read: clocks },
    Kind { key: "buttons", keys: &["pins", "names", "places", "debounced"], read: buttons },
    Kind { key: "switches", keys: &["pins", "names"], read: switches },
    Kind { key: "leds", keys: &["pins", "names", "colour"], read: leds },
    Kind { key: "rgb_leds", keys: &["red", "green", "blue"], read: rgb_leds },
    Kind { key: "displays", keys: &["segments", "selects"], read: scanned_display },
    Kind { key: "digits", keys: &["pins", "names"], read: static_digits },
    Kind { key: "serial", keys: &["rx", "tx", "baud"], read: serial },
    Kind {
        key: "vga",
        keys: &["red", "green", "blue", "hsync", "vsync", "clock", "blank", "sync"],
        read: vga,
    },
    Kind { key: "ps2", keys: &["clock", "data"], read: ps2 },
    Kind { key: "speakers", keys: &["pins", "names"], read: speakers },
    Kind { key: "headers", keys: &["pins", "names"], read: header },
    Kind { key: "chips", keys: &["pins", "names"], read: chip },
];

const ONE: RangeInclusive<usize> = 1..=1;
const SEVERAL: RangeInclusive<usize> = 1..=usize::MAX;
const LONGEST_LABEL: usize = 24;

impl Reader<'_> {
    /// Adds the parts of one table. Their labels are `name`, with a number if there are several.
    pub fn add_group(&mut self, kind: &Kind, name: &Value, table: &Table<'_>) -> Checked<()> {
        table.allow(&[kind.keys, &["labels"], &WIRING].concat())?;
        let group = self.label(name)?;
        let parts = (kind.read)(self, Group { name: group, table })?;
        let numbered = |number| Spanned::new(name.span(), Text(format!("{group}{number}")));
        let labels = match table.get("labels") {
            Some(labels) => labels.one_each(parts.len(), "part")?,
            None if parts.len() == 1 => vec![name.clone()],
            None => (0..parts.len()).map(numbered).collect(),
        };
        for (word, part) in labels.iter().zip(parts) {
            let label = self.label(word)?;
            if self.labels.insert(label.to_uppercase(), part.pins()).is_some() {
                let message = format!("two parts are labelled `{label}`");
                return Err(self.source.error(word.span(), &message, "give one other `labels`"));
            }
            self.layout.add_part(label, group, part);
        }
        Ok(())
    }

    /// A label is one plain word, since scripts name parts by it.
    fn label<'v>(&self, word: &'v Value) -> Checked<&'v str> {
        let label = &word.get_ref().0;
        let is_plain = label.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if !is_plain || !label.starts_with(char::is_alphanumeric) || label.len() > LONGEST_LABEL {
            let help = format!("use up to {LONGEST_LABEL} letters, digits, `_`, `-` and `.`");
            return Err(self.source.error(
                word.span(),
                &format!("{label:?} is not a label"),
                &help,
            ));
        }
        Ok(label)
    }

    /// What `key` chooses for each of `count` parts, or else the first choice.
    fn choices<T: Copy>(
        &self,
        group: Group<'_>,
        (key, noun): (&str, &str),
        count: usize,
        choices: &[(&str, T)],
    ) -> Checked<Vec<T>> {
        let Some(entry) = group.table.get(key) else { return Ok(vec![choices[0].1; count]) };
        let words = entry.one_or_each(count, "part")?;
        words.iter().map(|word| choose(self.source, word, noun, choices)).collect()
    }
}

fn clocks(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let rate = layout::rate(reader.source, &group.table.require("rate")?.value()?)?;
    if let Some(pull) = group.table.get("pull") {
        return Err(reader.source.error(pull.span(), "a clock has no pull", "remove it"));
    }
    let pins = reader.pins(group, Signal::input("pins", SEVERAL))?;
    Ok(pins.into_iter().map(|pin| PartKind::Clock { pin, rate }).collect())
}

fn buttons(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let pins = reader.pins(group, Signal::input("pins", SEVERAL))?;
    let is_debounced = group.table.get("debounced").map_or(Ok(false), |it| it.flag())?;
    let cross = [
        (layout::GAP, None),
        ("left", Some(Cross::Left)),
        ("up", Some(Cross::Up)),
        ("down", Some(Cross::Down)),
        ("right", Some(Cross::Right)),
        ("centre", Some(Cross::Centre)),
        ("center", Some(Cross::Centre)),
    ];
    let places = reader.choices(group, ("places", "place"), pins.len(), &cross)?;
    let button = |(pin, place)| PartKind::Button { pin, is_debounced, place };
    Ok(pins.into_iter().zip(places).map(button).collect())
}

fn switches(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let pins = reader.pins(group, Signal::input("pins", SEVERAL))?;
    Ok(pins.into_iter().map(PartKind::Switch).collect())
}

fn leds(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let pins = reader.pins(group, Signal::output("pins", SEVERAL))?;
    let known = [
        ("red", Colour::Red),
        ("green", Colour::Green),
        ("blue", Colour::Blue),
        ("yellow", Colour::Yellow),
        ("white", Colour::White),
    ];
    let colours = reader.choices(group, ("colour", "colour"), pins.len(), &known)?;
    Ok(pins.into_iter().zip(colours).map(|(pin, colour)| PartKind::Led { pin, colour }).collect())
}

fn rgb_leds(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let red = reader.pins(group, Signal::output("red", SEVERAL))?;
    let green = reader.pins(group, Signal::output("green", red.len()..=red.len()))?;
    let blue = reader.pins(group, Signal::output("blue", red.len()..=red.len()))?;
    Ok((0..red.len()).map(|led| PartKind::RgbLed([red[led], green[led], blue[led]])).collect())
}

fn scanned_display(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let segments = reader.places(group, Signal::output("segments", 7..=8).with_gaps())?;
    let selects = reader.places(group, Signal::output("selects", SEVERAL).with_gaps())?;
    Ok(vec![PartKind::ScannedDisplay { segments: layout::segments(&segments), selects }])
}

/// `pins` is an array with one text for each digit.
fn static_digits(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let mut widths = Vec::new();
    for digit in group.table.require("pins")?.elements() {
        let width = digit.words()?.len();
        if !(7..=8).contains(&width) {
            let message = format!("a digit has 7 or 8 pins, and this has {width}");
            let help = "give each digit one text: segments a to g, and the point if it has one";
            return Err(reader.source.error(digit.span(), &message, help));
        }
        widths.push(width);
    }
    let mut pins = reader.places(group, Signal::output("pins", SEVERAL).with_gaps())?;
    let digit = |width| PartKind::StaticDigit(layout::segments(pins.drain(..width).as_slice()));
    Ok(widths.into_iter().map(digit).collect())
}

fn serial(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let rx = reader.pins(group, Signal::input("rx", ONE))?[0];
    let tx = reader.pins(group, Signal::output("tx", ONE))?[0];
    let baud = group.table.get("baud").map(|it| it.value()).transpose()?;
    let (at, clock) = (group.table.at.clone(), reader.main_clock()?.1);
    let baud = layout::baud(reader.source, baud.as_ref(), at, clock)?;
    Ok(vec![PartKind::Serial { rx, tx, baud }])
}

fn vga(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let mut colour = |key| reader.pins(group, Signal::output(key, 1..=10));
    Ok(vec![PartKind::Vga(Vga {
        colours: [colour("red")?, colour("green")?, colour("blue")?],
        hsync: reader.pins(group, Signal::output("hsync", ONE))?[0],
        vsync: reader.pins(group, Signal::output("vsync", ONE))?[0],
        clock: reader.optional_output(group, "clock")?,
        blank: reader.optional_output(group, "blank")?,
        sync: reader.optional_output(group, "sync")?,
    })])
}

fn ps2(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let clock = reader.pins(group, Signal::input("clock", ONE))?[0];
    let data = reader.pins(group, Signal::input("data", ONE))?[0];
    Ok(vec![PartKind::Ps2 { clock, data }])
}

fn speakers(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    let pins = reader.pins(group, Signal::output("pins", SEVERAL))?;
    Ok(pins.into_iter().map(PartKind::Speaker).collect())
}

fn header(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    reader.layout.release((0..reader.layout.pins.len()).map(PinId));
    Ok(vec![PartKind::Header(reader.pins(group, Signal::input("pins", SEVERAL))?)])
}

/// A part that is not simulated. It is as a header, but none of Gatecade's port names leads to it.
fn chip(reader: &mut Reader<'_>, group: Group<'_>) -> Checked<Vec<PartKind>> {
    reader.chips += 1;
    header(reader, group)
}
