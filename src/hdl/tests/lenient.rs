//! What the vendors' tools accept beyond the standards, or beyond what yosys and GHDL do.

use super::{Bench, IEEE, read};

#[test]
fn verilog_as_vivado_and_quartus_take_it() {
    let (open, close) = ("`SAME(".repeat(70), ")".repeat(70));
    let nested = format!("\n`define SAME(x) x\nalways @* y = {open}a + 2{close};");
    let cases = [
        ("always @(posedge clk) y <= a + 0'h00000002;", 0),
        (
            "reg [7:0] words [0:1023]; wire [7:0] sum; always @(posedge clk) words[a] <= a;
             plus_two u(words[5], sum); always @* y = sum;",
            0,
        ),
        (
            "always_ff @(posedge clk) begin automatic logic [7:0] one = 1, sum; sum = a + one; y <= sum + one; end",
            0,
        ),
        (
            "reg [7:0] one = 1; logic [7:0] two = one + 1; always @(posedge clk) begin y <= a + two; two <= 0; end",
            0,
        ),
        ("always @(negedge rst, posedge set, posedge clk) if (set) y <= 0; else y <= a + 2;", 1),
        ("plus_two u(.a(a)); always @* y = u.y;", 0),
        (&*nested, 0),
    ];
    for (body, warnings) in cases {
        let text = format!(
            "module plus_two(input [7:0] a, output [7:0] y); assign y = a + 2; endmodule
             module top(input clk, rst, set, input [7:0] a, output reg [7:0] y); {body} endmodule"
        );
        let module = read(&[("a.sv", &text)]).unwrap();
        let seen = Bench::new(&module, &[("clk", 1)]).set(&[("a", 5)]).tick(1).get("y");
        assert_eq!((seen, module.warnings.len()), (7, warnings), "{body}");
    }
}

#[test]
fn an_integer_port_may_have_another_range_than_its_signal() {
    let text = format!(
        "entity inner is port (a : in integer range 0 to 6; y : out integer); end;
         architecture a of inner is begin y <= a + 2; end;
         {IEEE} entity top is port (a : in unsigned(2 downto 0); y : out unsigned(3 downto 0)); end;
         architecture a of top is signal wide : integer; signal narrow : integer range 0 to 8; begin
           wide <= to_integer(a); y <= to_unsigned(narrow, 4);
           u : entity work.inner port map (a => wide, y => narrow); end;"
    );
    assert_eq!(Bench::new(&read(&[("a.vhd", &text)]).unwrap(), &[]).set(&[("a", 6)]).get("y"), 8);
}
