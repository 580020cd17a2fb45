//! The ECP5's and Gowin's toolchains with stand-ins, and designs that are too big.

use super::programmers::{VERIFY, WRITE};
use super::{Desk, assert_contains, board_file, edited, version_1};

const ECP5_SRAM: &str = "Enable configuration: DONE\nSRAM erase: DONE\nLoading: [====] 100.00%
Done\nDisable configuration: DONE\n";
const GOWIN_SRAM: &str = "erase SRAM Done\nFlash SRAM: [====] 100.00%\nDone\nSRAM Flash: Success\n";
const GOWIN_FLASH: &str =
    "erase SRAM Done\nerase Flash Done\nwrite Flash: [====] 100.00%\nDone\nCRC check: Success\n";

/// Stand-ins for both toolchains, and `b.toml` with a USB id that no device has.
fn desk_with(board: &str) -> Desk {
    let desk = Desk::new();
    desk.write("b.toml", &board_file(board).replace("usb_id = \"0403", "usb_id = \"0000"));
    desk.quick_icestorm();
    let report = r#"{"fmax": {"clock": {"achieved": 90.0}}, "utilization": {
        "TRELLIS_COMB": {"used": 500}, "DP16KD": {"used": 2},
        "LUT4": {"used": 400}, "BSRAM": {"used": 5}}}"#;
    for (placer, product) in [("nextpnr-ecp5", "config"), ("nextpnr-himbaechel", "placed.json")] {
        let script = format!("echo '{report}' > fifteen.report.json; echo x > fifteen.{product}");
        desk.stand_in(placer, &script);
    }
    desk.stand_in("ecppack", r#"echo bits > "$3""#);
    desk.stand_in("gowin_pack", r#"echo bits > "$4""#);
    desk
}

#[test]
fn each_placer_is_told_its_part_and_its_report_is_read() {
    let gowin = "--device GW1NR-LV9QN88PC6/I5 --vopt family=GW1N-9C --freq 27 --seed 1";
    for (board, placer, part, figures, bitstream) in [
        ("ulx3s-85f", "nextpnr-ecp5", "--85k --package CABGA381 --freq 25", ["500", "2"], "bit"),
        ("tang-nano-9k", "nextpnr-himbaechel", gowin, ["400", "5"], "fs"),
    ] {
        let (desk, bitstream) = (desk_with(board), format!("o/fifteen.{bitstream}"));
        // The second build must know the first one's files for its own.
        for _ in 0..2 {
            let report = desk.run("build fifteen --board b.toml --out o").succeeds();
            let [cells, rams] = figures;
            assert_contains(
                &report,
                &[&format!("cells  {cells}\nblock RAMs   {rams}"), &bitstream],
            );
        }
        assert_contains(&desk.arguments(placer), &[part]);
        std::fs::remove_file(desk.path(&bitstream)).unwrap();
        desk.shell_tools();
        desk.command("/bin/sh").arg("o/fifteen.sh").assert().success();
        assert!(desk.has(&bitstream));
    }
}

#[test]
fn a_missing_toolchain_names_its_own_setup() {
    Desk::new().run("build fifteen --board ulx3s-85f").fails_with(&["`gatecade setup trellis`"]);
    Desk::new().run("build fifteen --board tang-nano-9k").fails_with(&["`gatecade setup apicula`"]);
}

#[test]
fn each_family_has_its_own_evidence_of_a_load() {
    let (ulx3s, tang, unproven) = ("ulx3s-85f", "tang-nano-9k", Err("did not confirm"));
    let ecp5_flash = ["SRAM erase: DONE\n", WRITE, VERIFY, "Refresh: DONE\n"].concat();
    let bad_sum = GOWIN_FLASH.replace(": Success", " : FAIL");
    for (board, option, said, expected) in [
        (ulx3s, "", &*ecp5_flash, Ok("-b ulx3s -f --verify fifteen.bit")),
        (ulx3s, "", &ecp5_flash.replace("Refresh: DONE", "Refresh: FAIL"), Err("did not start")),
        (ulx3s, "--volatile", ECP5_SRAM, Ok("-b ulx3s -m fifteen.bit")),
        (ulx3s, "--volatile", ECP5_SRAM.split("Disable").next().unwrap(), unproven),
        (tang, "", GOWIN_FLASH, Ok("-b tangnano9k -f --verify fifteen.fs")),
        (tang, "", &bad_sum, Err("the bitstream's checksum")),
        (tang, "--volatile", GOWIN_SRAM, Ok("-b tangnano9k -m fifteen.fs")),
        (tang, "--volatile", "erase SRAM Done\n", unproven),
    ] {
        let desk = desk_with(board);
        desk.programmer_says("openFPGALoader", said);
        let ran = desk.run(&format!("flash fifteen --board b.toml --force {option}"));
        match expected {
            Ok(arguments) => {
                ran.succeeds();
                assert_eq!(desk.arguments("openFPGALoader"), arguments);
            }
            Err(meaning) => ran.fails_with(&[meaning]),
        }
    }
}

#[test]
fn a_design_that_is_too_big_hears_what_it_needs_and_what_there_is() {
    let desk = desk_with("ulx3s-85f");
    let table = "Info: \t TRELLIS_IO: 18/ 365 4%\nInfo: \t DP16KD: 210/ 208 100%
Info: \t TRELLIS_COMB: 90000/83640 107%\nERROR: Unable to place cell";
    desk.stand_in("nextpnr-ecp5", &format!("echo '{table}'; exit 1"));
    desk.run("build fifteen --board b.toml").fails_with(&["too big for the 85k of `b`
    it needs 210 block RAMs, and there are 208
    it needs 90000 logic cells, and there are 83640\nmake it smaller"]);
}

#[test]
fn a_part_without_block_ram_gives_no_assertion() {
    let desk = Desk::new();
    let fpga = "[fpga]\ntoolchain = 'icestorm'\ndevice = 'lp384'\npackage = 'qn32'";
    let pins = "[clock]\npin = 1\nrate = '12MHz'\n[leds]\npins = [2]\n[buttons]\npins = [5]";
    desk.write("tiny.toml", &format!("version = 1\n{fpga}\n{pins}"));
    let ran = desk.run_installed("build crack-the-code --board tiny.toml");
    assert!(!ran.stderr.contains("ssertion"), "{}", ran.stderr);
    ran.fails_with(&["too big for the lp384", "block RAMs, and there are 0"]);
}

#[test]
fn a_console_takes_each_boards_serial_pins() {
    let desk = Desk::new();
    desk.write("echo.whyp", ": MAIN BEGIN KEY EMIT AGAIN ;");
    for (board, rx, tx) in [
        ("de2-115", "PIN_G12 -to uart_rx", "PIN_G9 -to uart_tx"),
        ("nexys-a7", "C4 [get_ports {uart_rx}]", "D4 [get_ports {uart_tx}]"),
        ("icestick", "uart_rx 9\n", "uart_tx 8\n"),
        ("icebreaker", "uart_rx 6\n", "uart_tx 9\n"),
        ("ulx3s-85f", "\"uart_rx\" SITE \"M1\"", "\"uart_tx\" SITE \"L4\""),
        ("tang-nano-9k", "\"uart_rx\" 18;", "\"uart_tx\" 17;"),
    ] {
        let files = desk.run(&format!("generate echo.whyp --board {board}")).succeeds();
        assert_contains(&desk.read(files.lines().nth(1).unwrap()), &[rx, tx]);
    }
}

#[test]
fn each_pin_gets_its_own_level_and_standard() {
    let desk = Desk::new();
    let generated = |board: &str, extension: &str| {
        desk.run(&format!("generate fifteen --board {board} --out {board}")).succeeds();
        desk.read(&format!("{board}/fifteen.{extension}"))
    };
    let cst = [
        "IO_PORT \"clock\" IO_TYPE=LVCMOS33 PULL_MODE=NONE;",
        "IO_PORT \"buttons[1]\" IO_TYPE=LVCMOS18 PULL_MODE=UP;",
    ];
    assert_contains(&generated("tang-nano-9k", "cst"), &cst);
    let lpf = ["\"switches[3]\" IO_TYPE=LVCMOS33 PULLMODE=DOWN;", "PORT \"clock\" 25 MHZ;"];
    assert_contains(&generated("ulx3s-85f", "lpf"), &lpf);
    let qsf = ["\"2.5 V\" -to hex3[1]", "\"3.3-V LVTTL\" -to hex3[2]"];
    assert_contains(&generated("de2-115", "qsf"), &qsf);
    assert_contains(&generated("de10-lite", "qsf"), &["\"SINGLE IMAGE WITH ERAM\""]);

    let without_the_gap = edited("icebreaker", "\"-\", \"low\"", "\"LOW\"");
    let board = gatecade::Board::parse("icebreaker", without_the_gap).unwrap();
    assert_eq!(board, gatecade::Board::parse("icebreaker", version_1("icebreaker")).unwrap());
}

#[test]
fn each_revision_of_the_ulx3s_holds_its_own_gpio0_and_leaves_the_other_pin_alone() {
    for (board, held, other) in [("ulx3s-85f", "L2", "F1"), ("ulx3s-85f-v3-1", "F1", "L2")] {
        let desk = Desk::new();
        desk.run(&format!("generate self-test --board {board} --out o")).succeeds();
        let lpf = desk.read("o/self_test.lpf");
        assert_contains(&lpf, &[&format!("\"held_high\" SITE \"{held}\"")]);
        assert!(!lpf.contains(&format!("\"{other}\"")), "{lpf}");
    }
}
