use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

fn parsed(format: Format, text: &str) -> Checked<Constraints> {
    parse(Source::decode("pins", text.as_bytes()).unwrap(), format)
}

/// Each assignment as `port pin standard pull`.
fn summary(format: Format, text: &str) -> Vec<String> {
    let line = |it: &Assignment| {
        let extras = it.io_standard.clone().into_iter().chain(it.pull.map(|it| format!("{it:?}")));
        Vec::from_iter([it.name(), it.location.clone()].into_iter().chain(extras)).join(" ")
    };
    parsed(format, text).unwrap().assignments.iter().map(line).collect()
}

const XDC: &str = r#"## Clock
set_property PACKAGE_PIN W5 [get_ports clk]
	set_property IOSTANDARD LVCMOS33 [get_ports clk]
	create_clock -add -name sys_clk_pin -period 10.00 -waveform {0 5} [get_ports clk]
#set_property PACKAGE_PIN V17 [get_ports {sw[0]}]
# A comment that goes on \
set_property PACKAGE_PIN V16 [get_ports {sw[1]}]
set_property -dict { PACKAGE_PIN u16   IOSTANDARD LVCMOS33 } [get_ports { led[0] }]; #IO_L18P {Sch=led[0]
set_property -dict {PACKAGE_PIN E19 IOSTANDARD LVCMOS33} [get_ports led[1]] ;# "quoted
set_property -dict { PACKAGE_PIN C17 \
    PULLUP true } \
    [get_ports "PS2Clk"]
set_property PACKAGE_PIN A1 [get_ports btnC]; set_property PACKAGE_PIN U18 [get_ports btnC]
set standard LVTTL
set pin U19
set_property LOC $pin [get_ports led\[2\]]
set_property IOSTANDARD ${standard} [get_ports {led[*] bt?C}]
set_property -dict [list PACKAGE_PIN V19 IOSTANDARD LVCMOS18] [get_ports {led[3]}]
if {0} {
    set_property PACKAGE_PIN W18 [get_ports {led[4]}]
}
set_property CFGBVS VCCO [current_design]
"#;

const QSF: &str = r#"set_global_assignment -name FAMILY "MAX 10"
set_global_assignment -name DEVICE 10M50DAF484C7G
set_instance_assignment -name IO_STANDARD "3.3 V SCHMITT TRIGGER" -to KEY[0]
set_instance_assignment -name IO_STANDARD "3.3-V LVTTL" -to *
set_location_assignment PIN_B8 -to KEY[0]
set_location_assignment -to "HEX0[7]" Pin_d15 -comment "the point"
set_location_assignment PIN_A1 -to clk
set_location_assignment PIN_P11 -to clk ;# moved
set_instance_assignment -name WEAK_PULL_UP_RESISTOR ON -to clk -entity top
set_location_assignment PLL_1 -to pll|inst
"#;

#[test]
fn xdc_is_read_as_people_write_it() {
    let expected = [
        "clk W5 LVCMOS33",
        "led[0] U16 LVTTL",
        "led[1] E19 LVTTL",
        "PS2Clk C17 Up",
        "btnC U18 LVTTL",
        "led[2] U19 LVTTL",
        "led[3] V19 LVCMOS18",
    ];
    assert_eq!(summary(Format::Xdc, XDC), expected);
    assert_eq!(summary(Format::Xdc, &format!("\u{FEFF}{}", XDC.replace('\n', "\r\n"))), expected);
}

#[test]
fn quartus_prefers_the_narrowest_setting_in_a_qsf_and_in_its_exported_script() {
    let expected =
        ["KEY[0] B8 3.3 V SCHMITT TRIGGER", "HEX0[7] D15 3.3-V LVTTL", "clk P11 3.3-V LVTTL Up"];
    assert_eq!(summary(Format::Qsf, QSF), expected);
    let script = format!(
        "package require ::quartus::project\nset make_assignments 1\n\
         if {{[is_project_open]}} {{ set make_assignments 0 }} else {{ project_new top }}\n\
         if {{$make_assignments}} {{\n{QSF}\nexport_assignments\n}}"
    );
    assert_eq!(summary(Format::Tcl, &script), expected);
    assert_eq!(parsed(Format::Tcl, &script).unwrap().device.unwrap(), "10M50DAF484C7G");
    assert_eq!(summary(Format::Qsf, "set_location_assignment PIN_A1 -to a -disable"), [""; 0]);
}

/// Prints where the vendors' commands put each port, with tclsh as the reader of the words.
const STAND_INS: &str = r#"
proc unknown {name args} { return "\[$name\]" }
proc get_ports {names} { string trim $names }
proc set_property {args} {
    set pairs [expr {[lindex $args 0] eq "-dict" ? [lindex $args 1] : [lrange $args 0 1]}]
    foreach {name value} $pairs {
        if {$name in {PACKAGE_PIN LOC}} { set ::pins([lindex $args end]) $value }
    }
}
proc set_location_assignment {args} {
    set pin [lsearch -inline -nocase $args PIN_*]
    if {$pin ne ""} { set ::pins([lindex $args [lsearch $args -to]+1]) [string range $pin 4 end] }
}
source [lindex $argv 0]
foreach port [lsort [array names pins]] { puts "$port [string toupper $pins($port)]" }
"#;

#[test]
fn tclsh_puts_the_same_ports_on_the_same_pins() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tool.tcl"), STAND_INS).unwrap();
    for (name, text) in [("a.xdc", XDC), ("a.qsf", QSF)] {
        fs::write(folder.path().join(name), text).unwrap();
        let ran = Command::new("tclsh").args(["tool.tcl", name]).current_dir(&folder).output();
        let said = String::from_utf8(ran.unwrap().stdout).unwrap();
        let read = read(&folder.path().join(name)).unwrap().assignments;
        let mut ours =
            Vec::from_iter(read.iter().map(|it| format!("{} {}", it.name(), it.location)));
        ours.sort();
        assert_eq!(Vec::from_iter(said.lines()), ours);
    }
}

const PCF: &str = "set_io --warn-no-port clk 21 # 12 MHz\nset_frequency clk 12\n\
    set_io -nowarn -pullup yes key[1]\t44\n#set_io led 99";
const LPF: &str = "BLOCK RESETPATHS;\n// no; LOCATE\nLOCATE COMP \"led[0]\" SITE \"B2\"; # D0\n\
    IOBUF PORT \"led[0]\" PULLMODE=NONE\n  IO_TYPE=LVCMOS25 DRIVE=4;\nIOBUF ALLPORTS IO_TYPE=LVCMOS33;\
    locate comp \"btn\" site \"r1\";IOBUF PORT \"btn\" PULLMODE = DOWN ;\n\
    LOCATE COMP \"pll\" SITE \"PLL_TL0\";";
const CST: &str = "//Part Number: GW1NR-LV9QN88PC6/I5\nIO_LOC \"led[5]\" 16;\n\
    IO_PORT \"led[5]\" PULL_MODE=UP DRIVE=8 IO_TYPE=LVCMOS18;\nIO_LOC  tmds_p 69,68;\nINS_LOC \"a\" R1C2;";
const PLANNER: &str = "# Quartus, Version 13\n\n# Note: \"To\nTo,Direction,Location,I/O Standard\n\
    SW[0],Input,PIN_N25,3.3-V LVTTL (default)\n\n\"KEY[0]\", Input , PIN_G26,2.5 V\nspare,Output,,\n";

#[test]
fn the_other_formats_are_read() {
    assert_eq!(summary(Format::Pcf, PCF), ["clk 21", "key[1] 44 Up"]);
    assert_eq!(summary(Format::Lpf, LPF), ["led[0] B2 LVCMOS25 None", "btn R1 LVCMOS33 Down"]);
    assert_eq!(summary(Format::Cst, CST), ["led[5] 16 LVCMOS18 Up", "tmds_p 69"]);
    assert_eq!(parsed(Format::Cst, CST).unwrap().device.unwrap(), "GW1NR-LV9QN88PC6/I5");
    for list in [PLANNER.to_owned(), PLANNER.replace(',', ";")] {
        assert_eq!(summary(Format::Csv, &list), ["SW[0] N25", "KEY[0] G26 2.5 V"]);
    }
    let editor = "From,To,Assignment Name,Value,Enabled\n,a,Location,PIN_A1,Yes\n\
        ,a,I/O Standard,2.5 V,Yes\n,b,Location,PIN_B1,No";
    assert_eq!(summary(Format::Csv, editor), ["a A1 2.5 V"]);
}

#[test]
fn a_pin_line_that_cannot_be_understood_is_an_error_at_its_line() {
    for (format, line, message) in [
        (Format::Xdc, "set_property PACKAGE_PIN W5 [get_ports {a[0]]", "`{` is not closed"),
        (Format::Xdc, "set_property PACKAGE_PIN W5 [get_ports a", "`[` is not closed"),
        (Format::Xdc, "set_property -dict {PACKAGE_PIN W5}[get_ports a]", "goes on after"),
        (Format::Xdc, "set_property PACKAGE_PIN [get_ports a]", "cannot tell"),
        (Format::Xdc, "set_property PACKAGE_PIN $pin [get_ports a]", "cannot tell"),
        (Format::Xdc, "set_property \u{2013}dict {PACKAGE_PIN W5} [get_ports a] x", "cannot tell"),
        (Format::Xdc, "et_property PACKAGE_PIN W5 [get_ports a]", "sets none"),
        (Format::Xdc, "set_property PACKAGE_PIN W5 [get_ports {a b}]", "exactly one port"),
        (Format::Xdc, "set_property PACKAGE_PIN W5 [get_ports a[*]]", "not one bit"),
        (Format::Tcl, "foreach p {1 2} { set_location_assignment PIN_$p -to a$p }", "`foreach`"),
        (Format::Qsf, "set_location_assignment PIN_ -to a", "not a pin"),
        (Format::Qsf, "set_location_assignment PIN_A1 a", "cannot tell"),
        (Format::Pcf, "set_io a", "cannot tell"),
        (Format::Pcf, "set_io -pullup a 1", "`yes` or `no`"),
        (Format::Pcf, "set_io first 2", "on pin 1 already"),
        (
            Format::Lpf,
            "LOCATE COMP \"a\" SITE \"A1\"\nLOCATE COMP \"b\" SITE \"A2\";",
            "cannot tell",
        ),
        (Format::Cst, "IO_LOC \"a\" IOL5A;", "not a pin"),
        (Format::Csv, "a,PIN_", "not a pin"),
    ] {
        let first = match format {
            Format::Pcf => "set_io first 1",
            Format::Csv => "To,Location",
            _ => "# Pins",
        };
        let error = parsed(format, &format!("{first}\n\n{line}\n\n")).unwrap_err();
        assert!(error.message().contains(message) && error.line() == 3, "{line}: {error}");
    }
    let broken_elsewhere = "create_clock [get_ports a\nset_property PACKAGE_PIN W5 [get_ports a]";
    assert_eq!(summary(Format::Xdc, broken_elsewhere), ["a W5"]);
}

#[test]
fn damaged_files_give_constraints_or_an_error() {
    let samples = vec![
        (Format::Xdc, XDC),
        (Format::Qsf, QSF),
        (Format::Pcf, PCF),
        (Format::Lpf, LPF),
        (Format::Cst, CST),
        (Format::Csv, PLANNER),
    ];
    let edit = (any::<prop::sample::Index>(), 0..9usize, r#"[\[\]{}"$\\;#*/,é \n]{0,3}"#);
    let cases = (prop::sample::select(samples), prop::collection::vec(edit, 1..5));
    let config = Config { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Config::default() };
    let verdict = TestRunner::new(config).run(&cases, |((format, text), edits)| {
        let mut text = Vec::from_iter(text.chars());
        for (at, length, patch) in edits {
            let start = at.index(text.len());
            text.splice(start..text.len().min(start + length), patch.chars());
        }
        let text = String::from_iter(text);
        let lines = match parsed(format, &text) {
            Ok(read) => read.assignments.iter().take(1).map(|it| it.error("", "").line()).collect(),
            Err(error) => vec![error.line()],
        };
        prop_assert!(lines.iter().all(|&line| line <= text.lines().count() + 1));
        Ok(())
    });
    verdict.unwrap();
    for hostile in ["[".repeat(100_000) + "PACKAGE_PIN", "{\n".repeat(20_000)] {
        assert!(parsed(Format::Xdc, &hostile).is_err());
    }
    assert_eq!(summary(Format::Tcl, &format!("set a x\n{}", "set a $a$a\n".repeat(99))), [""; 0]);
}

#[test]
fn a_folders_own_files_are_found_best_first() {
    let folder = tempfile::tempdir().unwrap();
    let generated = format!("# Generated by Gatecade: top for the board \"Basys 3\".\n{XDC}");
    for (name, text) in [
        ("pins.csv", PLANNER),
        ("p.srcs/constrs_1/new/pins.XDC", XDC),
        ("broken.xdc", "set_property PACKAGE_PIN"),
        ("master.xdc", "#set_property PACKAGE_PIN W5 [get_ports clk]"),
        ("marks.csv", "name,mark"),
        ("wave.tcl", "add_wave {"),
        ("top.xdc", &generated),
        ("p.runs/impl_1/pins.xdc", XDC),
        (".Xil/pins.xdc", XDC),
        ("output_files/top.qsf", QSF),
        ("ip/mig/mig.xci", ""),
        ("ip/mig/design/ddr.xdc", XDC),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let expected = ["p.srcs/constrs_1/new/pins.XDC", "pins.csv", "broken.xdc"];
    assert_eq!(find(folder.path()).unwrap(), expected.map(|it| folder.path().join(it)));
}
