//! Puts a controller in Verilog or VHDL into Fifteen's datapath.

use std::sync::Arc;

use gatecade::prelude::*;

use super::CONTROLLER;
use crate::design::Inside;
use crate::design::hdl::Imported;
use crate::design::panel::PanelPort;
use crate::hardware::Frequency;
use crate::hdl::Module;
use crate::netlist::Role;
use crate::{Design, LoadOptions, Recipe, verilog};

const INPUTS: [&str; 8] = ["clock", "reset", "roll", "add", "pass", "six", "fifteen", "over"];
const OUTPUTS: [&str; 5] = ["spin", "count", "score", "win", "lose"];

/// The ports that a controller must have.
pub fn ports() -> Vec<(Role, PanelPort)> {
    let port = |role| move |name| (role, PanelPort { name, width: 1 });
    INPUTS.map(port(Role::Input)).into_iter().chain(OUTPUTS.map(port(Role::Output))).collect()
}

/// Fifteen around `module`, which has these `signals` for the [`ports`].
pub fn design(
    name: &str,
    module: Module,
    signals: Vec<usize>,
    clock: Frequency,
    options: &LoadOptions,
) -> crate::Result<Design> {
    let imported = Arc::new(Imported {
        module: Arc::new(module),
        name: format!("{}$source", verilog::identifier(name)),
        path: CONTROLLER,
        ports: ports().iter().map(|port| port.1.name.to_owned()).zip(signals).collect(),
    });
    let (shared, around) = (imported.clone(), crate::fifteen_around!(Socket));
    let recipe = Recipe::fifteen(name, move |clock, variant| {
        let mut game = around(clock, variant);
        game.controller._imported = Some(shared.clone());
        game
    });
    let mut design = recipe.design_with(
        clock,
        &LoadOptions { top: None, parameters: Vec::new(), ..options.clone() },
    )?;
    design.inside = Inside {
        named: design.inside.named,
        ..Inside::of_module(&imported.module, Some(CONTROLLER))
    };
    design.warnings.clone_from(&imported.module.warnings);
    design.imported = Some(imported);
    Ok(design)
}

/// Holds the controller's place in the datapath. It has a netlist and Verilog, but no Rust to run.
#[derive(LogicBlock, Default)]
struct Socket {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    roll: Signal<In, Bit>,
    add: Signal<In, Bit>,
    pass: Signal<In, Bit>,
    six: Signal<In, Bit>,
    fifteen: Signal<In, Bit>,
    over: Signal<In, Bit>,
    spin: Signal<Out, Bit>,
    count: Signal<Out, Bit>,
    score: Signal<Out, Bit>,
    win: Signal<Out, Bit>,
    lose: Signal<Out, Bit>,
    _imported: Option<Arc<Imported>>,
}

impl Logic for Socket {
    fn update(&mut self) {}

    fn connect(&mut self) {
        [&mut self.spin, &mut self.count, &mut self.score, &mut self.win, &mut self.lose]
            .into_iter()
            .for_each(Logic::connect);
    }

    fn hdl(&self) -> Verilog {
        self._imported.as_ref().map(|imported| imported.verilog()).unwrap_or_default()
    }
}
