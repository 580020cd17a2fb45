use gatecade::prelude::*;

use super::glyphs;

/// Multiplexes four seven-segment digits, one for each tick of a [`TimeBase`](super::TimeBase).
///
/// At most one digit is lit, each for the same time. The segments change only
/// on a tick, when every digit has been dark since `tick_soon` rose. Index 0 is
/// the rightmost digit throughout.
///
/// **Latency:** a digit shows its new value within four ticks. **Reset:** none.
///
/// ```
/// use gatecade::{hardware::Scanner, sim::Stepper};
///
/// let mut scanner = Stepper::clocked(Scanner::default(), |b| &mut b.clock);
/// scanner.number.next = 0x0007.into();
/// scanner.tick.next = true;
/// scanner.step();
/// scanner.tick.next = false;
/// scanner.step();
/// assert_eq!(scanner.digits.val(), 0b0001);
/// assert_eq!(scanner.segments.val(), 0x07);
/// ```
#[derive(LogicBlock, Default)]
pub struct Scanner {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Moves on to the next digit.
    pub tick: Signal<In, Bit>,
    /// Darkens the display ahead of the tick.
    pub tick_soon: Signal<In, Bit>,
    /// Four hex digits to show.
    pub number: Signal<In, Bits<16>>,
    /// The digits that show their entry of `shapes` in place of a hex digit.
    pub shaped: Signal<In, Bits<4>>,
    /// Raw segments for each digit.
    pub shapes: [Signal<In, Bits<8>>; 4],
    /// Shows nothing.
    pub dark: Signal<In, Bit>,
    /// Segments a-g and the point, registered.
    pub segments: Signal<Out, Bits<8>>,
    /// The lit digit, one-hot and registered.
    pub digits: Signal<Out, Bits<4>>,
    /// Every fourth tick.
    pub frame: Signal<Out, Bit>,
    upcoming: DFF<Bits<2>>,
    shown: DFF<Bits<8>>,
    lit: DFF<Bits<4>>,
}

impl Logic for Scanner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, upcoming, shown, lit);
        let (tick, upcoming) = (self.tick.val(), self.upcoming.q.val());
        self.segments.next = self.shown.q.val();
        self.digits.next = self.lit.q.val();
        self.frame.next = tick && upcoming.all();

        // The lit digit is the one before the upcoming one.
        let digit = upcoming.index();
        let is_between_digits = self.tick_soon.val() || tick;
        self.lit.d.next =
            if is_between_digits { 0 } else { [0b1000, 0b0001, 0b0010, 0b0100][digit] }.into();

        let value = self.number.val().get_bits::<4>(4 * digit);
        let glyph = glyphs::HEX[value.index()];
        let shape = self.shapes[digit].val();
        if tick {
            self.upcoming.d.next = upcoming + 1;
            self.shown.d.next = if self.dark.val() {
                0.into()
            } else if self.shaped.val().get_bit(digit) {
                shape
            } else {
                glyph.to_bits()
            };
        }
    }
}
