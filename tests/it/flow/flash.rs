//! `flash`. Each board here gets a USB id that no device has, so that a board that happens
//! to be attached is neither seen nor touched. Unit tests cover choosing among devices.

use super::programmers::{DETECTED, ICEPROG, QUARTUS_PGM, SRAM, VERIFY, WRITE};
use super::{Desk, assert_contains, board_file};
use crate::whyp::docs::code_blocks;

const NO_DEVICE: &str = "0000:0001";

/// A desk with quick build tools, and `b.toml` made from a built-in board.
fn desk_with(board: &str) -> Desk {
    let desk = Desk::new();
    let file = board_file(board)
        .replace("0403:6010", NO_DEVICE)
        .replace("09fb:6001", NO_DEVICE)
        .replace("09fb:6810", NO_DEVICE)
        .replace("09fb:6010", NO_DEVICE);
    desk.write("b.toml", &file);
    desk.quick_icestorm();
    desk.vendor_tools("1", "");
    desk
}

/// By force, since no board is listed.
fn flash(desk: &Desk, options: &str) -> super::Ran {
    desk.run(&format!("flash fifteen --board b.toml --out o --force {options}"))
}

#[test]
fn each_board_gets_its_programmers_arguments() {
    let (loader, cu) = ("openFPGALoader", "alchitry-cu");
    for (board, options, tool, arguments) in [
        (cu, "", "iceprog", "-d i:0x0000:0x0001 fifteen.bin"),
        (cu, "--device FT1", "iceprog", "-d s:0x0000:0x0001:FT1 fifteen.bin"),
        (cu, "", loader, "-b ice40_generic -f --verify fifteen.bin"),
        ("alchitry-au", "", loader, "-b alchitry_au -f --verify fifteen.bit"),
        ("basys3", "--volatile", loader, "-b basys3 -m fifteen.bit"),
        ("de2", "", "quartus_pgm", "-m jtag -o p;fifteen.sof"),
        ("de1-soc", "", "quartus_pgm", "-m jtag -o p;fifteen.sof@2"),
        ("de10-lite", "--persistent", "quartus_pgm", "-m jtag -o p;fifteen.pof"),
        ("de2", "--persistent", "quartus_pgm", "-m as -o p;fifteen.pof"),
    ] {
        let desk = desk_with(board);
        desk.working_programmer(tool, arguments);
        assert_contains(&flash(&desk, options).succeeds(), &["o/fifteen."]);
        assert_eq!(desk.arguments(tool), arguments);
    }
}

#[test]
fn it_builds_first_and_programs_nothing_if_that_fails() {
    let desk = desk_with("alchitry-cu");
    let check = r#"read -r bits < "$3"; test "$bits" = fresh"#;
    desk.stand_in("iceprog", &format!("{check} && printf %s '{ICEPROG}'"));
    desk.stand_in("icepack", r#"echo stale > "$2""#);
    desk.run("build fifteen --board b.toml --out o").succeeds();
    desk.quick_icestorm();
    flash(&desk, "").succeeds();

    desk.stand_in("yosys", "exit 1");
    desk.stand_in("openFPGALoader", "");
    flash(&desk, "--programmer openfpgaloader").fails_with(&["`yosys` failed"]);
    assert!(!desk.has("openFPGALoader.args"));
}

#[test]
fn a_dry_run_prints_a_command_that_a_shell_can_run() {
    let desk = desk_with("de2");
    desk.stand_in("quartus_pgm", "");
    let command = desk.run(r#"flash fifteen --board b.toml --out "it's \$x" --dry-run"#).succeeds();
    assert!(desk.has("it's $x/fifteen.sof") && !desk.has("quartus_pgm.args"));
    desk.command("/bin/sh").args(["-c", &command]).assert().success();
    assert_eq!(desk.arguments("quartus_pgm"), "-m jtag -o p;./it's $x/fifteen.sof");

    let bare = Desk::new();
    bare.write("b.toml", &desk.read("b.toml"));
    let ran = flash(&bare, "--dry-run --persistent");
    assert_contains(&ran.stderr, &["there is no bitstream", "RUN/PROG"]);
    assert_contains(&ran.succeeds(), &["quartus_pgm -m as"]);
}

#[test]
fn the_board_in_the_manual_can_be_flashed() {
    let page = include_str!("../../../docs/boards.md");
    let desk = Desk::new();
    desk.write("b.toml", code_blocks(page, "toml")[0]);
    assert_eq!(flash(&desk, "--dry-run").succeeds(), "iceprog ./o/fifteen.bin\n");
}

#[test]
fn what_a_board_cannot_do_is_refused_before_the_build() {
    let desk = desk_with("alchitry-cu");
    flash(&desk, "--volatile").fails_with(&["no volatile load"]);
    flash(&desk, "--programmer quartus_pgm").fails_with(&["iceprog, openFPGALoader"]);
    desk.write("b.toml", desk.read("b.toml").split("[programmer]").next().unwrap());
    flash(&desk, "").fails_with(&["names no programmer"]);
    assert!(!desk.has("o"));
}

#[test]
fn without_a_programmer_the_bitstream_is_offered() {
    flash(&desk_with("alchitry-cu"), "").fails_with(&["fpga-icestorm", "`o/fifteen.bin`"]);
}

#[test]
fn each_failure_is_translated() {
    let (loader, cu) = ("openFPGALoader", "alchitry-cu");
    let access = if cfg!(target_os = "linux") { "udev rule" } else { "other program" };
    for (board, tool, said, code, meaning) in [
        (cu, "iceprog", "Can't find iCE FTDI USB device (x).", 2, access),
        (cu, "iceprog", "Found difference between flash and file!", 3, "does not read back"),
        (cu, "iceprog", "Write error (chunk, rc=-1, expected 4).", 2, "`iceprog` failed"),
        (cu, loader, "unable to open ftdi device: -3 (device not found)", 1, "no board was found"),
        (cu, loader, "unable to open ftdi device: -4 (usb_open() failed)", 1, "may not open"),
        (cu, loader, "unable to open ftdi device: -5 (unable to claim usb device)", 1, "in use"),
        (cu, loader, "Verification failed at 256", 0, "does not read back"),
        (
            "de2",
            "quartus_pgm",
            "Error (213013): Programming hardware cable not detected",
            3,
            "no board",
        ),
    ] {
        let desk = desk_with(board);
        desk.stand_in(tool, &format!("echo \"{said}\" >&2; exit {code}"));
        flash(&desk, "").fails_with(&[meaning, said, "the bitstream is `o/fifteen."]);
    }
}

#[test]
fn an_exit_status_of_0_is_no_success() {
    let (loader, cu, au) = ("openFPGALoader", "alchitry-cu", "alchitry-au");
    let (dark, unproven) = ("the FPGA did not start", "did not confirm");
    let not_done = "ir: 1 isc_done 0 isc_ena 0 init 1 done 0\n";
    let unread = "Verifying write\nFail\nFailed to read flash\n";
    let cases: [(_, _, _, &[&str], _); 16] = [
        (cu, loader, "", &[WRITE, VERIFY, "Reset and Wait for CDONE:\nFail\n"], dark),
        (cu, loader, "", &[WRITE, unread, "Reset and Wait for CDONE:\nDone\n"], unproven),
        (cu, loader, "", &[WRITE, VERIFY], unproven),
        (au, loader, "", &[SRAM, "Error: block protection is set\n"], "protected against"),
        (au, loader, "", &[SRAM, "Read ID failed\n"], "does not answer"),
        (au, loader, "", &[SRAM, "timeout: ff ff ff\nwait: Error\n"], "does not answer"),
        (au, loader, "", &[SRAM, WRITE], unproven),
        (au, loader, "", &[SRAM, WRITE, "Verifying write\nFail\nFailed to read flash\n"], unproven),
        (au, loader, "--volatile", &["Parse file DONE\n"], unproven),
        (au, loader, "--volatile", &[SRAM, not_done], dark),
        (cu, loader, "", &[WRITE, VERIFY, "Wait for CDONE \x1b[31mFAIL\x1b[0m\n"], dark),
        (cu, "iceprog", "", &[&ICEPROG.replace("high\nBye", "low\nBye")], dark),
        (cu, "iceprog", "", &[&ICEPROG.replace("VERIFY OK", "")], unproven),
        (cu, "iceprog", "", &[], unproven),
        ("de2", "quartus_pgm", "", &[], unproven),
        ("de2", "quartus_pgm", "", &[&QUARTUS_PGM.replace("was succ", "was unsucc")], unproven),
    ];
    for (board, tool, options, said, meaning) in cases {
        let desk = desk_with(board);
        desk.programmer_says(tool, &said.concat());
        flash(&desk, options).fails_with(&[meaning]);
    }
}

#[test]
fn an_ice40_that_has_started_is_a_success_in_the_words_of_either_loader() {
    for started in ["Wait for CDONE DONE\n", "Reset and Wait for CDONE:\nDone\n"] {
        let desk = desk_with("alchitry-cu");
        desk.programmer_says("openFPGALoader", &[WRITE, VERIFY, started].concat());
        assert_contains(&flash(&desk, "").succeeds(), &["to the board's flash"]);
    }
}

#[test]
fn a_xilinx_part_is_identified_before_a_volatile_load() {
    let desk = desk_with("basys3");
    let other = DETECTED.replace("0x362d093", "0x3631093");
    for (detected, meaning) in [(&*other, "is not the part that"), ("", "did not identify")] {
        desk.programmer_finds("openFPGALoader", detected, SRAM);
        flash(&desk, "--volatile --device A").fails_with(&[meaning]);
        assert_eq!(desk.arguments("openFPGALoader"), "-b basys3 --ftdi-serial A --detect");
    }
    desk.programmer_finds("openFPGALoader", &DETECTED.replace("0x3", "0x13"), SRAM);
    flash(&desk, "--volatile").succeeds();
}

#[test]
fn a_board_whose_name_cannot_be_checked_needs_force() {
    let desk = desk_with("alchitry-cu");
    desk.working_programmer("iceprog", "");
    for options in ["", "--device A"] {
        let ran = desk.run(&format!("flash fifteen --board b.toml {options}"));
        ran.fails_with(&["no board was found", "--force"]);
        assert!(!desk.has("iceprog.args"));
    }
    let nameless = desk_with("de2");
    nameless.working_programmer("quartus_pgm", "");
    nameless.run("flash fifteen --board b.toml").succeeds();
}

#[test]
fn a_programmers_progress_is_shown_without_its_repeats() {
    let desk = desk_with("basys3");
    let retries = "mpsse_write: fail to write with error -1\n".repeat(1000);
    desk.programmer_says("openFPGALoader", &[SRAM, &retries, WRITE, VERIFY].concat());
    let ran = flash(&desk, "");
    assert_contains(&ran.stderr, &["    Writing: [====] 100.00%\n", "fail to write"]);
    assert!(ran.stderr.lines().count() < 50, "{}", ran.stderr);
}

/// A real programmer complains of an absent board only once it has accepted its arguments.
#[test]
fn the_real_programmers_accept_the_arguments_and_are_understood() {
    for (board, tool, options) in [
        ("alchitry-cu", "iceprog", ""),
        ("alchitry-cu", "iceprog", "--device no-such-serial"),
        ("alchitry-au", "openFPGALoader", "--device no-such-serial"),
        ("basys3", "openFPGALoader", "--device no-such-serial --volatile"),
    ] {
        let desk = desk_with(board);
        desk.real(tool);
        flash(&desk, options).fails_with(&["no board was found"]);
    }
}

#[test]
fn the_real_programmers_hold_the_names_and_texts_that_we_rely_on() {
    let desk = Desk::new();
    desk.real("openFPGALoader");
    let boards = super::Ran::of(desk.command("openFPGALoader").arg("--list-boards")).succeeds();
    assert_contains(
        &boards,
        &["ice40_generic ", "alchitry_au ", "basys3 ", "nexys_a7_100 ", "ulx3s ", "tangnano9k "],
    );
    for (tool, text) in [
        ("iceprog", "Found difference between flash and file"),
        ("iceprog", "VERIFY OK"),
        ("iceprog", "cdone: %s"),
        ("openFPGALoader", "Verification failed"),
        ("openFPGALoader", "Verifying write"),
        ("openFPGALoader", "Load SRAM"),
        ("openFPGALoader", "Wait for CDONE"),
        ("openFPGALoader", "block protection is set"),
        ("openFPGALoader", "Read ID failed"),
        ("openFPGALoader", "Failed to read flash"),
        ("openFPGALoader", "\tidcode 0x%x"),
        ("openFPGALoader", "wait: Error"),
        ("openFPGALoader", "busdev-num"),
        ("openFPGALoader", "index-chain"),
        ("openFPGALoader", "Disable configuration: "),
        ("openFPGALoader", "Refresh: "),
        ("openFPGALoader", "CRC check: Success"),
        ("openFPGALoader", "CRC check : FAIL"),
        ("openFPGALoader", "SRAM Flash: Success"),
        ("openFPGALoader", "mismatch between target's idcode"),
    ] {
        let program = std::fs::read(which::which(tool).unwrap()).unwrap();
        assert!(String::from_utf8_lossy(&program).contains(text), "{tool} never says {text:?}");
    }
}
