//! Designs and blocks as Verilog: names, ports and repeatability.

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Engine, Script, VirtualPanel};
use gatecade::whyp::Program;

#[test]
fn any_file_name_makes_a_module_that_simulates() {
    let program = Program::parse("main", ": MAIN $C0DE DIG! ;").unwrap();
    for (name, top) in [
        ("my game", "my_game"),
        ("2048", "game_2048"),
        ("table", "game_table"),
        ("a\"$(b)\n\u{E9}", "a___b___"),
        ("", "game_"),
        ("harness", "harness"),
        ("clock", "game_clock"),
        ("core", "core"),
    ] {
        let design = Design::from_program(name, &program, Frequency::MIN).unwrap();
        assert_eq!(design.top(), top);
        assert_eq!(VirtualPanel::on(&design, Engine::Icarus, 0).unwrap().display(), "C0DE");
    }
}

/// Verilator refuses a module that has a port of its own name.
#[test]
fn pins_that_have_the_name_of_their_design_get_another_port() {
    let program = Program::parse("", "4 INPUTS KNOBS  : MAIN KNOBS@ LD! ;").unwrap();
    for (name, port) in [("knobs", "] _knobs\n"), ("dials", "] knobs\n")] {
        let design = Design::from_program(name, &program, Frequency::MIN).unwrap();
        assert!(design.verilog().unwrap().contains(port), "{name}");
    }
}

/// iCE40 block RAM reads zero for a while after configuration, and may lose its first contents.
#[test]
fn a_late_rom_and_spoilt_ram_do_not_harm_the_game() {
    let design = Design::load("crack-the-code", Frequency::MIN).unwrap();
    let mut verilog = design.verilog().unwrap();
    // The harness takes two time units a cycle, so this is 10 ms.
    for (sound, flawed) in [
        (" data <= mem[address[7:0]];", " data <= $time < 500 ? 0 : mem[address[7:0]];"),
        ("] = 16'h0000;", "] = 16'hBEEF;"),
    ] {
        assert!(verilog.contains(sound), "{sound}");
        verilog = verilog.replace(sound, flawed);
    }
    let mut panel =
        VirtualPanel::on_verilog(Engine::Icarus, &verilog, design.top(), design.clock(), 0)
            .unwrap();
    let script = "expect display \"0000\"\npress 1\nswitches 81\npress 1\nexpect display \"0007\"";
    Script::parse("start", script).unwrap().play(&mut panel).unwrap();
}

#[test]
fn clock_rates_are_read_as_people_write_them() {
    for (text, hertz) in [
        ("25kHz", 25_000),
        (" 100 mhz ", 100_000_000),
        ("0.25GHz", 250_000_000),
        ("32.768KHZ", 32_768),
        ("12_000_000", 12_000_000),
        ("27e6 Hz", 27_000_000),
    ] {
        assert_eq!(text.parse::<Frequency>().unwrap().hertz(), hertz, "{text}");
    }
    for (texts, flaw) in [
        (["24999", "250000001Hz", "-1MHz", "1e30"], "out of range"),
        (["nan", "fast", "", "1,5MHz"], "not a clock rate"),
    ] {
        for error in texts.map(|text| text.parse::<Frequency>().unwrap_err().to_string()) {
            assert!(error.contains(flaw) && error.contains("25 kHz to 250 MHz"), "{error}");
        }
    }
}

#[test]
fn only_a_slip_of_the_fingers_gets_a_guess() {
    let refusal = |name| gatecade::verilog::component(name).unwrap_err().to_string();
    assert!(refusal("more").starts_with("unknown block `more` (did you mean `moore`?)\n"));
    assert!(refusal("score").starts_with("unknown block `score`\nuse one of: "));
}

#[test]
fn a_design_that_is_named_like_one_of_its_signals_passes_verilators_lint() {
    let (program, folder) =
        (Program::parse("main", ": MAIN ;").unwrap(), tempfile::tempdir().unwrap());
    let board = gatecade::Board::load("alchitry-cu").unwrap();
    for name in ["clock", "leds", "drain"] {
        let design = Design::from_program(name, &program, board.clock()).unwrap();
        gatecade::flow::generate(&design, &board, folder.path()).unwrap();
        let mut lint = std::process::Command::new("verilator");
        lint.args(["--lint-only", "-Wno-lint", "-Wwarn-VARHIDDEN", &format!("{}.v", design.top())]);
        let output = lint.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
