//! Verilog and VHDL in one design.

use super::{Bench, IEEE, read};

const ADDER: &str =
    "module Adder #(parameter WIDTH = 2, STEP = 1, MODE = \"add\") (clk, A, Y, pin);
    input clk; input [WIDTH - 1:0] A; output reg [WIDTH - 1:0] Y; inout pin;
    always @(posedge clk) Y <= MODE == \"add\" ? A + STEP + pin : A - STEP;
    assign pin = A[0] ? 1'b0 : 1'bz; endmodule";

fn scaler() -> String {
    format!(
        "{IEEE} entity scaler is generic (width, times : integer := 2; negate : boolean := false);
           port (a : in unsigned(width - 1 downto 0); y : out unsigned(width - 1 downto 0); pin : inout std_logic); end;
         architecture a of scaler is signal product : unsigned(width - 1 downto 0); begin
           product <= resize(a * times, width); y <= not product when negate and pin = '1' else product;
           pin <= '0' when a(1) = '1' else 'Z'; end;"
    )
}

#[test]
fn vhdl_uses_verilog_through_a_component_or_directly() {
    let top = format!(
        "{IEEE} entity top is port (clk : in std_logic; a : in std_logic_vector(7 downto 0);
           up, down : out std_logic_vector(7 downto 0); pins : inout std_logic_vector(1 downto 0)); end;
         architecture a of top is
           component adder generic (width : natural; step : integer := 5);
             port (clk : in std_logic; a : in std_logic_vector(width - 1 downto 0);
               y : out std_logic_vector(width - 1 downto 0); pin : inout std_logic); end component;
         begin
           one : adder generic map (8) port map (clk, a, up, pins(0));
           two : entity work.adder generic map (WIDTH => 8, STEP => -3, MODE => \"sub\")
             port map (clk => clk, A => a, Y => down, pin => pins(1));
         end;"
    );
    let mut bench =
        Bench::new(&read(&[("top.vhd", &top), ("adder.v", ADDER)]).unwrap(), &[("clk", 1)]);
    let seen = [20, 21].map(|a| {
        bench.set(&[("a", a), ("pins.pull", 3)]).tick(1);
        ["up", "down", "pins", "one.Y"].map(|it| bench.get(it))
    });
    assert_eq!(seen, [[26, 23, 3, 26], [26, 24, 0, 26]]);
}

#[test]
fn verilog_uses_vhdl_by_name_or_by_position() {
    let top = "module middle(input [7:0] a, output [7:0] y, inout pin);
          Scaler #(.WIDTH(8), .times(3), .negate(1)) one(.A(a), .y(y), .pin(pin)); endmodule
        module top(input [7:0] a, output [7:0] wide, output [3:0] narrow, inout [1:0] pins);
          middle m(a, wide, pins[0]); scaler #(4, 2) two(a[3:0], narrow, pins[1]); endmodule";
    let mut bench = Bench::new(&read(&[("top.v", top), ("scaler.vhd", &scaler())]).unwrap(), &[]);
    let seen = [5, 6].map(|a| {
        bench.set(&[("a", a), ("pins.pull", 3)]);
        ["wide", "narrow", "pins", "m.one.product"].map(|it| bench.get(it))
    });
    assert_eq!(seen, [[240, 10, 3, 15], [18, 12, 0, 18]]);
}

#[test]
fn a_wrong_port_or_an_endless_design_is_refused_with_its_place() {
    let top = "module top(input a, output y);\nscaler u(.a(a), .z(y)); endmodule";
    let error = read(&[("top.v", top), ("scaler.vhd", &scaler())]).err().unwrap().to_string();
    assert!(error.contains("`scaler` has no port `z`") && error.contains("top.v:2"), "{error}");
    let inner = format!(
        "{IEEE} entity inner is port (a : in std_logic; y : out std_logic); end;
         architecture a of inner is begin u : entity work.top port map (a, y); end;"
    );
    let top = "module top(input a, output y); inner u(a, y); endmodule";
    let error = read(&[("top.v", top), ("inner.vhd", &inner)]).err().unwrap().to_string();
    assert!(error.contains("contains itself"), "{error}");
}
