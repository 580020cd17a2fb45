//! Which bit of a design is on which pin of a board.
//!
//! One binding gives the top module, the constraints and the virtual board, so they cannot differ.
//! It comes from the user's constraints or the maker's names, which are [`direct`] and leave each
//! level as it is on the pin; or from Gatecade's own names, by [`roles`]. Constraints for another
//! board are [`moved`] to the same roles on this one.

mod direct;
mod fault;
mod moved;
mod roles;

use std::collections::BTreeSet;
use std::path::Path;

pub(crate) use self::fault::Unbound;
pub(crate) use self::roles::Claim;
use super::constraints::{self, Assignment, Constraints};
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
    /// What does not stop a build.
    pub warnings: Vec<String>,
    /// What does: each port that needs a pin and has none.
    pub unbound: Vec<Unbound>,
    /// It went by names, and those leave an input with no pin. So it does not apply.
    pub is_incomplete: bool,
}

/// A design's constraints, and the bit of its ports that each assignment names, if there is one.
pub(super) struct Pinout {
    pub constraints: Constraints,
    pub bits: Vec<Option<PortBit>>,
}

impl Binding {
    /// The first binding that applies. An error is a pin that no design may use so.
    pub fn new(design: &Design, board: &Board) -> Result<Self> {
        if let Some(pinout) =
            Pinout::of(design)?.filter(|it| design.pins_file.is_some() || it.placed().count() > 0)
        {
            let mut binding = match moved::home_of(design, &pinout, board)? {
                Some(home) => moved::binding(design, &pinout, &home, board)?,
                None => direct::from_constraints(design, board, &pinout)?,
            };
            binding.warnings.splice(0..0, pinout.stale_lines(design));
            return Ok(binding);
        }
        let ours = roles::from_names(design, board)?;
        // With no more than a clock to go by, the outputs decide.
        if design.is_game() || !ours.is_incomplete && ours.unbound.is_empty() {
            return Ok(ours);
        }
        let makers = direct::from_names(design, board)?;
        let distance = |binding: &Self| (binding.is_incomplete, binding.unbound.len());
        Ok(if distance(&makers) < distance(&ours) { makers } else { ours })
    }

    /// Whether a file gives any port of `design` a pin.
    pub fn has_constraints(design: &Design) -> Result<bool> {
        Ok(Pinout::of(design)?.is_some_and(|it| it.placed().next().is_some()))
    }

    /// The same as [`new`](Self::new), if every port that needs a pin has one.
    pub fn for_build(design: &Design, board: &Board) -> Result<Self> {
        design.check_outputs_are_driven()?;
        let binding = Self::new(design, board)?;
        fault::refuse(design, board, &binding.unbound).map(|()| binding)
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

impl Pinout {
    /// From the file that was named, or else the one in the design's folder that fits it best.
    /// A game has only one that was named.
    pub fn of(design: &Design) -> Result<Option<Self>> {
        if let Some(path) = &design.pins_file {
            return Self::read(design, path).map(Some);
        }
        let Some(source) = design.source_path.as_deref().filter(|_| !design.is_game()) else {
            return Ok(None);
        };
        let (mut best, mut first_error) = (None::<Self>, None);
        for path in constraints::find(source)? {
            match Self::read(design, &path) {
                Ok(it)
                    if best
                        .as_ref()
                        .is_none_or(|best| it.placed().count() > best.placed().count()) =>
                {
                    best = Some(it)
                }
                Ok(_) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        match first_error {
            Some(error) if best.as_ref().is_none_or(|best| best.placed().count() == 0) => {
                Err(error)
            }
            _ => Ok(best),
        }
    }

    fn read(design: &Design, path: &Path) -> Result<Self> {
        let (constraints, names) = (constraints::read(path)?, direct::BitNames::of(design));
        let bits = constraints.assignments.iter().map(|it| names.find(&it.name())).collect();
        Ok(Self { constraints, bits })
    }

    /// The assignments that name a bit of the design.
    pub fn placed(&self) -> impl Iterator<Item = (PortBit, &Assignment)> {
        self.bits
            .iter()
            .zip(&self.constraints.assignments)
            .filter_map(|(bit, it)| Some(((*bit)?, it)))
    }

    /// One warning for all the lines that name no port, since a maker's file has hundreds.
    fn stale_lines(&self, design: &Design) -> Option<String> {
        let lines = self.bits.iter().zip(&self.constraints.assignments);
        let stale = Vec::from_iter(lines.filter(|it| it.0.is_none()).map(|it| it.1));
        let mut others = Vec::from_iter(stale.iter().skip(1).map(|it| it.port.as_str()));
        others.dedup();
        let help = match others.len() {
            0 => "the line is passed over".to_owned(),
            _ => {
                format!("the line is passed over, and so are those for {}", fault::listed(&others))
            }
        };
        let message = format!("`{}` has no port `{}`", design.name(), stale.first()?.name());
        Some(stale[0].warning(&message, &help).to_string())
    }
}
