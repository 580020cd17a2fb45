// SystemVerilog.

//= always_ff with fill literals
logic [7:0] q;
always_ff @(posedge clock, posedge reset) if (reset) q <= '1; else if (buttons[0]) q <= '0; else q <= q - 1'b1;
assign leds = q;

//= always_comb with a loop of its own
logic [3:0] ones;
always_comb begin ones = 0; for (int i = 0; i < 8; i++) ones += switches[i]; end
assign leds = ones;

//= always_latch
logic [7:0] q;
always_latch if (buttons[1]) q <= switches;
assign leds = q;

//= machine with an enum
typedef enum logic [1:0] {REST, RUN, DONE} state_t;
state_t state, next;
always_ff @(posedge clock) if (reset) state <= REST; else state <= next;
always_comb begin
  next = state;
  unique case (state)
    REST: if (buttons[0]) next = RUN;
    RUN: if (buttons[1]) next = DONE;
    default: next = REST;
  endcase
end
assign leds = state;

//= machine with an anonymous one-hot enum
enum logic [2:0] {A = 3'b001, B = 3'b010, C = 3'b100} state;
always_ff @(posedge clock)
  if (reset) state <= A;
  else case (state) A: if (switches[0]) state <= B; B: state <= C; C: state <= A; endcase
assign leds = state;

//= enum of the default width
typedef enum {OFF, ON} mode_t; mode_t mode;
always_ff @(posedge clock) if (reset || buttons[1]) mode <= OFF; else if (buttons[0]) mode <= ON;
assign leds = mode == ON ? switches : 0;

//= unique case that misses a value
logic [7:0] q = 0;
always_ff @(posedge clock) unique case (buttons[1:0]) 0: q <= switches; 1: q <= q + 1; 2: q <= ~q; endcase
assign leds = q;

//= package that a module imports
package lamp;
  parameter int STEP = 3;
  typedef enum logic [1:0] {DARK, DIM, LIT} level_t;
endpackage
//-
import lamp::*;
level_t level;
always_ff @(posedge clock) if (reset) level <= DARK; else if (buttons[0]) level <= LIT; else level <= DIM;
assign leds = level * STEP;

//= package that a file imports
package sizes; localparam WIDTH = 6; typedef logic [WIDTH - 1:0] word_t; endpackage
import sizes::*;
module invert(input word_t a, output word_t y); assign y = ~a; endmodule
//-
word_t y;
invert i(switches[WIDTH - 1:0], y);
assign leds = y;

//= names from a package, without an import
package limits; localparam logic [7:0] TOP = 8'd99; endpackage
//-
assign leds = switches > limits::TOP ? limits::TOP : switches;

//= packed struct
typedef struct packed { logic valid; logic [2:0] code; logic [3:0] data; } packet_t;
packet_t now, held;
assign now = switches;
always_ff @(posedge clock) if (now.valid) begin held.valid <= 1; held.code <= now.code + 1; held.data <= ~now.data; end
assign leds = held;

//= packed array
logic [3:0][1:0] pairs; assign pairs = switches;
assign leds = {pairs[buttons[1:0]], pairs[3]};

//= memory with a size for its range
logic [7:0] ram [8];
always_ff @(posedge clock) if (buttons[0]) ram[low[2:0]] <= switches;
assign leds = ram[high[2:0]];

//= connections by name alone
module total(input logic clock, reset, input logic [3:0] low, output logic [7:0] sum);
  always_ff @(posedge clock) sum <= reset ? 0 : sum + low;
endmodule : total
//-
logic [7:0] sum, other;
total a(.*), b(.clock, .reset, .low(high), .sum(other));
assign leds = sum ^ other;

//= size casts and $bits
assign leds = 8'(low * high) + 3'(switches) + $bits(low);

//= two-state types
byte b; int n = 0; bit flag;
assign b = switches; assign flag = b < 0;
always_ff @(posedge clock) n <= n + b;
assign leds = {flag, n[10:4]};

//= function that returns
function automatic logic [3:0] larger(input logic [3:0] a, b);
  if (a > b) return a; else return b;
endfunction
assign leds = larger(low, high);

//= generate loop that declares its own counter
for (genvar i = 0; i < 8; i++) begin : each assign leds[i] = switches[7 - i]; end

//= immediate assertion
logic [7:0] n = 0;
always @(posedge clock) begin n <= n + 1; assert (n != 'x || 1) else $error("lost"); end
assign leds = n;

//= macro that joins names
`define REGISTER(name, value = 0) logic [3:0] name``_q = value; always_ff @(posedge clock) name``_q <= name;
//-
`REGISTER(low, 1)
`REGISTER(high, 2)
assign leds = {low_q, high_q};
