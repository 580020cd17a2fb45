// The Moore and the Mealy design play the same game. Both get the same moves and
// the same die, and after every move they agree. A move is eight cycles long,
// because the Moore machine takes longer over it; the debouncer allows one in 100.
module proof (input clock, next_reset, next_roll, add, pass, input [2:0] next_die);
    wire [7:0] moore_leds, mealy_leds;
    fifteen_core moore (.pins_clock(clock), .pins_leds(moore_leds));
    fifteen_mealy_core mealy (.pins_clock(clock), .pins_leds(mealy_leds));

    (* hierconn, free *) wire \moore.datapath.reset , \mealy.datapath.reset ;
    (* hierconn, free *) wire \moore.datapath.roll , \mealy.datapath.roll ;
    (* hierconn, free *) wire \moore.datapath.add , \mealy.datapath.add ;
    (* hierconn, free *) wire \moore.datapath.pass , \mealy.datapath.pass ;
    (* hierconn, free *) wire [2:0] \moore.datapath.die.face , \mealy.datapath.die.face ;
    (* hierconn *) wire [15:0] \moore.datapath.panel.number , \mealy.datapath.panel.number ;
    (* hierconn *) wire [4:0] \moore.datapath.total_points , \mealy.datapath.total_points ;
    (* hierconn *) wire [2:0] \moore.controller.state , \mealy.controller.state ;

    reg [2:0] phase = 0, die = 1;
    reg reset = 1, roll = 0;
    wire starting = phase == 0, ending = phase == 7;

    always @(posedge clock) begin
        phase <= phase + 1;
        if (ending) begin
            reset <= next_reset;
            roll <= next_roll;
            // The die has stopped by the time the debounced switch falls.
            if (next_roll) die <= next_die;
        end
    end

    wire [6:0] move = {reset, roll, add && starting, pass && starting, die};

    always @* begin
        assume (move == {
            \moore.datapath.reset , \moore.datapath.roll , \moore.datapath.add ,
            \moore.datapath.pass , \moore.datapath.die.face
        });
        assume (move == {
            \mealy.datapath.reset , \mealy.datapath.roll , \mealy.datapath.add ,
            \mealy.datapath.pass , \mealy.datapath.die.face
        });

        if (ending) begin
            same_leds: assert (moore_leds == mealy_leds);
            same_face: assert (\moore.datapath.panel.number [14:12] == \mealy.datapath.panel.number [14:12]);
            same_score: assert (\moore.datapath.total_points == \mealy.datapath.total_points );
            lemma_ready: assert (
                (\moore.controller.state == `MOORE_READY) == (\mealy.controller.state == `MEALY_READY)
            );
            lemma_rolling: assert (
                (\moore.controller.state == `MOORE_ROLLING) == (\mealy.controller.state == `MEALY_ROLLING)
            );
            lemma_choosing: assert (
                (\moore.controller.state == `MOORE_CHOOSING) == (\mealy.controller.state == `MEALY_CHOOSING)
            );
        end
    end
endmodule
