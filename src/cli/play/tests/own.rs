//! What the screen says of a variant, and of a user's own Rust.

use gatecade::prelude::*;

use clap::{Args, FromArgMatches};

use super::{App, CLOCK};
use crate::cli::arguments::DesignFlags;
use crate::hardware::{Frequency, Game, Panel, Pins, Variant};
use crate::{Design, Recipe};

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Lamp {
    Dark,
    Lit,
}

#[derive(LogicBlock)]
struct Toggle {
    pins: Pins,
    panel: Panel,
    presses: DFF<Bits<8>>,
    lamp: DFF<Lamp>,
}

impl Toggle {
    fn new(clock: Frequency) -> Self {
        let (presses, lamp) = Default::default();
        Self { pins: Pins::default(), panel: Panel::new(clock), presses, lamp }
    }
}

impl Game for Toggle {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

#[allow(clippy::needless_range_loop)]
impl Logic for Toggle {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);
        self.presses.clock.next = self.pins.clock.val();
        self.lamp.clock.next = self.pins.clock.val();
        self.presses.d.next = self.presses.q.val();
        self.lamp.d.next = self.lamp.q.val();
        if self.panel.pressed.val().any() {
            self.presses.d.next = self.presses.q.val() + 1;
            self.lamp.d.next = Lamp::Lit;
        }
        self.panel.number.next = 0.into();
        self.panel.leds.next = 0.into();
        self.panel.dark.next = false;
        self.panel.shaped.next = 0.into();
        for i in 0..4 {
            self.panel.shapes[i].next = 0.into();
        }
    }
}

#[test]
fn a_users_game_shows_its_own_rules_state_and_registers() {
    let recipe = Recipe::game("toggle", Toggle::new).with_rules("`1` lights the lamp.");
    let mut app = App::on(recipe.design(CLOCK).unwrap(), 0);
    let registers = Vec::from_iter(app.machine.design().registers());
    assert_eq!(registers, [("state", "lamp.q"), ("presses", "presses.q")]);
    app.shows("1 lights the lamp.");
    app.shows("▶ Dark");
    app.act("12");
    app.shows("▶ Lit");
    app.shows("presses 2");
    assert!(!app.screen().contains("turns") && !app.screen().contains("roll"));
}

#[test]
fn the_rules_follow_the_variant_through_a_reload() {
    let mut app = App::built_in("fifteen-mealy", 0);
    app.shows("A six adds itself");
    let flags = DesignFlags::augment_args(clap::Command::new("play"));
    let flags = flags.get_matches_from(["play", "--target", "21", "--forced", "1"]);
    app.source.design = "fifteen-mealy".to_owned();
    app.source.flags = DesignFlags::from_arg_matches(&flags).unwrap();
    for _ in 0..2 {
        app.reload().unwrap();
        app.shows("Reach exactly 21 points in as few rolls as you can. Over 21, you lose.");
        app.shows("A one adds itself");
    }
    assert_eq!(Design::variant(app.machine.design()), Variant::new(21, 1).ok());
}
