localparam IDLE = 0, EDITING = 1, CLUE = 2, OVER = 3;
reg [1:0] state, step;
reg [7:0] time_now, clues;
reg [15:0] code, guess;
reg [3:0] tries;
reg [14:0] timer;
wire [7:0] setting = level[11:4] & ~(bug(ignores_a_switch) << 5);
wire [15:0] drawn, next;
wire [7:0] found;
genvar k;
for (k = 0; k < 4; k = k + 1) begin : each
    wire [3:0] digit = guess[12 - 4 * k +: 4];
    wire steps = pressed[k] && !(bug(one_at_a_time) && pressed >> k + 1)
        && !(bug(sticks) && guess == 16'h4212);
    assign drawn[4 * k +: 4] = 1 << time_now[2 * k +: 2];
    assign next[12 - 4 * k +: 4] = steps ? {digit[2:0], digit[3]} : digit;
    assign found[7 - k] = digit == code[12 - 4 * k +: 4];
    assign found[3 - k] = !found[7 - k] && {4{digit}} & code;
end
wire is_won = clues == 8'hF0 && !(bug(eighth_loses) && tries == 0);
wire [14:0] period = bug(flashes_slowly) ? 16250 : bug(flashes_quickly) ? 3750 : 5500;
always @(posedge clock) begin
    time_now <= time_now + 1;
    case (state)
        IDLE: if (setting == 0 && (pressed || bug(held_at_reset) && level[3:0])) begin
            {state, code, tries} <= {2'd1, drawn, 4'd8};
            guess <= 16'h1111;
        end
        EDITING: if (setting == 8'h01) guess <= next;
            else if (setting == 8'h81 && pressed) begin
                {clues, tries, timer, step} <= {found, tries - 4'd1, 17'd0};
                state <= guess == code && !(bug(unwinnable) && code[3]) || tries == 1 ? OVER : CLUE;
            end
        CLUE: if (setting == 8'h01) state <= EDITING;
        OVER: begin
            timer <= timer == period ? 0 : timer + 1;
            if (timer == period) step <= step + 1 + (bug(never_dark) || bug(no_guess) && step == 1);
            if (setting == 0 && !(bug(deaf_in_the_dark) && step[0])) {state, guess, clues} <= 0;
        end
    endcase
    if (reset) {state, guess, clues} <= bug(keeps_the_clues) && !(&buttons) ? clues : 0;
end
wire [15:0] lit = step[1] || bug(no_code) ? guess : code, dark = {4{4'd11}};
wire [15:0] flashed = bug(half_dark) ? {8'hBB, lit[7:0]} : step[0] ? dark : lit;
assign shown = state == CLUE ? tries : state == OVER ? flashed : guess;
assign leds = state == OVER && !is_won ? 0 : clues;
