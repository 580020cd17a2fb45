use gatecade::prelude::*;

/// Brings `N` asynchronous inputs into the clock domain through two flip-flops.
///
/// Each bit crosses alone, so bits that change together may arrive a cycle apart.
///
/// **Latency:** two cycles. **Reset:** none; it powers up at zero.
///
/// ```
/// use gatecade::{hardware::Synchronizer, sim::Stepper};
///
/// let mut sync = Stepper::clocked(Synchronizer::<4>::default(), |b| &mut b.clock);
/// sync.raw.next = 9.into();
/// sync.step();
/// assert_eq!(sync.synced.val(), 0);
/// sync.step();
/// assert_eq!(sync.synced.val(), 9);
/// ```
#[derive(LogicBlock, Default)]
pub struct Synchronizer<const N: usize> {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Inputs that may change at any time.
    pub raw: Signal<In, Bits<N>>,
    /// The same inputs, safe to use.
    pub synced: Signal<Out, Bits<N>>,
    first: DFF<Bits<N>>,
    second: DFF<Bits<N>>,
}

impl<const N: usize> Logic for Synchronizer<N> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, first, second);
        self.first.d.next = self.raw.val();
        self.second.d.next = self.first.q.val();
        self.synced.next = self.second.q.val();
    }
}
