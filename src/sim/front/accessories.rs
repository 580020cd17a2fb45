//! Plugs a terminal, a speaker, a keyboard or a monitor into ports that no part of the board is on,
//! such as those on a header, by the names that designs usually give them.

use super::desk::Desk;
use crate::board::{PartKind, PinId, Vga};
use crate::design::{Design, PortBit, PortId};
use crate::error::nearest;
use crate::hardware::devices::{BAUD, console, tone};
use crate::netlist::Direction;
use crate::{Error, Result};

/// Words of a name that say nothing of its purpose.
const FILLERS: [&str; 8] = ["i", "o", "in", "out", "pin", "pins", "vga", "uart"];
// Each purpose's names, with no fillers or underscores.
const RX: &[&str] = &["rx", "rxd", "rsrx", "rs232rx", "serialrx", "rxserial"];
const TX: &[&str] = &["tx", "txd", "rstx", "rs232tx", "serialtx", "txserial"];
const SPEAKER: &[&str] =
    &["tone", "speaker", "spk", "spkr", "buzzer", "buzz", "audio", "sound", "beep", "piezo"];
const PS2_CLOCK: &[&str] = &["ps2clock", "ps2clk", "ps2c"];
const PS2_DATA: &[&str] = &["ps2data", "ps2dat", "ps2d"];
const HSYNC: &[&str] = &["hsync", "hs", "hsyncn"];
const VSYNC: &[&str] = &["vsync", "vs", "vsyncn"];
const COLOURS: [&[&str]; 3] = [&["red", "r"], &["green", "g"], &["blue", "b"]];

struct Finder<'a> {
    design: &'a Design,
    /// Each port that is on no simulated part, and its name as the tables have it.
    spare: Vec<(PortId, String)>,
}

impl Finder<'_> {
    /// The bits of the port with one of `names`, or of several with a number after it, lowest first.
    fn bits(&self, names: &[&str], unless: Direction) -> Vec<PortBit> {
        let is_named = |word: &str| {
            names.contains(&word)
                || names.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
        };
        let ports = self
            .spare
            .iter()
            .filter(|it| is_named(&it.1) && self.design.port(it.0).direction != unless);
        let mut ports = Vec::from_iter(ports);
        ports.sort_by_key(|port| &port.1);
        ports.into_iter().flat_map(|port| self.design.bits_of(port.0)).collect()
    }

    fn only_bit(&self, names: &[&str], unless: Direction) -> Option<PortBit> {
        if let [bit] = self.bits(names, unless)[..] { Some(bit) } else { None }
    }
}

fn purpose(name: &str) -> String {
    let name = name.to_lowercase();
    let words =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !FILLERS.contains(word));
    String::from_iter(words).trim_start_matches("vga").to_owned()
}

impl Desk {
    /// Whether a part that is simulated has a pin on that bit.
    pub fn has_part_on(&self, bit: PortBit) -> bool {
        let simulated = self.parts.iter().filter(|part| !matches!(part.kind, PartKind::Header(_)));
        simulated.flat_map(|part| part.kind.pins()).any(|id| self.pins[id.0].own == Some(bit))
    }

    /// Each accessory comes after the board's own parts, so that those count first if they are wired.
    pub fn add_accessories(&mut self, design: &Design) -> Result<()> {
        // A program names its own groups of pins, so for one only our exact names count.
        let may_count = |name: &str| {
            design.device_set().is_none() || [console::RX, console::TX, tone::PIN].contains(&name)
        };
        let spare = design.port_ids().filter(|(id, port)| {
            may_count(&port.name) && !design.bits_of(*id).any(|bit| self.has_part_on(bit))
        });
        let finder =
            Finder { design, spare: spare.map(|(id, port)| (id, purpose(&port.name))).collect() };
        let input = |names| finder.only_bit(names, Direction::Output);
        let output = |names| finder.only_bit(names, Direction::Input);

        if let Some(name) = &design.speaker {
            let pin = self.add_pin(design, Some(output_named(design, name)?));
            self.parts.retain(|part| !matches!(part.kind, PartKind::Speaker(_)));
            self.add_part("speaker", "speaker", PartKind::Speaker(pin));
        } else if let Some(bit) = output(SPEAKER) {
            let pin = self.add_pin(design, Some(bit));
            self.add_part("speaker", "speaker", PartKind::Speaker(pin));
        }
        if input(RX).or(output(TX)).is_some() {
            let [rx, tx] = [input(RX), output(TX)].map(|bit| self.add_pin(design, bit));
            self.add_part("serial", "serial", PartKind::Serial { rx, tx, baud: BAUD });
        }
        if let (Some(clock), Some(data)) = (input(PS2_CLOCK), input(PS2_DATA)) {
            // It may clock flip-flops, but it is the keyboard that drives it.
            let feed = self.feeds.get(&clock).map(|tap| &tap.path);
            self.oscillators.retain(|oscillator| Some(&oscillator.0.path) != feed);
            let [clock, data] = [clock, data].map(|bit| self.add_pin(design, Some(bit)));
            self.add_part("PS/2", "PS/2", PartKind::Ps2 { clock, data });
        }
        if let (Some(hsync), Some(vsync)) = (output(HSYNC), output(VSYNC)) {
            let packed = finder.bits(&["rgb"], Direction::Input);
            let mut thirds = packed.rchunks(packed.len().div_ceil(3).max(1));
            let colours: [Vec<PinId>; 3] = COLOURS.map(|names| {
                let bits = thirds
                    .next()
                    .map_or_else(|| finder.bits(names, Direction::Input), <[_]>::to_vec);
                bits.into_iter().map(|bit| self.add_pin(design, Some(bit))).collect()
            });
            let [hsync, vsync] = [hsync, vsync].map(|bit| self.add_pin(design, Some(bit)));
            let vga = Vga { colours, hsync, vsync, clock: None, blank: None, sync: None };
            self.add_part("VGA", "VGA", PartKind::Vga(vga));
        }
        Ok(())
    }
}

fn output_named(design: &Design, name: &str) -> Result<PortBit> {
    let outputs =
        design.port_bits().filter(|bit| design.port(bit.port).direction != Direction::Input);
    let outputs = Vec::from_iter(outputs.map(|bit| (bit, design.bit_name(bit))));
    outputs.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0).ok_or_else(|| {
        let guess = nearest(name, outputs.iter().map(|it| it.1.as_str()));
        let help = guess.map_or("name one bit of an output, as in `JA[0]`".to_owned(), |it| {
            format!("did you mean `{it}`?")
        });
        Error::refused(format!("`{}` has no output `{name}` for the speaker", design.name()), help)
    })
}
