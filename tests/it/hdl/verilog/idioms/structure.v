// Modules, parameters and the preprocessor.

//= ports in the style of 1995
module counter(clock, clear, q);
  parameter n = 4;
  input clock, clear; output [n - 1:0] q; reg [n - 1:0] q;
  always @(posedge clock) if (clear) q <= 0; else q <= q + 1;
endmodule
//-
counter #(5) wide(clock, reset, leds[4:0]);
counter narrow(.q(leds[7:5]), .clear(reset), .clock(clock));
defparam narrow.n = 3;

//= array of instances
module swap(input [1:0] a, output [1:0] y); assign y = {a[0], a[1]}; endmodule
//-
swap each [3:0] (.a(switches), .y(leds));

//= ports that are left open or tied
module add(input [3:0] a, b, input cin, output [3:0] sum, output cout);
  assign {cout, sum} = a + b + cin;
endmodule
//-
add one(low, high, 1'b0, leds[3:0], ), two(.a(low), .b(4'd7), .cin(1), .sum(leds[7:4]), .cout());

//= signed ports of other widths
module widen(input signed [7:0] a, output signed [3:0] y); assign y = a >>> 2; endmodule
//-
wire signed [3:0] a = low;
widen w(a, leds);

//= implicit nets
and (both, buttons[0], buttons[1]);
assign either = buttons[0] | buttons[1];
assign leds = {both, either};

//= generate if and case
module unit #(parameter KIND = 0) (input [3:0] a, output [3:0] y);
  generate case (KIND)
    0: assign y = ~a;
    default: if (KIND > 1) begin : far assign y = a << 2; end else begin : near assign y = a << 1; end
  endcase endgenerate
endmodule
//-
unit #(0) a(low, leds[3:0]); unit #(.KIND(2)) b(high, leds[7:4]);

//= module that contains itself
module parity #(parameter N = 8) (input [N - 1:0] a, output y);
  if (N == 1) assign y = a;
  else begin : halves
    wire l, r;
    parity #(N / 2) left(a[N / 2 - 1:0], l);
    parity #(N - N / 2) right(a[N - 1:N / 2], r);
    assign y = l ^ r;
  end
endmodule
//-
parity #(7) p(switches[6:0], leds[0]); assign leds[7:1] = 0;

//= constant function
function integer bits(input integer depth);
  for (bits = 0; depth > 0; bits = bits + 1) depth = depth >> 1;
endfunction
reg [bits(20) - 1:0] n = 0;
always @(posedge clock) n <= n + 1;
assign leds = n;

//= real parameters
parameter HERTZ = 25e3; parameter real SECONDS = 0.0004;
localparam integer LAST = HERTZ * SECONDS - 1;
reg [7:0] n = 0;
always @(posedge clock) n <= n == LAST ? 0 : n + 1;
assign leds = n;

//= real parameter that an instance overrides
module divider #(parameter HERTZ = 50e6) (input clock, output reg [7:0] n = 0);
  localparam integer LAST = HERTZ / 1000;
  always @(posedge clock) n <= n == LAST ? 0 : n + 1;
endmodule
//-
divider #(.HERTZ(12e3)) d(clock, leds);

//= string parameter
module edge_of #(parameter MODE = "RISE") (input clock, a, output y);
  reg was = 0; always @(posedge clock) was <= a;
  reg seen = 0; always @(posedge clock) seen <= MODE == "RISE" ? a & !was : !a & was;
  assign y = seen;
endmodule
//-
edge_of up(clock, buttons[0], leds[0]); edge_of #("FALL") down(clock, buttons[0], leds[1]);
assign leds[7:2] = 0;

//= signed and sized parameters
parameter signed [3:0] STEP = -3; parameter [2:0] CUT = 13; localparam WIDE = STEP * 2;
assign leds = $signed(low) + STEP + WIDE + $signed({1'b0, CUT});

//= macros with arguments
`define WIDTH 8
`define MAX(a, b) ((a) > (b) ? (a) : (b))
`define STEP(r) \
  r <= r + `WIDTH'd3 // three at a time
//-
reg [`WIDTH - 1:0] n = 0;
always @(posedge clock) `STEP(n);
assign leds = `MAX(n, `MAX({low, high}, 8'd 20));

//= conditional compilation
`timescale 1ns / 1ps
`default_nettype none
`define FAST
`default_nettype wire
//-
`ifdef SLOW
  `include "slow.vh"
`elsif FAST
  `ifndef SLOW assign leds = switches + 1; `else assign leds = 1; `endif
`else
  assign leds = 2;
`endif

//= macro that prints
reg [7:0] n = 0;
`define LOG(x) $display(x)
always @(posedge clock) begin n <= n + 1; if (n == 3 && buttons == 15) `LOG("three;"); end
assign leds = n;

//= included states
`include "states.vh"
reg [1:0] state = RED;
always @(posedge clock) if (buttons[0]) state <= state == RED ? GREEN : state == GREEN ? AMBER : RED;
assign leds = state;

//= checks for the simulator alone
reg [7:0] n = 0;
always @(posedge clock) n <= n + low;
// synthesis translate_off
time last; always @(n) last = $time;
// synthesis translate_on
initial begin $timeformat(-9, 0, "ns", 5); $display("started at %t", $time); end
assign leds = n;

//= names that SystemVerilog reserves
wire [3:0] bit = low, logic = high; reg [7:0] final = 0; wire \do-it = buttons[0];
always @(posedge clock) if (\do-it ) final <= {bit, logic};
assign leds = final;

//= signal of a generate block
genvar i;
for (i = 0; i < 2; i = i + 1) begin : lane
  reg [3:0] q = i;
  always @(posedge clock) if (buttons[i]) q <= q + low;
end
assign leds = {lane[1].q, lane[0].q};
