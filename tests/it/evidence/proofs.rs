//! The unbounded proofs, each beside the bugs that it must catch.

use gatecade::hardware::{Frequency, MealyState, MooreState};
use gatecade::{Design, whyp::Program};

use super::bench::Bench;
use super::prover::{Bug, Proof};
use super::{GAMES, design};

/// Properties of the rust-hdl core of `design`.
fn about(properties: &'static str, design: &Design) -> Proof {
    let core = format!("{}_core", design.top());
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
    ("never_win_and_lose", "datapath", "{win, lose}", "{win, lose || fifteen}"),
    ("win_holds", "datapath", "{win, lose}", "{win && !pass, lose}"),
    ("lose_holds", "datapath", "{win, lose}", "{win, lose && !roll}"),
    ("lamps_match_score", "score", "total == TARGET", "total == 14"),
    ("score_grows_by_face", "datapath", ".face(face)", ".face(die_face)"),
    ("score_once_a_roll", "datapath", ".add(score)", ".add(score || add)"),
    ("score_at_most_20", "score", "total == TARGET", "0"),
    ("six_is_added", "datapath", "face == FORCED", "face == 5"),
    ("die_in_range", "die_counter", "face == 3'd6", "0"),
    ("face_in_range", "datapath", "face <= die_face", "face <= die_face + 1"),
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
        ("same_leds", "controller", "assign count =", "assign count = !six &&"),
        ("same_face", "controller", "assign spin =", "assign spin = roll ||"),
        ("same_score", "controller", "assign score =", "assign score = add && pass ||"),
    ]);
}

#[test]
fn the_codes_digits_stay_one_hot() {
    let proof = about("rng.sv", &design("crack-the-code"));
    proof.holds();
    proof.catches(&[(
        "digits_stay_one_hot",
        "rng",
        "rings <= turn_shifted",
        "if (spin) rings <= (code << 1)",
    )]);
}

#[test]
fn at_most_one_digit_is_lit() {
    let proofs = GAMES.map(|name| {
        let design = design(name);
        Proof::new("display.sv", design.verilog().unwrap()).define("DESIGN", design.top())
    });
    proofs.iter().for_each(Proof::holds);
    proofs[0].catches(&[("at_most_one_digit", "scanner", "digits = lit", "digits = lit | 1")]);
}

#[test]
fn a_fault_stops_every_store_and_takes_the_panel() {
    let proof = computer("fault.sv");
    proof.holds();
    proof.catches(&[
        ("memory_is_not_written", "cpu", "action_store && !stopped", "word[0]"),
        ("data_stack_is_not_written", "data_stack", ".write_enable(save)", ".write_enable(grow)"),
        (
            "return_stack_is_not_written",
            "return_stack",
            ".write_enable(push)",
            ".write_enable(pop)",
        ),
        ("fault_holds", "cpu", "if (reset) cause", "if (reset || word == 0) cause"),
        ("leds_are_off", "outputs", "(|fault) lamps <= 8'd0", "(|fault) lamps <= top"),
        ("display_shows_the_fault", "outputs", "(|fault) hex", "(|fault && port == 0) hex"),
    ]);
}

#[test]
fn the_guards_catch_every_overflow_and_underflow() {
    let proof = computer("guards.sv");
    proof.holds();
    proof.catches(&[
        ("no_fault_is_missed", "cpu", "(!stopped) cause", "(cause == 0 && tripped != 3) cause"),
        ("no_fault_is_false", "cpu", "data_depth == 7'd1", "data_depth <= 7'd2"),
        ("data_pointer_is_true", "data_stack", "if (reset)", "if (reset || depth == 3)"),
        ("return_pointer_is_true", "return_stack", "if (reset)", "if (reset || depth == 3)"),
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
        ("memory_is_apart", "cpu", "^ 10'd1", "| 10'd1"),
        ("data_stack_is_apart", "data_stack", "pointer + 7'd1", "pointer"),
        ("return_stack_is_apart", "return_stack", ".read_address(pointer)", ".read_address(moved)"),
    ]);
}

#[test]
fn reset_recovers_the_computer_from_any_state() {
    let proof = computer("recovery.sv");
    proof.holds();
    proof.catches(&[
        ("fault_clears", "cpu", "if (reset) cause", "if (reset && cause != 7) cause"),
        ("stacks_empty", "return_stack", "if (reset)", "if (0)"),
        ("program_restarts", "cpu", "address = stopped", "address = 0"),
        ("panel_clears", "outputs", "(reset) lamps <= 8'd0", "(reset) lamps <= lamps"),
        ("reset_ends", "power_on_reset", "running <= is_quiet", "running <= quiet_ticks == 4"),
        ("frames_keep_coming", "scanner", "upcoming + 2'd1", "(upcoming + 2'd1) & 1"),
    ]);

    let ticks = computer("ticks.sv");
    ticks.holds();
    ticks.catches(&[(
        "ticks_keep_coming",
        "time_base",
        "if (tick)",
        "if (count == 1) count <= 1; else if (tick)",
    )]);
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
