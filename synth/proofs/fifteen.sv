// Fifteen, with either controller. The cleaned inputs and the reset are free, so
// this holds for every clock rate and however the contacts are worked.
module proof (input clock, reset_pin, input [3:0] buttons, input [7:0] switches);
    wire [7:0] leds;
    `DESIGN dut (
        .pins_clock(clock), .pins_reset(reset_pin), .pins_buttons(buttons),
        .pins_switches(switches), .pins_leds(leds)
    );

    (* hierconn, free *) wire \dut.datapath.panel.reset ;
    (* hierconn, free *) wire [3:0] \dut.datapath.panel.pressed ;
    (* hierconn, free *) wire [7:0] \dut.datapath.panel.switches ;
    (* hierconn, free *) wire [7:0] \dut.datapath.panel.bouncing_switches ;
    (* hierconn *) wire [2:0] \dut.datapath.die.face ;
    (* hierconn *) wire [15:0] \dut.datapath.panel.number ;
    (* hierconn *) wire [4:0] \dut.datapath.total_points ;
    (* hierconn *) wire [2:0] \dut.controller.state ;
    (* hierconn *) wire \dut.controller.spin , \dut.controller.win , \dut.controller.lose ;

    wire reset = \dut.datapath.panel.reset ;
    wire rolling = \dut.controller.spin ;
    wire [2:0] die = \dut.datapath.die.face ;
    wire [2:0] face = \dut.datapath.panel.number [14:12];
    wire [4:0] score = \dut.datapath.total_points ;
    wire win = leds[7], lose = leds[6];

    // History. In each shift register, bit 0 is one cycle ago.
    reg [2:0] resets = 3'b111, rolls = 0;
    reg [4:0] last_score = 0, score_before_roll = 0;
    reg [2:0] last_face = 0;
    reg had_won = 0, had_lost = 0;
    // The latest roll has not been added yet.
    reg unspent = 0;

    wire scored = !resets[0] && score != last_score;
    wire roll_just_over = rolls == 3'b100 && !rolling && resets == 0;

    always @(posedge clock) begin
        resets <= {resets, reset};
        rolls <= {rolls, rolling && !reset};
        last_score <= score;
        last_face <= face;
        had_won <= win;
        had_lost <= lose;
        unspent <= rolling || (unspent && !scored);
        if (rolling) score_before_roll <= score;
    end

    always @* begin
        never_win_and_lose: assert (!(win && lose));
        // The lamps are registered, so a reset takes two cycles to reach them.
        if (resets[1:0] == 0) begin
            win_holds: assert (win || !had_won);
            lose_holds: assert (lose || !had_lost);
            lamps_match_score: assert ((!win || score == 15) && (!lose || score > 15));
        end
        if (scored) begin
            score_grows_by_face: assert (score == last_score + last_face);
            score_once_a_roll: assert (unspent);
        end
        score_at_most_20: assert (score <= 20);
        if (roll_just_over && face == 6) begin
            six_is_added: assert (score == score_before_roll + 6);
        end
        die_in_range: assert (die >= 1 && die <= 6);
        // Zero is the blank before the first roll.
        face_in_range: assert (face <= 6 && (face != 0 || score == 0));

        // Lemmas are proved like the rest. They rule out unreachable states that can last.
        lemma_won: assert (!\dut.controller.win || score == 15);
        lemma_lost: assert (!\dut.controller.lose || score > 15);
        lemma_rolling: assert (!rolling || score < 15);
        if (\dut.controller.state == `CHOOSING) begin
            lemma_choosing: assert (score < 15 && unspent && !scored);
        end
    end
endmodule
