//! Finding a design's top, sources, pins and board in a Vivado, Quartus or iCE40 project.

use std::process::Command;

use super::{folder, game, says};

/// A module for the Basys 3, around one called `part`.
fn basys(name: &str) -> String {
    format!("module {name}(input clk, a, output y); part inner(clk, a, y); endmodule")
}

const PART: &str = "module part(input c, d, output reg q); always @(posedge c) q <= d; endmodule";
/// It has a port too few, so a design that gets it does not load.
const WRONG_PART: &str = "module part(input c, output q); assign q = c; endmodule";
const XDC: &str = "set_property PACKAGE_PIN W5 [get_ports clk]
set_property PACKAGE_PIN V17 [get_ports a]\nset_property PACKAGE_PIN U16 [get_ports y]";

fn qsf(top: &str, rest: &str) -> String {
    format!(
        "set_global_assignment -name DEVICE 10M50DAF484C7G
        set_global_assignment -name TOP_LEVEL_ENTITY {top}\n{rest}"
    )
}

const QSF_PINS: &str = "set_location_assignment PIN_P11 -to clk
set_location_assignment PIN_C10 -to a\nset_location_assignment PIN_A8 -to y\n";

/// What a command says among `files`, and whether it succeeds.
fn run(files: &[(&str, &str)], command: &str) -> (String, bool) {
    let desk = folder(&[files, &[("wait.txt", "wait 1cycles")]].concat());
    let mut gatecade = Command::new(env!("CARGO_BIN_EXE_gatecade"));
    let output = gatecade.args(command.split(' ')).current_dir(&desk).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (said.replace('\\', "/"), output.status.success())
}

#[track_caller]
fn chooses(files: &[(&str, &str)], arguments: &str, parts: &[&str]) {
    let (said, is_loaded) = run(files, &format!("sim {arguments} --script wait.txt"));
    assert!(is_loaded, "{said}");
    says(said, parts);
}

#[track_caller]
fn refuses(files: &[(&str, &str)], arguments: &str, parts: &[&str]) {
    let (said, is_loaded) = run(files, &format!("sim {arguments} --script wait.txt"));
    assert!(!is_loaded, "{said}");
    says(said, parts);
}

#[test]
fn a_vivado_project_names_its_top_its_sources_and_all_its_pins() {
    let xpr = r#"<?xml version="1.0"?><Project><Option Name="Part" Val="xc7a35tcpg236-1"/>
    <FileSet Name="sources_1" Type="DesignSrcs">
      <File Path="$PSRCDIR/new/two.v"/> <File Path="C:/Users/me/R&amp;D/z/part.v"/>
      <File Path="$PSRCDIR/new/part.v"><FileInfo><Attr Name="UserDisabled" Val="1"/></FileInfo></File>
      <Config><Option Name="TopModule" Val="two"/></Config></FileSet>
    <FileSet Name="constrs_1" Type="Constrs"><File Path="$PPRDIR/a.xdc"/><File Path="$PPRDIR/b.xdc"/></FileSet>
    <FileSet Name="sim_1" Type="SimulationSrcs"><Option Name="TopModule" Val="one"/></FileSet></Project>"#;
    let (clock, others) = XDC.split_once('\n').unwrap();
    let files = [
        ("lab/p.xpr", xpr),
        ("lab/p.srcs/new/one.v", &basys("one")),
        ("lab/p.srcs/new/two.v", &basys("two")),
        ("lab/p.srcs/new/part.v", WRONG_PART),
        ("lab/z/part.v", PART),
        ("lab/a.xdc", clock),
        ("lab/b.xdc", others),
        ("lab/unused.xdc", &XDC.replace("U16", "E19")),
    ];
    for design in ["lab", "lab/p.xpr"] {
        chooses(&files, design, &["`two`", "lab/p.xpr", "`basys3`", "`lab/a.xdc` and `lab/b.xdc`"]);
    }
}

#[test]
fn a_quartus_project_may_list_sources_beside_it_but_not_in_a_submission() {
    let listed = "set_global_assignment -name VERILOG_FILE ../rtl/part.v
        set_global_assignment -name VERILOG_MACRO \"INNER=part\"";
    let files = [
        ("lab/p.qpf", "PROJECT_REVISION = \"new\"\nPROJECT_REVISION = \"first\""),
        ("lab/first.qsf", &qsf("gone", "")),
        ("lab/new.qsf", &qsf("top", &format!("{QSF_PINS}{listed}"))),
        ("lab/top.v", &basys("top").replace("part", "`INNER")),
        ("rtl/part.v", PART),
        ("right.v", &format!("{}\n{PART}", basys("top"))),
    ];
    for design in ["lab", "lab/p.qpf"] {
        chooses(&files, design, &["`top`", "lab/new.qsf", "`de10-lite`"]);
    }
    let (said, is_passed) = run(&files, "check lab --against right.v");
    assert!(!is_passed && said.contains("part"), "{said}");
    refuses(&files[..4], "lab", &["part", "lists a file that is not here", "../rtl/part.v"]);
}

#[test]
fn the_pins_choose_the_top_when_the_project_does_not() {
    let (top, testbench) =
        (basys("whole"), "module whole_tb(output y); whole w(0, 0, y); endmodule");
    let spare = "module spare(input clk, output z); assign z = clk; endmodule";
    let sources =
        [("lab/a.v", &*top), ("lab/b.v", PART), ("lab/c.v", spare), ("lab/d.v", testbench)];
    chooses(&[&sources[..], &[("lab/pins/x.xdc", XDC)]].concat(), "lab", &["`whole`", "`basys3`"]);
    for stale in ["gone", "part"] {
        let project = qsf(stale, QSF_PINS);
        chooses(&[&sources[..], &[("lab/p.qsf", &project)]].concat(), "lab", &["`whole`"]);
    }
}

#[test]
fn a_project_with_no_pins_gives_its_part_and_its_parameters() {
    let top = "module top #(parameter N = 1)(input [9:0] SW, output [9:0] LEDR); assign LEDR = N; endmodule";
    let project = qsf("top", "set_parameter -name N 5\nset_parameter -name SAFE_WRITE RESTRUCTURE");
    let script = ("leds.txt", "expect port LEDR 5");
    let files = [("lab/top.v", top), script, ("lab/p.qsf", &project)];
    let (said, is_passed) = run(&files, "sim lab --script leds.txt");
    assert!(is_passed && said.contains("`de10-lite`"), "{said}");
    chooses(&files[..1], "lab", &["bare ports", "`--board de10-lite`"]);
}

#[test]
fn an_old_copy_gives_way_and_is_named() {
    let files =
        [("lab/top.v", &*basys("top")), ("lab/part.v", PART), ("lab/archive/part.v", WRONG_PART)];
    chooses(&files, "lab", &["archive/part.v", "`part` is taken from `lab/part.v`"]);
}

#[test]
fn an_open_choice_lists_its_candidates() {
    let both = format!("{}\n{}\n{PART}", basys("one"), basys("two"));
    let (one, two) = (qsf("one", QSF_PINS), qsf("two", QSF_PINS));
    let files = [("lab/all.v", &*both), ("lab/1/p.qsf", &one), ("lab/2/p.qsf", &two)];
    refuses(&files, "lab", &["several projects", "lab/1/p.qsf", "`two`"]);
    chooses(&files, "lab --top two", &["lab/2/p.qsf"]);
    refuses(&[files[0], ("lab/x.xdc", XDC)], "lab", &["`--top one`", "`--top two`"]);

    let files = [files[0], ("lab/x.xdc", XDC), ("lab/y.tcl", QSF_PINS)];
    refuses(&files, "lab --top one", &["`--pins lab/x.xdc`", "`--pins lab/y.tcl`"]);
    chooses(&files, "lab --top one --board de10-lite", &["lab/y.tcl"]);
}

#[test]
fn a_schematic_top_is_refused_by_name_but_a_game_is_still_a_game() {
    let project = qsf("drawing", QSF_PINS);
    let files = [("lab/p.qsf", &*project), ("lab/drawing.bdf", ""), ("lab/part.v", PART)];
    refuses(&files, "lab", &["`drawing` is a schematic"]);
    chooses(&[&files[..], &[("lab/game.v", &game("assign leds = 1;"))]].concat(), "lab", &[]);
}

#[test]
fn the_constraints_that_generate_writes_give_the_same_pins_again() {
    let text = "module t(input clock, output reg [2:0] leds); always @(posedge clock) leds <= ~leds; endmodule";
    let desk = folder(&[("t.v", text)]);
    let boards = [
        ("basys3", "xdc"),
        ("de2-115", "qsf"),
        ("icestick", "pcf"),
        ("ulx3s-85f", "lpf"),
        ("tang-nano-9k", "cst"),
    ];
    for (board, format) in boards {
        let generate = |flags: &[&str], out: &str| {
            let mut gatecade = assert_cmd::Command::new(env!("CARGO_BIN_EXE_gatecade"));
            gatecade
                .args(["generate", "t.v", "--out", out])
                .args(flags)
                .current_dir(&desk)
                .assert()
                .success();
            let text =
                std::fs::read_to_string(desk.path().join(format!("{out}/t.{format}"))).unwrap();
            // A design on its own pins leaves the others alone.
            let own = text.lines().filter(|it| !it.contains("held_") && !it.contains("checksum"));
            Vec::from_iter(own.map(str::to_owned))
        };
        let first = generate(&["--board", board], board);
        let pins = format!("{board}/t.{format}");
        assert_eq!(
            generate(&["--board", board, "--pins", &pins], &format!("{board}-again")),
            first
        );
    }
}
