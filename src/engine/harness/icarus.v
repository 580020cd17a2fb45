// Serves requests on standard input and output. external.rs gives the protocol.
// Each answer starts a new line, since the design may have left one of its own unfinished.
module _harness;
    reg clock = 0;
    reg [`LAST_INPUT:0] inputs = 0;
    reg [63:0] cycles, cycle;
    reg [`LAST_WATCHED:0] last;
    wire [`LAST_WATCHED:0] watched;

    _bench bench(.clock(clock), .inputs(inputs), .watched(watched));

    task answer(input [63:0] at);
        begin
            bench.gather;
            $display("\n@bench %h %h", at, bench.shown);
        end
    endtask

    initial
        while ($fscanf(32'h8000_0000, " %h %h", inputs, cycles) == 2) begin
            #1 last = watched;
            if (cycles == 0)
                answer(0);
            for (cycle = 1; cycle <= cycles; cycle = cycle + 1) begin
                clock = 1;
                #1 clock = 0;
                #1 if (watched !== last || cycle == cycles)
                    answer(cycle);
                last = watched;
                if (cycle[7:0] == 0) begin
                    $display("\n@bench");
                    $fflush;
                end
            end
            $fflush;
        end
endmodule
