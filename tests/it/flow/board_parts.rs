//! Version 2 of the board file, and the migration from version 1.

use std::fs;

use gatecade::whyp::Program;
use gatecade::{Board, Design, Error, flow};

use super::{BOARDS, assert_contains, board_file, version_1};

/// Every file that `generate` writes.
fn generated(design: &Design, board: &Board) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let written = flow::generate(design, board, folder.path()).unwrap();
    written.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn both_versions_of_a_board_give_the_same_files() {
    let further = "16 INPUTS MORE-SWITCHES  12 OUTPUTS MORE-LEDS
        : MAIN  KEY EMIT  MORE-SWITCHES@ MORE-LEDS! ;";
    for name in BOARDS {
        let (old, new) = (Board::parse(name, version_1(name)).unwrap(), Board::load(name).unwrap());
        let mut designs = vec![Design::load("fifteen", old.clock()).unwrap()];
        if name.starts_with("alchitry") {
            let program = Program::parse("", further).unwrap();
            designs.push(Design::from_program("further", &program, old.clock()).unwrap());
        }
        for design in &designs {
            assert!(generated(design, &old) == generated(design, &new), "{name}");
        }
    }
}

#[test]
fn a_program_reaches_a_header_and_the_tone_pin() {
    let board = Board::load("basys3").unwrap();
    let source = "2 INPUTS JB  2 OUTPUTS JC  : MAIN  440 TONE  JB@ JC! ;";
    let design = Design::from_program("p", &Program::parse("", source).unwrap(), board.clock());
    let xdc = &generated(&design.unwrap(), &board)[1];
    for (port, pin) in [("tone", "G2"), ("jb[1]", "A16"), ("jc[0]", "K17")] {
        let is_there = |line: &str| line.contains(port) && line.contains(&format!("PIN {pin} "));
        assert!(xdc.lines().any(is_there), "{port}: {xdc}");
    }
}

#[test]
fn each_mistake_is_named_at_its_line() {
    let (basys, de10) = ("basys3", "de10-lite");
    for (board, old, new, message) in [
        (basys, "[leds.LD]", "[lamps.LD]", "unknown key `lamps`"),
        (basys, "colour =", "color =", "unknown key `color`"),
        (basys, "\"green\"", "\"pink\"", "unknown colour `pink`"),
        (basys, "\"green\"", "true", "one value in quotes"),
        (basys, "[leds.LD]", "[leds.\"L D\"]", "not a label"),
        (basys, "[leds.LD]", "[leds.sw]", "two parts are labelled `sw0`"),
        (basys, "[leds.LD]", "[leds.LD]\npull = 'up'", "an output has no pull"),
        (basys, "[switches.SW]\npins", "[switches]\npins", "holds tables"),
        (basys, "sw[{0..15}]", "sw[{0..14}]", "a length of 15, and its pins' is 16"),
        (basys, "sw[{0..15}]", "sw[{0-15}]", "cannot spell out"),
        (basys, "sw[{0..15}]", "s{0..99}{0..99}{0..99}", "cannot spell out"),
        (basys, "sw[{0..15}]", "sw({0..15})", "is not a port"),
        (basys, "led[{0..15}]", "SW[{0..15}]", "names pin V17 too"),
        (basys, "U16 E19", "U16 pin_v17", "pin V17 is used by both `SW` (line"),
        (basys, "U16 E19", "U16 E", "is not a pin"),
        (basys, "U16 E19", "U16 -", "needs a pin here"),
        (basys, "J1 L2", "J1 J1", "used by both `JA`"),
        (basys, "\"B18\"", "\"B18 B19\"", "has 2 pins, and takes 1"),
        (basys, "W7 W6 U8", "W7", "takes at least 7"),
        (basys, "rx = { pins", "rx = { pin", "unknown key `pin`"),
        (basys, "[serial.UART]", "[serial.UART]\nbaud = 40_000_000", "cannot keep"),
        (basys, "down right", "under right", "unknown place"),
        (basys, "reset = \"BTNC\"", "reset = \"BTNX\"", "the board has no `BTNX`"),
        (basys, "reset = \"BTNC\"", "reset = \"BTNC SW0\"", "has one pin"),
        (basys, "reset = \"BTNC\"", "reset = \"LD0\"", "cannot read `LD0`"),
        (basys, "reset = \"BTNC\"", "uart-rx = \"JB[0]\"", "already"),
        (basys, "tone = \"JA[3]\"", "tone = \"V17\"", "cannot drive `SW0`"),
        (de10, "SW8 SW6", "SW8 sw[8]", "in this list twice"),
        (de10, "HEX4 HEX5", "HEX4 LEDR8", "held low too"),
        (de10, "C17 D15\"", "C17 D15 Z1\"", "7 or 8 pins"),
        (de10, "debounced = true", "debounced = 'yes'", "`true` or `false`"),
        (de10, "[leds.LEDR]", "[leds.X]\npins = 'Z{1..65}'\n[leds.LEDR]", "at most 64 LEDs"),
        (de10, "[switches.SW]", "[switches.X]\npins = 'Z{1..63}'\n[switches.SW]", "at most 64 b"),
    ] {
        let file = board_file(board);
        let first = file[..file.find(old).expect(old)].matches('\n').count() + 1;
        let Err(Error::Source(error)) = Board::parse("mine", file.replacen(old, new, 1)) else {
            panic!("{new:?} gave no located error");
        };
        assert_contains(error.message(), &[message]);
        let lines = first..=first + new.matches('\n').count();
        assert!(lines.contains(&error.line()), "{new:?} is on lines {lines:?}: {error}");
    }
}

#[test]
fn a_list_means_the_same_however_it_is_written() {
    let with =
        |pins: &str| Board::parse("", board_file("icestick").replace("\"99 98 97 96 95\"", pins));
    let usual = with("\"99 98 97 96 95\"").unwrap();
    for pins in ["[99, 98, 97, 96, 95]", "'{99..95}'", "['99, 98', 'pin_97\t96', 95]"] {
        assert_eq!(with(pins).unwrap(), usual, "{pins}");
    }
}
