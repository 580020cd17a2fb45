// The code generator inside a computer, whenever it is told to spin or stand.
module proof (input clock);
    `DESIGN dut (.pins_clock(clock));

    (* hierconn, free *) wire \dut.inputs.rng.spin ;
    (* hierconn *) wire [15:0] \dut.inputs.rng.code ;

    wire [15:0] code = \dut.inputs.rng.code ;

    always @* begin
        digits_stay_one_hot: assert (
            $onehot(code[15:12]) && $onehot(code[11:8]) && $onehot(code[7:4]) && $onehot(code[3:0])
        );
    end
endmodule
