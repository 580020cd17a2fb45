// Flip-flops, counters and state machines.

//= register with an enable and a synchronous reset
reg [7:0] q;
always @(posedge clock) if (reset) q <= 0; else if (buttons[0]) q <= switches;
assign leds = q;

//= asynchronous reset to a pattern
reg [7:0] q = 8'h18;
always @(posedge clock or posedge reset) if (reset) q <= 8'hA5; else q <= q + switches;
assign leds = q;

//= asynchronous reset, active low
wire reset_n = ~reset; reg [7:0] q;
always @(posedge clock, negedge reset_n) begin
  if (reset_n == 1'b0) q <= 8'd3; else q <= q ^ switches;
end
assign leds = q;

//= asynchronous reset that is tested last
wire reset_n = !reset; reg [7:0] q;
always @(negedge reset_n or posedge clock) if (reset_n) q <= q + 1; else q <= 0;
assign leds = q;

//= asynchronous reset in a conditional expression
reg [7:0] q;
always @(posedge clock or posedge reset) q <= reset ? 8'h80 : q + low;
assign leds = q;

//= asynchronous reset that overrides at the end of the block
reg [7:0] q;
always @(posedge clock or posedge reset) begin : count
  q <= q + high;
  if (reset == 1) q <= 1;
end
assign leds = q;

//= two asynchronous clears
reg [7:0] q;
always @(posedge clock or posedge reset or posedge buttons[0])
  if (reset | buttons[0]) q <= 0; else q <= q + 1;
assign leds = q;

//= asynchronous and synchronous clear in one test
reg [7:0] q;
always @(posedge clock or posedge reset) if (reset || buttons[1]) q <= 0; else q <= q + 3;
assign leds = q;

//= register that the asynchronous reset leaves alone
reg [3:0] a, b = 0;
always @(posedge clock or posedge reset)
  if (reset) a <= 0; else begin a <= a + 1; b <= b + low; end
assign leds = {a, b};

//= register that only the asynchronous reset assigns
reg [3:0] limit = 0, n = 0;
always @(posedge clock or posedge reset)
  if (reset) begin limit <= 9; n <= 0; end else n <= n == limit ? 0 : n + 1;
assign leds = {limit, n};

//= two resets that each clear their own register
reg [3:0] a = 0, b = 0;
always @(posedge clock or posedge reset or posedge buttons[2])
  if (reset) a <= 0; else if (buttons[2]) b <= 0; else begin a <= a + 1; b <= b + 3; end
assign leds = {a, b};

//= reset synchroniser
reg [1:0] sync = 0; reg [7:0] q = 0;
always @(posedge clock or posedge reset) if (reset) sync <= 0; else sync <= {sync[0], 1'b1};
always @(posedge clock or negedge sync[1]) if (!sync[1]) q <= 0; else q <= q + 1;
assign leds = q;

//= falling edge
reg [3:0] a = 0, b = 0;
always @(posedge clock) a <= low;
always @(negedge clock) b <= a ^ high;
assign leds = {a, b};

//= JK and T flip-flops
reg jk = 0, t = 1;
always @(posedge clock) begin
  case (buttons[1:0]) 2'b01: jk <= 0; 2'b10: jk <= 1; 2'b11: jk <= ~jk; endcase
  if (buttons[2]) t <= !t;
end
assign leds = {jk, t};

//= transparent latch
reg [7:0] q;
always @(buttons or switches) if (buttons[0]) q = switches;
assign leds = q;

//= initial block that sets registers
reg [3:0] a, b; initial begin a = 5; b = a + 1; end
always @(posedge clock) if (buttons[0]) begin a <= b; b <= a; end
assign leds = {a, b};

//= register that is never assigned
reg [7:0] pattern = 8'h5A;
assign leds = pattern ^ switches;

//= blocking temporary in a clocked block
reg [7:0] q = 0;
always @(posedge clock) begin : step
  reg [7:0] t;
  t = q + low; t = t ^ (t >> 3); q <= t;
end
assign leds = q;

//= delays on assignments
reg [7:0] q = 0; wire [7:0] next;
assign #1 next = q + switches;
always @(posedge clock) q <= #1 next;
assign leds = q;

//= up and down counter with a load
reg [7:0] n;
always @(posedge clock)
  if (reset) n <= 0; else if (&buttons[1:0]) n <= switches; else n <= n + (buttons[2] ? 1 : -1);
assign leds = n;

//= BCD counter of two digits
reg [3:0] ones, tens;
always @(posedge clock or posedge reset)
  if (reset) {tens, ones} <= 0;
  else if (ones != 9) ones <= ones + 1'b1;
  else begin ones <= 0; tens <= tens == 9 ? 0 : tens + 1'b1; end
assign leds = {tens, ones};

//= counter in an integer
integer n = 0;
always @(posedge clock) if (n >= 20) n <= -5; else n <= n + 1;
assign leds = n;

//= ring and Johnson counters
reg [3:0] ring = 1, johnson = 0;
always @(posedge clock) begin ring <= {ring[2:0], ring[3]}; johnson <= {~johnson[0], johnson[3:1]}; end
assign leds = {ring, johnson};

//= ripple counter
reg [2:0] q = 3'b111;
always @(posedge clock) q[0] <= ~q[0];
always @(negedge q[0]) q[1] <= ~q[1];
always @(negedge q[1]) q[2] <= ~q[2];
assign leds = q;

//= divided clock
reg [2:0] divider = 0; reg [7:0] slow = 0;
always @(posedge clock) divider <= divider + 1;
always @(posedge divider[2]) slow <= slow + low;
assign leds = slow;

//= button as a clock
reg [7:0] presses = 0;
always @(posedge buttons[0]) presses <= presses + 1;
assign leds = presses;

//= tick from a width that $clog2 gives
localparam PERIOD = 11; reg [$clog2(PERIOD) - 1:0] n = 0; reg [7:0] ticks = 0;
wire tick = n == PERIOD - 1;
always @(posedge clock) begin n <= tick ? 0 : n + 1; ticks <= ticks + tick; end
assign leds = ticks;

//= universal shift register
reg [7:0] q = 0;
always @(posedge clock) case (buttons[1:0])
  1: q <= {buttons[2], q[7:1]}; 2: q <= {q[6:0], buttons[2]}; 3: q <= switches;
endcase
assign leds = q;

//= shift register from a loop
reg [7:0] q = 0; integer i;
always @(posedge clock) begin for (i = 7; i > 0; i = i - 1) q[i] <= q[i - 1]; q[0] <= ^switches; end
assign leds = q;

//= shift register with a moving tap
reg [15:0] q = 0;
always @(posedge clock) if (buttons[0]) q <= {q[14:0], switches[7]};
assign leds = q[low];

//= Galois LFSR
reg [15:0] r = 16'hACE1;
always @(posedge clock) r <= (r >> 1) ^ (-r[0] & 16'hB400);
assign leds = r;

//= CRC of a byte
function [7:0] crc(input [7:0] sum, input [7:0] data);
  begin crc = sum ^ data; repeat (8) crc = crc[7] ? crc << 1 ^ 8'h07 : crc << 1; end
endfunction
reg [7:0] sum = 0;
always @(posedge clock) sum <= crc(sum, switches);
assign leds = sum;

//= synchroniser and edge detector
reg [3:0] a = 0, b = 0, c = 0;
always @(posedge clock) {c, b, a} <= {b, a, buttons};
assign leds = {b & ~c, ~b & c};

//= debouncer
reg [1:0] n = 0; reg clean = 0;
always @(posedge clock)
  if (buttons[0] == clean) n <= 0; else begin n <= n + 1; if (&n) clean <= ~clean; end
assign leds = {clean, n};

//= pulse width and sigma-delta modulators
reg [3:0] n = 0; reg [8:0] sum = 0;
always @(posedge clock) begin n <= n + 1; sum <= sum[7:0] + switches; end
assign leds = {n < low, sum[8]};

//= signed multiply and accumulate
reg signed [3:0] a = 0, b = 0; reg signed [11:0] sum = 0;
always @(posedge clock) begin a <= low; b <= high; sum <= reset ? 0 : sum + a * b; end
assign leds = sum[11:4];

//= bit that is written by its index
reg [5:0] q = 0;
always @(posedge clock) q[switches[2:0]] <= buttons[0];
assign leds = q;

//= signed value into a moving slice
reg [7:0] q = 0; wire signed [1:0] v = switches[1:0];
always @(posedge clock) q[buttons[1:0] +: 4] <= v;
assign leds = q;

//= Moore machine in three blocks
parameter IDLE = 2'b00, ONE = 2'b01, TWO = 2'b10, FOUND = 2'b11;
reg [1:0] state, next; reg found;
always @(posedge clock or posedge reset) if (reset) state <= IDLE; else state <= next;
always @(state or switches) case (state)
  IDLE: next = switches[0] ? ONE : IDLE;
  ONE: next = switches[0] ? ONE : TWO;
  TWO: next = switches[0] ? FOUND : IDLE;
  FOUND: next = switches[0] ? ONE : TWO;
endcase
always @(state) found = state == FOUND;
assign leds = {found, state};

//= Mealy machine with non-blocking logic
localparam A = 0, B = 1, C = 2; reg [1:0] state, next; reg y;
always @(posedge clock) state <= reset ? A : next;
always @* begin
  next <= A; y <= 0;
  case (state)
    A: if (buttons[0]) next <= B;
    B: next <= buttons[1] ? C : B;
    C: y <= switches[0];
  endcase
end
assign leds = {y, state};

//= one-hot machine
localparam WAIT = 0, RUN = 1, DONE = 2; reg [2:0] state, next;
always @(posedge clock) if (reset) begin state <= 0; state[WAIT] <= 1; end else state <= next;
always @* begin
  next = 0;
  case (1'b1)
    state[WAIT]: next[buttons[0] ? RUN : WAIT] = 1;
    state[RUN]: if (buttons[1]) next[DONE] = 1; else next[RUN] = 1;
    state[DONE]: next[WAIT] = 1;
  endcase
end
assign leds = state;

//= serial transmitter
reg [9:0] frame = ~10'b0; reg [3:0] left = 0;
always @(posedge clock)
  if (left != 0) begin frame <= {1'b1, frame[9:1]}; left <= left - 1; end
  else if (buttons[0]) begin frame <= {1'b1, switches, 1'b0}; left <= 10; end
assign leds = {left, frame[0]};

//= round-robin arbiter
reg [3:0] first = 1; wire [7:0] twice = {low, low}, won = twice & ~(twice - first);
wire [3:0] grant = won[7:4] | won[3:0];
always @(posedge clock) if (|grant) first <= {grant[2:0], grant[3]};
assign leds = grant;
