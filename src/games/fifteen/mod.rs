//! Fifteen: the game around a controller, what a player is told, and what it needs of a board.

pub(super) mod controller;
pub(crate) mod die;
pub(crate) mod rules;
pub(crate) mod trials;

use std::sync::Arc;

use crate::Recipe;
use crate::design::guide::{Cue, Guide, Move, Need, Shortcut, Sign, Urgency};
use crate::design::panel::{BUTTONS, LEDS, PanelPort, SWITCHES};
use crate::hardware::{Frequency, Game, Variant};

/// Fifteen around your controller, as a [`Recipe`] with the given name.
///
/// The controller is a rust-hdl block with a `Default`, and with these fields. It may have
/// more outputs. [`Datapath`](crate::hardware::Datapath) says what each one means.
///
/// | fields | type |
/// |---|---|
/// | `clock` | `Signal<In, Clock>` |
/// | `reset`, `roll`, `add`, `pass`, `six`, `fifteen`, `over` | `Signal<In, Bit>` |
/// | `spin`, `count`, `score`, `win`, `lose` | `Signal<Out, Bit>` |
///
/// ```
/// use gatecade::hardware::{Frequency, MealyController};
/// use gatecade::sim::VirtualPanel;
///
/// let design = gatecade::fifteen!("mine", MealyController).design(Frequency::MIN)?;
/// assert_eq!(VirtualPanel::new(&design, 1)?.display(), "  00");
/// # Ok::<(), gatecade::Error>(())
/// ```
#[macro_export]
macro_rules! fifteen {
    ($name:expr, $controller:ty $(,)?) => {
        $crate::Recipe::fifteen($name, $crate::fifteen_around!($controller))
    };
}

/// The field of the game that holds its controller.
const CONTROLLER: &str = "controller";

/// The datapath's registers, by short names.
const DATAPATH: &[(&str, &str)] = &[
    ("face", "datapath.face.q"),
    ("score", "datapath.total.points"),
    ("turns", "datapath.counter.turns"),
];

/// These are not shown among the rules, since a small terminal has no room for them.
const LABELS: &str = "\
switch 0: Roll
button 1: Add
button 2: Turns
button 4: Pass
led 7: Win
led 6: Lose
leds 5-0: Turns";

const SHORTCUTS: &[Shortcut] =
    &[(' ', "Roll the die", Move::Flick(0)), ('t', "Show turns", Move::Latch(2))];

const fn need(name: &'static str, port: PanelPort, bits: u8, urgency: Urgency) -> Need {
    Need { port, bits, name, urgency }
}

const NEEDS: &[Need] = &[
    need("the roll switch is", SWITCHES, 1, Urgency::Essential),
    need("Add is", BUTTONS, 0b0001, Urgency::Essential),
    need("Pass is", BUTTONS, 0b1000, Urgency::Essential),
    need("showing the turn count is", BUTTONS, 0b0010, Urgency::Useful),
    need("Win is", LEDS, 0x80, Urgency::Essential),
    need("Lose is", LEDS, 0x40, Urgency::Essential),
    need("the turn count is on", LEDS, 0x3F, Urgency::Useful),
];

pub(crate) fn guide(variant: Variant) -> Guide {
    let (target, forced) = (variant.target(), variant.forced_name());
    let rules = format!(
        "\
Reach exactly {target} points in as few rolls as you can. Over {target}, you lose.
`space`  roll the die. The display shows its face, then your score.
       A {forced} adds itself. For any other face, choose:
`1`      add it          `4`  pass
`t`      show or hide your turns (the right six LEDs count them too)
The leftmost LED is Win, and the next is Lose. `r` starts a new game."
    );
    let cues = vec![
        Cue::new(
            &[Sign::Lit(0x80)],
            format!("You win, with exactly {target}. Reset starts a new game."),
        ),
        Cue::new(
            &[Sign::Lit(0x40)],
            format!("You lose: your score went over {target}. Reset starts a new game."),
        ),
        Cue::new(&[Sign::State("Choosing")], "Your move: Add this face, or Pass."),
        Cue::new(&[Sign::State("Rolling")], "The die spins until the Roll switch is down."),
        Cue::new(&[Sign::State("Ready")], "Your move: roll the die."),
    ];
    Guide { shortcuts: SHORTCUTS, cues, needs: NEEDS, ..Guide::default() }
        .with_rules(LABELS)
        .with_rules(&rules)
}

impl Recipe {
    /// What [`fifteen!`] calls.
    #[doc(hidden)]
    pub fn fifteen<G: Game>(
        name: &str,
        make: impl Fn(Frequency, Variant) -> G + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        Self::of_game(name, "the die game, with your controller", move |name, clock, options| {
            let (make, variant) = (make.clone(), options.variant.unwrap_or_default());
            let make = move |clock| make(clock, variant);
            let mut design = crate::Design::from_game(name, clock, Some(CONTROLLER), make)?;
            (design.variant, design.guide, design.inside.named) =
                (Some(variant), guide(variant), DATAPATH);
            Ok(design)
        })
    }
}
