// Combinational logic and arithmetic.

//= two-way multiplexer
assign leds = buttons[0] ? switches : ~switches;

//= multiplexer from a case with a sensitivity list
reg [1:0] y;
always @(switches or buttons)
  case (buttons[1:0])
    2'b00: y = switches[1:0];
    2'b01: y = switches[3:2];
    2'b10: y = switches[5:4];
    default: y = switches[7:6];
  endcase
assign leds = y;

//= multiplexer from a bit select
assign leds = switches[buttons[2:0]];

//= one-hot multiplexer from a reverse case
reg [7:0] y;
always @* case (1'b1)
  buttons[0]: y = switches;
  buttons[1]: y = switches >> 1;
  buttons[2]: y = 8'h55;
  default: y = 0;
endcase
assign leds = y;

//= decoder from a shift
assign leds = buttons[0] << switches[2:0];

//= decoder from an indexed assignment
reg [7:0] y;
always @* begin y = 8'b0; y[switches[3:0]] = 1'b1; end
assign leds = y;

//= priority encoder from casez
reg [2:0] y;
always @* casez (low)
  4'b1???: y = 4; 4'b01??: y = 3; 4'b001?: y = 2; 4'b0001: y = 1; default: y = 0;
endcase
assign leds = y;

//= priority encoder from casex
reg [2:0] y;
always @* casex (high)
  4'bxxx1: y = 1; 4'bxx1x: y = 2; 4'bx1xx: y = 3; 4'b1xxx: y = 4; default: y = 0;
endcase
assign leds = y;

//= priority encoder from a loop
reg [3:0] y; integer i;
always @* begin y = 15; for (i = 0; i < 8; i = i + 1) if (switches[i]) y = i; end
assign leds = y;

//= seven-segment decoder with an ascending range
reg [0:6] s;
always @(low) case (low)
  0: s = 7'b1111110; 1: s = 7'b0110000; 2: s = 7'b1101101; 3: s = 7'b1111001;
  4: s = 7'b0110011; 5: s = 7'b1011011; 6: s = 7'b1011111; 7: s = 7'b1110000;
  8: s = 7'b1111111; 9: s = 7'b1111011; default: s = 7'bx;
endcase
assign leds = {s[0], s};

//= overlapping items under parallel_case and full_case
reg [7:0] y;
always @* begin
  y = 8'h0F;
  (* parallel_case, full_case *) casez (buttons[2:0]) // synopsys full_case parallel_case
    3'b??1: y = 8'h11; 3'b?1?: y = 8'h22; 3'b1??: y = 8'h44;
  endcase
end
assign leds = y;

//= gate primitives
wire p, g, t;
xor (p, switches[0], switches[1]); and g1(g, switches[0], switches[1]);
xor #2 (leds[0], p, switches[2]); nand (t, p, switches[2]); or (leds[1], g, ~t);
not (leds[2], t); nor (leds[3], p, g, t); xnor (leds[4], p, t); buf (leds[5], leds[6], g);
assign leds[7] = 0;

//= ripple adder from a generate loop
module full_adder(a, b, cin, s, cout);
  input a, b, cin; output s, cout;
  assign {cout, s} = a + b + cin;
endmodule
//-
wire [4:0] c; assign c[0] = buttons[0];
genvar i;
generate for (i = 0; i < 4; i = i + 1) begin : stage
  full_adder fa(low[i], high[i], c[i], leds[i], c[i + 1]);
end endgenerate
assign leds[7:4] = c[4];

//= carry chain in one vector
wire [4:0] c = {low & high | (low ^ high) & c[3:0], buttons[0]};
assign leds = {c[4], low ^ high ^ c[3:0]};

//= adder and subtracter with overflow
wire [3:0] b = high ^ {4{buttons[0]}}; wire [3:0] sum; wire carry;
assign {carry, sum} = low + b + buttons[0];
assign leds = {low[3] == b[3] && sum[3] != low[3], carry, sum};

//= average that keeps its carry
assign leds = (low + high + 0) >> 1;

//= signed product
wire signed [3:0] a = low, b = high;
assign leds = a * b;

//= signed and unsigned in one sum
wire signed [3:0] a = low;
assign leds = buttons[0] ? a + high : $signed({1'b0, high}) + a;

//= signed comparisons
wire signed [3:0] a = low, b = high;
assign leds = {a < b, a >= b, a < 0, a > -3, a < high, a == -1, a <= 4'sd2, a < 4'd2};

//= arithmetic shift
assign leds = $signed(switches) >>> buttons;

//= absolute value and saturation
wire signed [7:0] v = switches; wire [8:0] sum = (v < 0 ? -v : v) + 9'd200;
assign leds = sum[8] ? 8'hFF : sum[7:0];

//= rotation from a doubled word
wire [15:0] both = {switches, switches} << buttons[2:0];
assign leds = both[15:8];

//= rotation from two shifts
assign leds = (switches >> buttons[2:0]) | (switches << (8 - buttons[2:0]));

//= digits from division by a constant
wire [3:0] tens = switches / 10 % 10, ones = switches % 10;
assign leds = {tens, ones};

//= division by a signal that may be zero
assign leds = buttons[0] ? switches / buttons[3:1] : switches % buttons[3:1];

//= signed division
wire signed [7:0] a = switches; wire signed [3:0] b = {buttons[3:1], 1'b1};
assign leds = buttons[0] ? a / b : a % b;

//= powers
assign leds = 2 ** buttons[2:0] + low ** 2;

//= binary to BCD by shifting and adding three
reg [11:0] bcd; integer i;
always @(switches) begin
  bcd = 0;
  for (i = 7; i >= 0; i = i - 1) begin
    if (bcd[3:0] >= 5) bcd[3:0] = bcd[3:0] + 3;
    if (bcd[7:4] >= 5) bcd[7:4] = bcd[7:4] + 3;
    bcd = {bcd[10:0], switches[i]};
  end
end
assign leds = bcd[7:0] ^ bcd[11:8];

//= Gray code both ways
wire [7:0] gray = switches ^ (switches >> 1); wire [7:0] binary;
genvar i;
for (i = 0; i < 8; i = i + 1) assign binary[i] = ^(switches >> i);
assign leds = buttons[0] ? gray : binary;

//= reductions
assign leds = {&low, ~&low, |high, ~|high, ^switches, ~^switches, !switches, low && high};

//= count of ones in a function
function [3:0] ones; input [7:0] word; integer i;
  begin ones = 0; for (i = 0; i < 8; i = i + 1) ones = ones + word[i]; end
endfunction
assign leds = ones(switches);

//= reversal in an automatic function
function automatic [7:0] reversed(input [7:0] word);
  integer i; for (i = 0; i < 8; i = i + 1) reversed[i] = word[7 - i];
endfunction
assign leds = reversed(switches);

//= sorting in a task
task order(inout [3:0] a, inout [3:0] b);
  reg [3:0] t; if (a > b) begin t = a; a = b; b = t; end
endtask
reg [3:0] x, y;
always @(low, high) begin x = low; y = high; order(x, y); end
assign leds = {x, y};

//= arithmetic unit with named operations
localparam [2:0] ADD = 0, SUB = 1, AND = 2, OR = 3, XOR = 4, SLT = 5, SLL = 6;
reg [4:0] y;
always @(*) case (buttons[2:0])
  ADD: y = low + high; SUB: y = low - high; AND: y = low & high; OR: y = low | high;
  XOR: y = low ^ high; SLT: y = $signed(low) < $signed(high); SLL: y = low << high[1:0];
  default: y = ~low;
endcase
assign leds = {y == 0, y};

//= indexed part selects
wire [31:0] word = {switches, ~switches, 8'hA5, low, high};
assign leds = buttons[2] ? word[8 * buttons[1:0] +: 8] : word[31 - 8 * buttons[1:0] -: 8];

//= part select that runs off the end
assign leds = switches[buttons[2:0] +: 4];

//= selects of a range that starts at one
wire [8:1] v = switches; wire [1:8] w = switches;
assign leds = {v[buttons[2:0] + 1], w[buttons[2:0] + 1], v[3:1], w[1:3]};

//= character of a string
localparam [8 * 5 - 1:0] TEXT = "HELLO";
assign leds = TEXT[8 * (4 - switches % 5) +: 8];

//= sign extension by replication
assign leds = {{4{low[3]}}, low} + {2{high}};

//= sum of 128 bits
wire [127:0] sum = {16{switches}} + {32{buttons}};
assign leds = sum[127:120] ^ sum[67:60];

//= tri-state bus inside the chip
wire [7:0] bus;
assign bus = buttons[0] ? switches : 8'bz;
assign bus = !buttons[0] ? {low, high} : 8'bz;
assign leds = bus;

//= tri-state bus through inout ports
module driver(input enable, input [7:0] value, inout [7:0] bus);
  assign bus = enable ? value : 8'hzz;
endmodule
//-
wire [7:0] bus;
driver one(buttons[1], switches, bus), other(!buttons[1], 8'h3C, bus);
assign leds = bus;

//= array of wires
wire [7:0] stage [0:3]; assign stage[0] = switches;
genvar i;
for (i = 0; i < 3; i = i + 1) begin : shifter
  assign stage[i + 1] = buttons[i] ? stage[i] << (1 << i) : stage[i];
end
assign leds = stage[3];
