//! The optimiser never costs a program its place in the ROM.

use std::cell::Cell;

use gatecade::hardware::Frequency;
use gatecade::sim::Run;
use gatecade::whyp::Program;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::{both_ways, parse};
use crate::caps::seeded;

/// The ROM words, if it fits.
fn size(program: &Program) -> Option<usize> {
    let rom = program.rom(Frequency::MIN);
    rom.inspect_err(|error| assert!(error.to_string().contains("too big"), "{error}"))
        .ok()
        .map(|rom| rom.len())
}

#[track_caller]
fn assert_shrinks(source: &str) {
    let [optimised, plain] = both_ways(source).map(|program| size(&program).unwrap());
    assert!(optimised <= plain, "{optimised} words, and {plain} unoptimised");
}

#[test]
fn a_short_word_that_is_all_calls_is_not_copied_everywhere() {
    let words =
        ": A 1 LD! 100 MS 0 LD! 100 MS ; : B 2 LD! 100 MS 0 LD! 100 MS ; : BAR A B A B A B ;";
    for bars in [20, 180, 900] {
        assert_shrinks(&format!("{words} : MAIN {};", "BAR ".repeat(bars)));
    }
}

#[test]
fn a_full_table_leaves_as_much_room_as_it_does_unoptimised() {
    let table: String = (1..=1024).map(|value| format!("{value} , ")).collect();
    assert_shrinks(&format!("CREATE A {table} : MAIN {};", "SW@ @ LD! ".repeat(170)));
}

#[test]
fn a_program_that_fits_only_once_its_copies_are_folded_still_fits() {
    let program = parse(&format!(": MAIN {};", "-3 ABS LD! ".repeat(900)));
    assert!(size(&program).is_some() && size(&program.unoptimized()).is_none());
}

#[test]
fn a_program_that_filled_the_first_releases_rom_still_fits() {
    assert!(size(&parse(include_str!("../../released/programs/full_rom.whyp"))).is_some());
}

#[test]
fn a_full_rom_divides_as_any_other_does() {
    let values = "-32768 , -32767 , -129 , -7 , -1 , 0 , 1 , 7 , 128 , 129 , 9999 , 32767 ,";
    let program = |padding: usize| {
        parse(&format!(
            "CREATE A {values} : PADDING {};
             : MAIN  SW@ IF PADDING THEN
               12 0 DO  12 0 DO  A J + @ A I + @ /MOD . .  LOOP LOOP  -123 DEC! ;",
            "SW@ LD! ".repeat(padding)
        ))
    };
    let most = Vec::from_iter(1..2048).partition_point(|&it| size(&program(it)).is_some());
    let [roomy, full] = [0, most].map(program);
    let [roomy_words, full_words] = [&roomy, &full].map(|it| it.listing(Frequency::MIN).unwrap());
    assert!(roomy_words.contains("(SMALL/)") && !full_words.contains("(SMALL/)"));
    let [fast, compact] = [&roomy, &full].map(|it| Run::new(it).finish().unwrap().output);
    assert_eq!(fast, compact);
    assert_eq!(fast.split_whitespace().count(), 2 * 12 * 12);
}

#[test]
fn empty_words_vanish_however_deeply_they_nest() {
    let levels: String =
        (0..40).map(|n| format!(": W{} {};", n + 1, format!("W{n} ").repeat(10)) + "\n").collect();
    for first in ["", "EXIT", "0 IF THEN"] {
        let program = parse(&format!(": W0 {first} ; {levels} : MAIN W40 7 ;"));
        assert_eq!(Run::new(&program).finish().unwrap().stack, [7]);
    }
}

/// Words that call each other, a table, and a phrase for `MAIN` to repeat.
fn parts() -> impl Strategy<Value = (String, String)> {
    const PIECES: [&str; 14] = [
        "W",
        "W",
        "X",
        "X",
        "ABS",
        "DUP LD!",
        "@",
        "1 MS",
        "SW@ MIN",
        "0=",
        "DUP IF 1+ THEN",
        ">R R@ R> +",
        "SHIFT1",
        "2 FOR NEXT",
    ];
    let phrase = || vec(select(&PIECES[..]), 1..7).prop_map(|pieces| pieces.join(" "));
    (vec(phrase(), 1..6), phrase(), 0..1024_usize).prop_map(|(words, phrase, cells)| {
        let words = words.iter().zip(["W", "X"].iter().cycle());
        let words: String = words.map(|(body, name)| format!(": {name} {body} ;\n")).collect();
        (format!("{}: W 2/ ; : X 1+ ;\n{words}", "7 , ".repeat(cells)), phrase)
    })
}

#[test]
fn whatever_only_just_fits_unoptimised_fits_optimised() {
    let tight = Cell::new(0);
    let verdict = TestRunner::new(seeded(1, 60)).run(&parts(), |(words, phrase)| {
        let repeated = |times: usize| {
            parse(&format!("{words} : MAIN SW@ {};", format!("{phrase} ").repeat(times)))
        };
        let plain_size = |times: usize| size(&repeated(times).unoptimized());
        let most = Vec::from_iter(1..2048).partition_point(|&times| plain_size(times).is_some());
        tight.set(tight.get() + usize::from(plain_size(most) > Some(2000)));
        prop_assert!(size(&repeated(most)).is_some(), "{} times", most);
        Ok(())
    });
    verdict.unwrap();
    assert!(tight.get() > 50, "only {} programs filled the ROM", tight.get());
}
