//! Binds a design by what its bits are for, such as switch 3 or the red of a picture.
//!
//! The design's side is active high, and the top module adapts it to the board: it inverts, drains
//! floating contacts, makes static digits of scanned ones, and serves a video DAC.

use std::collections::BTreeSet;

use super::fault::{Misuse, Unbound};
use super::{Binding, empty_port};
use crate::board::{Board, NamedPins, PartKind, Pin, PinId, Pull};
use crate::design::panel::{self, DIGITS, SEGMENTS};
use crate::design::top::{Joint, TopBit};
use crate::design::{Design, PortBit};
use crate::hardware::devices::{console, tone};
use crate::netlist::Direction;
use crate::{Error, Result};

const COLOURS: [&str; 3] = ["vga_red", "vga_green", "vga_blue"];
/// The inputs of a video DAC, and what each gets from a design that knows of none.
const DAC: [(&str, Joint, bool); 3] = [
    ("vga_clock", Joint::Clock, false),
    ("vga_blank", Joint::Low, true),
    ("vga_sync", Joint::Low, false),
];
/// Our names beyond the panel's and the colours, which mean the same on a board that lacks them.
const FURTHER: [&str; 7] =
    [console::RX, console::TX, tone::PIN, "vga_hsync", "vga_vsync", "ps2_clock", "ps2_data"];

/// A bit of a design that asks for the pin of a role.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub bit: PortBit,
    /// One of Gatecade's port names, and a bit of that.
    pub role: String,
    pub index: usize,
    /// How many bits the role has on the design's side. Colours are matched from the top.
    pub of: usize,
    /// The design's bit is active low.
    pub is_inverted: bool,
}

/// The board's pins by their roles, with those of a DAC.
pub(super) fn roles_of(board: &Board) -> Vec<NamedPins> {
    let dac = board.parts.iter().filter_map(|part| match &part.kind {
        PartKind::Vga(vga) => Some([vga.clock, vga.blank, vga.sync]),
        _ => None,
    });
    let dac = dac.take(1).flatten().zip(DAC).filter(|it| it.0.is_some());
    let dac = dac.map(|(pin, (name, ..))| NamedPins {
        name: name.to_owned(),
        is_input: false,
        pins: vec![pin],
    });
    board.named.iter().cloned().chain(dac).collect()
}

/// The place from the right of the static digit that has this role.
fn static_digit(role: &str) -> Option<usize> {
    role.strip_prefix("hex")?.parse().ok()
}

/// Whether a board that lacks it costs only a warning.
fn is_panels(role: &str) -> bool {
    panel::CONTACTS.iter().chain(&panel::LAMPS).any(|port| port.name == role)
        || static_digit(role).is_some()
}

/// By Gatecade's own port names. Of a port in an interface, such as `pins.leds`, the last word counts.
pub(super) fn from_names(design: &Design, board: &Board) -> Result<Binding> {
    let ours = panel::all().map(|it| it.1.name).chain(COLOURS).chain(FURTHER);
    let ours = Vec::from_iter(ours.chain(board.named.iter().map(|it| it.name.as_str())));
    let (mut claims, mut is_incomplete, mut roles) = (Vec::new(), false, BTreeSet::new());
    for (id, port) in design.port_ids() {
        let word = port.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if !ours.contains(&&*word) || !roles.insert(word.clone()) {
            is_incomplete |= port.direction == Direction::Input && !design.is_game();
            continue;
        }
        let claim = |bit: PortBit| Claim {
            bit,
            role: word.clone(),
            index: bit.bit as usize,
            of: port.width as usize,
            is_inverted: false,
        };
        claims.extend(design.bits_of(id).map(claim));
    }
    let known =
        [board.named.iter().map(|it| it.name.as_str()).collect(), board.port_names()].concat();
    let mut binding = Binding { is_incomplete, ..binding(design, board, claims, &known)? };
    if let Some(controller) = &design.imported {
        let warn = |port| {
            controller
                .module
                .warning_at_port(
                    port,
                    "this output of the controller has no pin",
                    "it is left out of the build",
                )
                .to_string()
        };
        binding.warnings.extend(controller.further_outputs().map(warn));
    }
    Ok(binding)
}

/// Gives each of `claims` its pin if the board has one. A port with none may be a slip for one of `known`.
pub(super) fn binding(
    design: &Design,
    board: &Board,
    claims: Vec<Claim>,
    known: &[&str],
) -> Result<Binding> {
    let mut placer = Placer {
        design,
        board,
        roles: roles_of(board),
        claims,
        taken: BTreeSet::new(),
        made: Binding::default(),
    };
    let mut order = Vec::from_iter(panel::all().map(|it| it.1.name.to_owned()));
    order.extend(
        placer.roles.iter().map(|it| it.name.clone()).filter(|it| static_digit(it).is_some()),
    );
    order.iter().try_for_each(|role| placer.add_role(role))?;
    let panel_ports = placer.made.top.ports.len();
    for role in Vec::from_iter(placer.claims.iter().map(|claim| claim.role.clone())) {
        if !order.contains(&role) {
            placer.add_role(&role)?;
            order.push(role);
        }
    }
    placer.add_dac();
    let further_ports = placer.made.top.ports.len() - panel_ports;
    placer.add_held();
    // The held pins stand before the further ports, though they are only those that are left.
    placer.made.top.ports[panel_ports..].rotate_left(further_ports);
    placer.made.pins[panel_ports..].rotate_left(further_ports);
    placer.made.add_clock_if_needed(board);
    Ok(placer.finish(known))
}

struct Placer<'a> {
    design: &'a Design,
    board: &'a Board,
    roles: Vec<NamedPins>,
    claims: Vec<Claim>,
    /// A pin may have two roles, as a switch that is also reset does. The first to ask gets it.
    taken: BTreeSet<PinId>,
    made: Binding,
}

impl Placer<'_> {
    fn claim(&self, role: &str, index: usize) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.role == role && claim.index == index)
    }

    fn take(&mut self, id: Option<PinId>) -> Option<Pin> {
        id.filter(|&id| self.taken.insert(id)).map(|id| self.board.pin(id).clone())
    }

    fn add_role(&mut self, role: &str) -> Result<()> {
        let Some(NamedPins { pins, is_input, .. }) =
            self.roles.iter().find(|it| it.name == role).cloned()
        else {
            return Ok(());
        };
        let Some(first) = self.claims.iter().find(|claim| claim.role == role).cloned() else {
            static_digit(role)
                .into_iter()
                .for_each(|digit| self.add_static_digit(role, digit, &pins));
            return Ok(());
        };
        let (direction, mut bits) = (self.design.port(first.bit.port).direction, Vec::new());
        for (index, &id) in pins.iter().enumerate() {
            // A narrow colour repeats its bits, so that its highest level is the board's.
            let from_top = (pins.len() - 1 - index) % first.of;
            let index = if COLOURS.contains(&role) { first.of - 1 - from_top } else { index };
            let Some((claim, id)) = self.claim(role, index).cloned().zip(id) else { continue };
            let (pin, own) = (self.board.pin(id), self.design.port(claim.bit.port).direction);
            if let Some(misuse) =
                Misuse::of(self.design, self.board, claim.bit, pin, &Default::default())
            {
                return Err(Error::refused(misuse.to_string(), misuse.help()));
            }
            // A tri-state line can have no inverter in it.
            let is_inverted = claim.is_inverted != pin.active_low;
            let suits = match own {
                Direction::InOut => !is_inverted,
                _ => (own == Direction::Input) == is_input || self.board.is_on_a_header(id),
            };
            let is_drained = own == Direction::Input && pin.pull == Pull::EmulatedDown;
            let bit = TopBit { joint: Joint::Port(claim.bit), is_inverted, is_drained };
            if suits && own == direction {
                bits.extend(self.take(Some(id)).map(|pin| (bit, pin)));
            }
        }
        self.made.add_port(
            self.board,
            empty_port(self.design.top_port_name(role), direction),
            bits,
        );
        Ok(())
    }

    /// Shows one digit of the design's scanned display, if it has that one.
    fn add_static_digit(&mut self, role: &str, digit: usize, pins: &[Option<PinId>]) {
        let tap = |claim: &Claim| (claim.bit, claim.is_inverted);
        let Some(select) = self.claim(DIGITS.name, digit).map(tap) else { return };
        let mut bits = Vec::new();
        for (segment, &id) in pins.iter().enumerate() {
            let Some(pin) = self.take(id) else { continue };
            self.made.top.scanned.segments[segment] = self.claim(SEGMENTS.name, segment).map(tap);
            bits.push((
                TopBit {
                    is_inverted: pin.active_low,
                    ..TopBit::plain(Joint::Segment { digit, segment })
                },
                pin,
            ));
        }
        let selects = &mut self.made.top.scanned.selects;
        selects.resize(selects.len().max(digit + 1), None);
        selects[digit] = Some(select);
        self.made.add_port(self.board, empty_port(role.to_owned(), Direction::Output), bits);
    }

    fn add_dac(&mut self) {
        if self.claims.iter().any(|claim| COLOURS.contains(&&*claim.role)) {
            for (role, joint, is_inverted) in DAC {
                let id = self.roles.iter().find(|it| it.name == role).and_then(|it| it.pins[0]);
                let bits = self
                    .take(id)
                    .map(|pin| (TopBit { joint, is_inverted, is_drained: false }, pin));
                self.made.add_port(
                    self.board,
                    empty_port(role.to_owned(), Direction::Output),
                    Vec::from_iter(bits),
                );
            }
        }
    }

    fn add_held(&mut self) {
        for (pins, (name, is_inverted)) in
            self.board.held.iter().zip([("held_low", false), ("held_high", true)])
        {
            let bit = TopBit { is_inverted, ..TopBit::plain(Joint::Low) };
            let bits = pins.iter().filter_map(|&id| Some((bit, self.take(Some(id))?))).collect();
            self.made.add_port(self.board, empty_port(name.to_owned(), Direction::Output), bits);
        }
    }

    /// Sorts the bits that have no pin into those that matter and those that do not.
    fn finish(mut self, known: &[&str]) -> Binding {
        let (design, mut settled) = (self.design, self.made.placed_bits());
        let with_a_pin = settled.clone();
        let has_port = |role: &str| {
            self.claims.iter().any(|it| it.role == role && with_a_pin.contains(&it.bit))
        };
        for claim in &self.claims {
            let (is_placed, role) = (with_a_pin.contains(&claim.bit), &*claim.role);
            let is_input = design.port(claim.bit.port).direction == Direction::Input;
            if !is_placed && is_input && claim.is_inverted {
                self.made.top.tied_high.push(claim.bit);
            }
            if is_panels(role) {
                self.made.panel_claims.push((claim.clone(), is_placed));
            }
            // A program's group of pins may be wider than the board's, as a colour may.
            let may_be_cut =
                (COLOURS.contains(&role) || design.device_set().is_some()) && has_port(role);
            if is_panels(role) || may_be_cut || DAC.iter().any(|it| it.0 == role) {
                settled.insert(claim.bit);
            }
        }
        for (id, port) in design.port_ids() {
            let missing = Vec::from_iter(design.bits_of(id).filter(|bit| !settled.contains(bit)));
            let is_tone = self.claims.iter().any(|it| it.bit.port == id && it.role == tone::PIN);
            match Unbound::of(design, &missing, known) {
                Some(it) if is_tone || design.is_game() && it.may_be_left_out(design) => {
                    self.made.warnings.push(it.warning(design));
                }
                it => self.made.unbound.extend(it),
            }
            // A serial line rests high.
            self.made.top.tied_high.extend(missing.iter().filter(|_| port.name == console::RX));
        }
        self.made
    }
}
