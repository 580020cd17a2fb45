use rust_hdl::prelude::*;

use super::cut::Devices;
use super::depth::Depth;
use super::inputs::Inputs;
use super::instruction::{Instruction, Port, ROM_WORDS};
use super::outputs::Outputs;
use super::slot::Slot;
use super::{Cpu, Cut, Rom};
use crate::hardware::devices::Fitting;
use crate::hardware::{Frequency, Game, Panel, Pins};

/// A program's ROM, the CPU and the devices that the program uses, behind the panel.
///
/// Its only ports are the [`Pins`], unless it has addressed devices.
/// **Latency:** the program's, and the [`Panel`]'s.
/// **Reset:** the panel's, which restarts the program and clears the lights.
#[derive(LogicBlock)]
pub struct Computer {
    pins: Pins,
    /// The input pins of the addressed devices: one signal, or with no such device none.
    pub(super) sense: Vec<Signal<In, Bits<32>>>,
    /// Their output pins likewise.
    drive: Vec<Signal<Out, Bits<32>>>,
    slots: Vec<Slot>,
    /// One counter, or none.
    depth: Vec<Depth>,
    cpu: Cpu,
    rom: Rom,
    inputs: Inputs,
    outputs: Outputs,
    panel: Panel,
    read: Signal<Local, Bits<16>>,
    gathered: Signal<Local, Bits<32>>,
}

impl Computer {
    /// `rom` holds `cut.rom_words` instructions.
    pub fn new(clock: Frequency, rom: Vec<Instruction>, cut: Cut, fitting: &Fitting) -> Self {
        let slots = fitting.devices.len();
        let fitted = Devices::used_by(&rom);
        Self {
            pins: Default::default(),
            sense: (slots > 0).then(Signal::default).into_iter().collect(),
            drive: (slots > 0).then(Signal::default).into_iter().collect(),
            slots: (0..slots).map(|index| Slot::new(fitting, index, clock)).collect(),
            depth: fitting.counts_depth.then(Depth::default).into_iter().collect(),
            cpu: Cpu::new(cut),
            rom: Rom::new(rom),
            inputs: Inputs::new(fitted),
            outputs: Outputs::new(fitted),
            panel: Panel::new(clock),
            read: Default::default(),
            gathered: Default::default(),
        }
    }

    /// The whole CPU with every port, for a simulator that loads one program after another.
    pub fn blank(clock: Frequency, fitting: &Fitting) -> Self {
        // With every line set somewhere in the ROM, nothing is left out.
        let every_line = Instruction::from(u64::MAX);
        let mut rom = Port::ALL.map(|port| Instruction { port, ..every_line }).to_vec();
        rom.resize(ROM_WORDS, Instruction::default());
        Self::new(clock, rom, Cut::WHOLE, fitting)
    }

    /// The same as [`blank`](Self::blank), with `rom` and `memory` loaded.
    pub fn loaded(
        clock: Frequency,
        fitting: &Fitting,
        rom: &[Instruction],
        memory: &[u16],
    ) -> Self {
        let mut rom = rom.to_vec();
        rom.resize(ROM_WORDS, Instruction::default());
        Self {
            cpu: Cpu::with_memory(Cut::WHOLE, memory),
            rom: Rom::new(rom),
            ..Self::blank(clock, fitting)
        }
    }
}

impl Game for Computer {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

impl Logic for Computer {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);

        self.rom.clock.next = self.pins.clock.val();
        self.rom.address.next = self.cpu.address.val();
        self.cpu.clock.next = self.pins.clock.val();
        self.cpu.reset.next = self.panel.reset.val();
        self.cpu.word.next = self.rom.data.val();

        self.read.next = self.inputs.value.val();
        self.gathered.next = 0.into();
        for i in 0..self.slots.len() {
            self.slots[i].clock.next = self.pins.clock.val();
            self.slots[i].reset.next = self.panel.reset.val();
            self.slots[i].word.next = self.rom.data.val();
            self.slots[i].top.next = self.cpu.top.val();
            self.slots[i].fault.next = self.cpu.fault.val();
            self.slots[i].sense.next = self.sense[0].val();
            self.gathered.next = self.gathered.val() | self.slots[i].drive.val();
            self.read.next = self.read.val() | self.slots[i].value.val();
        }
        for i in 0..self.depth.len() {
            self.depth[i].clock.next = self.pins.clock.val();
            self.depth[i].reset.next = self.panel.reset.val();
            self.depth[i].word.next = self.rom.data.val();
            self.read.next = self.read.val() | self.depth[i].value.val();
        }
        self.cpu.incoming.next = self.read.val();
        for i in 0..self.drive.len() {
            self.drive[i].next = self.gathered.val();
        }

        self.inputs.clock.next = self.pins.clock.val();
        self.inputs.port.next = self.rom.data.val().port;
        self.inputs.top.next = self.cpu.top.val();
        self.inputs.second.next = self.cpu.second.val();
        self.inputs.millisecond.next = self.panel.millisecond.val();
        self.inputs.buttons.next = self.panel.buttons.val();
        self.inputs.switches.next = self.panel.switches.val();
        self.inputs.bouncing_buttons.next = self.panel.bouncing_buttons.val();
        self.inputs.bouncing_switches.next = self.panel.bouncing_switches.val();

        self.outputs.clock.next = self.pins.clock.val();
        self.outputs.reset.next = self.panel.reset.val();
        self.outputs.port.next = self.rom.data.val().port;
        self.outputs.top.next = self.cpu.top.val();
        self.outputs.second.next = self.cpu.second.val();
        self.outputs.fault.next = self.cpu.fault.val();

        self.panel.leds.next = self.outputs.leds.val();
        self.panel.number.next = self.outputs.number.val();
        self.panel.shaped.next = self.outputs.shaped.val();
        self.panel.dark.next = self.outputs.dark.val();
        for i in 0..4 {
            self.panel.shapes[i].next = self.outputs.shapes[i].val();
        }
    }
}
