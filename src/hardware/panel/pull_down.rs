use std::time::Duration;

use gatecade::prelude::*;

use crate::hardware::Frequency;

/// Long enough to empty a pin's capacitance.
const DRAIN: Duration = Duration::from_nanos(10);
/// A closed contact needs about 20 ns to bring the pin back high.
const SHORTEST_PERIOD: Duration = Duration::from_nanos(160);
/// Kept at slow clocks too, so that a slow simulation samples as the 100 MHz board does.
const FEWEST_CYCLES: u64 = 17;

/// Emulates pull-down resistors on `N` pins that float while their contacts are open.
///
/// It has the pins driven low briefly, releases them, and samples them once, just
/// before the next pulse. An open pin has stayed low on its own capacitance.
/// The period shares no factor with 6, or the die and the code would be loaded.
///
/// **Latency:** at most one period, which is 17 cycles up to 100 MHz. **Reset:** none.
///
/// ```
/// use gatecade::{hardware::{Frequency, PullDown}, sim::Stepper};
///
/// let mut pulls = Stepper::clocked(PullDown::<2>::new(Frequency::MIN), |b| &mut b.clock);
/// pulls.pins.next = 0b01.into();
/// pulls.run(17);
/// assert_eq!(pulls.sampled.val(), 0b01);
/// assert!(pulls.drain.val());
/// ```
#[derive(LogicBlock)]
pub struct PullDown<const N: usize> {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// The pins' levels.
    pub pins: Signal<In, Bits<N>>,
    /// While high, the pins must be driven low; otherwise not at all. Registered.
    pub drain: Signal<Out, Bit>,
    /// The contacts that are closed. Not yet synchronised.
    pub sampled: Signal<Out, Bits<N>>,
    count: DFF<Bits<6>>,
    draining: DFF<Bit>,
    sample: DFF<Bits<N>>,
    last: Constant<Bits<6>>,
    used_bits: Constant<Bits<6>>,
    extra_drain: Constant<Bits<6>>,
}

impl<const N: usize> PullDown<N> {
    /// Pull-downs for the given clock.
    pub fn new(clock: Frequency) -> Self {
        let mut period = clock.cycles(SHORTEST_PERIOD).max(FEWEST_CYCLES);
        while period.is_multiple_of(2) || period.is_multiple_of(3) {
            period += 1;
        }
        Self {
            clock: Default::default(),
            pins: Default::default(),
            drain: Default::default(),
            sampled: Default::default(),
            count: Default::default(),
            draining: Default::default(),
            sample: Default::default(),
            last: Constant::new(bits(period - 1)),
            used_bits: Constant::new(bits(period.next_power_of_two() - 1)),
            extra_drain: Constant::new(bits(clock.cycles(DRAIN) - 1)),
        }
    }
}

impl<const N: usize> Logic for PullDown<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, draining, sample);
        self.drain.next = self.draining.q.val();
        self.sampled.next = self.sample.q.val();

        let (count, last) = (self.count.q.val(), self.last.val());
        // Counting up, the first value that has all the bits of `last` is `last`.
        let is_last = count & last == last;
        self.count.d.next = if is_last { 0.into() } else { (count + 1) & self.used_bits.val() };
        self.draining.d.next = is_last || count < self.extra_drain.val();
        if is_last {
            self.sample.d.next = self.pins.val();
        }
    }
}
