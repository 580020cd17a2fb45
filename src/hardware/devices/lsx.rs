use gatecade::prelude::*;

use super::comparator::digit;

/// The LSX shifter: rotates chosen hex digits left by one bit, so 1, 2, 4, 8, 1.
///
/// **Latency:** none; it is combinational. **Reset:** it has no state.
///
/// ```
/// use gatecade::{hardware::Lsx, sim::Stepper};
///
/// let mut lsx = Stepper::combinational(Lsx::default());
/// lsx.value.next = 0x1248.into();
/// lsx.select.next = 0b1001.into();
/// lsx.settle();
/// assert_eq!(lsx.shifted.val(), 0x2241);
/// ```
#[derive(LogicBlock, Default)]
pub struct Lsx {
    /// Four digits.
    pub value: Signal<In, Bits<16>>,
    /// The digits to rotate; bit 0 is the rightmost.
    pub select: Signal<In, Bits<4>>,
    /// `value` with those digits rotated.
    pub shifted: Signal<Out, Bits<16>>,
}

impl Logic for Lsx {
    #[hdl_gen]
    fn update(&mut self) {
        self.shifted.next = self.value.val();
        for place in 0..4 {
            if self.select.val().get_bit(place) {
                let digit = digit(self.value.val(), place);
                self.shifted
                    .next
                    .set_bits(4 * place, (digit << 1).replace_bit(0, digit.get_bit(3)));
            }
        }
    }
}
