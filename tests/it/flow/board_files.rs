//! The reader of board files.

use gatecade::{Board, Design, Error, hardware::Frequency};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{BOARDS, assert_contains, board_file, edited, version_1};
use crate::caps::{capped, seeded};

#[test]
fn each_mistake_is_named_at_its_line() {
    let (cu, au) = ("alchitry-cu-v2", "alchitry-au");
    for (board, old, new, message) in [
        (cu, "version = 1", "version = 3", "reads versions 1 and 2"),
        (cu, "version = 1", "version = \"one\"", "reads versions 1 and 2"),
        (cu, "[leds]", "[lamps]", "unknown key `lamps`"),
        (cu, "active =", "activ =", "unknown key `activ`"),
        (cu, "\"low\"", "\"lo\"", "unknown level `lo`"),
        (cu, "\"low\"", "true", "one value in quotes"),
        (cu, "\"hx8k\"", "hx8k", "quote"),
        (cu, "\"hx8k\"", "\"hx9k\"", "unknown iCE40 device"),
        (cu, "\"icestorm\"", "\"ise\"", "unknown toolchain"),
        (au, "io_standard", "package", "vivado takes no `package`"),
        (cu, "\"cb132\"", "\"--help\"", "not a name"),
        (cu, "100 MHz", "1 GHz", "25 kHz to 250 MHz"),
        (cu, "100 MHz", "fast", "not a clock rate"),
        (cu, "\"P7\"", "\"-\"", "the clock needs a pin"),
        (cu, "\"F4\"", "\"F4; exit\"", "is not a pin"),
        (cu, "\"F4\"", "\"F\"", "is not a pin"),
        (cu, "\"H4\"]", "\"H4\", \"Z9\"]", "at most 4 pins"),
        (cu, "\"E12\"", "\"d1\"", "both `buttons[1]` (line 19) and `leds[0]`"),
        (cu, "\"J11\"", "\"PIN_P7\"", "both `clock` (line 11) and `held.low`"),
        ("alchitry-cu", "\"J12\"", "\"P7\"", "both `clock` (line 6) and `buttons[0]`"),
        ("de2-27mhz", "\"C4\"", "\"D13\"", "and `held.high`"),
        ("alchitry-cu", "bsp-alchitry-cu", "bsp-other", "unknown support crate"),
        (cu, "[buttons]", "[buttons]\npull = \"down\"", "no pull-downs"),
        (cu, "[leds]", "[leds]\npull = \"up\"", "an output has no pull"),
        (cu, "[digits]\npins = [", "[hex0]\npins = [\"Z1\", ", "both static and multiplexed"),
        (cu, "Cu V2 with", "two\\nlines", "control character"),
        (cu, "0403:6010", "0403-6010", "not a USB id"),
        (cu, "[\"persistent\"]", "[]", "at least one"),
        (cu, "usb_id = \"0403:6010\"\nusb_product", "usb_product", "needs `usb_id`"),
        (au, "\"openFPGALoader\"", "\"iceprog\"", "unknown vivado programmer"),
        ("icebreaker", "active = [", "active = [\"low\", ", "a length of 9"),
        ("de10-lite", "\"switch\"", "\"lever\"", "unknown kind of contact"),
        ("de10-lite", "[leds]", "[leds]\nkind = 'switch'", "only [buttons]"),
        (cu, "[leds]", "[leds]\nio_standard = 'LVCMOS33'", "icestorm takes no `io_standard`"),
        ("tang-nano-9k", "LVCMOS18", "A; IO_LOC", "no such I/O standard"),
        ("ulx3s-85f", "LFE5U-85F", "LFE5U-86F", "unknown ECP5 device"),
        ("de1-soc", "position = 2", "position = 0", "not a place in a JTAG chain"),
        (au, "CFGBVS", "\"a b\"", "not the name of a setting"),
        (au, "CFGBVS", "A.B = 1\n\"A.B\"", "`A.B` is set twice"),
        (au, "\"VCCO\"", "[1]", "one value in quotes"),
        (au, "VCCO\"", "VCC\u{FFFD}\"", "not UTF-8"),
    ] {
        let file = edited(board, old, new);
        let Err(Error::Source(error)) = Board::parse("mine.toml", &file) else {
            panic!("{new:?} gave no located error");
        };
        assert_contains(error.message(), &[message]);
        assert_contains(&error.to_string(), &["mine.toml:", "help:"]);
        let original = version_1(board);
        let first = original[..original.find(old).unwrap()].matches('\n').count() + 1;
        let lines = first..=first + new.matches('\n').count();
        assert!(lines.contains(&error.line()), "{new:?} is on lines {lines:?}: {error}");
    }
}

#[test]
fn what_is_missing_is_named() {
    for (file, message) in [
        (String::new(), "no version"),
        ("version = 1".to_owned(), "missing key `fpga`"),
        (edited("alchitry-cu", "support_crate", "#"), "no clock"),
        (edited("alchitry-cu", "package", "#"), "icestorm needs `package`"),
        (edited("basys3", "io_standard", "#"), "vivado needs `io_standard`"),
        (version_1("basys3").split("[digits]").next().unwrap().to_owned(), "needs both"),
        (edited("de2", "family", "#"), "quartus needs `family`"),
        (edited("basys3", "openfpgaloader_board", "#"), "needs `openfpgaloader_board`"),
    ] {
        assert_contains(&Board::parse("mine", file).unwrap_err().to_string(), &[message]);
    }
}

#[test]
fn what_a_paste_brings_along_is_named() {
    for (old, new, advice) in [
        ("version = 1", "version =\u{A0}1", "U+00A0; type a plain space"),
        ("version = 1", "version\u{A0}= 1", "U+00A0; type a plain space"),
        ("version = 1", "```toml\nversion = 1", "Markdown"),
        ("\"vivado\"", "\u{201C}vivado\u{201D}", "U+201C; type a plain `\"`"),
        ("\"vivado\"", "\"\u{FF56}ivado\"", "U+FF56"),
    ] {
        let error = Board::parse("pasted", edited("basys3", old, new)).unwrap_err();
        assert_contains(&error.to_string(), &[advice]);
    }
}

#[test]
fn files_read_alike_however_they_are_saved() {
    let file = board_file("de2");
    let windows = format!("\u{FEFF}{}", file.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = file.replace("\"N2\"", "\" pin_n2 \"").replace("\"low\"", "'LOW'");
    let in_hertz = file.replace("\"50 MHz\"", "50_000_000");
    for variant in [windows.as_bytes(), &utf16, retyped.as_bytes(), in_hertz.as_bytes()] {
        assert_eq!(Board::parse("de2", variant).unwrap(), Board::load("DE2").unwrap());
    }
}

#[test]
fn settings_mean_the_same_without_quotes() {
    let with = |lines: &str| {
        let file = edited("basys3", "[settings]\n", &format!("[settings]\n{lines}\n"));
        Board::parse("mine", file).unwrap()
    };
    for (bare, quoted) in [
        ("ID = 0xDEADBEEF", "ID = '0xDEADBEEF'"),
        ("ID = 0xDEAD_BEEF_DEAD_BEEF", "ID = '0xDEADBEEFDEADBEEF'"),
        ("V = 3.0\nW = 1.80\nX = 1e3\nY = 0b01", "V = '3.0'\nW = '1.80'\nX = '1e3'\nY = '0b01'"),
        ("Z.B.C = 33\nM = -1\nZ.A = 'x'", "'Z.B.C' = '33'\nM = '-1'\n'Z.A' = 'x'"),
    ] {
        assert_eq!(with(bare), with(quoted), "{bare}");
    }
    assert_ne!(with("V = 3.0"), with("V = 3"));
}

#[test]
fn a_design_for_another_clock_is_refused() {
    let board = Board::load("de2").unwrap();
    let design = Design::load("fifteen", Frequency::MIN).unwrap();
    assert_contains(&board.verilog(&design).unwrap_err().to_string(), &["25 kHz", "50 MHz"]);
    assert!(board.with_clock(Frequency::MIN).verilog(&design).is_ok());
}

/// A real board file with a few stretches of it replaced.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..4),
        "[-\\[\\]\"=,.#{}\n A-Z0-9é]{0,4}".prop_map(String::into_bytes),
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..12usize, patch), 1..4);
    let files = Vec::from_iter(BOARDS.iter().flat_map(|it| [board_file(it), version_1(it)]));
    (prop::sample::select(files), edits).prop_map(|(file, edits)| {
        let mut bytes = file.into_bytes();
        for (at, length, patch) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), patch);
        }
        bytes
    })
}

fn try_files(seed: u64, cases: u32) {
    let files = prop_oneof![1 => any::<Vec<u8>>(), 4 => damaged_file()];
    let verdict = TestRunner::new(seeded(seed, cases)).run(&files, |bytes| {
        match Board::parse("any", &bytes) {
            Ok(board) => {
                let design = Design::load("fifteen", board.clock()).unwrap();
                prop_assert!(board.verilog(&design).unwrap().contains("input wire clock"));
            }
            Err(Error::Source(error)) => {
                prop_assert!((1..=bytes.len() + 1).contains(&error.line()))
            }
            Err(other) => prop_assert!(false, "not located: {other}"),
        }
        Ok(())
    });
    verdict.unwrap();
}

#[test]
fn any_bytes_give_a_board_or_a_located_error() {
    capped(120, || try_files(1, 3000));
}

#[test]
#[ignore = "takes minutes"]
fn long_any_bytes_give_a_board_or_a_located_error() {
    capped(1200, || try_files(2, 30_000));
}

#[test]
fn huge_and_deep_files_are_errors() {
    let deep = format!("version = 1\na = {}", "[".repeat(500_000));
    let dotted = format!("version = 1\n{}a = 1", "a.".repeat(400_000));
    capped(60, || {
        for file in [deep, dotted, "#".repeat(2 << 20)] {
            assert!(matches!(Board::parse("any", file), Err(Error::Source(_))));
        }
    });
}

#[test]
fn the_longest_lists_of_pins_and_settings_are_read() {
    let pins: String = (1000..90_000).map(|number| format!("\"Z{number}\",")).collect();
    let settings: String = (0..70_000).map(|number| format!("S{number} = 1\n")).collect();
    let files = [
        edited("alchitry-cu-v2", "low = [", &format!("low = [{pins}")),
        edited("basys3", "[settings]\n", &format!("[settings]\n{settings}")),
    ];
    capped(60, || {
        for file in files {
            let board = Board::parse("long", file).unwrap();
            let design = Design::load("fifteen", board.clock()).unwrap();
            let folder = tempfile::tempdir().unwrap();
            let written = gatecade::flow::generate(&design, &board, folder.path()).unwrap();
            assert!(std::fs::read_to_string(&written[1]).unwrap().lines().count() > 70_000);
        }
    });
}
