//! `gatecade sim`: scripts, engines, clocks and waveforms.

use std::path::Path;

use assert_cmd::Command;
use gatecade::hardware::Frequency;
use gatecade::sim::{Engine, Script, VirtualPanel};
use gatecade::{Design, Error};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::caps::{capped, fill, seeded};

const EXAMPLES: [(&str, &str); 4] = [
    ("fifteen", "examples/scripts/fifteen.txt"),
    ("fifteen-mealy", "examples/scripts/fifteen.txt"),
    ("crack-the-code", "examples/scripts/crack_the_code.txt"),
    ("programs/reaction.whyp", "examples/scripts/reaction.txt"),
];

fn sim(design: &str, script: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gatecade"));
    command.args(["sim", design, "--script"]).arg(script.as_ref());
    command
}

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::Builder::new().suffix(".whyp").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn report(command: &mut Command, code: i32) -> Value {
    serde_json::from_slice(&command.arg("--json").assert().code(code).get_output().stdout).unwrap()
}

/// The examples' `seed` lines also pin the draws that users' recorded scripts depend on.
#[test]
fn the_example_scripts_pass() {
    for (design, script) in EXAMPLES {
        assert_eq!(report(&mut sim(design, script), 0)["passed"], true);
    }
}

#[test]
fn every_engine_gives_the_same_result_and_the_same_waveform() {
    // Every signal of a short game, and a few of a whole one.
    let start = file("press 1");
    let short = ("crack-the-code", start.path().to_str().unwrap(), "*");
    for (design, script, signals) in [short, (EXAMPLES[1].0, EXAMPLES[1].1, "scanner")] {
        let [compiled, others @ ..] = ["compiled", "rust", "icarus", "verilator"].map(|engine| {
            let (vcd, mut sim) = (file(""), sim(design, script));
            sim.args(["--engine", engine, "--signals", signals, "--vcd"]).arg(vcd.path());
            (report(&mut sim, 0), std::fs::read(vcd).unwrap())
        });
        assert_eq!(others.map(|other| other == compiled), [true; 3], "{design}");
    }
}

#[test]
fn the_games_keep_real_time_at_fast_clocks() {
    keep_real_time(Engine::Compiled);
}

#[test]
#[ignore = "long"]
fn long_their_verilog_keeps_real_time_too() {
    keep_real_time(Engine::Verilator);
}

fn keep_real_time(engine: Engine) {
    let crack = "expect display \"0000\"\npress 1\nswitches 01\npress 2\nexpect display \"1211\"";
    let fifteen =
        "expect display \"  00\"\nswitches 01\nswitches 00\nhold 2\nexpect display \"t 01\"";
    for (name, clock, script) in [
        ("crack-the-code", "100MHz", crack),
        ("fifteen", "27MHz", fifteen),
        ("fifteen-mealy", "250MHz", fifteen),
    ] {
        let design = Design::load(name, clock.parse().unwrap()).unwrap();
        let mut panel = VirtualPanel::on(&design, engine, 4).unwrap();
        Script::parse(name, script).unwrap().play(&mut panel).unwrap();
    }
}

#[test]
fn a_waveform_names_the_states_and_gtkwave_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wave.vcd");
    sim("fifteen", EXAMPLES[0].1).arg("--vcd").arg(&path).assert().success();
    let vcd = std::fs::read_to_string(&path).unwrap();
    for state in ["Ready", "Rolling", "Rolled", "Choosing", "Adding", "Won"] {
        assert!(vcd.contains(&format!("\ns{state} ")), "{state}");
    }
    let fst = folder.path().join("wave.fst");
    Command::new("vcd2fst").args([&path, &fst]).assert().success();
    let back = Command::new("fst2vcd").arg(fst).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&back).contains("\nsChoosing "));
}

#[test]
fn a_testbench_can_start_a_waveform_at_any_time() {
    let mut panel =
        VirtualPanel::new(&Design::load("fifteen", Frequency::MIN).unwrap(), 0).unwrap();
    let file = file("");
    panel.write_waveform(&file).unwrap();
    panel.run(2).unwrap();
    let vcd = std::fs::read_to_string(file).unwrap();
    let times = Vec::from_iter(vcd.lines().filter_map(|line| line.strip_prefix('#')));
    assert_eq!(times, ["50000000", "50020000", "50040000", "50060000"]);
    assert!(vcd.contains("\nsReady "), "{vcd}");
}

#[test]
fn a_waveform_never_replaces_its_script() {
    let script = file("press 1");
    sim("fifteen", &script).arg("--vcd").arg(script.path()).assert().code(1);
    assert_eq!(std::fs::read_to_string(script).unwrap(), "press 1");
}

#[test]
fn a_failed_expectation_names_its_line_and_both_values() {
    let script = file("press 1\n\nexpect display \"12?4\"");
    let result = report(&mut sim("crack-the-code", &script), 1);
    let message = "expected display \"12?4\", but it shows \"1111\"";
    assert_eq!(result["failure"], json!({ "line": 3, "message": message }));
    let script = file("expect leds 80");
    let result = report(&mut sim("fifteen", &script), 1);
    assert_eq!(result["failure"]["message"], "expected leds 80, but they show 00");
}

#[test]
fn a_fault_is_named_with_its_word_and_line() {
    let program = file(": LEAK\n  1 ;\n: MAIN BEGIN LEAK AGAIN ;");
    let script = file("expect display \"E002\"");
    for engine in ["rust", "icarus"] {
        let result =
            report(sim(program.path().to_str().unwrap(), &script).args(["--engine", engine]), 0);
        assert_eq!(
            result["fault"],
            json!({ "line": 2, "message": "data stack overflow in `LEAK`" })
        );
    }
}

#[test]
fn a_fault_that_nothing_expects_fails_the_script() {
    let program = file(": MAIN BTN? IF BEGIN 1 AGAIN THEN ;  : MAIN BEGIN MAIN AGAIN ;");
    for text in [
        "press 1",
        "press 1\nreset\nexpect leds 00",
        "press 1\nset reset on for 40ms",
        "mark\npress 1\nrewind",
        "mark\npress 1\nexpect display \"E002\"\nrewind\npress 1",
    ] {
        let script = file(text);
        let result = report(&mut sim(program.path().to_str().unwrap(), &script), 1);
        let message = "data stack overflow in `MAIN`";
        assert_eq!(result["failure"], json!({ "line": null, "message": message }));
        assert_eq!(result["fault"], json!({ "line": 1, "message": message }));
    }
}

#[test]
fn seeds_repeat_and_reach_every_face() {
    let design = Design::load("fifteen", Frequency::MIN).unwrap();
    let roll = |seed| {
        let mut panel = VirtualPanel::new(&design, seed).unwrap();
        Script::parse("roll", "switches 1\nswitches 0").unwrap().play(&mut panel).unwrap();
        panel.display().remove(0)
    };
    let faces = String::from_iter((0..40).map(roll));
    assert_eq!(faces, String::from_iter((0..40).map(roll)));
    assert!("123456".chars().all(|face| faces.contains(face)), "{faces}");
}

#[test]
fn bad_lines_are_located_before_anything_runs() {
    let bad = [
        "pres 1",
        "press 5",
        "press",
        "switches 00000010",
        "reset now",
        "wait 50",
        "wait -1s",
        "wait 9999999999999999999 cycles",
        "expect display \"123\"",
        "expect display \"12W4\"",
        "expect led 01",
        "expect display \"SIMO\"",
        "expect display \"\u{2212}123\"",
        "press\u{200B} 1",
        "wait 5\u{FFFD}s",
        "click 1",
        "\x1B[32mpress 1",
    ];
    let mut panel =
        VirtualPanel::new(&Design::load("fifteen", Frequency::MIN).unwrap(), 0).unwrap();
    let start = panel.cycle();
    let errors = bad.map(|line| {
        let script = Script::parse("bad.txt", format!("wait 1s\n  {line} # why"));
        match script.and_then(|script| script.play(&mut panel)) {
            Err(Error::Source(error)) if error.line() == 2 => error.to_string(),
            other => panic!("{line}: {other:?}"),
        }
    });
    assert_eq!(panel.cycle(), start);
    insta::assert_snapshot!(errors.join("\n\n"));
}

#[test]
fn scripts_may_be_typed_and_saved_in_any_usual_way() {
    let typed =
        "\u{FEFF}PRESS\t1 \r\nSwitches 0x1\r\nwait 0.5 MS\r\nExpect Display \u{201C}1111\u{201D}";
    let utf16 = Vec::from_iter(typed.encode_utf16().flat_map(u16::to_le_bytes));
    let design = Design::load("crack-the-code", Frequency::MIN).unwrap();
    let cycles = |text: &[u8]| {
        let mut panel = VirtualPanel::new(&design, 0).unwrap();
        Script::parse("typed", text).unwrap().play(&mut panel).unwrap();
        panel.cycle()
    };
    let clean = cycles(b"press 1\nswitches 01\nwait 500us\nexpect display \"1111\"\n");
    assert_eq!([cycles(typed.as_bytes()), cycles(&utf16)], [clean; 2]);
}

#[test]
fn a_display_that_would_ghost_is_an_error() {
    for (body, flaw) in [
        ("assign digits = 3; assign segments = 0;", "two digits"),
        ("assign digits = 1; assign segments = count;", "segments change"),
        ("assign digits = 1; assign segments = 8'bx;", "unknown value"),
    ] {
        let verilog = format!(
            "module top(input clock, reset, input [3:0] buttons, input [7:0] switches,
                 output [7:0] leds, segments, output [3:0] digits);
             reg [7:0] count = 0; always @(posedge clock) count <= count + 1;
             assign leds = 0; {body} endmodule"
        );
        let panel = VirtualPanel::on_verilog(Engine::Icarus, &verilog, "top", Frequency::MIN, 0);
        assert!(panel.err().unwrap().to_string().contains(flaw), "{flaw}");
    }
}

fn try_scripts(seed: u64, cases: u32) {
    let word = "press|wait|expect|display|leds|seed|switches|1e400|nan|ms|s|cycles|[0-9]{1,22}";
    let soup = format!("(({word}|[\"#.?\u{FEFF}\u{B5}\r\n]|\\PC) ?){{0,8}}");
    let soup = proptest::string::string_regex(&soup).unwrap().prop_map(String::into_bytes);
    let scripts = prop_oneof![any::<Vec<u8>>(), soup];
    let verdict = TestRunner::new(seeded(seed, cases)).run(&scripts, |bytes| {
        prop_assert!(matches!(Script::parse("any", bytes), Ok(_) | Err(Error::Source(_))));
        Ok(())
    });
    verdict.unwrap();
}

#[test]
fn any_bytes_give_a_script_or_a_located_error() {
    capped(60, || try_scripts(1, 2000));
}

#[test]
#[ignore = "takes minutes"]
fn long_any_bytes_give_a_script_or_a_located_error() {
    capped(1200, || try_scripts(2, 200_000));
}

#[test]
fn the_largest_scripts_of_each_shape_are_read() {
    capped(60, || {
        for script in [fill("reset\n"), fill("\n"), fill("#"), fill("expect display 1234\n")] {
            Script::parse("long", script).unwrap();
        }
        for script in [fill("x"), fill("press "), format!("expect display {}", fill("8."))] {
            assert!(Script::parse("long", script).unwrap_err().to_string().len() < 4000);
        }
    });
}

#[test]
fn a_rewind_repeats_a_roll_exactly_and_one_cycle_more_changes_it() {
    let design = Design::load("fifteen", Frequency::MIN).unwrap();
    let play = |engine, pause: &str| {
        let end = "set switches 00 for 40ms\nexpect new display\nexpect leds 01";
        let text = format!("set switches 01 for 40ms\nmark\n{end}\nrewind\n{pause}\n{end}");
        let mut panel = VirtualPanel::on(&design, engine, 0).unwrap();
        Script::parse("rolls", text).unwrap().play(&mut panel).map_err(|it| it.to_string())
    };
    assert_eq!(play(Engine::Compiled, "wait 1 cycle\nexpect no ghosting"), Ok(()));
    assert!(play(Engine::Compiled, "").unwrap_err().contains("expected a new display"));
    let refusal = play(Engine::Rust, "").unwrap_err();
    assert!(refusal.contains("only the compiled engine") && refusal.contains("rolls:2:1"));
    for line in ["rewind", "set buttons 0", "set buttons", "set reset on for", "expect new"] {
        assert!(Script::parse("bad", line).is_err(), "{line}");
    }
}

#[test]
fn a_rewind_takes_the_console_back_too() {
    let program = file(": MAIN BEGIN KEY EMIT AGAIN ;");
    let echo = |key| format!("type \"{key}\"\nexpect console \"{key}\"\n");
    let tries = format!("{}mark\n{}rewind\n{}", echo('a'), echo('b'), echo('c'));
    let script = file(&format!("{tries}expect console \"a\""));
    let result = report(&mut sim(program.path().to_str().unwrap(), &script), 1);
    assert_eq!(result["failure"]["line"], 9, "only the text from before the mark stays used up");
}

#[test]
fn a_script_is_not_played_at_another_clock_unless_that_is_asked_for() {
    let mut panel =
        VirtualPanel::new(&Design::load("fifteen", Frequency::MIN).unwrap(), 0).unwrap();
    let (start, text) = (panel.cycle(), "press 1\nclock 4MHz\nexpect leds 0");
    let script = Script::parse("s", text).unwrap();
    let Err(Error::Source(at)) = script.play(&mut panel) else { panic!("it was played") };
    assert_eq!(at.message(), "the script is for 4 MHz, but the design runs at 25 kHz");
    assert_eq!((at.line(), panel.cycle()), (2, start));
    script.at_any_clock().play(&mut panel).unwrap();
    sim("fifteen", file(text).path()).args(["--clock", "25kHz"]).assert().success();
}
