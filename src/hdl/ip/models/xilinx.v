// AMD's 7 series, after its libraries guide and its guide to the block memory generator.

module MMCME2_BASE (
    output CLKFBOUT, output CLKFBOUTB, output CLKOUT0, output CLKOUT0B, output CLKOUT1,
    output CLKOUT1B, output CLKOUT2, output CLKOUT2B, output CLKOUT3, output CLKOUT3B,
    output CLKOUT4, output CLKOUT5, output CLKOUT6, output LOCKED, input CLKFBIN, input CLKIN1,
    input PWRDWN, input RST
);
endmodule

module MMCME2_ADV (
    output CLKFBOUT, output CLKFBOUTB, output CLKFBSTOPPED, output CLKINSTOPPED, output CLKOUT0,
    output CLKOUT0B, output CLKOUT1, output CLKOUT1B, output CLKOUT2, output CLKOUT2B,
    output CLKOUT3, output CLKOUT3B, output CLKOUT4, output CLKOUT5, output CLKOUT6,
    output [15:0] DO, output DRDY, output LOCKED, output PSDONE, input CLKFBIN, input CLKIN1,
    input CLKIN2, input CLKINSEL = 1, input [6:0] DADDR, input DCLK, input DEN, input [15:0] DI,
    input DWE, input PSCLK, input PSEN, input PSINCDEC, input PWRDWN, input RST
);
endmodule

module PLLE2_BASE (
    output CLKFBOUT, output CLKOUT0, output CLKOUT1, output CLKOUT2, output CLKOUT3,
    output CLKOUT4, output CLKOUT5, output LOCKED, input CLKFBIN, input CLKIN1, input PWRDWN,
    input RST
);
endmodule

module PLLE2_ADV (
    output CLKFBOUT, output CLKOUT0, output CLKOUT1, output CLKOUT2, output CLKOUT3,
    output CLKOUT4, output CLKOUT5, output [15:0] DO, output DRDY, output LOCKED, input CLKFBIN,
    input CLKIN1, input CLKIN2, input CLKINSEL = 1, input [6:0] DADDR, input DCLK, input DEN,
    input [15:0] DI, input DWE, input PWRDWN, input RST
);
endmodule

module BUFG (output O, input I); assign O = I; endmodule
module BUFH (output O, input I); assign O = I; endmodule
module IBUF (output O, input I); assign O = I; endmodule
module IBUFG (output O, input I); assign O = I; endmodule
module OBUF (output O, input I); assign O = I; endmodule
module OBUFT (output O, input I, input T); assign O = T ? 1'bz : I; endmodule

module IOBUF (output O, inout IO, input I, input T);
    assign IO = T ? 1'bz : I;
    assign O = IO;
endmodule

// The enable is taken at the falling edge, so no pulse is cut short.
module BUFGCE (output O, input CE = 1, input I);
    reg is_open;
    always @(negedge I) is_open <= CE;
    assign O = I & is_open;
endmodule

module ODDR #(parameter DDR_CLK_EDGE = "OPPOSITE_EDGE", INIT = 1'b0, SRTYPE = "SYNC") (
    output Q, input C, input CE = 1, input D1, input D2, input R, input S
);
    reg high = INIT, early = INIT, late = INIT;
    always @(posedge C) if (R | S) {high, early} <= {2{!R}}; else if (CE) {high, early} <= {D1, D2};
    always @(negedge C) if (R | S) late <= !R; else if (CE) late <= D2;
    wire level = C ? high : DDR_CLK_EDGE == "SAME_EDGE" ? early : late;
    assign Q = SRTYPE == "ASYNC" && (R | S) ? !R : level;
endmodule

module LUT1 #(parameter [1:0] INIT = 0) (output O, input I0);
    assign O = INIT[{I0}];
endmodule

module LUT2 #(parameter [3:0] INIT = 0) (output O, input I0, input I1);
    assign O = INIT[{I1, I0}];
endmodule

module LUT3 #(parameter [7:0] INIT = 0) (output O, input I0, input I1, input I2);
    assign O = INIT[{I2, I1, I0}];
endmodule

module LUT4 #(parameter [15:0] INIT = 0) (output O, input I0, input I1, input I2, input I3);
    assign O = INIT[{I3, I2, I1, I0}];
endmodule

module LUT5 #(parameter [31:0] INIT = 0) (output O, input I0, input I1, input I2, input I3, input I4);
    assign O = INIT[{I4, I3, I2, I1, I0}];
endmodule

module LUT6 #(parameter [63:0] INIT = 0) (
    output O, input I0, input I1, input I2, input I3, input I4, input I5
);
    assign O = INIT[{I5, I4, I3, I2, I1, I0}];
endmodule

module FD #(parameter [0:0] INIT = 0) (output Q, input C, input D);
    reg q = INIT;
    always @(posedge C) q <= D;
    assign Q = q;
endmodule

module FDE #(parameter [0:0] INIT = 0) (output Q, input C, input CE, input D);
    reg q = INIT;
    always @(posedge C) if (CE) q <= D;
    assign Q = q;
endmodule

module FDR #(parameter [0:0] INIT = 0) (output Q, input C, input D, input R);
    reg q = INIT;
    always @(posedge C) q <= D & !R;
    assign Q = q;
endmodule

module FDRE #(parameter [0:0] INIT = 0) (output Q, input C, input CE, input D, input R);
    reg q = INIT;
    always @(posedge C) if (R) q <= 0; else if (CE) q <= D;
    assign Q = q;
endmodule

module FDSE #(parameter [0:0] INIT = 1) (output Q, input C, input CE, input D, input S);
    reg q = INIT;
    always @(posedge C) if (S) q <= 1; else if (CE) q <= D;
    assign Q = q;
endmodule

module FDCE #(parameter [0:0] INIT = 0) (output Q, input C, input CE, input CLR, input D);
    reg q = INIT;
    always @(posedge C, posedge CLR) if (CLR) q <= 0; else if (CE) q <= D;
    assign Q = q;
endmodule

module FDPE #(parameter [0:0] INIT = 1) (output Q, input C, input CE, input D, input PRE);
    reg q = INIT;
    always @(posedge C, posedge PRE) if (PRE) q <= 1; else if (CE) q <= D;
    assign Q = q;
endmodule

module MUXCY (output O, input CI, input DI, input S); assign O = S ? CI : DI; endmodule
module XORCY (output O, input CI, input LI); assign O = CI ^ LI; endmodule

module SRL16E #(parameter [15:0] INIT = 0) (
    output Q, input A0, input A1, input A2, input A3, input CE, input CLK, input D
);
    reg [15:0] taps = INIT;
    always @(posedge CLK) if (CE) taps <= {taps[14:0], D};
    assign Q = taps[{A3, A2, A1, A0}];
endmodule

// What one port of the block memory generator puts after its array: the read latch, and STAGES
// registers. The reset and `register_enable` act on the last of them.
module gatecade_block_output #(
    parameter WIDTH = 1, MODE = "WRITE_FIRST", STAGES = 0, RESET_FIRST = 0, RESET_LATCH = 0,
    parameter [WIDTH - 1:0] INITIAL = 0
) (
    input clock, input enable, input register_enable, input reset, input writes,
    input [WIDTH - 1:0] word, input [WIDTH - 1:0] merged, output [WIDTH - 1:0] q
);
    reg [WIDTH - 1:0] latch = INITIAL;
    always @(posedge clock)
        if (reset && (STAGES == 0 || RESET_LATCH) && (enable || RESET_FIRST)) latch <= INITIAL;
        else if (enable && !(writes && MODE == "NO_CHANGE")) latch <= MODE == "WRITE_FIRST" ? merged : word;
    generate
        if (STAGES == 0) begin : direct
            assign q = latch;
        end else begin : registered
            wire [WIDTH - 1:0] difference;
            reg [WIDTH - 1:0] last = INITIAL;
            // The stages between start at INITIAL too.
            gatecade_pipeline #(WIDTH, STAGES - 1) between (clock, enable, 1'b0, latch ^ INITIAL, difference);
            always @(posedge clock)
                if (reset && (register_enable || RESET_FIRST)) last <= INITIAL;
                else if (register_enable) last <= difference ^ INITIAL;
            assign q = last;
        end
    endgenerate
endmodule
