use std::time::Duration;

use gatecade::prelude::*;

use crate::hardware::Frequency;

/// Twice what a display's digit drivers need to turn off.
const WARNING: Duration = Duration::from_micros(20);

/// Marks every millisecond, rounded up to whole cycles.
///
/// **Latency:** the first tick comes 1 to 2 ms after power-up. **Reset:** none,
/// because the reset itself is timed from it.
///
/// ```
/// use gatecade::{hardware::{Frequency, TimeBase}, sim::Stepper};
///
/// let mut time = Stepper::clocked(TimeBase::new(Frequency::MIN), |b| &mut b.clock);
/// while !time.tick.val() {
///     time.step();
/// }
/// time.run(25);
/// assert!(time.tick.val());
/// ```
#[derive(LogicBlock)]
pub struct TimeBase {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// High for one cycle in every millisecond.
    pub tick: Signal<Out, Bit>,
    /// High for 20 µs or more, up to the cycle before each tick.
    pub tick_soon: Signal<Out, Bit>,
    count: DFF<Bits<19>>,
    start: Constant<Bits<19>>,
    carry_bit: Constant<Bits<19>>,
    used_bits: Constant<Bits<19>>,
    late_bits: Constant<Bits<19>>,
}

impl TimeBase {
    /// A time base for the given clock.
    pub fn new(clock: Frequency) -> Self {
        // The count ends on a power of two, so its top bit is the tick and no comparator is needed.
        let steps = clock.cycles_per_millisecond() - 1;
        let carry_bit = steps.next_power_of_two();
        Self {
            clock: Default::default(),
            tick: Default::default(),
            tick_soon: Default::default(),
            count: Default::default(),
            start: Constant::new(bits(carry_bit - steps)),
            carry_bit: Constant::new(bits(carry_bit)),
            used_bits: Constant::new(bits(2 * carry_bit - 1)),
            late_bits: Constant::new(bits(carry_bit - clock.cycles(WARNING).next_power_of_two())),
        }
    }
}

impl Logic for TimeBase {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, count);
        let (count, late_bits) = (self.count.q.val(), self.late_bits.val());
        let tick = (count & self.carry_bit.val()).any();
        self.tick.next = tick;
        self.tick_soon.next = count & late_bits == late_bits;
        self.count.d.next =
            if tick { self.start.val() } else { (count + 1) & self.used_bits.val() };
    }
}
