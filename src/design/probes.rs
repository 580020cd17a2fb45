//! The signals inside a design that waveforms and the debugger show.

use std::any::Any;

use rust_hdl::prelude::{Synth, TypeKind};

use super::{Design, Kind};
use crate::hardware::cpu::Computer;
use crate::hardware::fifteen::{FifteenMealy, FifteenMoore};
use crate::hardware::{MealyState, MooreState};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub name: &'static str,
    /// Its Verilog name under the design's core.
    pub path: &'static str,
    pub width: u32,
}

const FIFTEEN_PROBES: [Probe; 4] = [
    Probe { name: "state", path: "controller.state", width: 3 },
    Probe { name: "face", path: "datapath.face.q", width: 3 },
    Probe { name: "score", path: "datapath.total.points", width: 5 },
    Probe { name: "turns", path: "datapath.counter.turns", width: 6 },
];

const CPU_PROBES: [Probe; 4] = [
    Probe { name: "position", path: "cpu.position", width: 11 },
    Probe { name: "fault", path: "cpu.fault", width: 3 },
    Probe { name: "t", path: "cpu.top", width: 16 },
    Probe { name: "n", path: "cpu.second", width: 16 },
];

impl Design {
    pub(crate) fn probes(&self) -> &'static [Probe] {
        match self.kind {
            Kind::Moore | Kind::Mealy => &FIFTEEN_PROBES,
            Kind::Program(_) => &CPU_PROBES,
            Kind::Custom(_) => &[],
        }
    }

    /// What a value of the first probe means: a controller's state, or the word that is running.
    pub(crate) fn state_name(&self, value: u16) -> Option<String> {
        let states = match &self.kind {
            Kind::Moore => MooreState::descriptor().kind,
            Kind::Mealy => MealyState::descriptor().kind,
            Kind::Program(image) => return Some(image.word_at(value).to_owned()),
            Kind::Custom(_) => return None,
        };
        let TypeKind::Enum(names) = states else { return None };
        Some(names.get(usize::from(value))?.rsplit("::").next()?.to_owned())
    }
}

/// The values of [`Design::probes`] in a running game.
pub(crate) fn read_probes(game: &dyn Any) -> [u16; 4] {
    if let Some(Computer { cpu, .. }) = game.downcast_ref() {
        let (position, fault) = (cpu.position.val().to_u16(), cpu.fault.val().to_u16());
        return [position, fault, cpu.top.val().to_u16(), cpu.second.val().to_u16()];
    }
    let (state, datapath) = match (game.downcast_ref(), game.downcast_ref()) {
        (Some(FifteenMoore { controller, datapath, .. }), _) => {
            (controller.state.val() as u16, datapath)
        }
        (_, Some(FifteenMealy { controller, datapath, .. })) => {
            (controller.state.val() as u16, datapath)
        }
        _ => return [0; 4],
    };
    let (face, score) = (datapath.face.q.val().to_u16(), datapath.total.points.val().to_u16());
    [state, face, score, datapath.counter.turns.val().to_u16()]
}
