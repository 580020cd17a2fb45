//! Which bit of a design is on which pin of a board.
//!
//! One binding gives the top module, the constraints and the virtual board, so they cannot differ.
//! It comes from the user's constraints or the maker's names, which are [`direct`] and leave each
//! level as it is on the pin; or from Gatecade's own names, by [`roles`]. Constraints for another
//! board are [`moved`] to the same roles on this one.

mod direct;
mod fault;
mod moved;
mod pinout;
mod roles;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) use self::fault::Unbound;
pub(super) use self::pinout::Pinout;
pub(crate) use self::roles::Claim;
use super::{Board, Pin};
use crate::design::top::{Joint, TopBit, TopModule, TopPort};
use crate::design::{Design, PortBit};
use crate::netlist::Direction;
use crate::{Result, verilog};

#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    pub top: TopModule,
    /// The pin of each bit of each of the top module's ports.
    pins: Vec<Vec<Pin>>,
    /// The bits that asked for a pin of the panel, and whether the board has one for each.
    pub(super) panel_claims: Vec<(Claim, bool)>,
    /// The constraints that it is from. It has none if it goes by names.
    pub files: Vec<PathBuf>,
    /// The design has a PLL, whose clocks must be timed too.
    pub has_pll: bool,
    /// What does not stop a build.
    pub warnings: Vec<String>,
    /// What does: each port that needs a pin and has none.
    pub unbound: Vec<Unbound>,
    /// The further ports that would have none by the other kind of names, ours or the maker's.
    unbound_otherwise: Vec<Unbound>,
    /// It went by names, and those leave an input with no pin. So it does not apply.
    pub is_incomplete: bool,
}

impl Binding {
    /// The first binding that applies. An error is a pin that no design may use so.
    pub fn new(design: &Design, board: &Board) -> Result<Self> {
        if let Some(pinout) = Pinout::of(design, Some(board))?
            .filter(|it| design.pins_file.is_some() || it.placed().count() > 0)
        {
            let mut binding = match moved::home_of(design, &pinout, board)? {
                Some(home) => moved::binding(design, &pinout, &home, board)?,
                None => direct::from_constraints(design, board, &pinout)?,
            };
            binding.warnings.splice(0..0, pinout.stale_lines(design));
            binding.files = pinout.files;
            return Ok(binding);
        }
        let ours = roles::from_names(design, board)?;
        // With no more than a clock to go by, the outputs decide.
        if design.is_game() || !ours.is_incomplete && ours.unbound.is_empty() {
            return Ok(ours);
        }
        let makers = direct::from_names(design, board)?;
        let distance = |binding: &Self| (binding.is_incomplete, binding.unbound.len());
        let (mut nearer, other) =
            if distance(&makers) < distance(&ours) { (makers, ours) } else { (ours, makers) };
        // With some ports named in each way, either may be the one that was meant.
        if nearer.is_incomplete && other.unbound.len() < design.ports().len() {
            let more = other
                .unbound
                .into_iter()
                .filter(|it| nearer.unbound.iter().all(|own| own.port != it.port));
            nearer.unbound_otherwise = more.collect();
        }
        Ok(nearer)
    }

    /// Whether every port of `design` has one of the maker's names on `board`.
    pub fn has_makers_names(design: &Design, board: &Board) -> bool {
        direct::from_names(design, board).is_ok_and(|it| it.unbound.is_empty())
    }

    /// Whether a file gives any port of `design` a pin.
    pub fn has_constraints(design: &Design) -> Result<bool> {
        Ok(Pinout::choices(design)?.iter().any(|it| it.placed().next().is_some()))
    }

    /// The same as [`new`](Self::new), if every port that needs a pin has one.
    pub fn for_build(design: &Design, board: &Board) -> Result<Self> {
        design.check_outputs_are_driven()?;
        design.module().map(|module| module.check_family(board.fpga.primitives())).transpose()?;
        let binding = Self { has_pll: design.has_pll(), ..Self::new(design, board)? };
        fault::refuse(design, board, &binding).map(|()| binding)
    }

    /// A line for each port that has no pin.
    pub fn unbound_lines(&self, design: &Design) -> String {
        let line = |port: &Unbound| format!("\n    {}", port.sentence(design));
        let mut lines = String::from_iter(self.unbound.iter().map(line));
        if !self.unbound_otherwise.is_empty() {
            lines += "\nour names and the maker's cannot be mixed; by the other kind:";
        }
        lines + &String::from_iter(self.unbound_otherwise.iter().map(line))
    }

    /// Each pin, after its port of the top module and its bit of that.
    pub fn pins(&self) -> impl Iterator<Item = (&TopPort, usize, &Pin)> {
        let ports = self.top.ports.iter().zip(&self.pins);
        ports.flat_map(|(port, pins)| {
            pins.iter().enumerate().map(move |(bit, pin)| (port, bit, pin))
        })
    }

    /// Adds a port to the top module, unless it has no `bits`.
    fn add_port(&mut self, board: &Board, mut port: TopPort, bits: Vec<(TopBit, Pin)>) {
        let pins: Vec<Pin>;
        (port.bits, pins) = bits.into_iter().unzip();
        port.clock_hertz = match &pins[..] {
            [] => return,
            [pin] if port.direction == Direction::Input => {
                board.oscillator_on(&pin.location).map(|it| it.hertz())
            }
            _ => None,
        };
        self.pins.push(pins);
        if port.indices.len().max(1) != port.bits.len() {
            port.indices = crate::design::top::usual_indices(port.bits.len() as u32);
        }
        if port.bits.iter().any(|bit| bit.is_drained) {
            port.direction = Direction::InOut;
        }
        self.top.ports.push(port);
    }

    /// Gives the top module the board's clock, if only its adapters or a DAC need one.
    fn add_clock_if_needed(&mut self, board: &Board) {
        let mut bits = self.top.ports.iter().flat_map(|port| &port.bits);
        let is_needed = bits
            .any(|it| it.is_drained || matches!(it.joint, Joint::Segment { .. } | Joint::Clock));
        if is_needed && self.top.ports.iter().all(|port| port.clock_hertz.is_none()) {
            let mut names = verilog::Namespace::default();
            self.top.ports.iter().for_each(|port| drop(names.take(&port.name)));
            let bits = vec![(TopBit::plain(Joint::Clock), board.clock_pin().clone())];
            self.add_port(board, empty_port(names.take("clock"), Direction::Input), bits);
        }
    }

    /// The design's bits that have a pin, or that feed a static display.
    fn placed_bits(&self) -> BTreeSet<PortBit> {
        let own = |bit: &TopBit| if let Joint::Port(own) = bit.joint { Some(own) } else { None };
        let scanned = self.top.scanned.segments.iter().chain(&self.top.scanned.selects).flatten();
        self.top
            .ports
            .iter()
            .flat_map(|port| &port.bits)
            .filter_map(own)
            .chain(scanned.map(|it| it.0))
            .collect()
    }
}

fn empty_port(name: String, direction: Direction) -> TopPort {
    TopPort { name, direction, indices: Vec::new(), bits: Vec::new(), clock_hertz: None }
}
