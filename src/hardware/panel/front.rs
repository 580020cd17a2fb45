use std::any::Any;

use gatecade::prelude::*;

use super::{Debouncer, PowerOnReset, Scanner, Synchronizer, TimeBase};
use crate::hardware::Frequency;

/// The panel as the outside sees it. Everything is active high.
#[derive(LogicInterface, Default)]
pub struct Pins {
    /// The only clock.
    pub clock: Signal<In, Clock>,
    /// The raw reset contact.
    pub reset: Signal<In, Bit>,
    /// Raw contacts; bit 0 is button 1, the leftmost.
    pub buttons: Signal<In, Bits<4>>,
    /// Raw contacts; bit 0 is the rightmost.
    pub switches: Signal<In, Bits<8>>,
    /// Bit 0 is the rightmost.
    pub leds: Signal<Out, Bits<8>>,
    /// Bits 0-6 are segments a-g, and bit 7 is the point.
    pub segments: Signal<Out, Bits<8>>,
    /// The lit digit; bit 0 is the rightmost.
    pub digits: Signal<Out, Bits<4>>,
}

/// A top-level block whose only inputs are a field of [`Pins`].
///
/// [`Design::custom`](crate::Design::custom) puts one on a board.
pub trait Game: Block + Any + Send {
    /// That field.
    fn pins(&mut self) -> &mut Pins;

    /// The input pins of a computer's devices, for the stepper to set.
    #[doc(hidden)]
    fn device_inputs(&mut self) -> Option<&mut Signal<In, Bits<32>>> {
        None
    }

    /// The name of its type, which a `dyn Game` would hide from messages and from `vouch_for`.
    #[doc(hidden)]
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Everything between a game and its pins: clean inputs, a reset and a scanned display.
///
/// Link `pins` to the game's own, and drive `leds`, `number`, `shaped`, `shapes`
/// and `dark`. `examples/counter.rs` is a whole game.
///
/// **Latency:** a contact counts within 21 ms of its first edge, and the display
/// follows its inputs within 4 ms. **Reset:** see [`PowerOnReset`]. A button that
/// is already down when it ends appears in `buttons` but not in `pressed`.
///
/// ```
/// use gatecade::{hardware::{Frequency, Panel}, sim::Stepper};
///
/// let mut panel = Stepper::clocked(Panel::new(Frequency::MIN), |b| &mut b.pins.clock);
/// panel.pins.switches.next = 0x81.into();
/// panel.run(500);
/// assert!(!panel.reset.val());
/// assert_eq!(panel.switches.val(), 0x81);
/// ```
#[derive(LogicBlock)]
pub struct Panel {
    /// The outside.
    pub pins: Pins,
    /// The game's synchronous reset.
    pub reset: Signal<Out, Bit>,
    /// High for one cycle in every millisecond.
    pub millisecond: Signal<Out, Bit>,
    /// The debounced buttons.
    pub buttons: Signal<Out, Bits<4>>,
    /// High for one cycle for each press. Ignore it during `reset`.
    pub pressed: Signal<Out, Bits<4>>,
    /// The debounced switches.
    pub switches: Signal<Out, Bits<8>>,
    /// The buttons, synchronised only. Their exact timing is a source of chance.
    pub bouncing_buttons: Signal<Out, Bits<4>>,
    /// The switches, synchronised only.
    pub bouncing_switches: Signal<Out, Bits<8>>,
    /// The LEDs. They go straight to the pins, so drive them from registers.
    pub leds: Signal<In, Bits<8>>,
    /// Four hex digits to show.
    pub number: Signal<In, Bits<16>>,
    /// The digits that show their entry of `shapes` instead; bit 0 is the rightmost.
    pub shaped: Signal<In, Bits<4>>,
    /// Raw segments for each digit, rightmost first.
    pub shapes: [Signal<In, Bits<8>>; 4],
    /// Shows nothing.
    pub dark: Signal<In, Bit>,
    time_base: TimeBase,
    scanner: Scanner,
    power: PowerOnReset,
    reset_sync: Synchronizer<1>,
    button_sync: Synchronizer<4>,
    switch_sync: Synchronizer<8>,
    button_filter: Debouncer<4>,
    switch_filter: Debouncer<8>,
}

impl Panel {
    /// A panel for the given clock.
    pub fn new(clock: Frequency) -> Self {
        Self::with_contacts(clock, 0xF, 0xFF)
    }

    /// A panel that spends no logic on contacts outside the two masks.
    pub(crate) fn with_contacts(clock: Frequency, buttons: u8, switches: u8) -> Self {
        Self {
            pins: Default::default(),
            reset: Default::default(),
            millisecond: Default::default(),
            buttons: Default::default(),
            pressed: Default::default(),
            switches: Default::default(),
            bouncing_buttons: Default::default(),
            bouncing_switches: Default::default(),
            leds: Default::default(),
            number: Default::default(),
            shaped: Default::default(),
            shapes: Default::default(),
            dark: Default::default(),
            time_base: TimeBase::new(clock),
            scanner: Default::default(),
            power: Default::default(),
            reset_sync: Default::default(),
            button_sync: Default::default(),
            switch_sync: Default::default(),
            button_filter: Debouncer::with_contacts(buttons.to_bits()),
            switch_filter: Debouncer::with_contacts(switches.to_bits()),
        }
    }
}

impl Logic for Panel {
    #[hdl_gen]
    fn update(&mut self) {
        let clock = self.pins.clock.val();
        let (reset, frame) = (self.power.reset.val(), self.scanner.frame.val());
        self.time_base.clock.next = clock;
        self.millisecond.next = self.time_base.tick.val();

        self.scanner.clock.next = clock;
        self.scanner.tick.next = self.time_base.tick.val();
        self.scanner.tick_soon.next = self.time_base.tick_soon.val();
        self.scanner.number.next = self.number.val();
        self.scanner.shaped.next = self.shaped.val();
        self.scanner.dark.next = self.dark.val();
        for (shown, shape) in self.scanner.shapes.iter_mut().zip(&self.shapes) {
            shown.next = shape.val();
        }
        self.pins.segments.next = self.scanner.segments.val();
        self.pins.digits.next = self.scanner.digits.val();
        self.pins.leds.next = self.leds.val();

        self.reset_sync.clock.next = clock;
        self.reset_sync.raw.next = self.pins.reset.val().into();
        self.power.clock.next = clock;
        self.power.tick.next = frame;
        self.power.contact.next = self.reset_sync.synced.val().any();
        self.reset.next = reset;

        self.button_sync.clock.next = clock;
        self.button_sync.raw.next = self.pins.buttons.val();
        self.bouncing_buttons.next = self.button_sync.synced.val();
        self.button_filter.clock.next = clock;
        self.button_filter.reset.next = reset;
        self.button_filter.tick.next = frame;
        self.button_filter.synced.next = self.button_sync.synced.val();
        self.buttons.next = self.button_filter.settled.val();
        self.pressed.next = self.button_filter.rose.val();

        self.switch_sync.clock.next = clock;
        self.switch_sync.raw.next = self.pins.switches.val();
        self.bouncing_switches.next = self.switch_sync.synced.val();
        self.switch_filter.clock.next = clock;
        self.switch_filter.reset.next = reset;
        self.switch_filter.tick.next = frame;
        self.switch_filter.synced.next = self.switch_sync.synced.val();
        self.switches.next = self.switch_filter.settled.val();
    }
}
