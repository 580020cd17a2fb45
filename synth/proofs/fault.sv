// A computer after a stack fault. What the ROM and the memories return is free, so
// this holds for every program. So are the reset and the time base.
module proof (input clock, reset_pin, input [3:0] buttons, input [7:0] switches);
    wire [7:0] leds, segments;
    wire [3:0] digits;
    `DESIGN dut (
        .pins_clock(clock), .pins_reset(reset_pin), .pins_buttons(buttons),
        .pins_switches(switches), .pins_leds(leds), .pins_segments(segments), .pins_digits(digits)
    );

    // `flatten` widens these four to fit.
    (* hierconn, free *) wire \dut.rom.data , \dut.cpu.memory.read_data ;
    (* hierconn, free *) wire \dut.cpu.data.cells.read_data , \dut.cpu.returns.cells.read_data ;
    (* hierconn, free *) wire \dut.panel.reset , \dut.panel.time_base.tick , \dut.panel.time_base.tick_soon ;
    (* hierconn *) wire \dut.cpu.memory.write_enable ;
    (* hierconn *) wire \dut.cpu.data.cells.write_enable , \dut.cpu.returns.cells.write_enable ;
    (* hierconn *) wire [2:0] \dut.cpu.fault ;
    (* hierconn *) wire [1:0] \dut.panel.scanner.upcoming ;

    wire reset = \dut.panel.reset ;
    wire [2:0] fault = \dut.cpu.fault ;
    wire [1:0] scanned = \dut.panel.scanner.upcoming - 2'd1;

    // The fault of one cycle ago, unless a reset has come since.
    reg [2:0] standing = 0;
    // The scanner has moved to another digit since the fault began.
    reg rescanned = 0;

    always @(posedge clock) begin
        standing <= reset ? 3'd0 : fault;
        rescanned <= !reset && standing != 0 && (rescanned || \dut.panel.time_base.tick );
    end

    // E00n, with the rightmost digit in the lowest byte.
    wire [39:0] numerals = 40'h66_4F_5B_06_3F;
    wire [31:0] message = {24'h79_3F_3F, numerals[8 * standing +: 8]};
    wire [31:0] lit = {{8{digits[3]}}, {8{digits[2]}}, {8{digits[1]}}, {8{digits[0]}}};

    always @* begin
        if (fault != 0) begin
            memory_is_not_written: assert (!\dut.cpu.memory.write_enable );
            data_stack_is_not_written: assert (!\dut.cpu.data.cells.write_enable );
            return_stack_is_not_written: assert (!\dut.cpu.returns.cells.write_enable );
        end
        if (standing != 0) begin
            fault_holds: assert (fault == standing);
            leds_are_off: assert (leds == 0);
        end
        if (rescanned) begin
            display_shows_the_fault: assert (({4{segments}} & lit) == (message & lit));
            lemma_segments: assert (standing != 0 && segments == message[8 * scanned +: 8]);
        end
        lemma_numbered: assert (fault <= 4);
    end
endmodule
