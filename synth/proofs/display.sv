// The digit pins of any design, with nothing cut away.
module proof (input clock, reset, input [3:0] buttons, input [7:0] switches);
    wire [3:0] digits;
    `DESIGN dut (
        .clock(clock), .reset(reset), .buttons(buttons), .switches(switches), .digits(digits)
    );

    always @* begin
        at_most_one_digit: assert ($onehot0(digits));
    end
endmodule
