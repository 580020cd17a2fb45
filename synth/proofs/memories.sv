// No cell is read in the cycle in which it is written, whatever the ROM returns.
// Block RAM leaves such a read undefined, which no simulation shows.
(* any_state *)
module proof (input clock, reset_pin, input [3:0] buttons, input [7:0] switches);
    `DESIGN dut (
        .pins_clock(clock), .pins_reset(reset_pin), .pins_buttons(buttons), .pins_switches(switches)
    );

    // `flatten` widens these four to fit.
    (* hierconn, free *) wire \dut.rom.data , \dut.cpu.memory.read_data ;
    (* hierconn, free *) wire \dut.cpu.data.cells.read_data , \dut.cpu.returns.cells.read_data ;
    (* hierconn *) wire \dut.cpu.memory.write_enable ;
    (* hierconn *) wire \dut.cpu.data.cells.write_enable , \dut.cpu.returns.cells.write_enable ;
    (* hierconn *) wire [9:0] \dut.cpu.memory.read_address , \dut.cpu.memory.write_address ;
    (* hierconn *) wire [6:0] \dut.cpu.data.cells.read_address , \dut.cpu.data.cells.write_address ;
    (* hierconn *) wire [6:0] \dut.cpu.returns.cells.read_address , \dut.cpu.returns.cells.write_address ;

    always @* begin
        memory_is_apart: assert (!\dut.cpu.memory.write_enable
            || \dut.cpu.memory.read_address != \dut.cpu.memory.write_address );
        data_stack_is_apart: assert (!\dut.cpu.data.cells.write_enable
            || \dut.cpu.data.cells.read_address != \dut.cpu.data.cells.write_address );
        return_stack_is_apart: assert (!\dut.cpu.returns.cells.write_enable
            || \dut.cpu.returns.cells.read_address != \dut.cpu.returns.cells.write_address );
    end
endmodule
