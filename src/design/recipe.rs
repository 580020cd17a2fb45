//! Designs that are written in Rust, before they have a clock rate.

use std::fmt;
use std::sync::Arc;

use super::{Design, Kind, LoadOptions, highlights, ports};
use crate::Result;
use crate::hardware::{Frequency, Game, Variant};
use crate::netlist::rust::hierarchy::Hierarchy;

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

/// How to build a [`Design`] from your own Rust, at whatever clock rate a command asks for.
///
/// [`Recipe::game`] makes one of a whole game, and [`fifteen!`] of a controller.
#[derive(Clone)]
pub struct Recipe {
    name: String,
    rules: Option<String>,
    /// It is a controller with Fifteen's datapath, so a variant changes it.
    is_fifteen: bool,
    make: Arc<dyn Fn(Frequency, Variant) -> Box<dyn Game> + Send + Sync>,
}

impl Recipe {
    /// A whole game, which `make` builds for a clock rate. See `examples/counter.rs`.
    pub fn game<G: Game>(
        name: &str,
        make: impl Fn(Frequency) -> G + Send + Sync + 'static,
    ) -> Self {
        Self { is_fifteen: false, ..Self::fifteen(name, move |clock, _| make(clock)) }
    }

    /// What [`fifteen!`] calls.
    #[doc(hidden)]
    pub fn fifteen<G: Game>(
        name: &str,
        make: impl Fn(Frequency, Variant) -> G + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move |clock, variant| Box::new(make(clock, variant)) as Box<dyn Game>);
        Self { name: name.to_owned(), rules: None, is_fifteen: true, make }
    }

    /// The text that `play` shows under the board. Keys stand in backquotes.
    #[must_use]
    pub fn with_rules(self, rules: &str) -> Self {
        Self { rules: Some(rules.to_owned()), ..self }
    }

    /// What commands call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The design at a clock rate.
    pub fn design(&self, clock: Frequency) -> Result<Design> {
        self.design_with(clock, &LoadOptions::default())
    }

    /// The design at a clock rate, in the variant that `options` asks for.
    pub fn design_with(&self, clock: Frequency, options: &LoadOptions) -> Result<Design> {
        options.refuse_top(&self.name)?;
        if !self.is_fifteen {
            options.refuse_variant(&self.name)?;
        }
        let (make, variant) = (self.make.clone(), options.variant.unwrap_or_default());
        let kind = Kind::Custom(Arc::new(move |clock| make(clock, variant)));
        let mut design = Design::new(&self.name, clock, kind);
        design.variant = self.is_fifteen.then_some(variant);
        design.rules.clone_from(&self.rules);

        let mut game = design.instantiate();
        game.connect_all();
        let hierarchy = Hierarchy::of(&*game);
        hierarchy.check_connected(&design.top)?;
        design.pins = ports::field_of(game.pins(), &hierarchy, &design.top)?;
        design.inside = highlights::Inside::of(&hierarchy, design.controller());
        Ok(design)
    }

    /// One line for `list`.
    pub(crate) fn summary(&self) -> &str {
        match self.rules.as_deref().and_then(|rules| rules.trim().lines().next()) {
            Some(line) => line,
            None if self.is_fifteen => "the die game, with your controller",
            None => "your own game",
        }
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recipe({})", self.name)
    }
}
