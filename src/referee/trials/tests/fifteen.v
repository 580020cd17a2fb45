localparam READY = 0, ROLLING = 1, CHOOSING = 2;
reg [1:0] state;
reg [2:0] die, face;
reg [4:0] score;
reg [5:0] turns, rolls;
reg [7:0] time_now;
reg [15:0] waited;
reg owed;
wire roll = level[4] || bug(spare_switch) && level[11];
wire add = pressed[0] || owed || bug(impatient) && &waited, pass = pressed[3];
wire show = level[1] && !(bug(hides_turns) && state == CHOOSING) || bug(spare_button) && level[2];
wire [5:0] number = show ? turns : score;
always @(posedge clock) begin
    time_now <= time_now + 1;
    if (!(bug(loaded) && time_now[6:0] || bug(slow_die) && time_now[0] || bug(stumbles) && time_now == 0))
        die <= die > 1 ? die - 1 : 6;
    waited <= state == CHOOSING || score > 15 ? waited + 1 : 0;
    if (bug(remembers) && pressed[0] || bug(held_at_reset) && reset && level[0]) owed <= 1;
    case (state)
        READY: begin
            if (roll && !(bug(wants_an_edge) && earlier[4]) && (score < 15 || bug(plays_on)))
                state <= ROLLING;
            if (bug(adds_at_the_end) && pass && score > 15) score <= score + face;
        end
        ROLLING: if (!roll) begin
            {face, state, rolls} <= {die, 2'd2, rolls + 6'd1};
            if (turns != 63 || bug(turns_wrap)) turns <= turns + 1 + bug(counts_twice);
        end
        CHOOSING: if (face == 6 || add != pass || bug(takes_both) && add) begin
            if (face == 6 || add || bug(pass_adds) && score == 2 || bug(tires) && rolls > 9)
                score <= score + face + (bug(adds_too_much) && add);
            {state, owed} <= READY;
        end else if (bug(rolls_again) && roll) state <= ROLLING;
    endcase
    if (bug(forgets) && &waited) {state, score} <= 0;
    if (reset) begin
        {state, score, turns} <= bug(starts_at_one) << 6;
        if (!bug(keeps_the_face)) face <= 0;
    end
end
assign shown[15:12] = show ? T : face == 0 ? DARK : face;
assign shown[11:0] = DARK << 8 | number / 10 << 4 | number % 10;
assign leds = {score == 15, score > 15, turns};
