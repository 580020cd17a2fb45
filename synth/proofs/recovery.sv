// The reset pin recovers a computer from any state: every flip-flop starts with any
// value, and the ROM and the memories return anything. `ticks.sv` shows that the
// millisecond ticks, which are free here, keep coming.
(* any_state *)
module proof (input clock, reset_pin, input [3:0] buttons, input [7:0] switches);
    wire [7:0] leds;
    `DESIGN dut (
        .pins_clock(clock), .pins_reset(reset_pin), .pins_buttons(buttons),
        .pins_switches(switches), .pins_leds(leds)
    );

    // `flatten` widens these four to fit.
    (* hierconn, free *) wire \dut.rom.data , \dut.cpu.memory.read_data ;
    (* hierconn, free *) wire \dut.cpu.data.cells.read_data , \dut.cpu.returns.cells.read_data ;
    (* hierconn, free *) wire \dut.panel.time_base.tick ;
    (* hierconn *) wire \dut.panel.scanner.frame ;
    (* hierconn *) wire [1:0] \dut.panel.scanner.upcoming ;
    (* hierconn *) wire \dut.cpu.reset , \dut.outputs.dark , \dut.cpu.memory.write_enable ;
    (* hierconn *) wire [2:0] \dut.cpu.fault , \dut.panel.power.quiet_ticks ;
    (* hierconn *) wire [6:0] \dut.cpu.data.depth , \dut.cpu.returns.depth ;
    (* hierconn *) wire [10:0] \dut.rom.address ;
    (* hierconn *) wire [15:0] \dut.outputs.number ;

    // The pin in each of the last six cycles. Before power-up it is taken as neither level.
    reg [5:0] closed = 0, open = 0;
    // Frames since the pin's release came through the synchroniser, up to four.
    reg [2:0] frames = 0;
    reg overdue = 0;
    reg [2:0] ticks_since_frame = 0;

    always @(posedge clock) begin
        closed <= {closed, reset_pin};
        open <= {open, !reset_pin};
        if (!open[1]) frames <= 0;
        else if (\dut.panel.scanner.frame && frames < 4) frames <= frames + 1;
        overdue <= frames >= 4;
        if (\dut.panel.scanner.frame ) ticks_since_frame <= 0;
        else if (\dut.panel.time_base.tick ) ticks_since_frame <= ticks_since_frame + 1;
    end

    always @* begin
        if (&closed) begin
            fault_clears: assert (\dut.cpu.fault == 0);
            stacks_empty: assert (\dut.cpu.data.depth == 0 && \dut.cpu.returns.depth == 0);
            program_restarts: assert (\dut.rom.address == 0 && !\dut.cpu.memory.write_enable );
            panel_clears: assert (leds == 0 && \dut.outputs.number == 0 && !\dut.outputs.dark );
        end
        if (overdue) begin
            reset_ends: assert (!\dut.cpu.reset );
        end
        frames_keep_coming: assert (ticks_since_frame < 4);
        lemma_digit: assert (ticks_since_frame <= \dut.panel.scanner.upcoming );
        lemma_frames: assert (frames <= 4 && \dut.panel.power.quiet_ticks >= frames);
    end
endmodule
