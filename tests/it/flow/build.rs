//! `build` with the open iCE40 tools.

use std::fs;
use std::process::Command;

use gatecade::hardware::{Game, Pins};
use gatecade::prelude::*;
use gatecade::{Board, Design, Error, flow};
use serde_json::Value;

use super::{Desk, HOSTILE, Ran, assert_contains, edited};

const BITSTREAM_BYTES: u64 = 135_100;
/// The size of the game that Crack the Code rebuilds.
const ORIGINAL_CELLS: u64 = 804;

fn assert_closes_timing(design: &str, board: &str, seed: u32) {
    let desk = Desk::new();
    let ran = desk.run_installed(&format!("build {design} --board {board} --seed {seed} --json"));
    let report: Value = serde_json::from_str(&ran.succeeds()).unwrap();
    assert!(report["fmax_mhz"].as_f64().unwrap() >= 100.0, "{report}");
    assert!((100..ORIGINAL_CELLS).contains(&report["logic_cells"].as_u64().unwrap()), "{report}");
    assert_eq!(report["block_rams"].as_u64().unwrap() == 0, design.starts_with("fifteen"));
    let bitstream = desk.path(report["bitstream"].as_str().unwrap());
    assert_eq!(fs::metadata(bitstream).unwrap().len(), BITSTREAM_BYTES);
}

#[test]
fn crack_the_code_builds_for_the_cu() {
    assert_closes_timing("crack-the-code", "alchitry-cu", 1);
}

#[test]
fn fifteen_mealy_builds_for_the_cu_v2() {
    assert_closes_timing("fifteen-mealy", "alchitry-cu-v2", 1);
}

#[test]
#[ignore = "forty builds"]
fn long_every_design_closes_timing_on_five_seeds() {
    for design in ["fifteen", "fifteen-mealy", "crack-the-code", "self-test"] {
        for board in ["alchitry-cu", "alchitry-cu-v2"] {
            (1..=5).for_each(|seed| assert_closes_timing(design, board, seed));
        }
    }
}

#[test]
fn the_script_builds_the_same_bitstream_whatever_the_names() {
    let desk = Desk::new();
    let description = format!("description = '''{HOSTILE}''' #");
    let settings = format!("[settings]\nwrite = '''{}'''\n", HOSTILE.replace('/', ""));
    desk.write(
        "my $board.toml",
        &(edited("alchitry-cu", "description =", &description) + &settings),
    );
    let out = "-it's \"$HOME\" [x]";
    let arguments = ["build", "fifteen", "--board", "my $board.toml", &format!("--out={out}")];
    desk.run_installed(&shlex::try_join(arguments).unwrap()).succeeds();

    let bitstream = desk.path(out).join("fifteen.bin");
    let placed = desk.path(out).join(HOSTILE.replace('/', ""));
    let built = fs::read(&bitstream).unwrap();
    fs::remove_file(&placed).unwrap();
    let script = Command::new("sh").arg(desk.path(out).join("fifteen.sh")).output().unwrap();
    assert!(script.status.success(), "{}", String::from_utf8_lossy(&script.stderr));
    assert!(fs::read(&bitstream).unwrap() == built);
    assert_contacts_are_bidirectional(&serde_json::from_slice(&fs::read(placed).unwrap()).unwrap());
}

/// Tools have turned emulated pull-downs into constants, so look at the placed IO cells.
fn assert_contacts_are_bidirectional(placed: &Value) {
    let cells = &placed["modules"]["top"]["cells"];
    let is_wired = |cell: &Value, port| cell["connections"][port].as_array().unwrap().len() == 1;
    for name in ["buttons[0]", "buttons[1]", "buttons[3]", "switches[0]"] {
        let cell = &cells[format!("{name}$sb_io")];
        let parameter = |name| u32::from_str_radix(cell["parameters"][name].as_str().unwrap(), 2);
        assert_eq!(parameter("PIN_TYPE"), Ok(0b10_1001), "{name} is not tri-state with an input");
        assert_eq!(parameter("PULLUP"), Ok(0));
        assert!(is_wired(cell, "D_IN_0") && is_wired(cell, "OUTPUT_ENABLE"), "{cell}");
    }
}

#[test]
fn missed_timing_fails_even_if_nextpnr_is_told_to_allow_it() {
    let desk = Desk::new();
    let lenient = super::board_file("alchitry-cu") + "[settings]\ntiming-allow-fail = ''";
    desk.write("lenient.toml", &lenient);
    for (board, cause) in [("alchitry-cu", "FAIL at 250.00 MHz"), ("lenient.toml", "it reaches")] {
        desk.run_installed(&format!("build fifteen --board {board} --clock 250MHz --out o"))
            .fails_with(&["misses timing at 250 MHz", cause]);
        assert!(!desk.has("o/fifteen.bin") && desk.has("o/fifteen.nextpnr-ice40.log"));
    }
}

#[test]
fn a_pin_that_the_package_lacks_fails_in_the_tools_words() {
    let desk = Desk::new();
    desk.write("mine.toml", &edited("alchitry-cu", "\"J12\"", "\"Z99\""));
    desk.run_installed("build fifteen --board mine.toml").fails_with(&[
        "`nextpnr-ice40` failed",
        "Z99",
        "fifteen.nextpnr-ice40.log",
    ]);
}

#[derive(LogicBlock, Default)]
struct Latch {
    pub pins: Pins,
}

impl Logic for Latch {
    #[hdl_gen]
    fn update(&mut self) {
        self.pins.segments.next = self.pins.switches.val();
        self.pins.digits.next = self.pins.buttons.val();
        if self.pins.reset.val() {
            self.pins.leds.next = self.pins.switches.val();
        }
    }
}

impl Game for Latch {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

#[test]
fn a_latch_fails_by_its_name() {
    let board = Board::load("alchitry-cu").unwrap();
    let design = Design::custom("latch", board.clock(), |_| Latch::default()).unwrap();
    let result = flow::build(&design, &board, &Desk::new().path("o"), 1, |_| {});
    let Err(Error::Design(message)) = result else { panic!("{result:?}") };
    assert_contains(&message, &["makes a latch", "leds"]);
}

#[test]
fn nextpnr_is_told_device_package_frequency_and_seed() {
    let desk = Desk::new();
    desk.quick_icestorm();
    let ran = desk.run("build fifteen --board alchitry-cu --seed 4");
    assert_contains(&ran.stderr, &["[1/3] yosys", "[3/3] icepack"]);
    assert_contains(&ran.succeeds(), &["123.46 MHz", "build/fifteen-alchitry-cu/fifteen.bin"]);
    let arguments = desk.arguments("nextpnr-ice40");
    assert_contains(&arguments, &["--hx8k --package cb132 --freq 100 --seed 4"]);
}

#[test]
fn timing_is_met_from_the_clock_rate_up() {
    let desk = Desk::new();
    desk.quick_icestorm();
    let reaching = |megahertz: f64| {
        desk.nextpnr_reaches(megahertz);
        desk.run("build fifteen --board alchitry-cu")
    };
    reaching(100.0).succeeds();
    reaching(99.99).fails_with(&["misses timing at 100 MHz: it reaches 99.99 MHz"]);
}

/// A nextpnr that misses timing, as the real one does, on every seed but `closing`.
fn closes_only_on(desk: &Desk, closing: u32, otherwise: &str) {
    let miss =
        format!("ERROR: Max frequency for clock 'clock': {otherwise} MHz (FAIL at 100.00 MHz)");
    let script = format!(
        r#"echo "$7" >> "$DESK/seeds"; [ "$7" = {closing} ] || {{ echo "{miss}"; exit 1; }}; {}"#,
        super::placed_at(101.0)
    );
    desk.write("seeds", "");
    desk.stand_in("nextpnr-ice40", &script);
}

#[test]
fn without_a_seed_further_ones_are_placed_and_the_script_repeats_the_one_that_closed() {
    let desk = Desk::new();
    desk.quick_icestorm();
    desk.stand_in("yosys", r#"echo run >> "$DESK/syntheses"; echo {} > fifteen.netlist.json"#);
    closes_only_on(&desk, 3, "96.15");
    let ran = desk.run("build fifteen --board alchitry-cu --out o");
    assert_contains(&ran.stderr, &["seed 2 reaches only 96.15 MHz"]);
    assert_contains(&ran.succeeds(), &["seed         3\n"]);
    assert_eq!([desk.read("seeds"), desk.read("syntheses")], ["1\n2\n3\n", "run\n"]);

    desk.shell_tools();
    desk.command("/bin/sh").arg("o/fifteen.sh").assert().success();
    assert_eq!(desk.read("seeds"), "1\n2\n3\n3\n");
}

#[test]
fn the_search_ends_and_a_chosen_seed_is_kept() {
    let desk = Desk::new();
    desk.quick_icestorm();
    for (option, reached, tries, advice) in [
        ("--seed 1", "96.15", 1, "try another --seed"),
        ("", "96.15", 10, "no seed up to 10"),
        ("", "60.00", 1, "\nshorten the critical path"),
    ] {
        closes_only_on(&desk, 11, reached);
        desk.run(&format!("build fifteen --board alchitry-cu {option}")).fails_with(&[advice]);
        assert_eq!(desk.read("seeds").lines().count(), tries);
    }
}

#[test]
fn a_net_that_is_undeclared_or_undriven_fails_the_build_and_the_script() {
    let yosys = which::which("yosys").unwrap();
    for (declaration, cause) in [("", "implicitly declared"), ("wire LIMIT;", "has no driver")] {
        let desk = Desk::new();
        desk.quick_icestorm();
        desk.shell_tools();
        let module = format!(
            "module fifteen(input wire a, output wire b); {declaration} assign b = a == LIMIT; endmodule"
        );
        // The real yosys, on this module in place of ours.
        let swap = format!(
            "read -r header < fifteen.v; printf '%s\\n' \"$header\" '{module}' > fifteen.v"
        );
        desk.stand_in("yosys", &format!(r#"{swap}; exec "{}" "$@""#, yosys.display()));
        desk.run("build fifteen --board alchitry-cu --out o").fails_with(&[
            "nothing drives",
            "LIMIT",
            cause,
        ]);
        let script = Ran::of(desk.command("/bin/sh").arg("o/fifteen.sh"));
        assert!(script.code == Some(1) && !desk.has("o/fifteen.bin"));
        assert_contains(&script.stderr, &[cause]);
    }
}

#[test]
fn missing_tools_are_all_named_before_any_runs() {
    let desk = Desk::new();
    desk.stand_in("yosys", "");
    let remedies = ["`nextpnr-ice40` was not found", "gatecade setup", "fpga-icestorm"];
    desk.run("build fifteen --board alchitry-cu").fails_with(&remedies);
    assert!(!desk.has("yosys.args"));
    desk.run("build fifteen --board basys3").fails_with(&["install AMD Vivado"]);
    desk.run("build fifteen --board de2").fails_with(&["quartus_sh", "13.0 SP1"]);
}

#[test]
fn no_failure_leaves_a_bitstream() {
    let desk = Desk::new();
    let build = || -> Ran { desk.run("build fifteen.whyp --board alchitry-cu --out o") };
    let program = ": MAIN BEGIN SW@ LD! AGAIN ;";
    let breakages: [(&dyn Fn(), &str); 9] = [
        (&|| desk.stand_in("yosys", "echo 'ERROR: no good' >&2; exit 1"), "ERROR: no good"),
        (&|| desk.stand_in("nextpnr-ice40", "echo last words; kill -9 $$"), "last words"),
        (&|| desk.stand_in("yosys", ""), "fifteen.netlist.json"),
        (&|| desk.stand_in("nextpnr-ice40", ""), "fifteen.report.json"),
        (&|| desk.stand_in("icepack", r#"echo half > "$2"; exit 1"#), "`icepack` failed"),
        (&|| desk.stand_in("icepack", ""), "did not write"),
        (&|| desk.stand_in("icepack", r#": > "$2""#), "did not write"),
        (
            &|| desk.stand_in("yosys", r"printf '%s\n' 'ERROR: early' 1 2 3 4 5 6 7 8; exit 1"),
            "early",
        ),
        (&|| desk.write("fifteen.whyp", ": MAIN NONSENSE ;"), "NONSENSE"),
    ];
    for (breakage, cause) in breakages {
        desk.quick_icestorm();
        desk.write("fifteen.whyp", program);
        build().succeeds();
        assert!(desk.has("o/fifteen.bin"));
        breakage();
        build().fails_with(&[cause]);
        assert!(!desk.has("o/fifteen.bin"), "after {cause}");
    }
}
