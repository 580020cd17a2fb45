use rust_hdl::prelude::*;

use super::{DieCounter, Score, TurnCounter, Variant};
use crate::hardware::panel::glyphs;
use crate::hardware::{Frequency, Panel, Pins};

/// Fifteen's datapath and panel: everything but the controller, whose ports these mirror.
///
/// **Latency:** one cycle from each of the controller's outputs to its register, and the
/// [`Panel`]'s beyond that. **Reset:** the panel's; it clears the face, the score and the turns.
///
/// ```
/// use gatecade::hardware::{Datapath, Frequency, Variant};
/// use gatecade::sim::Stepper;
///
/// let datapath = Datapath::new(Frequency::MIN, Variant::new(21, 1)?);
/// let mut datapath = Stepper::clocked(datapath, |b| &mut b.pins.clock);
/// datapath.spin.next = true;
/// datapath.run(1250);
/// assert!(datapath.six.val(), "the die powers up at 1, which is forced here");
/// # Ok::<(), gatecade::Error>(())
/// ```
#[derive(LogicBlock)]
pub struct Datapath {
    /// The panel's pins. Their clock is the controller's too.
    pub pins: Pins,
    /// High at power-up, and for the reset button.
    pub reset: Signal<Out, Bit>,
    /// The debounced roll switch is up.
    pub roll: Signal<Out, Bit>,
    /// Add was pressed; one cycle long.
    pub add: Signal<Out, Bit>,
    /// Pass was pressed; one cycle long.
    pub pass: Signal<Out, Bit>,
    /// The die shows the forced face.
    pub six: Signal<Out, Bit>,
    /// The score is the target.
    pub fifteen: Signal<Out, Bit>,
    /// The score is over the target.
    pub over: Signal<Out, Bit>,
    /// The shown face follows the die counter while this is high.
    pub spin: Signal<In, Bit>,
    /// Adds one turn on every cycle that it is high.
    pub count: Signal<In, Bit>,
    /// Adds the face to the score on every cycle that it is high.
    pub score: Signal<In, Bit>,
    /// Lights Win while it is high.
    pub win: Signal<In, Bit>,
    /// Lights Lose while it is high.
    pub lose: Signal<In, Bit>,
    /// The face on show, or 0 before the first roll.
    face: DFF<Bits<3>>,
    total: Score,
    counter: TurnCounter,
    die: DieCounter,
    panel: Panel,
    lamps: DFF<Bits<8>>,
    /// A number up to 63 as two decimal digits.
    decimal: ROM<Bits<8>, 6>,
    right_digits: DFF<Bits<8>>,
    letter_t: Constant<Bits<8>>,
    forced: Constant<Bits<3>>,
}

impl Datapath {
    /// The datapath of `variant`, timed for `clock`.
    pub fn new(clock: Frequency, variant: Variant) -> Self {
        Self {
            pins: Default::default(),
            reset: Default::default(),
            roll: Default::default(),
            add: Default::default(),
            pass: Default::default(),
            six: Default::default(),
            fifteen: Default::default(),
            over: Default::default(),
            spin: Default::default(),
            count: Default::default(),
            score: Default::default(),
            win: Default::default(),
            lose: Default::default(),
            face: Default::default(),
            total: Score::new(variant),
            counter: Default::default(),
            die: Default::default(),
            // Buttons 1, 2 and 4, and the roll switch.
            panel: Panel::with_contacts(clock, 0b1011, 0b1),
            lamps: Default::default(),
            decimal: (0..64).map(|n| bits(n / 10 * 16 + n % 10)).into(),
            right_digits: Default::default(),
            letter_t: Constant::new(glyphs::LETTER_T.to_bits()),
            forced: Constant::new(variant.forced().to_bits()),
        }
    }
}

impl Logic for Datapath {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);
        self.reset.next = self.panel.reset.val();
        self.roll.next = self.panel.switches.val().get_bit(0);
        self.add.next = self.panel.pressed.val().get_bit(0);
        self.pass.next = self.panel.pressed.val().get_bit(3);

        // The counter obeys the bare switch in every state, and only the shown face obeys the
        // controller. So even a roll that is over before the controller starts it is fair.
        self.die.clock.next = self.pins.clock.val();
        self.die.spin.next = self.panel.bouncing_switches.val().get_bit(0);
        self.face.clock.next = self.pins.clock.val();
        self.face.d.next = self.face.q.val();
        if self.reset.val() {
            self.face.d.next = 0.into();
        } else if self.spin.val() {
            self.face.d.next = self.die.face.val();
        }
        self.six.next = self.face.q.val() == self.forced.val();

        self.total.clock.next = self.pins.clock.val();
        self.total.reset.next = self.reset.val();
        self.total.add.next = self.score.val();
        self.total.face.next = self.face.q.val();
        self.fifteen.next = self.total.fifteen.val();
        self.over.next = self.total.over.val();

        self.counter.clock.next = self.pins.clock.val();
        self.counter.reset.next = self.reset.val();
        self.counter.count.next = self.count.val();

        self.lamps.clock.next = self.pins.clock.val();
        self.lamps.d.next = bits::<8>(0).replace_bit(7, self.win.val())
            | bits::<8>(0).replace_bit(6, self.lose.val());
        self.panel.leds.next = self.lamps.q.val() | bit_cast::<8, 6>(self.counter.turns.val());

        // From the left: the face or `t`, a blank, and the score or the turns in decimal.
        for i in 0..4 {
            self.panel.shapes[i].next = 0.into();
        }
        self.panel.shaped.next = 0b1100.into();
        if self.panel.buttons.val().get_bit(1) {
            self.decimal.address.next = self.counter.turns.val();
            self.panel.shapes[3].next = self.letter_t.val();
        } else {
            self.decimal.address.next = bit_cast::<6, 5>(self.total.points.val());
            if self.face.q.val().any() {
                self.panel.shaped.next = 0b0100.into();
            }
        }
        self.right_digits.clock.next = self.pins.clock.val();
        self.right_digits.d.next = self.decimal.data.val();
        self.panel.number.next = (bit_cast::<16, 3>(self.face.q.val()) << 12)
            | bit_cast::<16, 8>(self.right_digits.q.val());
        self.panel.dark.next = false;
    }
}
