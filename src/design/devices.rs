//! The ports that a program's addressed devices add to the panel's.

use std::sync::Arc;

use super::{Design, Kind};
use crate::hardware::devices::{Direction, Fitting, MOST_PINS, PinGroup, PlacedPins};
use crate::{Result, verilog};

// The computer's ports for all those pins together, by their paths.
pub(super) const SENSE: &str = "sense[0]";
pub(super) const DRIVE: &str = "drive[0]";
// A top module's wires for those.
const INPUTS: &str = "panel_inputs";
const OUTPUTS: &str = "panel_outputs";

impl Design {
    /// The devices of its CPU, if it has one.
    pub(crate) fn fitting(&self) -> Option<&Fitting> {
        match &self.kind {
            Kind::Live(fitting, _) => Some(fitting),
            _ => self.image().map(|image| &image.fitting),
        }
    }

    pub(crate) fn device_pins(&self) -> Vec<PlacedPins> {
        self.fitting().map(Fitting::pins).unwrap_or_default()
    }

    pub(super) fn has_devices(&self) -> bool {
        self.fitting().is_some_and(|fitting| !fitting.devices.is_empty())
    }

    /// What a top module calls the port of these pins. No group's own name starts with `_`.
    pub(crate) fn device_port(&self, group: &PinGroup) -> String {
        let name = &group.name;
        let is_taken = verilog::identifier(name) != *name
            || *name == self.top
            || name.starts_with("panel_")
            || [self.core_instance(), "drain", "sampled", "pull_down", "static_display"]
                .contains(&&**name);
        if is_taken { format!("_{name}") } else { name.clone() }
    }

    /// The lines that join each group's net to the core, and the core's further connections.
    pub(crate) fn device_wiring(
        &self,
        net: impl Fn(&PinGroup) -> String,
    ) -> (Vec<String>, Vec<(String, String)>) {
        if !self.has_devices() {
            return Default::default();
        }
        let mut lines = vec![format!("wire [{}:0] {INPUTS}, {OUTPUTS};", MOST_PINS - 1)];
        let (mut inputs, mut outputs) = (0, 0);
        for PlacedPins { group, offset } in self.device_pins() {
            let (bits, net) = (format!("[{offset} +: {}]", group.width), net(&group));
            let not = if group.rests_high { "~" } else { "" };
            lines.push(match group.direction {
                Direction::Input => format!("assign {INPUTS}{bits} = {not}{net};"),
                Direction::Output => format!("assign {net} = {not}{OUTPUTS}{bits};"),
            });
            *if group.direction == Direction::Input { &mut inputs } else { &mut outputs } +=
                group.width;
        }
        let spare = MOST_PINS - inputs;
        lines.extend(
            (spare > 0).then(|| format!("assign {INPUTS}[{inputs} +: {spare}] = {spare}'b0;")),
        );
        let spare = MOST_PINS - outputs;
        lines.extend((spare > 0).then(|| {
            format!("wire panel_unused_outputs = &{{1'b0, {OUTPUTS}[{outputs} +: {spare}]}};")
        }));
        let links = [(SENSE, INPUTS), (DRIVE, OUTPUTS)];
        (lines, links.map(|(port, wire)| (verilog::plain(port), wire.to_owned())).into())
    }

    /// The same design for a board's serial rate, and for its room for a writable program.
    pub(crate) fn for_board(&self, baud: u32, live_words: usize) -> Self {
        let mut design = Self { netlist: Arc::default(), ..self.clone() };
        match &mut design.kind {
            Kind::Program(_, image) => Arc::make_mut(image).fitting.baud = baud,
            Kind::Live(fitting, words) => (fitting.baud, *words) = (baud, live_words),
            _ => {}
        }
        design
    }

    /// The same design, whose `RANDOM` gives `draws` in turn. Any but a program stays as it is.
    pub(crate) fn drawing(&self, draws: &[u16]) -> Result<Self> {
        match &self.kind {
            Kind::Program(program, _) => {
                Self::from_program(&self.name, &program.drawing(draws), self.clock)
            }
            _ => Ok(self.clone()),
        }
    }
}
