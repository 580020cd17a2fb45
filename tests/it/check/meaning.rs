//! What counts as a difference, and what does not.

use super::{COUNTER, COUNTER_IN_VHDL, Lab};

#[test]
fn another_language_encoding_and_start_value_are_no_difference() {
    let lab = Lab::new(COUNTER);
    assert_eq!(lab.reference.summary(), "clock `clk`; reset `rst`, active high");
    lab.proves(COUNTER_IN_VHDL);
    Lab::new(COUNTER_IN_VHDL).proves(COUNTER);
}

#[test]
fn a_difference_is_told_in_words_and_as_the_shortest_script() {
    let lab = Lab::new(COUNTER);
    let found = lab.refutes(&lab.changed("q == 9 ?", "q == 10 ?"));
    assert_eq!(
        found.to_string(),
        "in cycle 10 after reset, with rst = 0, en = 1: `q` should be 0 (0b0000), but is 10 (0b1010)"
    );
    assert_eq!(
        found.script.unwrap(),
        "board none\nset port clk 0\nset port rst 1\nset port en 0\nwait 1cycle\n\
         set port rst 0\nset port en 1\nwait 10cycles\nexpect port q 0\n"
    );
}

#[test]
fn the_kind_of_reset_the_edge_and_mealy_for_moore_are_seen() {
    let lab = Lab::new(COUNTER);
    for (from, to) in [
        ("posedge clk", "posedge clk or posedge rst"),
        ("posedge clk", "negedge clk"),
        ("posedge clk", "posedge en"),
        ("if (rst) q <= 0; else", ""),
        ("if (rst)", "if (rst && en)"),
        ("top = q == 9", "top = q == 9 && en"),
        ("top = q == 9", "top = q == 9 && !clk"),
    ] {
        lab.script_for(from, to);
    }
    Lab::new(&lab.changed("posedge clk", "posedge clk or posedge rst")).refutes(COUNTER);
}

#[test]
fn a_reset_is_found_by_what_it_does() {
    for (ports, logic, found) in [
        (
            "input reset",
            "@(posedge clk) if (!reset) q <= 5; else q <= q + d",
            "`reset`, active low",
        ),
        ("input go", "@(posedge clk) if (go) q <= q + d; else q <= 5", "`go`, active low"),
        (
            "input [2:1] KEY",
            "@(posedge clk, negedge KEY[2]) if (!KEY[2]) q <= 5; else q <= d",
            "`KEY[2]`, active low",
        ),
        ("input first", "@(posedge clk) q <= first ? 5 : d", "no reset"),
    ] {
        let text = format!(
            "module m(input clk, {ports}, input [3:0] d, output reg [3:0] q); always {logic}; endmodule"
        );
        let lab = Lab::new(&text);
        assert!(lab.reference.summary().contains(found), "{}", lab.reference.summary());
        let starts_elsewhere =
            lab.compare(&lab.changed("always", "initial q = 9; always")).unwrap();
        assert_eq!(starts_elsewhere.proved(), found != "no reset", "{starts_elsewhere}");
    }
}

#[test]
fn latches_ripple_clocks_memories_and_two_clocks_mean_what_they_do_in_the_engine() {
    let latch =
        Lab::new("module m(input g, input d, output reg q); always @* if (g) q = d; endmodule");
    latch.proves("module m(input g, input d, output q); reg n = 1; always @* if (g) n = !d; assign q = !n; endmodule");
    latch.script_for("@* if (g) q = d", "@(posedge g) q <= d");

    let counter = Lab::new(
        "module m(input clk, output reg [4:0] q); always @(posedge clk) q <= q + 1; endmodule",
    );
    let ripple = "module m(input clk, output [4:0] q); wire [5:0] c = {q, !clk}; genvar i;
        for (i = 0; i < 5; i = i + 1) begin : g reg t; always @(negedge c[i]) t <= !t; assign q[i] = t; end endmodule";
    counter.proves(ripple);
    counter.refutes(&ripple.replace("{q, !clk}", "{q ^ 5'd8, !clk}"));

    let ram = Lab::new(
        "module m(input wclk, input rclk, input we, input [2:0] wa, input [2:0] ra, input [3:0] d, output reg [3:0] q);
            reg [3:0] cells [0:7];
            always @(posedge wclk) if (we) cells[wa] <= d;
            always @(posedge rclk) q <= cells[ra];
        endmodule",
    );
    ram.proves(&ram.changed("cells[wa]", "cells[~wa]").replace("cells[ra]", "cells[~ra]"));
    ram.script_for("posedge rclk", "posedge wclk");
    ram.script_for("if (we)", "if (we && (wa != 5 || d != 9))");
}

#[test]
fn a_chain_of_carries_in_one_vector_is_no_loop() {
    Lab::new("module m(input [99:0] a, b, output [100:0] y); assign y = a + b; endmodule").proves(
        "module m(input [99:0] a, b, output [100:0] y);
            wire [100:0] c = {a & b | (a ^ b) & c[99:0], 1'b0};
            assign y = c ^ a ^ b;
        endmodule",
    );
}

#[test]
fn a_loop_that_never_rests_is_refused() {
    let lab = Lab::new("module m(input a, output y); assign y = a; endmodule");
    let error = lab.compare(&lab.changed("= a", "= a && !y")).unwrap_err();
    assert!(error.to_string().contains("does not settle"), "{error}");
}

const DECODER: &str = "
module m(input [3:0] d, output reg [3:0] y);
    always @* case (d)
        0: y = 3; 1: y = 9; 2: y = 4; 3: y = 0; 4: y = 7; 5: y = 1; 6: y = 8; 7: y = 2; 8: y = 5;
        9: y = 4'b1x0x;
        default: y = 4'bx;
    endcase
endmodule";

#[test]
fn any_value_is_right_where_the_reference_is_unknown_and_only_there() {
    let lab = Lab::new(DECODER);
    lab.proves(&lab.changed("4'b1x0x", "13").replace("4'bx", "d"));
    let found = lab.refutes(&lab.changed("4'b1x0x", "15"));
    assert_eq!(found.to_string(), "with d = 9: `y` should be 0b1x0x, but is 15 (0b1111)");

    let unknown = lab.refutes(&lab.changed("3: y = 0", "3: y = 4'bx"));
    assert_eq!(unknown.to_string(), "with d = 3: `y` should be 0 (0b0000), but is x");
    assert_eq!(unknown.script, None);
    lab.script_for("4: y = 7", "4: y = 4'bx");
}

#[test]
fn an_unknown_value_comes_from_vhdl_from_gaps_and_through_registers() {
    let plain = |value: &str| {
        format!("module m(input [1:0] a, b, output [1:0] y); assign y = {value}; endmodule")
    };
    let vhdl = Lab::new(
        "library ieee; use ieee.std_logic_1164.all;
        entity m is port (a, b : in std_logic_vector(1 downto 0); y : out std_logic_vector(1 downto 0)); end;
        architecture r of m is begin with a select y <= b when \"00\", \"-1\" when \"01\", \"XX\" when others; end;",
    );
    vhdl.proves(&plain("a ? 3 : b"));
    vhdl.refutes(&plain("a ? 2 : b"));
    Lab::new(&plain("a / b")).proves(&plain("b ? a / b : 3"));
    Lab::new(&plain("a[b]")).proves(&plain("b[1] | a[b[0]]"));

    let lab = Lab::new(&COUNTER.replace("q == 9 ? 0", "q == 9 ? 4'bx"));
    lab.proves(&lab.changed("4'bx", "7"));
    lab.script_for("if (rst)", "if (rst && q != 9)");
    let never = Lab::new(&COUNTER.replace("top = q == 9", "top = ^q === 1'bx ? 1'bx : q == 9"));
    never.proves(COUNTER);
    never.refutes(&COUNTER.replace("top = q == 9", "top = q == 9 || q == 0"));
}

#[test]
fn letting_go_of_a_port_is_not_driving_it_low() {
    let buffer =
        Lab::new("module m(input en, input a, output y); assign y = en ? a : 1'bz; endmodule");
    let gate = buffer.changed("1'bz", "1'b0");
    buffer.proves(&buffer.changed("en ? a : 1'bz", "!en ? 1'bz : a"));
    assert!(!buffer.reference.compare(super::Source::new(&gate).load().unwrap()).unwrap().proved());
    assert_eq!(Lab::new(&gate).refutes(&buffer.text).script, None);
}

#[test]
fn a_slip_on_one_input_in_billions_or_after_a_thousand_events_is_found() {
    let adder =
        Lab::new("module m(input [31:0] a, b, output [31:0] y); assign y = a + b; endmodule");
    adder.proves(&adder.changed("a + b", "(a ^ b) + ((a & b) << 1)"));
    let script = adder.script_for("a + b", "a + b + ((a ^ (a >> 7)) == 32'hC0FFEE11)");
    assert!(script.contains("set port b 0x0\n"), "{script}");

    let total = Lab::new(
        "module m(input clk, rst, key, input [15:0] d, output reg [15:0] sum);
            reg was; reg [11:0] n;
            always @(posedge clk) begin
                was <= key;
                if (rst) {n, sum} <= 0; else if (key && !was) begin n <= n + 1; sum <= sum + d; end
            end
        endmodule",
    );
    let script = total.script_for("sum + d;", "sum + d + (n == 1000);");
    assert_eq!(script.matches("set port key 1").count(), 1001);
}

#[test]
fn a_script_drives_the_bare_ports_whatever_they_are_called() {
    let controller = Lab::new(include_str!("../../../templates/controller.v"));
    controller.proves(include_str!("../../../templates/controller.vhd"));
    controller.script_for("add != pass", "add || pass");
    let serial =
        Lab::new("module m(input rx, output reg y); always @(negedge rx) y <= !y; endmodule");
    serial.script_for("!y", "1");
    Lab::new(include_str!("../referee/designs/first_course.v"))
        .script_for("assign leds = ", "assign leds = ~");
}

#[test]
fn every_port_that_is_amiss_is_named() {
    let lab = Lab::new(COUNTER);
    let wrong = COUNTER.replace("top", "tops").replace("[3:0]", "[4:0]").replace("rst", "clear");
    assert_eq!(
        lab.compare(&wrong).unwrap_err().to_string(),
        "the input `rst` is missing\n\
         `q` has 5 bits, and should have 4\n\
         the output `top` is missing; is it misspelt as `tops`?\n\
         the reference has no input `clear`\n\
         the ports must be: input clk, input rst, input en, output q (4 bits), output top"
    );
    lab.proves(&lab.changed("output top);", "output top, output debug); assign debug = en;"));
}
