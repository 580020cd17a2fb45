//! The serial port behind `EMIT` and `KEY`.

use rust_hdl::prelude::*;

use super::description::{PinGroup, Rates};
use super::{Access, Device, Direction, Peripheral, Socket, UartReceiver, UartTransmitter};

/// It is the first of the built-in devices.
pub const NUMBER: u8 = 1;
pub const RX: &str = "uart_rx";
pub const TX: &str = "uart_tx";

pub const SEND: Access = Access { device: NUMBER, register: 0, is_write: true };
/// The byte that has come, under a set bit 8 if it is new. Reading it makes it old.
pub const TAKE: Access = Access { is_write: false, ..SEND };
pub const HAS_RECEIVED: Access = Access { register: 1, ..TAKE };
pub const IS_SENDING: Access = Access { register: 2, ..TAKE };

pub fn device() -> Device {
    let pin = |name, direction| PinGroup { rests_high: true, ..PinGroup::new(name, direction, 1) };
    Device::timed("console", Console::new)
        .writes("(SEND)", SEND.register)
        .reads("(TAKE)", TAKE.register)
        .reads("(RECEIVED?)", HAS_RECEIVED.register)
        .reads("(SENDING?)", IS_SENDING.register)
        .with_pins(pin(RX, Direction::Input))
        .with_pins(pin(TX, Direction::Output))
}

/// The console with all 16 pins each way, by which `live`'s loader shares its UART.
///
/// | bit | in | out |
/// |---|---|---|
/// | 0 | the line | the line |
/// | 1 | send bits 8-15 | bits 8-15 have come |
/// | 2 | keep nothing for `KEY` | the transmitter is busy |
///
/// Without them those inputs are zero and those outputs unused, so they cost nothing.
pub fn tapped() -> Device {
    device().input("from_loader", 15).output("to_loader", 15)
}

/// It keeps one byte. A second that comes before `KEY` has taken it replaces it.
///
/// **Latency:** the UART's. **Reset:** synchronous; it forgets that byte.
#[derive(LogicBlock)]
struct Console {
    socket: Socket,
    transmitter: UartTransmitter,
    receiver: UartReceiver,
    kept: DFF<Bits<8>>,
    is_new: DFF<Bit>,
    data: Signal<Local, Bits<16>>,
    flag: Signal<Local, Bit>,
}

impl Console {
    fn new(Rates { clock, baud }: Rates) -> Self {
        Self {
            socket: Default::default(),
            transmitter: UartTransmitter::new(clock, baud),
            receiver: UartReceiver::new(clock, baud),
            kept: Default::default(),
            is_new: Default::default(),
            data: Default::default(),
            flag: Default::default(),
        }
    }
}

impl Peripheral for Console {
    fn socket(&mut self) -> &mut Socket {
        &mut self.socket
    }
}

impl Logic for Console {
    #[hdl_gen]
    fn update(&mut self) {
        // `tapped` lists the socket's pins. They hold the lines inverted, and so rest at zero.
        self.transmitter.clock.next = self.socket.clock.val();
        self.transmitter.send.next = self.socket.write.val();
        self.transmitter.data.next = bit_cast::<8, 16>(self.socket.data.val());
        if self.socket.inputs.val().get_bit(1) {
            self.transmitter.send.next = true;
            self.transmitter.data.next = self.socket.inputs.val().get_bits::<8>(8);
        }
        self.socket.outputs.next = bit_cast::<16, 8>(self.receiver.data.val()) << 8;
        if !self.transmitter.tx.val() {
            self.socket.outputs.next = self.socket.outputs.val() | 1;
        }
        if self.receiver.received.val() {
            self.socket.outputs.next = self.socket.outputs.val() | 2;
        }
        if self.transmitter.busy.val() {
            self.socket.outputs.next = self.socket.outputs.val() | 4;
        }

        self.receiver.clock.next = self.socket.clock.val();
        self.receiver.rx.next = !self.socket.inputs.val().get_bit(0);
        self.kept.clock.next = self.socket.clock.val();
        self.kept.d.next = self.kept.q.val();
        self.is_new.clock.next = self.socket.clock.val();
        self.is_new.d.next = self.is_new.q.val();
        if self.socket.reset.val() || (self.socket.read.val() && !self.socket.register.val().any())
        {
            self.is_new.d.next = false;
        }
        if self.receiver.received.val() {
            self.kept.d.next = self.receiver.data.val();
            self.is_new.d.next = true;
        }
        if self.socket.inputs.val().get_bit(2) {
            self.is_new.d.next = false;
        }

        // Every register has its flag in bit 8, so one gate serves for all.
        self.data.next = 0.into();
        if !self.socket.register.val().any() {
            self.data.next = bit_cast::<16, 8>(self.kept.q.val());
        }
        self.flag.next = self.is_new.q.val();
        if self.socket.register.val().get_bit(1) {
            self.flag.next = self.transmitter.busy.val();
        }
        self.socket.value.next = self.data.val();
        if self.flag.val() {
            self.socket.value.next = self.data.val() | 0x100;
        }
    }
}
