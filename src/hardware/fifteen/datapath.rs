use gatecade::prelude::*;

use super::{DieCounter, Score, TurnCounter, Variant};
use crate::hardware::panel::glyphs;
use crate::hardware::{Frequency, Panel, Pins};

/// Each number up to 63 as two decimal digits. A table is smaller than a divider.
const DECIMAL: [u8; 64] = {
    let (mut table, mut number) = ([0; 64], 0);
    while number < 64 {
        table[number as usize] = number / 10 * 16 + number % 10;
        number += 1;
    }
    table
};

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
    /// Win and Lose.
    lamps: DFF<Bits<2>>,
    right_digits: DFF<Bits<8>>,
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
            right_digits: Default::default(),
            forced: Constant::new(variant.forced().to_bits()),
        }
    }
}

impl Logic for Datapath {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);
        let (clock, reset) = (self.pins.clock.val(), self.panel.reset.val());
        self.reset.next = reset;
        self.roll.next = self.panel.switches.val().get_bit(0);
        self.add.next = self.panel.pressed.val().get_bit(0);
        self.pass.next = self.panel.pressed.val().get_bit(3);

        // The counter obeys the bare switch in every state, and only the shown face obeys the
        // controller. So even a roll that is over before the controller starts it is fair.
        self.die.clock.next = clock;
        self.die.spin.next = self.panel.bouncing_switches.val().get_bit(0);
        let face = self.face.q.val();
        self.face.clock.next = clock;
        self.face.d.next = if reset {
            0.into()
        } else if self.spin.val() {
            self.die.face.val()
        } else {
            face
        };
        self.six.next = face == self.forced.val();

        self.total.clock.next = clock;
        self.total.reset.next = reset;
        self.total.add.next = self.score.val();
        self.total.face.next = face;
        self.fifteen.next = self.total.fifteen.val();
        self.over.next = self.total.over.val();

        self.counter.clock.next = clock;
        self.counter.reset.next = reset;
        self.counter.count.next = self.count.val();
        let turns = self.counter.turns.val();

        self.lamps.clock.next = clock;
        self.lamps.d.next =
            bits::<2>(0).replace_bit(1, self.win.val()).replace_bit(0, self.lose.val());
        self.panel.leds.next = bit_cast(turns);
        self.panel.leds.next.set_bits(6, self.lamps.q.val());

        // From the left: the face or `t`, a blank, and the score or the turns in decimal.
        let shows_turns = self.panel.buttons.val().get_bit(1);
        let shown = if shows_turns { turns } else { bit_cast(self.total.points.val()) };
        let decimal = DECIMAL[shown.index()];
        self.right_digits.clock.next = clock;
        self.right_digits.d.next = decimal.to_bits();
        self.panel.number.next = bit_cast(self.right_digits.q.val());
        self.panel.number.next.set_bits(12, face);
        self.panel.shaped.next = if !shows_turns && face.any() { 0b0100 } else { 0b1100 }.into();
        for shape in &mut self.panel.shapes {
            shape.next = 0.into();
        }
        if shows_turns {
            self.panel.shapes[3].next = glyphs::LETTER_T.to_bits();
        }
        self.panel.dark.next = false;
    }
}
