// A board's top module with emulated pull-downs, in any state at all. Nothing
// outside drives the pins here, so one that reads high is being driven high.
(* any_state, floating_low *)
module proof (input clock, reset);
    wire [3:0] buttons;
    wire [7:0] switches;
    `DESIGN dut (.clock(clock), .reset(reset), .buttons(buttons), .switches(switches));

    always @* begin
        never_drives_high: assert (buttons == 0 && switches == 0);
    end
endmodule
