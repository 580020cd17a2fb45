//! A user's Verilog or VHDL as a rust-hdl block, so that it goes wherever a block does.

use std::sync::Arc;

use gatecade::prelude::*;

use crate::engine::{Compiled, Simulator, Wiring};
use crate::hardware::{Game, Pins};
use crate::hdl::Module;
use crate::netlist::rust;

/// A module, and how a block is wired to it.
pub struct Guest {
    pub module: Module,
    /// What its Verilog module is called.
    pub name: String,
    /// The path of the block that stands for it.
    pub path: &'static str,
    /// Each port of that block, and the module's signal for it: the clock, the inputs, the outputs.
    pub ports: Vec<(String, usize)>,
    /// How many of those are inputs other than the clock.
    pub inputs: usize,
}

impl Guest {
    /// For the reader of blocks.
    pub fn netlist(&self) -> rust::Guest<'_> {
        rust::Guest { path: self.path, netlist: &self.module.netlist, ports: &self.ports }
    }

    fn verilog(&self) -> Verilog {
        let link = |(own, signal): &(String, usize)| {
            format!("    .{}({own})", self.module.netlist.signals[*signal].verilog_path)
        };
        let links: Vec<String> = self.ports.iter().map(link).collect();
        let code = format!("{} guest(\n{}\n);", self.name, links.join(",\n"));
        Verilog::Wrapper(Wrapper { code, cores: format!("\n{}", self.module.verilog(&self.name)) })
    }
}

/// What a block needs to run its guest in Rust.
#[derive(Default)]
pub struct Host {
    guest: Option<Arc<Guest>>,
    engine: Option<Compiled>,
}

impl Host {
    pub fn of(guest: &Arc<Guest>) -> Self {
        Self { guest: Some(guest.clone()), engine: None }
    }

    /// The outputs after an edge, if there is one, and then new inputs. `update` cannot fail,
    /// so a loop that does not settle leaves the outputs as they were.
    fn update(&mut self, has_edge: bool, inputs: &[u64]) -> Option<&[u64]> {
        if self.engine.is_none() {
            let guest = self.guest.as_ref()?;
            let signals: Vec<usize> = guest.ports.iter().map(|port| port.1).collect();
            let (inputs, outputs) = signals[1..].split_at(guest.inputs);
            let wiring = Wiring {
                clocks: vec![signals[0]],
                inputs: inputs.to_vec(),
                watched: outputs.to_vec(),
                followed: None,
            };
            self.engine = Compiled::new(guest.module.netlist.clone(), &wiring).ok();
        }
        let engine = self.engine.as_mut()?;
        if has_edge {
            engine.run(1).ok()?;
        }
        engine.drive(inputs).ok().map(|()| engine.watched())
    }

    fn verilog(&self) -> Verilog {
        self.guest.as_ref().map(|guest| guest.verilog()).unwrap_or_default()
    }
}

/// Stands for a whole game.
#[derive(LogicBlock, Default)]
pub struct GuestGame {
    pins: Pins,
    pub _host: Host,
}

impl Game for GuestGame {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

impl Logic for GuestGame {
    fn update(&mut self) {
        let pins = &mut self.pins;
        let inputs =
            [pins.reset.val().into(), pins.buttons.val().to_u64(), pins.switches.val().to_u64()];
        if let Some(&[leds, segments, digits]) = self._host.update(pins.clock.pos_edge(), &inputs) {
            (pins.leds.next, pins.segments.next, pins.digits.next) =
                (leds.into(), segments.into(), digits.into());
        }
    }

    fn connect(&mut self) {
        self.pins.leds.connect();
        self.pins.segments.connect();
        self.pins.digits.connect();
    }

    fn hdl(&self) -> Verilog {
        self._host.verilog()
    }
}

/// Stands for a controller of Fifteen.
#[derive(LogicBlock, Default)]
pub struct GuestController {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub roll: Signal<In, Bit>,
    pub add: Signal<In, Bit>,
    pub pass: Signal<In, Bit>,
    pub six: Signal<In, Bit>,
    pub fifteen: Signal<In, Bit>,
    pub over: Signal<In, Bit>,
    pub spin: Signal<Out, Bit>,
    pub count: Signal<Out, Bit>,
    pub score: Signal<Out, Bit>,
    pub win: Signal<Out, Bit>,
    pub lose: Signal<Out, Bit>,
    pub _host: Host,
}

impl Logic for GuestController {
    fn update(&mut self) {
        let inputs =
            [&self.reset, &self.roll, &self.add, &self.pass, &self.six, &self.fifteen, &self.over];
        let values =
            self._host.update(self.clock.pos_edge(), &inputs.map(|input| input.val().into()));
        let outputs =
            [&mut self.spin, &mut self.count, &mut self.score, &mut self.win, &mut self.lose];
        outputs
            .into_iter()
            .zip(values.unwrap_or_default())
            .for_each(|(output, &value)| output.next = value != 0);
    }

    fn connect(&mut self) {
        [&mut self.spin, &mut self.count, &mut self.score, &mut self.win, &mut self.lose]
            .into_iter()
            .for_each(Logic::connect);
    }

    fn hdl(&self) -> Verilog {
        self._host.verilog()
    }
}
