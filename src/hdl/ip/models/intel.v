// Intel's megafunctions, after its guides to the PLLs and to embedded memory.

module altpll (
    input [1:0] inclk, input fbin = 1, input pllena = 1, input clkswitch, input areset,
    input pfdena = 1, input [5:0] clkena = 63, input [3:0] extclkena = 15, input scanclk,
    input scanaclr, input scanclkena = 1, input scanread, input scanwrite, input scandata,
    input [3:0] phasecounterselect = 15, input phaseupdown = 1, input phasestep = 1,
    input configupdate, output fbmimicbidir, output [9:0] clk, output [3:0] extclk,
    output [1:0] clkbad, output enable0, output enable1, output activeclock, output clkloss,
    output locked, output scandataout, output scandone, output sclkout0, output sclkout1,
    output phasedone, output vcooverrange, output vcounderrange, output fbout, output fref,
    output icdrclk
);
endmodule

module altera_pll (
    input refclk, input fbclk, input rst, output [17:0] outclk, output fboutclk, output locked
);
endmodule

module altsyncram #(
    parameter operation_mode = "BIDIR_DUAL_PORT",
    parameter width_a = 1, widthad_a = 1, numwords_a = 0, width_byteena_a = 1,
    parameter width_b = 1, widthad_b = 1, numwords_b = 0, width_byteena_b = 1,
    parameter outdata_reg_a = "UNREGISTERED", outdata_reg_b = "UNREGISTERED",
    parameter outdata_aclr_a = "NONE", outdata_aclr_b = "NONE",
    parameter address_aclr_a = "NONE", address_aclr_b = "NONE", address_reg_b = "CLOCK1",
    parameter clock_enable_input_a = "NORMAL", clock_enable_input_b = "NORMAL",
    parameter clock_enable_output_a = "NORMAL", clock_enable_output_b = "NORMAL",
    parameter read_during_write_mode_port_a = "NEW_DATA_NO_NBE_READ",
    parameter read_during_write_mode_port_b = "NEW_DATA_NO_NBE_READ",
    parameter init_file = "UNUSED", init_file_layout = "PORT_A", enable_ecc = "FALSE"
) (
    input wren_a, input wren_b, input rden_a = 1, input rden_b = 1,
    input [width_a - 1:0] data_a, input [width_b - 1:0] data_b,
    input [widthad_a - 1:0] address_a, input [widthad_b - 1:0] address_b,
    input clock0 = 1, input clock1 = 1,
    input clocken0 = 1, input clocken1 = 1, input clocken2 = 1, input clocken3 = 1,
    input aclr0, input aclr1,
    input [width_byteena_a - 1:0] byteena_a = -1, input [width_byteena_b - 1:0] byteena_b = -1,
    input addressstall_a, input addressstall_b,
    output [width_a - 1:0] q_a, output [width_b - 1:0] q_b, output [2:0] eccstatus
);
    localparam BOTH_WRITE = operation_mode == "BIDIR_DUAL_PORT";
    localparam HAS_B = BOTH_WRITE || operation_mode == "DUAL_PORT";
    localparam WIDTH_B = HAS_B ? width_b : width_a;
    localparam B_ON_0 = address_reg_b == "CLOCK0";
    wire clock_b = B_ON_0 ? clock0 : clock1;
    wire enable_a = clock_enable_input_a == "BYPASS" ? 1'b1
        : clock_enable_input_a == "ALTERNATE" ? clocken2 : clocken0;
    wire enable_b = clock_enable_input_b == "BYPASS" ? 1'b1
        : clock_enable_input_b == "ALTERNATE" ? (B_ON_0 ? clocken2 : clocken3)
        : B_ON_0 ? clocken0 : clocken1;
    wire clear_a = outdata_aclr_a == "CLEAR0" ? aclr0 : outdata_aclr_a == "CLEAR1" ? aclr1 : 1'b0;
    wire clear_b = outdata_aclr_b == "CLEAR0" ? aclr0 : outdata_aclr_b == "CLEAR1" ? aclr1 : 1'b0;
    wire writes_a = operation_mode == "ROM" ? 1'b0 : enable_a & wren_a;

    // A stalled port keeps its address.
    reg [widthad_a - 1:0] last_a;
    reg [widthad_b - 1:0] last_b = 0;
    wire [widthad_a - 1:0] at_a = addressstall_a ? last_a : address_a;
    wire [widthad_b - 1:0] at_b = addressstall_b ? last_b : address_b;
    always @(posedge clock0) if (enable_a) last_a <= at_a;

    wire [width_a - 1:0] old_a, new_a, read_a;
    wire [WIDTH_B - 1:0] old_b, new_b, read_b, input_b = data_b;
    gatecade_array #(
        .WIDTH_A(width_a), .WIDTH_B(WIDTH_B), .ADDRESS_A(widthad_a), .ADDRESS_B(widthad_b),
        .LANES_A(width_byteena_a), .LANES_B(width_byteena_b),
        .WORDS_A(numwords_a > 0 ? numwords_a : 1 << widthad_a), .WRITES_B(BOTH_WRITE),
        .FILE(init_file), .FILE_WIDTH(init_file_layout == "PORT_B" ? WIDTH_B : width_a)
    ) array (
        .clock_a(clock0), .address_a(at_a), .write_a(writes_a ? byteena_a : {width_byteena_a{1'b0}}),
        .data_a(data_a), .word_a(old_a), .merged_a(new_a),
        .clock_b(clock_b), .address_b(at_b),
        .write_b(BOTH_WRITE && enable_b && wren_b ? byteena_b : {width_byteena_b{1'b0}}),
        .data_b(input_b), .word_b(old_b), .merged_b(new_b)
    );

    // The clear acts on the output register, or on the read latch if there is none.
    localparam REGISTERED_A = outdata_reg_a == "CLOCK0" || outdata_reg_a == "CLOCK1";
    localparam REGISTERED_B = outdata_reg_b == "CLOCK0" || outdata_reg_b == "CLOCK1";
    generate
        if (operation_mode != "DUAL_PORT") begin : port_a
            gatecade_pipeline #(width_a, 1) latch (
                clock0, enable_a & rden_a, REGISTERED_A ? 1'b0 : clear_a,
                read_during_write_mode_port_a == "OLD_DATA" ? old_a : new_a, read_a);
            gatecade_pipeline #(width_a, REGISTERED_A) register (
                outdata_reg_a == "CLOCK0" ? clock0 : clock1,
                clock_enable_output_a == "BYPASS" || (outdata_reg_a == "CLOCK0" ? clocken0 : clocken1),
                clear_a, read_a, q_a);
        end else begin : no_port_a
            assign q_a = 0;
        end
        if (HAS_B) begin : port_b
            always @(posedge clock_b) if (enable_b) last_b <= at_b;
            gatecade_pipeline #(width_b, 1) latch (
                clock_b, enable_b & rden_b, REGISTERED_B ? 1'b0 : clear_b,
                read_during_write_mode_port_b == "OLD_DATA" ? old_b : new_b, read_b);
            gatecade_pipeline #(width_b, REGISTERED_B) register (
                outdata_reg_b == "CLOCK0" ? clock0 : clock1,
                clock_enable_output_b == "BYPASS" || (outdata_reg_b == "CLOCK0" ? clocken0 : clocken1),
                clear_b, read_b, q_b);
        end else begin : no_port_b
            assign q_b = 0;
        end
        if (address_aclr_a == "CLEAR0" || address_aclr_b == "CLEAR0" || address_aclr_b == "CLEAR1")
            gatecade_unsupported #("altsyncram", "a clear of the address") address_clear (clock0);
        if (enable_ecc == "TRUE")
            gatecade_unsupported #("altsyncram", "error correction") ecc (clock0);
    endgenerate
    assign eccstatus = 0;
endmodule
