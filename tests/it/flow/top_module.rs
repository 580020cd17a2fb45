//! The text of the top module and of the constraints, for boards of each kind.

use gatecade::{Board, Design, flow};

use super::{Desk, HOSTILE};

/// Every contact through the pull-down emulation, in mixed polarity.
const ALL_DRAINED: &str = "version = 1
[fpga]\ntoolchain = 'icestorm'\ndevice = 'up5k'\npackage = 'sg48'
[clock]\npin = 35\nrate = '12MHz'
[reset]\npin = 1\npull = 'emulated-down'
[buttons]\npins = [2, 3, 4, 5]\npull = 'emulated-down'\nactive = 'low'
[switches]\npins = [6, 7, 8, 9, 10, 11, 12, 13]\npull = 'emulated-down'
[leds]\npins = [14, 15, 16, 17, 18, 19, 20, 21]";

/// A few pins of every kind, for the toolchain that `fpga` names.
fn small(fpga: &str, display: &str) -> String {
    format!(
        "version = 1\n[fpga]\n{fpga}\nio_standard = '3.3-V LVTTL'
        [clock]\npin = 'A1'\nrate = '27MHz'
        [reset]\npin = 'B1'\nactive = 'low'\npull = 'up'
        [buttons]\npins = ['C1', '-', 'C3']
        [leds]\npins = ['D1']\n{display}
        [held]\nlow = ['G1', 'G2']\nhigh = ['H1']
        [settings]\nPLAIN = 'a_1-b.c'\nEMPTY = ''"
    )
}

/// The files with these extensions. Of the Verilog, only as far as the top module's end.
fn generated(file: &str, extensions: &[&str]) -> String {
    let (board, desk) = (Board::parse("mine", file).unwrap(), Desk::new());
    let design = Design::load("fifteen", board.clock()).unwrap();
    flow::generate(&design, &board, &desk.path("out")).unwrap();
    let texts = extensions.iter().map(|extension| {
        let text = desk.read(&format!("out/fifteen.{extension}"));
        let text = text.replace(concat!("Gatecade ", env!("CARGO_PKG_VERSION")), "Gatecade");
        let text = text.split("# Gatecade's checksum").next().unwrap();
        text.split_inclusive("endmodule\n").next().unwrap().to_owned()
    });
    Vec::from_iter(texts).join("\n")
}

#[test]
fn the_cu() {
    insta::assert_snapshot!(generated(&super::board_file("alchitry-cu"), &["v"]));
}

#[test]
fn an_ice40_board_with_every_contact_drained() {
    insta::assert_snapshot!(generated(ALL_DRAINED, &["v", "pcf"]));
}

#[test]
fn a_xilinx_board_with_a_scanned_display() {
    let display = "[segments]\npins = ['E1', 'E2']\nactive = 'low'\n[digits]\npins = ['F1']";
    let file = small("toolchain = 'vivado'\ndevice = 'xc7a35t'", display);
    insta::assert_snapshot!(generated(&file, &["v", "xdc"]));
}

#[test]
fn an_intel_board_with_a_static_display() {
    let fpga = "toolchain = 'quartus'\nfamily = 'Cyclone II'\ndevice = 'EP2C35'";
    let file = small(fpga, "[hex2]\npins = ['E1', 'E2']\nactive = 'low'");
    insta::assert_snapshot!(generated(&file, &["v", "qsf", "sdc"]));
}

#[test]
fn a_description_stays_inside_its_comment() {
    let file = ALL_DRAINED.replacen('\n', &format!("\ndescription = '''\u{E9} {HOSTILE}'''\n"), 1);
    assert_eq!(Board::parse("mine", &file).unwrap().description(), format!("\u{E9} {HOSTILE}"));
    let harmless = r#"the board "? a "b" 'c' $d $(exit 9) [exit 9] ?e ?f? ?/ ??top??; ?""#;
    for extension in ["v", "pcf", "ys", "sh"] {
        let text = generated(&file, &[extension]);
        let line = text.lines().find(|line| line.contains(harmless)).expect(extension);
        assert!(line.starts_with(if extension == "v" { "// " } else { "# " }), "{line}");
    }
}
