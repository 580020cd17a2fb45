use gatecade::prelude::*;

/// Turns power-up and the reset contact into one clean, synchronous reset.
///
/// The reset lasts until the contact has been open for four ticks, 12 to 16 ms.
/// That outlasts the contact's bounce, and the time for which iCE40 block RAM
/// reads zero after configuration.
///
/// **Latency:** `reset` rises two cycles after `contact`. It is high from
/// power-up, before the first clock edge.
///
/// ```
/// use gatecade::{hardware::PowerOnReset, sim::Stepper};
///
/// let mut power = Stepper::clocked(PowerOnReset::default(), |b| &mut b.clock);
/// assert!(power.reset.val());
/// power.tick.next = true;
/// power.run(5);
/// assert!(!power.reset.val());
/// ```
#[derive(LogicBlock, Default)]
pub struct PowerOnReset {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// High for one cycle in every 4 ms.
    pub tick: Signal<In, Bit>,
    /// The reset contact, synchronised.
    pub contact: Signal<In, Bit>,
    /// The design's reset.
    pub reset: Signal<Out, Bit>,
    quiet_ticks: DFF<Bits<3>>,
    /// Stored inverted, because flip-flops power up at zero.
    running: DFF<Bit>,
}

impl Logic for PowerOnReset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, quiet_ticks, running);
        let is_quiet = self.quiet_ticks.q.val().get_bit(2);
        self.reset.next = !self.running.q.val();
        self.running.d.next = is_quiet;
        if self.contact.val() {
            self.quiet_ticks.d.next = 0.into();
        } else if self.tick.val() && !is_quiet {
            self.quiet_ticks.d.next = self.quiet_ticks.q.val() + 1;
        }
    }
}
