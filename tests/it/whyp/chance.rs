//! `RANDOM` and `RND@`.

use std::collections::HashSet;

use gatecade::sim::{Contacts, Run, VirtualPanel};

use super::{assert_leaves, design, on_panel, parse, wait};
use crate::components::models::codes;

/// Pearson's statistic for `draws` of `expression`, which gives 0 to `bins` - 1.
fn chi_squared(expression: &str, bins: u16, draws: u16) -> f64 {
    let source = format!(
        "CREATE T {bins} ALLOT
         : MAIN {draws} FOR 1 {expression} T + +! NEXT  {bins} 0 DO T I + @ LOOP ;"
    );
    let counts = Run::new(&parse(&source)).finish().unwrap().stack;
    assert_eq!(counts.iter().sum::<u16>(), draws, "{expression} left its range");
    let even = f64::from(draws) / f64::from(bins);
    counts.into_iter().map(|count| (f64::from(count) - even).powi(2) / even).sum()
}

#[test]
fn random_is_even() {
    // Each bound is the statistic that chance exceeds once in a thousand times.
    for (expression, bins, bound) in [
        ("6 RANDOM", 6, 20.5),
        ("10 RANDOM", 10, 27.9),
        ("3 RANDOM DUP 2* + 3 RANDOM +", 9, 26.1),
        // A remainder would make the first third twice as likely as each of the others.
        ("$C000 RANDOM DUP $4000 U>= SWAP $8000 U>= + NEGATE", 3, 13.8),
    ] {
        let statistic = chi_squared(expression, bins, 600);
        assert!(statistic < bound, "{expression}: {statistic}");
    }
    assert_leaves(": MAIN 1 RANDOM 1 RANDOM ;", &[0, 0]);
}

/// What the display shows after presses that differ by one cycle each.
fn draws(word: &str, count: u64) -> Vec<u16> {
    let design = design(&parse(&format!(": MAIN BEGIN BTN? UNTIL {word} DIG! ;")));
    let draw = |delay| {
        let mut panel = VirtualPanel::new(&design, 1).unwrap();
        panel.run(delay).unwrap();
        panel.drive(Contacts { reset: false, buttons: 1, switches: 0 });
        wait(&mut panel, 40);
        u16::from_str_radix(&panel.display(), 16).unwrap()
    };
    (0..count).map(draw).collect()
}

#[test]
fn chance_depends_on_the_exact_cycle_of_a_press() {
    assert_eq!(HashSet::<u16>::from_iter(draws("0 RANDOM", 16)).len(), 16);
    let drawn = HashSet::<u16>::from_iter(draws("RND@", 16));
    assert_eq!(drawn.len(), 16);
    assert!(drawn.is_subset(&HashSet::from_iter(codes())));
}

#[test]
fn a_switch_stirs_the_noise_even_under_a_held_button() {
    let design = design(&parse(": MAIN BEGIN SW@ UNTIL 0 RANDOM DIG! ;"));
    let draw = |glitch: u64| {
        let mut panel = VirtualPanel::new(&design, 1).unwrap();
        for (switches, cycles) in [(0, 10 + glitch), (1, 1), (0, 200 - glitch), (1, 1000)] {
            panel.drive(Contacts { reset: false, buttons: 1, switches });
            panel.run(cycles).unwrap();
        }
        panel.display()
    };
    assert_eq!(HashSet::<String>::from_iter((0..4).map(draw)).len(), 4);
}

#[test]
fn left_alone_the_noise_follows_the_crc_32_polynomial() {
    let next = |&state: &u32| Some(state << 1 ^ if state >> 31 == 0 { 0x04C1_1DB7 } else { 0 });
    let mut noise = std::iter::successors(Some(0), next).take(3000).map(|state| state as u16);
    let drawn = Run::new(&parse(": MAIN 6 FOR 0 RANDOM NEXT ;")).finish().unwrap().stack;
    assert!(drawn.len() == 6 && drawn.iter().all(|&draw| noise.any(|value| value == draw)));
}

#[test]
fn the_code_stands_under_a_button_and_turns_again_for_a_second_press() {
    let mut panel = on_panel(&parse(": MAIN BEGIN RND@ RND@ <> LD! AGAIN ;"));
    // Until a press has been debounced, and from then on.
    for (buttons, turns) in [
        (0b0000, [true, true]),
        (0b0001, [false, false]),
        (0b0101, [true, false]),
        (0b0100, [false, false]),
        (0b0000, [true, true]),
    ] {
        panel.drive(Contacts { reset: false, buttons, switches: 0 });
        let seen = [2, 30].map(|milliseconds| {
            wait(&mut panel, milliseconds);
            panel.leds() != 0
        });
        assert_eq!(seen, turns, "{buttons:04b}");
    }
}
