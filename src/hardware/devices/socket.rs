use gatecade::prelude::*;

/// What joins an addressed device to the CPU, and to its pins.
///
/// ```text
/// clock     _/‾\_/‾\_/‾\_
/// write     _/‾‾‾\_______   `register` and `data` hold with it
/// read      _____/‾‾‾\___   the CPU takes `value` in this same cycle
/// ```
///
/// Each strobe lasts one cycle, and none comes from a CPU that has faulted or is in reset.
#[derive(LogicInterface, Clone, Default)]
#[non_exhaustive]
pub struct Socket {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// The panel's reset, which is synchronous.
    pub reset: Signal<In, Bit>,
    /// Which of the device's registers a strobe is for.
    pub register: Signal<In, Bits<4>>,
    /// The program stores `data`.
    pub write: Signal<In, Bit>,
    /// What it stores.
    pub data: Signal<In, Bits<16>>,
    /// The program takes `value`.
    pub read: Signal<In, Bit>,
    /// What `register` holds. It counts only during `read`.
    pub value: Signal<Out, Bits<16>>,
    /// The input pins, in the order of their description from bit 0. They are not synchronised.
    pub inputs: Signal<In, Bits<16>>,
    /// The output pins likewise.
    pub outputs: Signal<Out, Bits<16>>,
}

/// A block that a [`Device`](super::Device) describes. Its only ports are a field named `socket`.
pub trait Peripheral: Block + Send + 'static {
    /// That field.
    fn socket(&mut self) -> &mut Socket;
}

/// Any peripheral under one type, which is what `#[hdl_gen]` needs to name its signals.
///
/// The Verilog and the netlist see only the block inside. When the Rust is stepped, values are
/// copied between its socket and this one.
pub struct Plug {
    pub socket: Socket,
    block: Box<dyn Peripheral>,
}

impl Plug {
    pub fn new(mut block: Box<dyn Peripheral>) -> Self {
        // To `hdl_gen`, a clone of a signal stands for the original.
        Self { socket: block.socket().clone(), block }
    }
}

impl Logic for Plug {
    fn update(&mut self) {}
}

impl Block for Plug {
    fn connect_all(&mut self) {
        let Socket { clock, reset, register, write, data, read, inputs, .. } = self.block.socket();
        clock.connect();
        register.connect();
        [reset, write, read].into_iter().for_each(Signal::connect);
        [data, inputs].into_iter().for_each(Signal::connect);
        self.block.connect_all();
    }

    fn update_all(&mut self) {
        let (outer, inner) = (&self.socket, self.block.socket());
        inner.clock.next = outer.clock.next;
        inner.reset.next = outer.reset.next;
        inner.register.next = outer.register.next;
        inner.write.next = outer.write.next;
        inner.data.next = outer.data.next;
        inner.read.next = outer.read.next;
        inner.inputs.next = outer.inputs.next;
        self.block.update_all();
        self.socket.value.next = self.block.socket().value.val();
        self.socket.outputs.next = self.block.socket().outputs.val();
        self.socket.update_all();
    }

    fn has_changed(&self) -> bool {
        self.block.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.block.accept(name, probe);
    }
}
