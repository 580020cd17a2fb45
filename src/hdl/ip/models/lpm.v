// The library of parameterised modules, after Intel's guide to its integer arithmetic cores.

module lpm_constant #(parameter lpm_width = 1, lpm_cvalue = 0) (output [lpm_width - 1:0] result);
    assign result = lpm_cvalue;
endmodule

// A carry input that is left out is 0 for a sum and 1 for a difference.
module lpm_add_sub #(
    parameter lpm_width = 1, lpm_representation = "SIGNED", lpm_direction = "UNUSED", lpm_pipeline = 0
) (
    input [lpm_width - 1:0] dataa, input [lpm_width - 1:0] datab, input cin, input add_sub = 1,
    input clock, input aclr, input clken = 1,
    output [lpm_width - 1:0] result, output cout, output overflow, input has_cin
);
    wire adds = lpm_direction == "ADD" ? 1'b1 : lpm_direction == "SUB" ? 1'b0 : add_sub;
    wire [lpm_width - 1:0] term = adds ? datab : ~datab;
    wire carry = has_cin ? cin : !adds;
    wire [lpm_width:0] sum = {1'b0, dataa} + {1'b0, term} + carry;
    wire top = dataa[lpm_width - 1];
    wire overflows = lpm_representation == "SIGNED"
        ? top == term[lpm_width - 1] && top != sum[lpm_width - 1] : sum[lpm_width] == adds;
    gatecade_pipeline #(lpm_width + 2, lpm_pipeline) pipeline (
        clock, clken, aclr, {overflows, sum}, {overflow, cout, result});
endmodule

// A result that is narrower than the product holds its highest bits.
module lpm_mult #(
    parameter lpm_widtha = 1, lpm_widthb = 1, lpm_widthp = 1, lpm_widths = 1,
    parameter lpm_representation = "UNSIGNED", lpm_pipeline = 0
) (
    input [lpm_widtha - 1:0] dataa, input [lpm_widthb - 1:0] datab, input [lpm_widths - 1:0] sum,
    input aclr, input sclr, input clock, input clken = 1, output [lpm_widthp - 1:0] result
);
    localparam EXACT = lpm_widtha + lpm_widthb > lpm_widths ? lpm_widtha + lpm_widthb : lpm_widths;
    localparam WIDTH = EXACT > lpm_widthp ? EXACT : lpm_widthp;
    wire [WIDTH - 1:0] plain = dataa * datab + sum;
    wire [WIDTH - 1:0] with_signs = $signed(dataa) * $signed(datab) + $signed(sum);
    wire [WIDTH - 1:0] product = lpm_representation == "SIGNED" ? with_signs : plain;
    genvar stage;
    wire [lpm_widthp * (lpm_pipeline + 1) - 1:0] stages;
    assign stages[0 +: lpm_widthp] = product[WIDTH - 1 -: lpm_widthp];
    generate
        for (stage = 0; stage < lpm_pipeline; stage = stage + 1) begin : pipeline
            wire [lpm_widthp - 1:0] q;
            gatecade_pipeline #(lpm_widthp, 1) register (
                clock, clken, aclr, sclr ? {lpm_widthp{1'b0}} : stages[stage * lpm_widthp +: lpm_widthp], q);
            assign stages[(stage + 1) * lpm_widthp +: lpm_widthp] = q;
        end
    endgenerate
    assign result = stages[lpm_pipeline * lpm_widthp +: lpm_widthp];
endmodule

// The remainder is never negative, unless the hint says LPM_REMAINDERPOSITIVE=FALSE.
module lpm_divide #(
    parameter lpm_widthn = 1, lpm_widthd = 1, lpm_pipeline = 0, lpm_hint = "UNUSED",
    parameter lpm_nrepresentation = "UNSIGNED", lpm_drepresentation = "UNSIGNED"
) (
    input [lpm_widthn - 1:0] numer, input [lpm_widthd - 1:0] denom,
    input clock, input aclr, input clken = 1,
    output [lpm_widthn - 1:0] quotient, output [lpm_widthd - 1:0] remain
);
    localparam [8 * 14 - 1:0] HINT_END = lpm_hint;
    wire is_below = lpm_nrepresentation == "SIGNED" && numer[lpm_widthn - 1];
    wire by_negative = lpm_drepresentation == "SIGNED" && denom[lpm_widthd - 1];
    wire [lpm_widthn - 1:0] dividend = is_below ? -numer : numer;
    wire [lpm_widthd - 1:0] divisor = by_negative ? -denom : denom;
    wire [lpm_widthd - 1:0] rest = dividend % divisor;
    wire rounds_away = is_below && rest != 0 && HINT_END != "POSITIVE=FALSE";
    wire [lpm_widthn - 1:0] times = dividend / divisor + rounds_away;
    wire [lpm_widthn - 1:0] whole = is_below != by_negative ? -times : times;
    wire [lpm_widthd - 1:0] left = rounds_away ? divisor - rest : is_below ? -rest : rest;
    gatecade_pipeline #(lpm_widthn + lpm_widthd, lpm_pipeline) pipeline (
        clock, clken, aclr, {whole, left}, {quotient, remain});
endmodule

module lpm_compare #(parameter lpm_width = 1, lpm_representation = "UNSIGNED", lpm_pipeline = 0) (
    input [lpm_width - 1:0] dataa, input [lpm_width - 1:0] datab,
    input clock, input aclr, input clken = 1,
    output alb, output aeb, output agb, output aleb, output aneb, output ageb
);
    wire less = lpm_representation == "SIGNED" ? $signed(dataa) < $signed(datab) : dataa < datab;
    wire same = dataa == datab;
    gatecade_pipeline #(6, lpm_pipeline) pipeline (
        clock, clken, aclr, {less, same, !less && !same, less || same, !same, !less},
        {alb, aeb, agb, aleb, aneb, ageb});
endmodule

module lpm_mux #(parameter lpm_width = 1, lpm_size = 2, lpm_widths = 1, lpm_pipeline = 0) (
    input [lpm_size * lpm_width - 1:0] data, input [lpm_widths - 1:0] sel,
    input clock, input aclr, input clken = 1, output [lpm_width - 1:0] result
);
    wire [lpm_width - 1:0] chosen = data >> sel * lpm_width;
    gatecade_pipeline #(lpm_width, lpm_pipeline) pipeline (clock, clken, aclr, chosen, result);
endmodule

module lpm_decode #(parameter lpm_width = 1, lpm_decodes = 2, lpm_pipeline = 0) (
    input [lpm_width - 1:0] data, input enable = 1, input clock, input aclr, input clken = 1,
    output [lpm_decodes - 1:0] eq
);
    wire [lpm_decodes - 1:0] decoded = enable << data;
    gatecade_pipeline #(lpm_decodes, lpm_pipeline) pipeline (clock, clken, aclr, decoded, eq);
endmodule

// The register of the next three modules. A value that is "UNUSED" is all ones, but zero at power-up.
module gatecade_lpm_register #(parameter WIDTH = 1, AVALUE = "UNUSED", SVALUE = "UNUSED", PVALUE = "UNUSED") (
    input clock, input enable, input aclr, input aset, input aload, input sclr, input sset,
    input [WIDTH - 1:0] data, input [WIDTH - 1:0] next, output reg [WIDTH - 1:0] q
);
    localparam [WIDTH - 1:0] ONES = {WIDTH{1'b1}};
    localparam [WIDTH - 1:0] SET = AVALUE == "UNUSED" ? ONES : AVALUE;
    initial q = PVALUE == "UNUSED" ? 0 : PVALUE;
    wire is_forced = aclr | aset | aload;
    wire [WIDTH - 1:0] forced = aclr ? 0 : aset ? SET : aload ? data : 0;
    always @(posedge clock or posedge is_forced)
        if (is_forced) q <= forced;
        else if (enable) q <= sclr ? 0 : sset ? (SVALUE == "UNUSED" ? ONES : SVALUE) : next;
endmodule

module lpm_ff #(
    parameter lpm_width = 1, lpm_avalue = "UNUSED", lpm_svalue = "UNUSED", lpm_pvalue = "UNUSED",
    parameter lpm_fftype = "DFF"
) (
    input [lpm_width - 1:0] data = -1, input clock, input enable = 1, input aclr, input aset,
    input aload, input sclr, input sset, input sload, output [lpm_width - 1:0] q
);
    gatecade_lpm_register #(lpm_width, lpm_avalue, lpm_svalue, lpm_pvalue) register (
        clock, enable, aclr, aset, lpm_fftype == "TFF" && aload, sclr, sset, data,
        lpm_fftype == "TFF" && !sload ? q ^ data : data, q);
endmodule

module lpm_shiftreg #(
    parameter lpm_width = 1, lpm_avalue = "UNUSED", lpm_svalue = "UNUSED", lpm_pvalue = "UNUSED",
    parameter lpm_direction = "LEFT"
) (
    input [lpm_width - 1:0] data, input clock, input enable = 1, input shiftin = 1, input load,
    input aclr, input aset, input sclr, input sset, output [lpm_width - 1:0] q, output shiftout
);
    localparam RIGHT = lpm_direction == "RIGHT";
    wire [lpm_width - 1:0] shifted = RIGHT ? {shiftin, q} >> 1 : {q, shiftin};
    assign shiftout = RIGHT ? q[0] : q[lpm_width - 1];
    gatecade_lpm_register #(lpm_width, lpm_avalue, lpm_svalue, lpm_pvalue) register (
        clock, enable, aclr, aset, 1'b0, sclr, sset, data, load ? data : shifted, q);
endmodule

module lpm_counter #(
    parameter lpm_width = 1, lpm_direction = "UNUSED", lpm_modulus = 0,
    parameter lpm_avalue = "UNUSED", lpm_svalue = "UNUSED", lpm_pvalue = "UNUSED"
) (
    input clock, input clk_en = 1, input cnt_en = 1, input updown = 1, input aclr, input aset,
    input aload, input sclr, input sset, input sload, input [lpm_width - 1:0] data, input cin = 1,
    output [lpm_width - 1:0] q, output cout, output [15:0] eq
);
    localparam [lpm_width - 1:0] LAST = lpm_modulus > 0 ? lpm_modulus - 1 : {lpm_width{1'b1}};
    wire is_up = lpm_direction == "UP" ? 1'b1 : lpm_direction == "DOWN" ? 1'b0 : updown;
    wire wraps = is_up ? q == LAST : q == 0;
    wire [lpm_width - 1:0] counted = is_up ? (wraps ? 0 : q + 1'b1) : (wraps ? LAST : q - 1'b1);
    assign cout = cin && wraps;
    assign eq = 16'd1 << q;
    gatecade_lpm_register #(lpm_width, lpm_avalue, lpm_svalue, lpm_pvalue) register (
        clock, clk_en, aclr, aset, aload, sclr, sset, data, sload ? data : cnt_en && cin ? counted : q, q);
endmodule

module lpm_ram_dq #(
    parameter lpm_width = 1, lpm_widthad = 1, lpm_numwords = 0, lpm_file = "UNUSED",
    parameter lpm_indata = "REGISTERED", lpm_address_control = "REGISTERED", lpm_outdata = "REGISTERED"
) (
    input [lpm_width - 1:0] data, input [lpm_widthad - 1:0] address, input inclock, input outclock,
    input we, output [lpm_width - 1:0] q
);
    wire [lpm_width - 1:0] word, read;
    gatecade_array #(
        .WIDTH_A(lpm_width), .WIDTH_B(lpm_width), .ADDRESS_A(lpm_widthad), .FILE(lpm_file),
        .WORDS_A(lpm_numwords > 0 ? lpm_numwords : 1 << lpm_widthad), .FILE_WIDTH(lpm_width)
    ) array (.clock_a(inclock), .address_a(address), .write_a(we), .data_a(data), .merged_a(word));
    gatecade_pipeline #(lpm_width, 1) latch (inclock, 1'b1, 1'b0, word, read);
    gatecade_pipeline #(lpm_width, lpm_outdata == "REGISTERED") register (outclock, 1'b1, 1'b0, read, q);
    generate
        if (lpm_indata != "REGISTERED" || lpm_address_control != "REGISTERED")
            gatecade_unsupported #("lpm_ram_dq", "writes without a clock") unclocked (inclock);
    endgenerate
endmodule

module lpm_rom #(
    parameter lpm_width = 1, lpm_widthad = 1, lpm_numwords = 0, lpm_file = "UNUSED",
    parameter lpm_address_control = "REGISTERED", lpm_outdata = "REGISTERED"
) (
    input [lpm_widthad - 1:0] address, input inclock, input outclock, input memenab = 1,
    output [lpm_width - 1:0] q
);
    wire [lpm_width - 1:0] word, read, held;
    gatecade_array #(
        .WIDTH_A(lpm_width), .WIDTH_B(lpm_width), .ADDRESS_A(lpm_widthad), .FILE(lpm_file),
        .WORDS_A(lpm_numwords > 0 ? lpm_numwords : 1 << lpm_widthad), .FILE_WIDTH(lpm_width)
    ) array (.clock_a(inclock), .address_a(address), .word_a(word));
    gatecade_pipeline #(lpm_width, lpm_address_control == "REGISTERED") latch (inclock, 1'b1, 1'b0, word, read);
    gatecade_pipeline #(lpm_width, lpm_outdata == "REGISTERED") register (outclock, 1'b1, 1'b0, read, held);
    assign q = memenab ? held : {lpm_width{1'bz}};
endmodule
