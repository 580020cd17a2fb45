// The guards catch every overflow and underflow, and nothing else. Each stack is
// counted here with room to spare, whatever the ROM and the memories return.
module proof (input clock, reset_pin, input [3:0] buttons, input [7:0] switches);
    `DESIGN dut (
        .pins_clock(clock), .pins_reset(reset_pin), .pins_buttons(buttons), .pins_switches(switches)
    );

    (* hierconn, free *) wire [51:0] \dut.rom.data ;
    // `flatten` widens these three to fit.
    (* hierconn, free *) wire \dut.cpu.memory.read_data ;
    (* hierconn, free *) wire \dut.cpu.data.cells.read_data , \dut.cpu.returns.cells.read_data ;
    (* hierconn, free *) wire \dut.panel.reset ;
    (* hierconn *) wire [2:0] \dut.cpu.fault ;
    (* hierconn *) wire [6:0] \dut.cpu.data.depth , \dut.cpu.returns.depth ;

    // The bits are those of docs/cpu.md.
    wire [51:0] word = \dut.rom.data ;
    wire r_push = word[34], r_pop = word[35], r_read = word[36];
    wire needs_one = word[38], needs_two = word[39], push = word[40], pop = word[50];
    wire reset = \dut.panel.reset ;
    wire [2:0] fault = \dut.cpu.fault ;

    // What the compiler promises of every instruction.
    always @* assume (!(push && pop) && !(r_push && r_pop) && (needs_one || !(pop || needs_two)));

    reg signed [8:0] cells = 0, returns = 0;
    wire signed [8:0] next_cells = cells + push - pop, next_returns = returns + r_push - r_pop;
    reg [2:0] due = 0;

    always @(posedge clock)
        if (reset) begin
            {cells, returns, due} <= 0;
        end else if (due == 0) begin
            if (cells < (needs_two ? 2 : needs_one ? 1 : 0)) due <= 1;
            else if (next_cells > 127) due <= 2;
            else if (returns < 1 && (r_pop || r_read)) due <= 3;
            else if (next_returns > 127) due <= 4;
            cells <= next_cells;
            returns <= next_returns;
        end

    always @* begin
        no_fault_is_missed: assert (due == 0 || fault == due);
        no_fault_is_false: assert (due != 0 || fault == 0);
        if (due == 0) begin
            data_pointer_is_true: assert (cells == \dut.cpu.data.depth );
            return_pointer_is_true: assert (returns == \dut.cpu.returns.depth );
        end
    end
endmodule
