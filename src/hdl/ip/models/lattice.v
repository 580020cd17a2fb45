// Lattice's iCE40, after its technology library and its guide to the PLL.

module SB_PLL40_CORE (
    input REFERENCECLK, output PLLOUTCORE, output PLLOUTGLOBAL, input EXTFEEDBACK,
    input [7:0] DYNAMICDELAY, output LOCK, input BYPASS, input RESETB = 1, input LATCHINPUTVALUE,
    output SDO, input SDI, input SCLK
);
endmodule

module SB_PLL40_PAD (
    input PACKAGEPIN, output PLLOUTCORE, output PLLOUTGLOBAL, input EXTFEEDBACK,
    input [7:0] DYNAMICDELAY, output LOCK, input BYPASS, input RESETB = 1, input LATCHINPUTVALUE,
    output SDO, input SDI, input SCLK
);
endmodule

module SB_PLL40_2_PAD (
    input PACKAGEPIN, output PLLOUTCOREA, output PLLOUTGLOBALA, output PLLOUTCOREB,
    output PLLOUTGLOBALB, input EXTFEEDBACK, input [7:0] DYNAMICDELAY, output LOCK, input BYPASS,
    input RESETB = 1, input LATCHINPUTVALUE, output SDO, input SDI, input SCLK
);
endmodule

module SB_PLL40_2F_CORE (
    input REFERENCECLK, output PLLOUTCOREA, output PLLOUTGLOBALA, output PLLOUTCOREB,
    output PLLOUTGLOBALB, input EXTFEEDBACK, input [7:0] DYNAMICDELAY, output LOCK, input BYPASS,
    input RESETB = 1, input LATCHINPUTVALUE, output SDO, input SDI, input SCLK
);
endmodule

module SB_PLL40_2F_PAD (
    input PACKAGEPIN, output PLLOUTCOREA, output PLLOUTGLOBALA, output PLLOUTCOREB,
    output PLLOUTGLOBALB, input EXTFEEDBACK, input [7:0] DYNAMICDELAY, output LOCK, input BYPASS,
    input RESETB = 1, input LATCHINPUTVALUE, output SDO, input SDI, input SCLK
);
endmodule

module SB_HFOSC (
    input TRIM0, TRIM1, TRIM2, TRIM3, TRIM4, TRIM5, TRIM6, TRIM7, TRIM8, TRIM9,
    input CLKHFPU, input CLKHFEN, output CLKHF
);
endmodule

module SB_LFOSC (input CLKLFPU, input CLKLFEN, output CLKLF);
endmodule

module SB_GB (input USER_SIGNAL_TO_GLOBAL_BUFFER, output GLOBAL_BUFFER_OUTPUT);
    assign GLOBAL_BUFFER_OUTPUT = USER_SIGNAL_TO_GLOBAL_BUFFER;
endmodule

// Bits 1:0 of PIN_TYPE choose the input's path, 3:2 the output's, and 5:4 the output's enable.
module SB_IO #(
    parameter [5:0] PIN_TYPE = 0, parameter PULLUP = 1'b0, NEG_TRIGGER = 1'b0, IO_STANDARD = "SB_LVCMOS"
) (
    inout PACKAGE_PIN, input LATCH_INPUT_VALUE, input CLOCK_ENABLE = 1, input INPUT_CLK,
    input OUTPUT_CLK, input OUTPUT_ENABLE, input D_OUT_0, input D_OUT_1, output D_IN_0, output D_IN_1,
    input has_D_IN_1
);
    wire input_clock = NEG_TRIGGER ? !INPUT_CLK : INPUT_CLK;
    wire output_clock = NEG_TRIGGER ? !OUTPUT_CLK : OUTPUT_CLK;
    wire rose, first, second, is_enabled;
    gatecade_pipeline #(1, !PIN_TYPE[0]) in_0 (input_clock, CLOCK_ENABLE, 1'b0, PACKAGE_PIN, rose);
    gatecade_pipeline #(1, 1) in_1 (!input_clock & has_D_IN_1, CLOCK_ENABLE, 1'b0, PACKAGE_PIN, D_IN_1);
    generate
        if (PIN_TYPE[1]) begin : latched
            reg held;
            always @* if (!LATCH_INPUT_VALUE) held = rose;
            assign D_IN_0 = held;
        end else begin : open
            assign D_IN_0 = rose;
        end
        if (PIN_TYPE[5:4] != 0) begin : driver
            localparam IS_DDR = PIN_TYPE[3:2] == 0;
            gatecade_pipeline #(1, PIN_TYPE[3:2] != 2) out_0 (output_clock, CLOCK_ENABLE, 1'b0, D_OUT_0, first);
            gatecade_pipeline #(1, IS_DDR) out_1 (!output_clock, CLOCK_ENABLE, 1'b0, D_OUT_1, second);
            gatecade_pipeline #(1, PIN_TYPE[5:4] == 3) enable (
                output_clock, CLOCK_ENABLE, 1'b0, OUTPUT_ENABLE, is_enabled);
            wire value = IS_DDR ? (output_clock ? first : second) : first ^ (PIN_TYPE[3:2] == 3);
            if (PIN_TYPE[5:4] == 1) assign PACKAGE_PIN = value;
            else assign PACKAGE_PIN = is_enabled ? value : 1'bz;
        end
        if (PULLUP) gatecade_pull_up pull_up (PACKAGE_PIN);
        if (IO_STANDARD != "SB_LVCMOS")
            gatecade_unsupported #("SB_IO", "a differential input") standard (INPUT_CLK);
    endgenerate
endmodule

module SB_GB_IO #(
    parameter [5:0] PIN_TYPE = 0, parameter PULLUP = 1'b0, NEG_TRIGGER = 1'b0, IO_STANDARD = "SB_LVCMOS"
) (
    inout PACKAGE_PIN, output GLOBAL_BUFFER_OUTPUT, input LATCH_INPUT_VALUE, input CLOCK_ENABLE = 1,
    input INPUT_CLK, input OUTPUT_CLK, input OUTPUT_ENABLE, input D_OUT_0, input D_OUT_1,
    output D_IN_0, output D_IN_1, input has_D_IN_1
);
    assign GLOBAL_BUFFER_OUTPUT = PACKAGE_PIN;
    SB_IO #(PIN_TYPE, PULLUP, NEG_TRIGGER, IO_STANDARD) pad (
        PACKAGE_PIN, LATCH_INPUT_VALUE, CLOCK_ENABLE, INPUT_CLK, OUTPUT_CLK, OUTPUT_ENABLE,
        D_OUT_0, D_OUT_1, D_IN_0, D_IN_1, has_D_IN_1);
endmodule
