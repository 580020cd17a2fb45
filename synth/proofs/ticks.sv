// The time base has no reset, because the reset is timed from it. From any state
// its ticks still come. The clock is 25 kHz, so 2 ms is 50 cycles.
(* any_state *)
module proof (input clock);
    `DESIGN dut (.pins_clock(clock));

    (* hierconn *) wire \dut.panel.time_base.tick ;

    reg [5:0] waited = 0;
    always @(posedge clock) waited <= \dut.panel.time_base.tick ? 0 : waited + 1;

    always @* begin
        ticks_keep_coming: assert (waited < 50);
    end
endmodule
