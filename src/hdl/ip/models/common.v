// What the models of all vendors share.
//
// In these files, a module with no body is a primitive that Gatecade interprets itself. An input
// that an instance leaves out has the value that its declaration gives it, or else zero.
// An input `has_NAME` is no port of the real part: it is 1 if the instance connects NAME.

// Fills the array `words` beside it from FILE, whose words have WIDTH bits. Words that the file
// leaves out get FILL, which is in hexadecimal.
module gatecade_contents #(parameter FILE = "", WIDTH = 1, FILL = "0") (input unused);
endmodule

// Refuses the design, since the model of IP lacks WHAT.
module gatecade_unsupported #(parameter IP = "", WHAT = "") (input unused);
endmodule

// A weak pull-up in an iCE40's pad.
module gatecade_pull_up (input pin);
endmodule

// The array of a block RAM with two ports, whose widths may differ by a whole factor. A port writes
// at its clock's edge, with an enable for each of its lanes, and reads without a clock.
// `merged` is the word as it will be after the write.
module gatecade_array #(
    parameter WIDTH_A = 1, WIDTH_B = 1, ADDRESS_A = 1, ADDRESS_B = 1, LANES_A = 1, LANES_B = 1,
    parameter WORDS_A = 2, WRITES_B = 0, FILE = "", FILE_WIDTH = 1, FILL = "0"
) (
    input clock_a, input [ADDRESS_A - 1:0] address_a, input [LANES_A - 1:0] write_a,
    input [WIDTH_A - 1:0] data_a, output [WIDTH_A - 1:0] word_a, output [WIDTH_A - 1:0] merged_a,
    input clock_b, input [ADDRESS_B - 1:0] address_b, input [LANES_B - 1:0] write_b,
    input [WIDTH_B - 1:0] data_b, output [WIDTH_B - 1:0] word_b, output [WIDTH_B - 1:0] merged_b
);
    // A word of the array is as wide as the narrower port, and a step of it as the narrowest lane.
    localparam WIDTH = WIDTH_A < WIDTH_B ? WIDTH_A : WIDTH_B;
    localparam LANE_A = WIDTH_A / LANES_A, LANE_B = WIDTH_B / LANES_B;
    localparam STEP_A = LANE_A < WIDTH ? LANE_A : WIDTH, STEP_B = LANE_B < WIDTH ? LANE_B : WIDTH;
    reg [WIDTH - 1:0] words [0:WORDS_A * (WIDTH_A / WIDTH) - 1];
    gatecade_contents #(.FILE(FILE), .WIDTH(FILE_WIDTH), .FILL(FILL)) contents (.unused(clock_a));

    genvar at;
    generate
        for (at = 0; at < WIDTH_A; at = at + STEP_A) begin : a
            wire [31:0] index = address_a * (WIDTH_A / WIDTH) + at / WIDTH;
            wire [WIDTH - 1:0] word = words[index];
            wire writes = write_a[at / LANE_A];
            assign word_a[at +: STEP_A] = word[at % WIDTH +: STEP_A];
            assign merged_a[at +: STEP_A] = writes ? data_a[at +: STEP_A] : word[at % WIDTH +: STEP_A];
            always @(posedge clock_a)
                if (writes) words[index][at % WIDTH +: STEP_A] <= data_a[at +: STEP_A];
        end
        for (at = 0; at < WIDTH_B; at = at + STEP_B) begin : b
            wire [31:0] index = address_b * (WIDTH_B / WIDTH) + at / WIDTH;
            wire [WIDTH - 1:0] word = words[index];
            wire writes = write_b[at / LANE_B];
            assign word_b[at +: STEP_B] = word[at % WIDTH +: STEP_B];
            assign merged_b[at +: STEP_B] = writes ? data_b[at +: STEP_B] : word[at % WIDTH +: STEP_B];
            if (WRITES_B) begin : writer
                always @(posedge clock_b)
                    if (writes) words[index][at % WIDTH +: STEP_B] <= data_b[at +: STEP_B];
            end
        end
    endgenerate
endmodule

// STAGES registers in a row, with an enable and an asynchronous clear. With none it is a wire.
module gatecade_pipeline #(parameter WIDTH = 1, STAGES = 0) (
    input clock, input enable = 1, input clear, input [WIDTH - 1:0] d, output [WIDTH - 1:0] q
);
    generate
        if (STAGES == 0) begin : direct
            assign q = d;
        end else begin : delayed
            reg [STAGES * WIDTH - 1:0] stages;
            always @(posedge clock or posedge clear)
                if (clear) stages <= 0;
                else if (enable) stages <= {stages, d};
            assign q = stages[STAGES * WIDTH - 1 -: WIDTH];
        end
    endgenerate
endmodule
