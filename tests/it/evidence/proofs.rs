//! The unbounded proofs, each beside the bugs that it must catch.

use gatecade::hardware::{Frequency, MealyState, MooreState};
use gatecade::{Design, whyp::Program};

use super::bench::Bench;
use super::prover::{Bug, Proof};
use super::{GAMES, design};

/// Properties of the rust-hdl core of `design`.
fn about(properties: &'static str, design: &Design) -> Proof {
    let core = format!("{}$core", design.top());
    Proof::new(properties, design.verilog().unwrap()).define("DESIGN", core)
}

fn fifteen(name: &str, choosing: u8) -> Proof {
    about("fifteen.sv", &design(name)).define("CHOOSING", choosing)
}

/// The whole computer. The program only keeps both guards and every output device
/// fitted; the proofs never see its ROM.
fn computer(properties: &'static str) -> Proof {
    let text = ": DEEP 1 SW@ IF RECURSE THEN FLASH ;  : MAIN DEEP @ 1 SEG! 0 ! ;";
    let program = Program::parse("whole.whyp", text).unwrap();
    about(properties, &Design::from_program("whole", &program, Frequency::MIN).unwrap())
}

const FIFTEEN_BUGS: [Bug; 10] = [
    ("never_win_and_lose", "$controller", "lose = fifteen || over;"),
    ("win_holds", "$controller", "if (win && pass) win = 0;"),
    ("lose_holds", "$controller", "if (lose && roll) lose = 0;"),
    ("lamps_match_score", "$datapath$total", "fifteen = total$q == 14;"),
    ("score_grows_by_face", "$datapath", "total$face = die$face;"),
    ("score_once_a_roll", "$controller", "score = score || add;"),
    ("score_at_most_20", "$datapath$total", "fifteen = 0;"),
    ("six_is_added", "$datapath", "six = face$q == 5;"),
    ("die_in_range", "$datapath$die", "if (spin) stored$d = stored$q + 1;"),
    ("face_in_range", "$datapath", "if (spin) face$d = die$face + 1;"),
];

#[test]
fn the_moore_fifteen_keeps_its_rules() {
    let proof = fifteen("fifteen", MooreState::Choosing as u8);
    proof.holds();
    proof.catches(&FIFTEEN_BUGS);
}

#[test]
fn the_mealy_fifteen_keeps_its_rules() {
    let proof = fifteen("fifteen-mealy", MealyState::Choosing as u8);
    proof.holds();
    proof.catches(&FIFTEEN_BUGS);
}

#[test]
fn moore_and_mealy_agree_after_every_move() {
    let both = ["fifteen", "fifteen-mealy"].map(|name| design(name).verilog().unwrap()).concat();
    let proof = Proof::new("same_game.sv", both)
        .define("MOORE_READY", MooreState::Ready as u8)
        .define("MOORE_ROLLING", MooreState::Rolling as u8)
        .define("MOORE_CHOOSING", MooreState::Choosing as u8)
        .define("MEALY_READY", MealyState::Ready as u8)
        .define("MEALY_ROLLING", MealyState::Rolling as u8)
        .define("MEALY_CHOOSING", MealyState::Choosing as u8);
    proof.holds();
    // These land in the Moore design, which comes first.
    proof.catches(&[
        ("same_leds", "$controller", "count = count && !six;"),
        ("same_face", "$controller", "spin = spin || roll;"),
        ("same_score", "$controller", "if (add && pass) score = 1;"),
    ]);
}

#[test]
fn the_codes_digits_stay_one_hot() {
    let proof = about("rng.sv", &design("crack-the-code"));
    proof.holds();
    let shifts_out = "if (spin) rings$d = (code << 1) ^ 16'h1111;";
    proof.catches(&[("digits_stay_one_hot", "$rng", shifts_out)]);
}

#[test]
fn at_most_one_digit_is_lit() {
    let proofs = GAMES.map(|name| {
        let design = design(name);
        Proof::new("display.sv", design.verilog().unwrap()).define("DESIGN", design.top())
    });
    proofs.iter().for_each(Proof::holds);
    proofs[0].catches(&[("at_most_one_digit", "$scanner", "lit$d = lit$d | 1;")]);
}

#[test]
fn a_fault_stops_every_store_and_takes_the_panel() {
    let proof = computer("fault.sv");
    proof.holds();
    proof.catches(&[
        ("memory_is_not_written", "$cpu", "memory$write_enable = word[0];"),
        ("data_stack_is_not_written", "$cpu$data", "cells$write_enable = grow;"),
        ("return_stack_is_not_written", "$cpu$returns", "cells$write_enable = pop;"),
        ("fault_holds", "$cpu", "if (word == 0) cause$d = 0;"),
        ("leds_are_off", "$outputs", "lamps$d = top;"),
        ("display_shows_the_fault", "$outputs", "if (port != 0) hex$d = top;"),
    ]);
}

#[test]
fn the_guards_catch_every_overflow_and_underflow() {
    let proof = computer("guards.sv");
    proof.holds();
    proof.catches(&[
        ("no_fault_is_missed", "$cpu", "if (tripped == 3) cause$d = cause$q;"),
        ("no_fault_is_false", "$cpu", "if (data$depth == 2) cause$d = 1;"),
        ("data_pointer_is_true", "$cpu$data", "if (depth == 3) pointer$d = 0;"),
        ("return_pointer_is_true", "$cpu$returns", "if (depth == 3) pointer$d = 0;"),
    ]);
}

#[test]
fn no_cell_is_read_while_it_is_written() {
    let shallowest = Program::parse("idle.whyp", ": MAIN ;").unwrap();
    let shallowest = Design::from_program("idle", &shallowest, Frequency::MIN).unwrap();
    about("memories.sv", &shallowest).holds();
    let proof = computer("memories.sv");
    proof.holds();
    proof.catches(&[
        ("memory_is_apart", "$cpu", "memory$read_address = t$q | 1;"),
        ("data_stack_is_apart", "$cpu$data", "cells$write_address = depth;"),
        ("return_stack_is_apart", "$cpu$returns", "cells$read_address = moved;"),
    ]);
}

#[test]
fn reset_recovers_the_computer_from_any_state() {
    let proof = computer("recovery.sv");
    proof.holds();
    proof.catches(&[
        ("fault_clears", "$cpu", "if (cause$q == 7) cause$d = 7;"),
        ("stacks_empty", "$cpu", "returns$reset = 0;"),
        ("program_restarts", "$cpu", "address = word;"),
        ("panel_clears", "$outputs", "if (reset) lamps$d = lamps$q;"),
        ("reset_ends", "$power", "running$d = quiet_ticks$q == 4;"),
        ("frames_keep_coming", "$scanner", "upcoming$d = upcoming$d & 1;"),
    ]);

    let ticks = computer("ticks.sv");
    ticks.holds();
    ticks.catches(&[("ticks_keep_coming", "$time_base", "if (count$q == 1) count$d = 1;")]);
}

#[test]
fn an_emulated_pull_down_never_drives_high() {
    for game in GAMES {
        let Bench { design, verilog, .. } = Bench::new("alchitry-cu", game, Frequency::MIN);
        let proof = Proof::new("pull_down.sv", verilog.clone()).define("DESIGN", design.top());
        proof.holds();
        proof.fails("never_drives_high", &verilog.replace("8'b0 : 8'bz", "8'b1 : 8'bz"));
    }
}
