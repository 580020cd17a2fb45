//! Scripts on a design's bare ports.

use super::{Project, says};

const ADDER: &str =
    "module adder(input [79:0] a, input [4:1] b, output [80:0] sum); assign sum = a + b; endmodule";

#[test]
fn a_design_with_no_clock_answers_in_no_time_at_any_width_on_each_engine() {
    let project = Project::new(&[("adder.v", ADDER)]);
    let steps = "expect port sum 0; set port a 0xFFFF_FFFF_FFFF_FFFF_FFFF; SET PORT B 0b10; \
                 expect port sum 0x100000000000000000001; set port b[4] 1; expect port b 10; expect port sum[3] 1";
    for engine in ["compiled", "icarus", "verilator"] {
        project
            .sim(&format!("--engine {engine}"), steps)
            .success()
            .stdout("ok: 4 expectations held in 0 cycles\n");
    }
}

#[test]
fn a_step_that_does_not_suit_the_ports_is_refused_at_its_line() {
    let project = Project::new(&[("adder.v", ADDER)]);
    for (step, reason) in [
        ("set port b 16", "16 does not fit `b`, which has 4 bits"),
        ("set port sum 1", "`sum` is an output"),
        ("expect port summ 0", "did you mean `sum`?"),
        ("expect port sum 17", "expected port sum to be 17 (0x11), but it is 0"),
        ("press 1", "put it on a board with `--board`"),
        ("expect leds 00", "has no LEDs"),
    ] {
        says(project.sim("", &format!("wait 1 cycle;{step}")).code(1), &[reason, "steps.txt:2"]);
    }
}

const EDGES: &str =
    "module edges(input fast, slow, output reg [3:0] rises = 0, falls = 0, others = 0);
    always @(posedge fast) rises <= rises + 1;
    always @(negedge fast) falls <= rises;
    always @(posedge slow) others <= others + 1;
endmodule";

#[test]
fn a_wait_gives_every_clock_its_edges_and_a_script_may_give_them_one_by_one() {
    let project = Project::new(&[("edges.v", EDGES)]);
    let waiting = "wait 3cycles; expect port rises 3; expect port falls 3; expect port others 3";
    let by_hand = "set port fast 1; expect port rises 1; expect port falls 0; set port fast 0; expect port falls 1; \
                   expect port others 0; set port fast 1; wait 2cycles; expect port rises 4; expect port others 2";
    for engine in ["compiled", "icarus"] {
        project.sim(&format!("--engine {engine}"), waiting).success();
        project.sim(&format!("--engine {engine} --vcd {engine}.vcd"), by_hand).success();
    }
    assert!(project.read("compiled.vcd").lines().filter(|line| line.starts_with('#')).count() >= 8);
}

#[test]
fn an_inout_shows_the_outside_until_the_design_drives_it() {
    let pad = "module pad(input enable, inout [1:0] line, output [1:0] seen);
        assign line = enable ? 2'b10 : 2'bz; assign seen = line; endmodule";
    let steps = "set port line 1; expect port seen 1; set port enable 1; expect port line 2; expect port seen 2";
    for engine in ["compiled", "icarus"] {
        Project::new(&[("pad.v", pad)]).sim(&format!("--engine {engine}"), steps).success();
    }
}

#[test]
fn a_pull_up_that_the_design_turns_on_holds_its_pin_high() {
    let text = "module top(input key, output seen);
                  SB_IO #(.PIN_TYPE(6'b0000_01), .PULLUP(1)) pad(.PACKAGE_PIN(key), .D_IN_0(seen));
                endmodule";
    let project = Project::new(&[("top.v", text)]);
    project.sim("", "expect port seen 1; set port key 0; expect port seen 0").success();
}
