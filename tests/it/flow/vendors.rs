//! The scripts for Vivado and Quartus, evaluated by tclsh with stand-ins for their commands.
//! This checks the Tcl and our side of the flow, not what the real tools make of it.

use serde_json::{Value, json};

use super::{BOARDS, Desk, HOSTILE, assert_contains, edited};

impl Desk {
    pub(super) fn vendor_tools(&self, slack: &str, latch: &str) {
        if !self.has("bin/tclsh") {
            self.real("tclsh");
        }
        self.write("vendor.tcl", include_str!("vendor_stand_in.tcl"));
        let script = format!(r#"SLACK={slack} LATCH={latch} tclsh "$DESK/vendor.tcl" "$@""#);
        self.stand_in("vivado", &script);
        self.stand_in("quartus_sh", &script);
    }
}

/// The report, and the commands that the scripts called.
fn build(desk: &Desk, board: &str) -> (Value, String) {
    desk.vendor_tools("2.0", "");
    let json = desk.run(&format!("build fifteen --board {board} --out o --seed 3 --json"));
    (serde_json::from_str(&json.succeeds()).unwrap(), desk.read("o/calls"))
}

#[test]
fn the_vivado_scripts_evaluate() {
    for board in BOARDS[2..5].iter().chain(&["nexys-a7"]) {
        let (report, calls) = build(&Desk::new(), board);
        let expected = json!({
            "logic_cells": 3, "block_rams": 1, "fmax_mhz": 125.0, "bitstream": "o/fifteen.bit",
            "seed": null
        });
        assert_eq!(report, expected);
        let wanted = [
            "synth_design|-top|fifteen|-part|xc7a",
            "create_clock|-name|clock|-period|10.000|clock",
            "set_property|IOSTANDARD|LVCMOS33|leds[7]",
            "set_false_path|-from|buttons[*]",
            "set_false_path|-to|digits[*]",
            "CFGBVS|VCCO",
            "CONFIG_VOLTAGE|3.3",
            "SPI_BUSWIDTH|1|",
            "BITSTREAM.GENERAL.COMPRESS|TRUE|",
            "BITSTREAM.CONFIG.CONFIGRATE|33|",
        ];
        assert_contains(&calls, &wanted);
        let pulled = if *board == "alchitry-au" { 12 } else { 0 };
        assert_eq!(calls.matches("PULLDOWN|true").count(), pulled);
    }
}

#[test]
fn the_quartus_scripts_evaluate() {
    for (board, period, clock) in [("de2", "20.000", "N2"), ("de2-27mhz", "37.037", "D13")] {
        let (report, calls) = build(&Desk::new(), board);
        let expected = json!({
            "logic_cells": 1203, "block_rams": 9, "fmax_mhz": 88.5, "bitstream": "o/fifteen.sof",
            "seed": 3
        });
        assert_eq!(report, expected);
        let wanted = [
            "FAMILY|Cyclone II\n",
            "DEVICE|EP2C35F672C6",
            "VERILOG_MACRO|SYNTHESIS=1\n",
            "RESERVE_ALL_UNUSED_PINS|AS INPUT TRI-STATED",
            "NCEO_AFTER_CONFIGURATION|USE AS REGULAR IO",
            "PIN_W24|-to|hex3[6]",
            "fit|-args|--seed=3",
            &format!("-period|{period}|clock"),
            &format!("PIN_{clock}|-to|clock"),
        ];
        assert_contains(&calls, &wanted);
        assert_eq!(calls.contains("PIN_C4|-to|held_high"), board == "de2-27mhz");
    }
}

#[test]
fn the_scripts_of_the_later_terasic_boards_evaluate_and_a_cyclone_v_is_counted() {
    for (board, setting) in [
        ("de2-115", "IO_STANDARD|2.5 V|-to|leds[0]"),
        ("de10-lite", "INTERNAL_FLASH_UPDATE_MODE|SINGLE IMAGE WITH ERAM"),
        ("de1-soc", "PIN_AA25|-to|held_high[13]"),
    ] {
        assert_contains(&build(&Desk::new(), board).1, &[setting]);
    }
    let desk = Desk::new();
    desk.vendor_tools("1", "");
    let tool = desk.read("vendor.tcl").replace("M4Ks", "M10K blocks");
    desk.write("vendor.tcl", &tool.replace("Total logic elements", "Logic utilization (in ALMs)"));
    let report = desk.run("build fifteen --board de1-soc").succeeds();
    assert_contains(&report, &["cells  1203\nblock RAMs   9\n"]);
}

#[test]
fn the_scripts_write_no_bitstream_for_a_latch_or_missed_timing() {
    for (board, bitstream) in [("basys3", "o/fifteen.bit"), ("de2", "o/fifteen.sof")] {
        for (slack, latch, cause) in [("-0.25", "", "-0.25 ns"), ("1", "lamp", "lamp")] {
            let desk = Desk::new();
            desk.vendor_tools(slack, latch);
            let what = if latch.is_empty() { "misses timing at" } else { "a default before" };
            desk.run(&format!("build fifteen --board {board} --out o")).fails_with(&[what, cause]);

            desk.shell_tools();
            desk.vendor_tools("1", "");
            desk.command("/bin/sh").arg("o/fifteen.sh").assert().success();
            assert!(desk.has(bitstream));
            desk.vendor_tools(slack, latch);
            desk.command("/bin/sh").arg("o/fifteen.sh").assert().failure();
            assert!(!desk.has(bitstream));
        }
    }
}

#[test]
fn vivado_builds_a_design_that_has_no_timing_path() {
    let desk = Desk::new();
    desk.vendor_tools("", "");
    let report = desk.run("build fifteen --board basys3 --out o --json").succeeds();
    assert_contains(&report, &["\"fmax_mhz\":null"]);
    assert!(desk.has("o/fifteen.bit"));
}

#[test]
fn a_rounded_fmax_does_not_miss_a_clock_that_the_slack_meets() {
    let desk = Desk::new();
    desk.vendor_tools("0.001", "");
    desk.write("vendor.tcl", &desk.read("vendor.tcl").replace("88.5 MHz", "33.33 MHz"));
    let report = desk.run("build fifteen --board de2 --clock 33.333MHz").succeeds();
    assert_contains(&report, &["33.33 MHz (the clock is 33.333 MHz)"]);
}

#[test]
fn a_board_files_words_reach_the_tool_as_text() {
    for (board, device) in [("basys3", "\"xc7a35tcpg236-1\""), ("de2", "\"EP2C35F672C6\"")] {
        let desk = Desk::new();
        let hostile = format!("'''{HOSTILE}'''");
        let file = edited(board, "[settings]", &format!("[settings]\nEXTRA = {hostile}"))
            .replace("description =", &format!("description = {hostile} #"))
            .replace("[buttons]", "[buttons]\npull = 'up'")
            .replace(device, &hostile);
        desk.write("mine.toml", &file);
        let (_, calls) = build(&desk, "mine.toml");
        assert_contains(&calls, &[&format!("|EXTRA|{HOSTILE}")]);
        assert_eq!(calls.matches(HOSTILE).count(), 2);
        assert_eq!(calls.replace('_', "").matches("PULLUP").count(), 4);
    }
}
