//! The square wave behind `TONE`.

use rust_hdl::prelude::*;

use super::description::PinGroup;
use super::{Device, Direction, Peripheral, Socket};
use crate::hardware::Frequency;

pub const NAME: &str = "tone";
/// The signal that holds the hertz.
pub const PITCH: &str = "pitch.q";
pub const PIN: &str = "tone";

pub fn device() -> Device {
    let pin = PinGroup { is_optional: true, ..PinGroup::new(PIN, Direction::Output, 1) };
    Device::new(NAME, Tone::new).writes("TONE", 0).with_pins(pin)
}

/// Plays the hertz that were written last, up to half the clock rate. At 0 the pin rests low.
///
/// It needs no divider: each cycle spends twice the pitch, and each edge earns the clock rate.
/// So the mean frequency is exact, and an edge is at most a cycle late.
///
/// **Latency:** three cycles. **Reset:** synchronous; it falls silent.
#[derive(LogicBlock)]
pub struct Tone {
    /// A write to any register sets the pitch, and bit 0 of the outputs is the wave.
    pub socket: Socket,
    pitch: DFF<Bits<16>>,
    /// What a cycle with an edge adds. Working it out ahead leaves one adder in the loop.
    earning: DFF<Bits<29>>,
    /// Twenty-eight bits hold the fastest clock rate, and one more is the sign.
    balance: DFF<Bits<29>>,
    level: DFF<Bit>,
    cost: Signal<Local, Bits<29>>,
    change: Signal<Local, Bits<29>>,
    rate: Constant<Bits<29>>,
}

impl Tone {
    /// Silent at first.
    pub fn new(clock: Frequency) -> Self {
        Self {
            socket: Default::default(),
            pitch: Default::default(),
            earning: Default::default(),
            balance: Default::default(),
            level: Default::default(),
            cost: Default::default(),
            change: Default::default(),
            rate: Constant::new(clock.hertz().to_bits()),
        }
    }
}

impl Peripheral for Tone {
    fn socket(&mut self) -> &mut Socket {
        &mut self.socket
    }
}

impl Logic for Tone {
    #[hdl_gen]
    fn update(&mut self) {
        self.pitch.clock.next = self.socket.clock.val();
        self.earning.clock.next = self.socket.clock.val();
        self.balance.clock.next = self.socket.clock.val();
        self.level.clock.next = self.socket.clock.val();
        self.socket.value.next = self.pitch.q.val();
        self.socket.outputs.next = 0.into();
        if self.level.q.val() {
            self.socket.outputs.next = 1.into();
        }

        self.pitch.d.next = self.pitch.q.val();
        if self.socket.reset.val() {
            self.pitch.d.next = 0.into();
        } else if self.socket.write.val() {
            self.pitch.d.next = self.socket.data.val();
        }

        // The balance is a debt, so that its sign bit alone says whether an edge is due.
        self.cost.next = bit_cast::<29, 16>(self.pitch.q.val()) << 1;
        self.earning.d.next = self.cost.val() - self.rate.val();
        self.change.next = self.cost.val();
        self.level.d.next = self.level.q.val();
        if !self.balance.q.val().get_bit(28) {
            self.change.next = self.earning.q.val();
            self.level.d.next = !self.level.q.val();
        }
        self.balance.d.next = self.balance.q.val() + self.change.val();
        if !self.pitch.q.val().any() {
            self.balance.d.next = 0.into();
            self.level.d.next = false;
        }
    }
}
