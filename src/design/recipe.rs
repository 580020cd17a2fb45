//! Designs that are written in Rust, before they have a clock rate.

use std::fmt;
use std::sync::Arc;

use rust_hdl::prelude::Block;

use super::guide::Guide;
use super::{Design, Inside, Kind, LoadOptions, panel, ports};
use crate::Result;
use crate::hardware::{Frequency, Game};
use crate::netlist::rust::hierarchy::Hierarchy;

/// Builds the design of a name, for a clock rate.
type Build = dyn Fn(&str, Frequency, &LoadOptions) -> Result<Design> + Send + Sync;

/// How to build a [`Design`] from your own Rust, at whatever clock rate a command asks for.
///
/// [`Recipe::block`] makes one of any block, [`Recipe::game`] of a game behind the panel, and
/// [`fifteen!`](crate::fifteen) of a controller.
#[derive(Clone)]
pub struct Recipe {
    name: String,
    rules: Option<String>,
    /// What `list` says of it if it has no rules.
    summary: &'static str,
    /// Whether its designs have the panel's ports.
    pub(crate) is_game: bool,
    build: Arc<Build>,
}

impl Recipe {
    /// A block with any ports, which `make` builds for a clock rate. See `examples/blinker.rs`.
    pub fn block<B: Block>(
        name: &str,
        make: impl Fn(Frequency) -> B + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(move |clock| {
            let mut block = make(clock);
            block.connect_all();
            Hierarchy::of(&block)
        });
        let build = move |name: &str, clock, options: &LoadOptions| {
            options.refuse_variant(name)?;
            let design = Design::new(name, clock, Kind::Block(make.clone()));
            let hierarchy = design.hierarchy();
            hierarchy.check_connected(&design.top)?;
            design.cache.ports.get_or_init(|| ports::of_hierarchy(&hierarchy));
            Ok(Design { inside: Inside::of_blocks(&hierarchy, None), ..design })
        };
        Self { is_game: false, ..Self::of_game(name, "your own design", build) }
    }

    /// A whole game, which `make` builds for a clock rate. See `examples/counter.rs`.
    pub fn game<G: Game>(
        name: &str,
        make: impl Fn(Frequency) -> G + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        Self::of_game(name, "your own game", move |name, clock, options| {
            options.refuse_variant(name)?;
            let make = make.clone();
            Design::from_game(name, clock, None, move |clock| make(clock))
        })
    }

    pub(crate) fn of_game(
        name: &str,
        summary: &'static str,
        build: impl Fn(&str, Frequency, &LoadOptions) -> Result<Design> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.to_owned(), rules: None, summary, is_game: true, build: Arc::new(build) }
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

    /// The design at a clock rate, with the variant and the pins that `options` ask for.
    pub fn design_with(&self, clock: Frequency, options: &LoadOptions) -> Result<Design> {
        options.refuse_top(&self.name)?;
        let mut design = (self.build)(&self.name, clock, options)?;
        if let Some(rules) = &self.rules {
            design.guide = Guide::with_rules(design.guide, rules);
        }
        Ok(options.applied_to(design))
    }

    /// One line for `list`.
    pub(crate) fn summary(&self) -> &str {
        self.rules.as_deref().and_then(|rules| rules.trim().lines().next()).unwrap_or(self.summary)
    }
}

impl Design {
    /// The game that `make` builds. If its author wrote only one of its blocks, that is `controller`.
    pub(crate) fn from_game<G: Game>(
        name: &str,
        clock: Frequency,
        controller: Option<&'static str>,
        make: impl Fn(Frequency) -> G + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut game = make(clock);
        game.connect_all();
        let hierarchy = Hierarchy::of(&game);
        let design = Self::new(name, clock, Kind::Game(Arc::new(move |it| Box::new(make(it)))));
        hierarchy.check_connected(&design.top)?;
        let panel_prefix = Some(panel::prefix_of(game.pins(), &hierarchy, &design.top)?);
        Ok(Self { panel_prefix, inside: Inside::of_blocks(&hierarchy, controller), ..design })
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recipe({})", self.name)
    }
}
