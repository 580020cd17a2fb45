use gatecade::prelude::*;

/// Turns a multiplexed display into four static ones, for boards that wire every segment.
///
/// **Latency:** one cycle after a digit is lit. **Reset:** none; it powers up dark.
///
/// ```
/// use gatecade::{hardware::StaticDisplay, sim::Stepper};
///
/// let mut display = Stepper::clocked(StaticDisplay::default(), |b| &mut b.clock);
/// display.segments.next = 0x3F.into();
/// display.digits.next = 0b0100.into();
/// display.step();
/// assert_eq!(display.hex[2].val(), 0x3F);
/// ```
#[derive(LogicBlock, Default)]
pub struct StaticDisplay {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// The multiplexed segments.
    pub segments: Signal<In, Bits<8>>,
    /// The digit that they belong to.
    pub digits: Signal<In, Bits<4>>,
    /// Each digit's segments, rightmost first. Registered.
    pub hex: [Signal<Out, Bits<8>>; 4],
    held: [DFF<Bits<8>>; 4],
}

impl Logic for StaticDisplay {
    #[hdl_gen]
    fn update(&mut self) {
        for (digit, (held, hex)) in self.held.iter_mut().zip(&mut self.hex).enumerate() {
            let is_lit = self.digits.val().get_bit(digit);
            held.clock.next = self.clock.val();
            held.d.next = if is_lit { self.segments.val() } else { held.q.val() };
            hex.next = held.q.val();
        }
    }
}
