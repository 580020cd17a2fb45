//! The blocks of Crack the Code.

use gatecade::hardware::{Comparator, Lsx, Rng};
use gatecade::sim::Stepper;
use rand::RngExt;
use rust_hdl::prelude::ToBits;

use super::models::{clues, codes, rotate_digit};
use super::{bench, chance, holds_on_verilog};

#[test]
fn the_shifter_rotates_the_chosen_digits_of_every_code_and_hex_digit() {
    let mut lsx = Stepper::combinational(Lsx::default()).recording();
    let mut chance = chance();
    let others = (0..16).map(|digit| digit * 0x1111).chain((0..200).map(|_| chance.random()));
    for value in codes().into_iter().chain(others) {
        for select in 0..16_u8 {
            (lsx.value.next, lsx.select.next) = (value.to_bits(), select.to_bits());
            lsx.step();
            let expected = (1..=4).filter(|k| select & (16 >> k) != 0).fold(value, rotate_digit);
            assert_eq!(lsx.shifted.val().to_u16(), expected, "{value:04X} {select:04b}");
        }
    }
    holds_on_verilog(lsx);
}

#[test]
fn the_comparator_judges_all_65536_pairs() {
    let mut judge = bench(Comparator::default(), |b| &mut b.clock);
    judge.enable.next = true;
    let codes = codes();
    assert_eq!(codes.len(), 256);
    for &code in &codes {
        for &guess in &codes {
            (judge.code.next, judge.guess.next) = (code.to_bits(), guess.to_bits());
            judge.step();
            assert_eq!(judge.clues.val().to_u8(), clues(code, guess), "{code:04X} {guess:04X}");
        }
    }
    holds_on_verilog(judge);
}

#[test]
fn the_comparator_takes_any_hex_digits_and_holds_its_clues() {
    let (mut judge, mut chance) = (bench(Comparator::default(), |b| &mut b.clock), chance());
    let mut expected = 0;
    for _ in 0..2000 {
        let (code, guess, enable): (u16, u16, bool) = chance.random();
        (judge.code.next, judge.guess.next) = (code.to_bits(), guess.to_bits());
        judge.enable.next = enable;
        judge.step();
        if enable {
            expected = clues(code, guess);
        }
        assert_eq!(judge.clues.val().to_u8(), expected);
    }
    holds_on_verilog(judge);
}

#[test]
fn the_generator_gives_each_code_once_in_256_spins_and_stands_between() {
    let (mut rng, mut chance) = (bench(Rng::default(), |b| &mut b.clock), chance());
    for code in codes().repeat(3) {
        rng.spin.next = false;
        rng.run(chance.random_range(0..3));
        assert_eq!(rng.code.val().to_u16(), code);
        rng.spin.next = true;
        rng.step();
    }
    holds_on_verilog(rng);
}
