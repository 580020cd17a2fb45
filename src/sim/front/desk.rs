//! The parts around a design, and the signal that is on each of their pins.
//!
//! They are a board's, by its binding; or the panel's, for a game; or none at all. Ports that are
//! then left over may get an [accessory](super::accessories).

use std::collections::BTreeMap;

use super::wires::Tap;
use crate::Board;
use crate::board::{Binding, Colour, NamedPins, Part, PartKind, PinId, Pull};
use crate::design::panel::{BUTTONS, DIGITS, LEDS, PanelPort, RESET, SEGMENTS, SWITCHES};
use crate::design::top::{Joint, TopPort};
use crate::design::{Design, PortBit};
use crate::netlist::Direction;

#[derive(Clone, Default)]
pub struct DeskPin {
    /// How the outside gives it a level, and how the outside sees its level.
    pub input: Option<Tap>,
    pub output: Option<Tap>,
    pub active_low: bool,
    /// The maker's names for it.
    pub names: Vec<String>,
    /// The design's bit that it leads to.
    pub own: Option<PortBit>,
}

#[derive(Default)]
pub struct Desk {
    pub pins: Vec<DeskPin>,
    pub parts: Vec<Part>,
    pub named: Vec<NamedPins>,
    /// Each input that an oscillator drives, with its hertz.
    pub oscillators: Vec<(Tap, u64)>,
    /// Every input of the simulated circuit in order, and whether a resistor holds it high.
    pub inputs: Vec<(Tap, bool)>,
    /// The input that gives each bit of the design its level.
    pub feeds: BTreeMap<PortBit, Tap>,
}

/// A bit of the design itself, on the signal at `path`.
fn tap(design: &Design, PortBit { port, bit }: PortBit, path: String) -> Tap {
    let port = design.port(port);
    Tap {
        path,
        width: port.offset + port.width,
        bit: port.offset + bit,
        is_inverted: port.is_inverted,
    }
}

impl DeskPin {
    /// A pin that is wired straight to one of the design's bits.
    pub fn on(design: &Design, own: PortBit, input: Option<&Tap>) -> Self {
        let port = design.port(own.port);
        let output =
            (port.direction != Direction::Input).then(|| tap(design, own, port.path.clone()));
        Self { input: input.cloned(), output, own: Some(own), ..Self::default() }
    }

    fn on_top_module(port: &TopPort, bit: usize) -> Self {
        let tap =
            |path| Tap { path, width: port.bits.len() as u32, bit: bit as u32, is_inverted: false };
        let own = if let Joint::Port(own) = port.bits[bit].joint { Some(own) } else { None };
        let output = (port.direction != Direction::Input).then(|| tap(port.path()));
        Self { input: port.input_path().map(tap), output, own, ..Self::default() }
    }
}

impl Desk {
    /// No parts, but the panel's for a game. Every clock has the design's rate.
    pub fn bare(design: &Design) -> Self {
        let mut desk = Self::with_inputs_of(design);
        let clocks = design.port_bits().filter(|bit| design.port(bit.port).is_clock);
        desk.oscillators =
            clocks.map(|bit| (desk.feeds[&bit].clone(), design.clock().hertz())).collect();
        if design.is_game() {
            desk.add_panel(design);
        }
        desk
    }

    fn with_inputs_of(design: &Design) -> Self {
        let feed =
            |bit: PortBit| Some((bit, tap(design, bit, design.port(bit.port).input_path()?)));
        let feeds = BTreeMap::from_iter(design.port_bits().filter_map(feed));
        // A device's port that is the inverse of its signal rests high.
        let inputs = feeds
            .iter()
            .map(|(&bit, tap)| (tap.clone(), tap.is_inverted || design.is_pulled_up(bit)))
            .collect();
        Self { inputs, feeds, ..Self::default() }
    }

    /// The design is simulated inside the binding's top module if that has any logic.
    pub fn of_board(design: &Design, board: &Board, binding: &Binding) -> Self {
        let has_top_module = binding.top.has_logic();
        let mut desk = if has_top_module { Self::default() } else { Self::with_inputs_of(design) };
        (desk.parts, desk.named) = (board.parts.clone(), board.named.clone());
        desk.pins = vec![DeskPin::default(); board.pins.len()];
        for (port, bit, pin) in binding.pins() {
            let wired = match port.bits[bit].joint {
                Joint::Port(own) if !has_top_module => {
                    DeskPin::on(design, own, desk.feeds.get(&own))
                }
                _ => DeskPin::on_top_module(port, bit),
            };
            if let Some(input) = wired.input.clone() {
                let is_inverted = input.is_inverted != port.bits[bit].is_inverted;
                desk.feeds.extend(wired.own.map(|own| (own, Tap { is_inverted, ..input.clone() })));
                desk.oscillators.extend(port.clock_hertz.map(|hertz| (input.clone(), hertz)));
                let is_pulled_up =
                    pin.pull == Pull::Up || wired.own.is_some_and(|own| design.is_pulled_up(own));
                if has_top_module || is_pulled_up {
                    desk.inputs.push((input, is_pulled_up));
                }
            }
            if let Some(id) = board.pin_at(&pin.location) {
                desk.pins[id.0] = wired;
            }
        }
        for (wired, pin) in desk.pins.iter_mut().zip(&board.pins) {
            (wired.active_low, wired.names) = (pin.active_low, pin.names.clone());
        }
        desk
    }

    /// Adds a pin for one of the design's bits, or one that leads nowhere.
    pub fn add_pin(&mut self, design: &Design, own: Option<PortBit>) -> PinId {
        self.pins.push(
            own.map(|own| DeskPin::on(design, own, self.feeds.get(&own))).unwrap_or_default(),
        );
        PinId(self.pins.len() - 1)
    }

    pub fn add_part(&mut self, label: &str, group: &str, kind: PartKind) {
        self.parts.push(Part { label: label.to_owned(), group: group.to_owned(), kind });
    }

    fn add_panel(&mut self, design: &Design) {
        let mut pins = |PanelPort { name, .. }: PanelPort| {
            let bits = design.find_port(name).into_iter().flat_map(|port| design.bits_of(port));
            let pins = Vec::from_iter(bits.map(|bit| Some(self.add_pin(design, Some(bit)))));
            self.named.push(NamedPins {
                name: name.to_owned(),
                is_input: false,
                pins: pins.clone(),
            });
            pins
        };
        let [switches, buttons, reset, leds, segments, selects] =
            [SWITCHES, BUTTONS, RESET, LEDS, SEGMENTS, DIGITS].map(&mut pins);
        let button = |pin| PartKind::Button { pin, is_debounced: false, place: None };
        for (number, &pin) in switches.iter().flatten().enumerate() {
            self.add_part(&number.to_string(), SWITCHES.name, PartKind::Switch(pin));
        }
        for (number, &pin) in (1..).zip(buttons.iter().flatten()) {
            self.add_part(&format!("{number}"), BUTTONS.name, button(pin));
        }
        reset.iter().flatten().for_each(|&pin| self.add_part(RESET.name, RESET.name, button(pin)));
        for (number, &pin) in leds.iter().flatten().enumerate() {
            self.add_part(
                &number.to_string(),
                LEDS.name,
                PartKind::Led { pin, colour: Colour::Green },
            );
        }
        let segments = std::array::from_fn(|segment| segments[segment]);
        self.add_part("display", "display", PartKind::ScannedDisplay { segments, selects });
    }
}
