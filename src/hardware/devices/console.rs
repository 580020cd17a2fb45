//! The serial port behind `EMIT` and `KEY`.

use gatecade::prelude::*;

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
}

impl Console {
    fn new(Rates { clock, baud }: Rates) -> Self {
        Self {
            socket: Default::default(),
            transmitter: UartTransmitter::new(clock, baud),
            receiver: UartReceiver::new(clock, baud),
            kept: Default::default(),
            is_new: Default::default(),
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
        let (clock, pins, register) =
            (self.socket.clock.val(), self.socket.inputs.val(), self.socket.register.val());
        let loader_sends = pins.get_bit(1);
        self.transmitter.clock.next = clock;
        self.transmitter.send.next = loader_sends || self.socket.write.val();
        self.transmitter.data.next =
            if loader_sends { pins.get_bits(8) } else { bit_cast(self.socket.data.val()) };
        self.receiver.clock.next = clock;
        self.receiver.rx.next = !pins.get_bit(0);
        let (received, busy) = (self.receiver.received.val(), self.transmitter.busy.val());
        self.socket.outputs.next = bits::<16>(0)
            .replace_bit(0, !self.transmitter.tx.val())
            .replace_bit(1, received)
            .replace_bit(2, busy);
        self.socket.outputs.next.set_bits(8, self.receiver.data.val());

        let (kept, is_new) = (self.kept.q.val(), self.is_new.q.val());
        let is_taken = self.socket.reset.val() || (self.socket.read.val() && !register.any());
        self.kept.clock.next = clock;
        self.kept.d.next = if received { self.receiver.data.val() } else { kept };
        self.is_new.clock.next = clock;
        self.is_new.d.next = !pins.get_bit(2) && (received || (is_new && !is_taken));

        // Every register has its flag in bit 8, so one gate serves for all.
        let data = if register.any() { 0.into() } else { kept };
        let flag = if register.get_bit(1) { busy } else { is_new };
        self.socket.value.next = bit_cast::<16, 8>(data).replace_bit(8, flag);
    }
}
