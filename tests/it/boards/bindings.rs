//! One binding gives both the constraints and the virtual board.

use super::{Project, has, says};

/// Shows `level` on two LEDs, and on the rightmost digit a 1, or a 7 while `go` is down.
const METER: &str = "module meter(input clk, go, input [1:0] level, output reg [1:0] lamp,
        output [0:6] seg, output [3:0] an);
    always @(posedge clk) lamp <= level;
    assign seg = go ? 7'b0001111 : 7'b1001111;
    assign an = 4'b1110;
endmodule";

const METER_PINS: [(&str, &str); 17] = [
    ("clk", "W5"),
    ("go", "T18"),
    ("level[0]", "V17"),
    ("level[1]", "R2"),
    ("lamp[0]", "U16"),
    ("lamp[1]", "E19"),
    ("seg[0]", "W7"),
    ("seg[1]", "W6"),
    ("seg[2]", "U8"),
    ("seg[3]", "V8"),
    ("seg[4]", "U5"),
    ("seg[5]", "V5"),
    ("seg[6]", "U7"),
    ("an[0]", "U2"),
    ("an[1]", "U4"),
    ("an[2]", "V4"),
    ("an[3]", "W4"),
];

/// The meter, with its pins for the Basys 3 after these replacements.
fn meter(edits: &[(&str, &str)]) -> Project {
    let line = |(port, pin)| format!("set_property PACKAGE_PIN {pin} [get_ports {{{port}}}]\n");
    let xdc =
        edits.iter().fold(METER_PINS.map(line).concat(), |xdc, (old, new)| xdc.replace(old, new));
    Project::new(&[("meter.v", METER), ("pins.xdc", &xdc)])
}

#[test]
fn constraints_find_their_board_and_give_the_simulation_and_the_build_the_same_pins() {
    let project = meter(&[]);
    let steps = "switches 8000; expect leds 0002; expect display \"   1\"; hold BTNU; expect display \"   7\"; \
                 release btnU; set buttons go for 1ms; expect display \"???7\"";
    project
        .sim("--clock 25kHz", steps)
        .success()
        .stderr("note: the top is `meter`, on `basys3` with the pins of `mine/pins.xdc`\n");
    project.run("generate mine --out out").success();
    let lines = METER_PINS.map(|(port, pin)| format!("PACKAGE_PIN {pin} [get_ports {{{port}}}]"));
    has(&project.read("out/mine.xdc"), &lines.each_ref().map(String::as_str));
    has(&project.read("out/mine.xdc"), &["create_clock -name clk -period 10.000 [get_ports clk]"]);
    has(&project.read("out/mine.v"), &["output wire [0:6] seg"]);
}

#[test]
fn a_swapped_pin_looks_as_it_would_on_the_desk() {
    let project = meter(&[("U16", "L1"), ("U2 ", "? "), ("W4", "U2"), ("? ", "W4 ")]);
    project
        .sim("--clock 25kHz", "switches 0001; expect leds 8000; expect display \"1   \"")
        .success();
}

#[test]
fn a_port_with_no_pin_stops_a_build_and_a_stale_line_does_not() {
    let project = meter(&[("{go}", "{goo}")]);
    let reasons = [
        "warning: `mine` has no port `goo`",
        "pins.xdc:2",
        "the input `go` has no pin (did you mean `goo`?)",
    ];
    says(project.run("generate mine").code(1), &reasons);
    assert!(!project.0.path().join("build").exists());
    says(
        project.sim("--clock 25kHz", "set port go 1; expect display \"   7\"").success(),
        &["would stop a build"],
    );

    let project = meter(&[("{an[3]}]", "{an[3]}]\nset_property PACKAGE_PIN V7 [get_ports dp]")]);
    says(
        project.run("generate mine").success(),
        &["warning: `mine` has no port `dp`", "pins.xdc:18"],
    );
}

#[test]
fn a_pin_that_would_be_driven_twice_or_shared_is_refused_at_its_line() {
    for (pin, reason) in [
        ("V16", "the output `lamp[1]` is on pin V16, which the switch SW1 drives"),
        ("U18", "which the button BTNC drives"),
        ("U16", "`lamp[1]` and `lamp[0]` are both on pin U16"),
    ] {
        says(
            meter(&[("E19", pin)]).run("generate mine --board basys3").code(1),
            &[reason, "pins.xdc:6"],
        );
    }
}

#[test]
fn a_design_moves_to_another_board_with_its_meaning_and_says_what_does_not_fit() {
    let project = meter(&[]);
    let reasons = ["are for `basys3`", "reads switch 15", "50% of its speed"];
    says(project.run("generate mine --board de10-lite --out out").success(), &reasons);
    has(
        &project.read("out/mine.qsf"),
        &["PIN_P11 -to clock", "PIN_C10 -to switches", "PIN_A8 -to leds[0]", "PIN_C14 -to hex0[0]"],
    );
    // The second button is a switch there, and each digit is static.
    let steps = "switches 001; expect leds 001; expect display \"     1\"; switches 100; expect display \"     7\"";
    for engine in ["compiled", "icarus"] {
        project.sim(&format!("--board de10-lite --clock 25kHz --engine {engine}"), steps).success();
    }
    says(
        meter(&[("E19", "J1")]).run("generate mine --board de10-lite").code(1),
        &["the output `lamp[1]` has no pin"],
    );
}

#[test]
fn the_makers_names_have_the_pins_own_levels_and_each_clock_its_own_rate() {
    let source = "module lab(input CLOCK_50, CLOCK_27, input [3:0] KEY, output [0:6] HEX7, output [17:0] LEDR);
        reg [8:0] fast = 0, slow = 0; reg [3:0] presses = 0; reg done = 0;
        always @(posedge CLOCK_50) if (fast == 500) done <= 1; else fast <= fast + 1;
        always @(posedge CLOCK_27) if (!done) slow <= slow + 1;
        always @(negedge KEY[1]) presses <= presses + 1;
        assign HEX7 = KEY[0] ? 7'b1111111 : 7'b0000001;
        assign LEDR = {presses, 5'b0, slow};
    endmodule";
    let project = Project::new(&[("lab.v", source)]);
    // In 501 cycles at 50 MHz, 271 begin at 27 MHz. This board's keys do not bounce.
    let steps = "expect leds 10F; hold KEY0; expect display \"0       \"; press key[1]; press KEY1; expect leds 810F";
    project.sim("--board de2", steps).success();
    project.run("generate mine --board de2 --out out").success();
    has(&project.read("out/mine.qsf"), &["PIN_G26 -to KEY[0]", "PIN_L3 -to HEX7[0]"]);
    has(
        &project.read("out/mine.sdc"),
        &["-name CLOCK_50 -period 20.000", "-name CLOCK_27 -period 37.037"],
    );
}

#[test]
fn our_names_are_active_high_and_as_wide_as_the_board() {
    let source = "module mine(input [15:0] switches, input [3:0] buttons, output [15:0] leds, output [7:0] segments, digits);
        assign leds = switches ^ buttons, segments = 8'h86, digits = 8'h20; endmodule";
    let project = Project::new(&[("mine.v", source)]);
    for (board, leds) in [("nexys-a7", "8001"), ("de2-115", "0008001")] {
        let steps = format!(
            "set switches 8000; set buttons 1 for 1ms; expect leds {leds}; expect display \"  1?     \""
        );
        project
            .sim(
                &format!("--board {board} --clock 25kHz"),
                &steps.replace("1?", if board == "de2-115" { "1" } else { "1." }),
            )
            .success();
    }
    let lacks = [
        "`mine` reads switches 8 to 15, and this board has eight",
        "`mine` drives digit 3, and this board has four",
    ];
    project.write("small.toml", include_str!("../../released/boards/basys3.toml"));
    says(project.run("generate mine --board small.toml").success(), &lacks);
}

#[test]
fn names_that_leave_an_input_over_give_bare_ports_and_stop_a_build_with_the_nearest() {
    let project = Project::new(&[(
        "echo.v",
        "module echo(input clock, rx, output tx); assign tx = rx; endmodule",
    )]);
    let reason = "the input `rx` has no pin (did you mean";
    says(project.run("build mine --board icestick").code(1), &[reason, "`uart_rx`", "--pins"]);
    says(
        project.sim("--board icestick", "type \"hi\"; expect console \"hi\"").success(),
        &[reason, "bare ports"],
    );
    project.run("build mine").code(2);
}

#[test]
fn a_design_with_no_clock_and_an_inout_is_built() {
    let source = "module pad(input enable, inout line, output seen); assign line = enable ? 1'b0 : 1'bz, seen = line; endmodule";
    let project = Project::new(&[("pad.v", source)]);
    project.write("pad.pcf", "set_io enable 78\nset_io -pullup yes line 79\nset_io seen 99\n");
    project.sim("--pins pad.pcf", "expect leds 01; set port enable 1; expect leds 00").success();
    project.run("build mine --pins pad.pcf --out out").success();
    has(&project.read("out/mine.v"), &["inout wire line"]);
    has(&project.read("out/mine.pcf"), &["set_io -pullup yes line 79"]);
}

#[test]
fn a_pll_sets_the_rate_and_ties_its_design_to_its_family() {
    let source = "module quick(input clock, output [4:0] leds);
        wire fast; reg [18:0] count = 0;
        SB_PLL40_CORE #(.FEEDBACK_PATH(\"SIMPLE\"), .DIVR(0), .DIVF(63), .DIVQ(5), .FILTER_RANGE(1))
            pll(.REFERENCECLK(clock), .PLLOUTCORE(fast), .RESETB(1'b1), .BYPASS(1'b0));
        always @(posedge fast) count <= count + 1;
        assign leds = count[18:14];
    endmodule";
    let project = Project::new(&[("quick.v", source)]);
    // In 50 ms at 24 MHz, the count goes round twice and reaches 151,424.
    project.sim("--board icestick", "expect leds 09").success();
    project.run("generate mine --board icestick --out out").success();
    has(&project.read("out/mine.v"), &["SB_PLL40_CORE"]);
    says(project.run("generate mine --board basys3").code(1), &["SB_PLL40_CORE", "quick.v:"]);
}

#[test]
fn the_makers_names_choose_a_board_to_simulate_on_but_none_to_build_for() {
    let text = "module top(input MAX10_CLK1_50, input [9:0] SW, output [9:0] LEDR); assign LEDR = SW; endmodule";
    let project = Project::new(&[("top.v", text)]);
    says(project.sim("", "wait 1ms").success(), &["on `de10-lite` by the names of its ports"]);
    says(project.run("build mine").failure(), &["--board"]);
}

#[test]
fn a_spare_settings_file_is_no_rival_of_the_project() {
    let settings = |top: &str, more: &str| {
        format!(
            "set_global_assignment -name TOP_LEVEL_ENTITY {top}\n{more}\n\
                 set_location_assignment PIN_AB12 -to a\nset_location_assignment PIN_V16 -to y\n"
        )
    };
    let own = settings("top", "set_global_assignment -name VERILOG_FILE top.v");
    let text = "module top(input a, output y); assign y = a; endmodule";
    for (spare, revision) in
        [(settings("DE1_SoC", ""), ""), (own.clone(), "PROJECT_REVISION = \"a\"")]
    {
        let files = [("top.v", text), ("a.qsf", &own), ("b.qsf", &spare), ("a.qpf", revision)];
        says(Project::new(&files).sim("", "wait 1 cycle").success(), &["a.qsf`, on `de1-soc`"]);
    }
}
