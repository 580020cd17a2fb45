use rust_hdl::prelude::*;

use super::cut::Devices;
use super::depth::Depth;
use super::inputs::Inputs;
use super::instruction::{Instruction, MEMORY_CELLS, Port};
use super::memory::Lane;
use super::outputs::Outputs;
use super::protocol::{Identity, SYMBOLS, VERSION};
use super::slot::Slot;
use super::{Cpu, Cut, Loader};
use crate::hardware::devices::{Fitting, console};
use crate::hardware::{Frequency, Game, Panel, Pins};

/// The whole CPU with every built-in device, and a program memory that the serial port fills.
///
/// **Latency:** the program's, and the [`Panel`]'s. **Reset:** the panel's, which restarts the
/// program. A transfer resets only the CPU, so that the lights outlast a line of the prompt.
#[derive(LogicBlock)]
pub struct Live {
    pins: Pins,
    /// This and the next are as in a [`Computer`](super::Computer) with the same fitting.
    pub(super) sense: [Signal<In, Bits<32>>; 1],
    drive: [Signal<Out, Bits<32>>; 1],
    loader: Loader,
    lanes: [Lane; SYMBOLS],
    cpu: Cpu,
    console: Slot,
    tone: Slot,
    depth: Depth,
    inputs: Inputs,
    outputs: Outputs,
    panel: Panel,
    /// Both resets are registered, since each reaches far.
    cpu_runs: DFF<Bit>,
    devices_run: DFF<Bit>,
    piece: Signal<Local, Bits<6>>,
    joined: Signal<Local, Bits<54>>,
    word: Signal<Local, Instruction>,
    halted: Signal<Local, Bits<3>>,
    tap: Signal<Local, Bits<32>>,
}

impl Live {
    /// `rom_words` is 512, 1,024 or 2,048, and `fitting` is [`Fitting::built_in`].
    pub fn new(clock: Frequency, fitting: &Fitting, rom_words: usize) -> Self {
        let identity = Identity { version: VERSION, rom_words, memory_cells: MEMORY_CELLS, clock };
        let fitted =
            Devices::used_by(&Port::ALL.map(|port| Instruction { port, ..Default::default() }));
        let mut tapped = fitting.clone();
        tapped.devices[0].1 = console::tapped();
        Self {
            pins: Default::default(),
            sense: Default::default(),
            drive: Default::default(),
            loader: Loader::new(identity),
            lanes: std::array::from_fn(|_| Lane::for_words(rom_words)),
            cpu: Cpu::new(Cut { rom_words, ..Cut::WHOLE }),
            console: Slot::new(&tapped, 0, clock),
            tone: Slot::new(fitting, 1, clock),
            depth: Default::default(),
            inputs: Inputs::new(fitted),
            outputs: Outputs::new(fitted),
            panel: Panel::new(clock),
            cpu_runs: Default::default(),
            devices_run: Default::default(),
            piece: Default::default(),
            joined: Default::default(),
            word: Default::default(),
            halted: Default::default(),
            tap: Default::default(),
        }
    }
}

impl Game for Live {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

impl Logic for Live {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);

        // The loader shares the console's UART, by the bits that `console::tapped` lists.
        self.loader.clock.next = self.pins.clock.val();
        self.loader.received.next = self.console.drive.val().get_bit(1);
        self.loader.busy.next = self.console.drive.val().get_bit(2);
        self.loader.data.next = self.console.drive.val().get_bits::<8>(8);
        self.loader.fault.next = self.cpu.fault.val();
        self.tap.next =
            (self.sense[0].val() & 1) | (bit_cast::<32, 8>(self.loader.answer.val()) << 8);
        if self.loader.send.val() {
            self.tap.next = self.tap.val() | 2;
        }
        if self.loader.hold.val() {
            self.tap.next = self.tap.val() | 4;
        }
        self.console.sense.next = self.tap.val();
        self.tone.sense.next = 0.into();
        self.drive[0].next = (self.console.drive.val() & 1) | self.tone.drive.val();

        // Each lane pushes its six bits in at the top, so that the first ends up lowest.
        self.joined.next = 0.into();
        for i in 0..self.lanes.len() {
            self.lanes[i].write_clock.next = self.pins.clock.val();
            self.lanes[i].write_address.next = self.loader.address.val();
            self.lanes[i].write_data.next = self.console.drive.val().get_bits::<6>(8);
            self.lanes[i].write_enable.next = self.loader.write.val().get_bit(i);
            self.lanes[i].read_clock.next = self.pins.clock.val();
            self.lanes[i].read_address.next = self.cpu.address.val();
            self.piece.next = self.lanes[i].read_data.val();
            self.joined.next =
                (self.joined.val() >> 6) | (bit_cast::<54, 6>(self.piece.val()) << 48);
        }
        self.word.next = bit_cast::<52, 54>(self.joined.val()).into();

        self.cpu_runs.clock.next = self.pins.clock.val();
        self.cpu_runs.d.next = !self.panel.reset.val() && !self.loader.hold.val();
        self.devices_run.clock.next = self.pins.clock.val();
        self.devices_run.d.next = !self.panel.reset.val() && !self.loader.clear.val();

        self.cpu.clock.next = self.pins.clock.val();
        self.cpu.reset.next = !self.cpu_runs.q.val();
        self.cpu.word.next = self.word.val();
        self.cpu.incoming.next = self.inputs.value.val()
            | self.console.value.val()
            | self.tone.value.val()
            | self.depth.value.val();

        // A CPU in reset still sees address 0, which a spoilt transfer may fill with anything.
        // So the devices are told of a fault, under which they take no strobe.
        self.halted.next = self.cpu.fault.val();
        self.outputs.port.next = self.word.val().port;
        if !self.cpu_runs.q.val() {
            self.halted.next = self.cpu.fault.val() | 1;
            self.outputs.port.next = Port::Unused;
        }

        self.console.clock.next = self.pins.clock.val();
        self.console.reset.next = !self.devices_run.q.val();
        self.console.word.next = self.word.val();
        self.console.top.next = self.cpu.top.val();
        self.console.fault.next = self.halted.val();
        self.tone.clock.next = self.pins.clock.val();
        self.tone.reset.next = !self.devices_run.q.val();
        self.tone.word.next = self.word.val();
        self.tone.top.next = self.cpu.top.val();
        self.tone.fault.next = self.halted.val();
        self.depth.clock.next = self.pins.clock.val();
        self.depth.reset.next = !self.cpu_runs.q.val();
        self.depth.word.next = self.word.val();

        self.inputs.clock.next = self.pins.clock.val();
        self.inputs.port.next = self.word.val().port;
        self.inputs.top.next = self.cpu.top.val();
        self.inputs.second.next = self.cpu.second.val();
        self.inputs.millisecond.next = self.panel.millisecond.val();
        self.inputs.buttons.next = self.panel.buttons.val();
        self.inputs.switches.next = self.panel.switches.val();
        self.inputs.bouncing_buttons.next = self.panel.bouncing_buttons.val();
        self.inputs.bouncing_switches.next = self.panel.bouncing_switches.val();

        self.outputs.clock.next = self.pins.clock.val();
        self.outputs.reset.next = !self.devices_run.q.val();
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
