// The whole CPU as the peers were measured: a ROM of random words, so that nothing is
// optimised away, a registered reset, and one registered 16-bit port each way.
module whole_core #(parameter ADDRESS_BITS = 9)
                   (input wire clock, input wire reset, input wire [15:0] in, output reg [15:0] out);
    // The ports of SW@ and DIG!.
    localparam READ = 1, WRITE = 13;

    reg [51:0] rom[0:2 ** ADDRESS_BITS - 1];
    initial $readmemh("rom.hex", rom);

    reg [51:0] word;
    reg [15:0] held;
    reg resetting, writing;
    wire [10:0] address;
    wire [15:0] top;
    wire [2:0] fault;
    wire [3:0] port = word[30:27];

    cpu cpu(.clock(clock), .reset(resetting), .address(address), .word(word),
            .incoming(port == READ ? held : 16'd0), .top(top), .fault(fault));

    always @(posedge clock) begin
        word <= rom[address[ADDRESS_BITS - 1:0]];
        resetting <= reset;
        held <= in;
        writing <= port == WRITE;
        if (writing && fault == 0) out <= top;
    end
endmodule
