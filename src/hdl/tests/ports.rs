//! The list of ports, and tri-state pads.

use super::{Bench, IEEE, folder, on_icarus, read, run};
use crate::hdl::Module;
use crate::netlist::Direction::{self, InOut, Input, Output};

fn listed(module: &Module) -> Vec<(&str, Direction, Vec<i64>, bool)> {
    module
        .ports
        .iter()
        .map(|it| (&*it.name, it.direction, it.indices.clone(), it.is_clock))
        .collect()
}

#[test]
fn ports_keep_their_order_and_indices() {
    let verilog = "module top(output reg [0:2] z, input clk, inout [5:4] spare, input [0:0] one,
                     input [1:-1] unused, inout heard);
                   wire low = ~clk; always @(posedge low) z <= {one, heard}; endmodule";
    let vhdl = format!(
        "{IEEE} entity top is generic (n : integer := 5; m : integer := 4); port (
           z : out std_logic_vector(0 to n - 3); clk : in std_logic;
           spare : inout std_logic_vector(n downto m); one : in unsigned(0 downto 0);
           unused : in signed(1 downto -1 + 2); heard : inout std_logic); end;
         architecture a of top is begin z <= '0' & one(0) & heard when falling_edge(clk); end;"
    );
    for (file, unused) in [(("a.v", verilog), vec![-1, 0, 1]), (("a.vhd", &vhdl), vec![1])] {
        let module = read(&[file]).unwrap();
        let wanted = [
            ("z", Output, vec![2, 1, 0], false),
            ("clk", Input, vec![], true),
            ("spare", InOut, vec![4, 5], false),
            ("one", Input, vec![0], false),
            ("unused", Input, unused, false),
            ("heard", Input, vec![], false),
        ];
        assert_eq!(listed(&module), wanted);
        let error = module.error_at_port(&module.ports[5], "no pin", "give it one");
        assert_eq!(error.line(), if file.0 == "a.v" { 2 } else { 4 }, "{error}");
    }
}

const PADS: &str = "
    module driver(input on, value, inout pin, output heard);
      assign pin = on ? value : 1'bz; assign heard = pin;
    endmodule
    module top(input clk, input [1:0] on, value, inout [3:0] io, output [1:0] heard, output bus);
      reg late = 1'bz;
      always @(posedge clk) late <= on[1] ? value[1] : 1'bz;
      driver d(on[0], value[0], io[0], heard[0]);
      assign io[1] = late, io[2] = ~io[3], heard[1] = io[1];
      assign bus = on == 2 ? value[0] : 1'bz;
      assign bus = on != 2 ? value[1] : 1'bz;
    endmodule";

const PADS_IN_VHDL: &str = "
    entity driver is port (en, value : in std_logic; pin : inout std_logic; heard : out std_logic); end;
    architecture a of driver is begin pin <= value when en = '1' else 'Z'; heard <= pin; end;
    library ieee; use ieee.std_logic_1164.all;
    entity top is port (clk : in std_logic; en, value : in std_logic_vector(1 downto 0);
      io : inout std_logic_vector(3 downto 0); heard : out std_logic_vector(1 downto 0)); end;
    architecture a of top is signal late : std_logic := 'Z'; begin
      process (clk) begin if rising_edge(clk) then
        if en(1) = '1' then late <= value(1); else late <= 'Z'; end if;
      end if; end process;
      d : entity work.driver port map (en(0), value(0), io(0), heard(0));
      io(1) <= late; io(2) <= not io(3); heard(1) <= io(1);
    end;";

/// `io` and `heard` before each of 64 edges, with weak drivers outside.
fn pads_on_icarus(design: &str, enable: &str) -> Vec<u64> {
    on_icarus(&format!(
        "{design} module bench; reg clk = 0; reg [7:0] n = 0; wire [3:0] io; wire [1:0] heard;
         assign (weak0, weak1) io = n[7:4];
         top dut(.clk(clk), .{enable}(n[1:0]), .value(n[3:2]), .io(io), .heard(heard));
         initial repeat (64) begin n = n * 5 + 39; #1 $display({{io, heard}}); clk = 1; #1 clk = 0; end
         endmodule"
    ))
}

#[test]
fn a_pad_is_driven_from_inside_or_outside_bit_by_bit() {
    let wanted = pads_on_icarus(PADS, "on");
    assert_eq!(wanted.len(), 64);
    for (file, enable) in
        [(("a.v", PADS), "on"), (("a.vhd", &format!("{IEEE}{PADS_IN_VHDL}")), "en")]
    {
        let module = read(&[file]).unwrap();
        let both_ways = module.ports.iter().filter(|it| it.direction == InOut);
        assert_eq!(Vec::from_iter(both_ways.map(|it| &it.name)), ["io"]);
        let (mut bench, mut n) = (Bench::new(&module, &[("clk", 1)]), 0);
        let step = |_| {
            n = (n * 5 + 39) % 256;
            bench.set(&[(enable, n & 3), ("value", n >> 2 & 3), ("io.pull", n >> 4)]);
            let seen = bench.get("io") << 2 | bench.get("heard");
            bench.tick(1);
            seen
        };
        assert_eq!(Vec::from_iter((0..64).map(step)), wanted, "{}", file.0);
        assert_eq!(pads_on_icarus(&module.verilog("top"), enable), wanted, "{}", file.0);
    }
}

#[test]
fn synthesis_keeps_the_tri_state_drivers() {
    let inner = read(&[("a.v", PADS)]).unwrap().verilog("inner");
    let outer = "module top(input c, input [1:0] on, value, inout [3:0] pins, output [1:0] heard);
                 inner u(.clk(c), .on(on), .value(value), .io(pins), .heard(heard)); endmodule";
    let script = "read_verilog a.v; synth_ice40 -top top; select -assert-count 2 t:$_TBUF_";
    run(&folder(&[("a.v", &(inner + outer))]), "yosys", &["-q", "-p", script]);
}

#[test]
fn an_output_that_can_be_z_shows_its_pull() {
    let bodies = [
        "assign y = a[0] ? 2'b10 : 2'bzz;",
        "assign y = 2'bzz; assign y = a == 1 ? 2'b10 : 2'bzz;",
        "reg [1:0] r; assign y = r; always @* case (a) 1: r = 2; 2: r = 0; 3: r = 1; 4: r = 3;
           5: r = 2; 6: r = 0; 7: r = 1; 8: r = 3; 9: r = 1; default: r = 2'bzz; endcase",
    ];
    for body in bodies {
        let text = format!("module top(input [3:0] a, output [1:0] y); {body} endmodule");
        let mut bench = Bench::new(&read(&[("a.v", &text)]).unwrap(), &[]);
        let seen = [0, 1].map(|a| bench.set(&[("a", a), ("y.pull", 1)]).get("y"));
        assert_eq!(seen, [1, 2], "{body}");
    }
}
