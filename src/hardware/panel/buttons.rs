use gatecade::prelude::*;

/// Says whether a button is down, and which.
///
/// **Latency:** none; it is combinational. **Reset:** it has no state.
///
/// ```
/// use gatecade::{hardware::Buttons, sim::Stepper};
///
/// let mut buttons = Stepper::combinational(Buttons::default());
/// buttons.down.next = 0b1100.into();
/// buttons.settle();
/// assert!(buttons.some.val());
/// assert_eq!(buttons.which.val(), 3);
/// ```
#[derive(LogicBlock, Default)]
pub struct Buttons {
    /// The debounced buttons; bit 0 is button 1.
    pub down: Signal<In, Bits<4>>,
    /// Some button is down.
    pub some: Signal<Out, Bit>,
    /// The lowest-numbered button that is down, 1-4, or 0.
    pub which: Signal<Out, Bits<3>>,
}

impl Logic for Buttons {
    #[hdl_gen]
    fn update(&mut self) {
        let down = self.down.val();
        self.some.next = down.any();
        for button in 1..=4 {
            if down.get_bit(button - 1) {
                self.which.next = button.to_bits();
                return;
            }
        }
        self.which.next = 0.into();
    }
}
