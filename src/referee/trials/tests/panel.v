// What both games share. Reset with every button down chooses the bug that the switches number.
module buggy(input clock, reset, input [3:0] buttons, input [7:0] switches,
             output [7:0] leds, output reg [7:0] segments, output reg [3:0] digits);
    localparam [95:0] GLYPHS = 96'h00_78_6F_7F_07_7D_6D_66_4F_5B_06_3F;
    localparam T = 10, DARK = 11;
    reg [7:0] chosen;
    reg [11:0] raw, level, earlier, quiet;
    reg [13:0] held, now;
    reg [5:0] tick;
    reg [1:0] place;
    wire [15:0] shown;
    wire [11:0] contacts = {switches, buttons};
    wire [11:0] patience = bug(slow) ? 1500 : bug(hasty) ? 55 : 150;
    wire [3:0] pressed = level & ~(bug(repeats) && &held || bug(no_edges) ? 0 : earlier);
    always @(posedge clock) begin
        if (reset && &buttons) chosen <= switches;
        raw <= contacts;
        quiet <= raw != contacts ? 0 : quiet + (quiet < patience);
        if (quiet == patience || bug(trusting) && quiet == 0 && held > 200) level <= raw;
        if (bug(samples)) level <= &now[8:0] ? raw : level;
        now <= now + 1;
        earlier <= level;
        held <= level == earlier ? held + 1 : 0;
        tick <= tick == 55 ? 0 : tick + 1;
        if (tick == 0 && !bug(ghosts)) digits <= 0;
        if (tick == 0 && !bug(no_scan)) place <= place + 1;
        if (tick == 3) segments <= GLYPHS[shown[place * 4 +: 4] * 8 +: 8] ^ {8{bug(inverted)}};
        if (tick == 4) digits <= 1 << place ^ {4{bug(active_low)}};
    end
    // The game.
endmodule
