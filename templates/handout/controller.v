    // Your state machine goes here, in place of these five lines.
    assign spin  = 1'b0;
    assign count = 1'b0;
    assign score = 1'b0;
    assign win   = 1'b0;
    assign lose  = 1'b0;
endmodule
