//! Fifteen's rules, at the pins, for both controllers.

use std::collections::BTreeSet;
use std::time::Duration;

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, VirtualPanel};

const DESIGNS: [&str; 2] = ["fifteen", "fifteen-mealy"];
const WIN: u8 = 0x80;
const LOSE: u8 = 0x40;
const ANSWER: u64 = 1000;

fn start(name: &str) -> VirtualPanel {
    VirtualPanel::new(&Design::load(name, Frequency::MIN).unwrap(), 1).unwrap()
}

fn face(panel: &VirtualPanel) -> u64 {
    panel.display()[..1].parse().unwrap()
}

fn hold(panel: &mut VirtualPanel, buttons: u8, switches: u8, cycles: u64) {
    panel.drive(Contacts { reset: false, buttons, switches });
    panel.run(cycles).unwrap();
}

/// A player with perfect timing: the counter steps once for each cycle that the switch is up.
struct Cheat {
    panel: VirtualPanel,
    counter: u64,
}

impl Cheat {
    fn new(panel: VirtualPanel) -> Self {
        Self { panel, counter: 1 }
    }

    fn roll(&mut self, wanted: u64) {
        hold(&mut self.panel, 0, 1, 1002 + (6 + wanted - self.counter) % 6);
        hold(&mut self.panel, 0, 0, ANSWER);
        self.counter = wanted;
    }

    fn add(&mut self, faces: &[u64]) {
        for &face in faces {
            self.roll(face);
            if face != 6 {
                self.panel.press(1).unwrap();
            }
        }
    }

    fn shows(&self) -> (String, u8) {
        (self.panel.display(), self.panel.leds())
    }
}

#[test]
fn whole_won_and_lost_games_hold_on_the_verilog() {
    for name in DESIGNS {
        let design = Design::load(name, Frequency::MIN).unwrap();
        let mut game = Cheat::new(VirtualPanel::recording(&design, 1).unwrap());
        assert_eq!(game.shows(), ("  00".into(), 0));
        game.roll(4);
        assert_eq!(game.shows(), ("4 00".into(), 1));
        game.panel.press(4).unwrap();
        assert_eq!(game.shows(), ("4 00".into(), 1));
        game.add(&[6, 5, 4]);
        assert_eq!(game.shows(), ("4 15".into(), WIN | 4));

        game.panel.reset().unwrap();
        assert_eq!(game.shows(), ("  00".into(), 0));
        game.add(&[5, 6, 3, 6]);
        assert_eq!(game.shows(), ("6 20".into(), LOSE | 4));
        game.panel.replay().unwrap();
    }
}

#[test]
fn a_finished_game_ignores_all_but_the_turn_count() {
    for name in DESIGNS {
        for (faces, end) in [([6, 6, 3], ("3 15", WIN | 3)), ([6, 6, 4], ("4 16", LOSE | 3))] {
            let mut game = Cheat::new(start(name));
            game.add(&faces);
            game.add(&[2, 6]);
            game.panel.press(4).unwrap();
            assert_eq!(game.shows(), (end.0.into(), end.1));
            game.panel.hold(2).unwrap();
            assert_eq!(game.shows(), ("t 03".into(), end.1));
        }
    }
}

#[test]
fn a_face_waits_for_exactly_one_answer() {
    for name in DESIGNS {
        let mut game = Cheat::new(start(name));
        game.panel.press(1).unwrap();
        game.roll(3);
        game.roll(5);
        game.panel.press(3).unwrap();
        hold(&mut game.panel, 0b1001, 0, ANSWER);
        hold(&mut game.panel, 0, 0, ANSWER);
        assert_eq!(game.shows(), ("3 00".into(), 1));
        game.panel.press(1).unwrap();
        game.panel.press(1).unwrap();
        assert_eq!(game.shows(), ("3 03".into(), 1));
    }
}

#[test]
fn add_and_pass_together_are_no_answer_however_they_bounce() {
    for name in DESIGNS {
        let mut game = Cheat::new(start(name));
        game.roll(2);
        // Add is clean, and Pass rattles for the full 5 ms, at each phase of the debouncer.
        for phase in 0..25 {
            for cycle in 0..125 {
                hold(&mut game.panel, 1 | u8::from(cycle % 7 < 3) << 3, 0, 1);
            }
            hold(&mut game.panel, 0b1001, 0, 875);
            hold(&mut game.panel, 0, 0, ANSWER + 4);
            assert_eq!(game.shows(), ("2 00".into(), 1), "phase {phase}");
        }
        game.panel.press(1).unwrap();
        assert_eq!(game.panel.display(), "2 02");
    }
}

#[test]
fn a_switch_that_is_already_up_starts_the_next_roll() {
    for name in DESIGNS {
        let mut game = Cheat::new(start(name));
        game.roll(1);
        game.panel.set_switches(1).unwrap();
        game.panel.press(4).unwrap();
        game.panel.set_switches(0).unwrap();
        assert_eq!(game.panel.leds(), 2);
    }
}

#[test]
fn six_rolls_that_end_a_cycle_apart_give_six_faces() {
    for name in DESIGNS {
        // The second range straddles a tick of the debouncer.
        for first in [1000, 1047] {
            let faces = (first..first + 6).map(|cycles| {
                let mut panel = start(name);
                hold(&mut panel, 0, 1, cycles);
                hold(&mut panel, 0, 0, ANSWER);
                face(&panel)
            });
            assert_eq!(BTreeSet::from_iter(faces), BTreeSet::from_iter(1..=6));
        }
    }
}

#[test]
fn the_turn_count_stops_at_63() {
    let mut game = Cheat::new(start("fifteen-mealy"));
    for turn in 1..=65 {
        game.roll(1);
        hold(&mut game.panel, 0b1010, 0, ANSWER);
        assert_eq!(game.shows(), (format!("t {:02}", turn.min(63)), turn.min(63)));
        hold(&mut game.panel, 0, 0, 0);
    }
}

#[test]
fn trains_of_short_pulses_never_count() {
    for name in DESIGNS {
        let mut game = Cheat::new(start(name));
        for _ in 0..100 {
            hold(&mut game.panel, 0, 1, 24);
            hold(&mut game.panel, 0, 0, 1);
        }
        assert_eq!(game.shows(), ("  00".into(), 0));
        game.roll(3);
        for _ in 0..100 {
            hold(&mut game.panel, 1, 0, 24);
            hold(&mut game.panel, 0, 0, 1);
        }
        game.panel.wait(Duration::from_millis(40)).unwrap();
        assert_eq!(game.shows(), ("3 00".into(), 1));
    }
}
