//! Buffers and I/O cells, against yosys's models of them.

use super::{Bench, folder, read, run};
use crate::netlist::Direction;

/// What `design` shows after each of 100 cycles, with yosys's `library` of cells.
fn with_yosyss_cells(design: &str, library: &str) -> Vec<String> {
    let bench = "module bench; reg clk = 0; reg [15:0] n = 1; wire [7:0] pins, heard;
        assign (weak0, weak1) pins = n[15:8]; top dut(.clk(clk), .in(n[7:5]), .pins(pins), .heard(heard));
        initial repeat (100) begin n = n * 25173 + 13849; #1 clk = 1; #1 clk = 0; #1 $display(\"%b\", {pins, heard}); end
        endmodule";
    let desk = folder(&[("a.v", design), ("b.v", bench)]);
    run(&desk, "yosys", &["-q", "-p", &format!("write_file cells.v +/{library}/cells_sim.v")]);
    run(
        &desk,
        "iverilog",
        &["-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "-s", "bench", "cells.v", "a.v", "b.v"],
    );
    run(&desk, "vvp", &["-n", "a.out"]).lines().map(String::from).collect()
}

fn hold(body: &str, library: &str) -> crate::hdl::Module {
    let design = format!(
        "module top(input clk, input [2:0] in, inout [7:0] pins, output [7:0] heard); {body} endmodule"
    );
    let (module, wanted) =
        (read(&[("a.v", &design)]).unwrap(), with_yosyss_cells(&design, library));
    let (mut bench, mut n) = (Bench::new(&module, &[("clk", 1)]), 1);
    let step = |_| {
        n = (n * 25173 + 13849) % 65536;
        bench.set(&[("in", n >> 5 & 7), ("pins.pull", n >> 8)]).tick(1);
        format!("{:08b}{:08b}", bench.get("pins"), bench.get("heard"))
    };
    // yosys's registers start unknown.
    assert_eq!(Vec::from_iter((0..100).map(step))[10..], wanted[10..]);
    assert_eq!(with_yosyss_cells(&module.verilog("top"), library)[10..], wanted[10..]);
    module
}

#[test]
fn sb_io_has_each_kind_of_input_and_output() {
    let kinds = ["000001", "000000", "011001", "101001", "010100", "110101", "011101", "010001"];
    let pad = |(bit, kind): (usize, &&str)| {
        format!(
            "SB_IO #(.PIN_TYPE(6'b{kind}), .PULLUP(1'b{})) pad{bit}(.PACKAGE_PIN(pins[{bit}]), .INPUT_CLK(spread),
               .OUTPUT_CLK(spread), .CLOCK_ENABLE(1'b1), .D_OUT_0(in[0]), .D_OUT_1(in[1]), .OUTPUT_ENABLE(in[2]),
               .D_IN_0(heard[{bit}]));\n",
            u8::from(bit == 0 || bit == 3)
        )
    };
    let buffer =
        "wire spread; SB_GB b(.USER_SIGNAL_TO_GLOBAL_BUFFER(clk), .GLOBAL_BUFFER_OUTPUT(spread));";
    let module =
        hold(&(buffer.to_owned() + &String::from_iter(kinds.iter().enumerate().map(pad))), "ice40");
    assert_eq!(module.ports[2].pulled_up, [0, 3]);
    assert!(module.check_family(None).is_err());
}

#[test]
fn amds_buffers_pass_drive_and_let_go() {
    let body = "wire spread, raw; reg [4:0] count = 0; IBUF a(.I(clk), .O(raw)); BUFG b(.I(raw), .O(spread));
        always @(posedge spread) count <= count + in; assign heard[7:3] = count;
        IOBUF c[2:0](.IO(pins[2:0]), .I(count[2:0]), .T(in), .O(heard[2:0]));
        OBUF #(.IOSTANDARD(\"LVCMOS33\")) d(.I(in[0]), .O(pins[3])); OBUFT e(.I(in[0]), .T(in[1]), .O(pins[4]));";
    let module = hold(body, "xilinx");
    assert_eq!(module.ports[2].direction, Direction::InOut);
    module.check_family(None).unwrap();
}

#[test]
fn a_clock_may_be_gated_or_sent_out_at_both_edges() {
    let text = "module top(input clk, on, input [1:0] d, output q, heard, inout pin, output reg [7:0] count);
        reg open = 0; always @(posedge clk) open <= on;
        wire gated, spread; BUFGCE b(.I(clk), .CE(open), .O(gated)); always @(posedge gated) count <= count + 1;
        ODDR #(.DDR_CLK_EDGE(\"SAME_EDGE\")) o(.C(clk), .D1(d[0]), .D2(d[1]), .Q(q));
        SB_GB_IO #(.PIN_TYPE(6'b000001)) g(.PACKAGE_PIN(pin), .GLOBAL_BUFFER_OUTPUT(spread), .D_IN_0(heard));
        endmodule";
    let mut bench = Bench::new(&read(&[("a.v", text)]).unwrap(), &[]);
    let cycle = |(on, d)| {
        bench.set(&[("on", on), ("d", d), ("pin", on)]);
        let [high, low] = [1, 0].map(|level| bench.set(&[("clk", level)]).get("q"));
        [high, low, bench.get("count"), bench.get("spread") & bench.get("heard")]
    };
    let seen = [(1, 1), (1, 2), (0, 3), (0, 0)].map(cycle);
    assert_eq!(seen, [[1, 0, 0, 1], [0, 1, 1, 1], [1, 1, 2, 0], [0, 0, 2, 0]]);
}

#[test]
fn amds_luts_flip_flops_and_shift_registers_are_as_yosys_has_them() {
    hold(
        "wire carry; assign pins[7] = in[0] ? in[1] : 1'bz;
        LUT3 #(.INIT(8'hB2)) a(.O(heard[0]), .I0(in[0]), .I1(in[1]), .I2(in[2]));
        LUT6 #(.INIT(64'h0123456789ABCDEF)) b(.O(heard[1]), .I0(in[0]), .I1(in[1]), .I2(in[2]), .I3(pins[0]), .I4(pins[1]), .I5(pins[2]));
        FDRE c(.Q(heard[2]), .C(clk), .CE(in[0]), .D(in[1]), .R(pins[0]));
        FDSE d(.Q(heard[3]), .C(clk), .CE(in[0]), .D(in[1]), .S(pins[0]));
        FDCE e(.Q(heard[4]), .C(clk), .CE(in[0]), .D(in[1]), .CLR(in[2]));
        FDPE f(.Q(heard[5]), .C(clk), .CE(in[0]), .D(in[1]), .PRE(in[2]));
        MUXCY g(.O(carry), .CI(in[0]), .DI(in[1]), .S(in[2])); XORCY h(.O(heard[6]), .CI(carry), .LI(pins[3]));
        SRL16E #(.INIT(16'h8421)) i(.Q(heard[7]), .A0(in[0]), .A1(in[1]), .A2(pins[0]), .A3(pins[1]), .CE(in[2]), .CLK(clk), .D(pins[4]));",
        "xilinx",
    );
}
