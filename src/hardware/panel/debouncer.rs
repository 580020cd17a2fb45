use gatecade::prelude::*;

/// Debounces `N` synchronised contacts, given a tick every 4 ms.
///
/// A contact's new level counts only if it lasted from one tick to the next
/// without a break, so no train of glitches ever counts. The first such contact
/// starts a wait of two more ticks, after which all of them change at once.
/// Contacts that were moved together therefore arrive together, however each
/// one bounces, and a chattering contact holds up no other.
///
/// **Latency:** at most four ticks after the bounce ends. **Reset:** skips the
/// wait, so that levels are known by the time the reset ends. It clears nothing.
///
/// ```
/// use gatecade::{hardware::Debouncer, sim::Stepper};
///
/// let mut contacts = Stepper::clocked(Debouncer::<2>::default(), |b| &mut b.clock);
/// contacts.tick.next = true;
/// contacts.synced.next = 0b10.into();
/// contacts.run(4);
/// assert_eq!(contacts.settled.val(), 0b10);
/// assert_eq!(contacts.rose.val(), 0b10);
/// ```
#[derive(LogicBlock)]
pub struct Debouncer<const N: usize> {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// High while the design is in reset.
    pub reset: Signal<In, Bit>,
    /// High for one cycle in every 4 ms.
    pub tick: Signal<In, Bit>,
    /// The contacts, synchronised and still bouncing.
    pub synced: Signal<In, Bits<N>>,
    /// The contacts without their bounce.
    pub settled: Signal<Out, Bits<N>>,
    /// High for the first cycle in which a bit of `settled` is high.
    pub rose: Signal<Out, Bits<N>>,
    level: DFF<Bits<N>>,
    /// Contacts that have differed from `level` ever since the last tick.
    moved: DFF<Bits<N>>,
    risen: DFF<Bits<N>>,
    waiting: DFF<Bit>,
    due: DFF<Bit>,
    used: Constant<Bits<N>>,
}

impl<const N: usize> Debouncer<N> {
    /// A debouncer whose contacts outside `used` always read open, and cost nothing.
    pub(super) fn with_contacts(used: Bits<N>) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            tick: Default::default(),
            synced: Default::default(),
            settled: Default::default(),
            rose: Default::default(),
            level: Default::default(),
            moved: Default::default(),
            risen: Default::default(),
            waiting: Default::default(),
            due: Default::default(),
            used: Constant::new(used),
        }
    }
}

impl<const N: usize> Default for Debouncer<N> {
    fn default() -> Self {
        Self::with_contacts(Bits::mask())
    }
}

impl<const N: usize> Logic for Debouncer<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, level, moved, risen, waiting, due);
        let (level, moved) = (self.level.q.val(), self.moved.q.val());
        let (waiting, due) = (self.waiting.q.val(), self.due.q.val());
        self.settled.next = level;
        self.rose.next = self.risen.q.val();

        let differs = (self.synced.val() ^ level) & self.used.val();
        self.moved.d.next = moved & differs;
        self.risen.d.next = 0.into();
        if self.tick.val() {
            self.moved.d.next = differs;
            self.waiting.d.next = moved.any() && !waiting && !due;
            self.due.d.next = waiting;
            if due || self.reset.val() {
                self.level.d.next = level ^ moved;
                self.risen.d.next = moved & !level;
            }
        }
    }
}
