use gatecade::prelude::*;

use super::Lsx;

/// The code generator: four one-hot rings that turn like an odometer.
///
/// It passes through all 256 codes in 256 cycles. Stop it with a synchronised but
/// undebounced button, and the code depends on the exact cycle of the press.
///
/// **Latency:** `code` is registered. **Reset:** none; it powers up at `1111`.
///
/// ```
/// use gatecade::{hardware::Rng, sim::Stepper};
///
/// let mut rng = Stepper::clocked(Rng::default(), |b| &mut b.clock);
/// rng.spin.next = true;
/// rng.run(6);
/// assert_eq!(rng.code.val(), 0x1124);
/// ```
#[derive(LogicBlock, Default)]
pub struct Rng {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Steps to the next code on every cycle that it is high.
    pub spin: Signal<In, Bit>,
    /// Four digits, each 1, 2, 4 or 8.
    pub code: Signal<Out, Bits<16>>,
    /// The code XOR `1111`, because flip-flops power up at zero.
    rings: DFF<Bits<16>>,
    turn: Lsx,
}

impl Logic for Rng {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, rings);
        let code = self.rings.q.val() ^ 0x1111;
        self.code.next = code;

        // A ring turns when all to its right go from 8 back to 1.
        let (mut carry, mut turning) = (self.spin.val(), bits::<4>(0));
        for ring in 0..4 {
            turning = turning.replace_bit(ring, carry);
            carry &= code.get_bit(4 * ring + 3);
        }
        self.turn.value.next = code;
        self.turn.select.next = turning;
        self.rings.d.next = self.turn.shifted.val() ^ 0x1111;
    }
}
