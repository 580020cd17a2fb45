//! A program's console, tone and groups of pins, on a board.

use std::process::Command;

use gatecade::hardware::Frequency;
use gatecade::whyp::Program;
use gatecade::{Board, Design, Result};

const MIRROR: &str = "16 INPUTS MORE-SWITCHES  12 OUTPUTS MORE-LEDS
    : MAIN  440 TONE  BEGIN  KEY? IF KEY 1+ EMIT THEN  MORE-SWITCHES@ MORE-LEDS!  AGAIN ;";

fn verilog(board: &Board, source: &str) -> Result<String> {
    board.verilog(&Design::from_program("mirror", &Program::parse("", source)?, board.clock())?)
}

fn cu(edit: impl Fn(&str) -> String) -> Result<Board> {
    Board::parse("cu", edit(include_str!("version_1/alchitry-cu.toml")))
}

/// At 1 MHz and 10,000 baud, a bit is 100 cycles of two time units.
const BENCH: &str = r#"module bench;
    reg clock = 0, rx = 1;
    reg [9:0] frame = {1'b1, "a", 1'b0};
    wire [15:0] switches;
    wire [11:0] leds;
    wire tx;
    integer i;
    assign (weak0, weak1) switches = 16'h35A9;
    tri0 [3:0] buttons;
    tri0 [7:0] panel;
    always #1 clock = !clock;
    mirror top(.clock(clock), .reset(1'b1), .buttons(buttons), .switches(panel),
        .uart_rx(rx), .uart_tx(tx), .more_switches(switches), .more_leds(leds));
    initial begin
        #40000 for (i = 0; i < 10; i = i + 1) begin rx = frame[i]; #200; end
        #9000 $finish;
    end
    reg [7:0] heard;
    integer j;
    initial begin
        #40000 @(negedge tx) #100 for (j = 0; j < 8; j = j + 1) #200 heard[j] = tx;
        $display("%s %h", heard, leds);
    end
endmodule"#;

#[test]
fn the_pins_of_a_board_carry_the_console_at_its_rate_and_the_groups() {
    let board = cu(|file| file.replace("[serial]", "[serial]\nbaud = 10000")).unwrap();
    let board = board.with_clock(Frequency::from_hertz(1_000_000).unwrap());
    let (folder, top) = (tempfile::tempdir().unwrap(), verilog(&board, MIRROR).unwrap());
    // The Cu's own eight LEDs and four of the group's are still held.
    assert!(top.contains("output wire [11:0] held_low"), "{top}");
    std::fs::write(folder.path().join("all.v"), top + BENCH).unwrap();
    let run = |tool: &str, argument: &str| {
        let output = Command::new(tool).arg(argument).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run("iverilog", "all.v");
    assert_eq!(run("vvp", "a.out").lines().next(), Some("b 5a9"));
}

#[test]
fn every_alchitry_board_reaches_the_rest_of_the_io() {
    for name in ["alchitry-cu", "alchitry-cu-v2", "alchitry-au", "alchitry-au-v2"] {
        let top = verilog(&Board::load(name).unwrap(), MIRROR).unwrap();
        assert!(top.contains("[15:0] more_switches") && top.contains("output wire uart_tx"));
    }
}

#[test]
fn pins_that_are_missing_or_wrong_are_named() {
    for (from, to, reason) in [
        ("[serial]\nrx = \"P14\"\ntx = \"M9\"", "", "has no serial port"),
        ("outputs.more-leds", "outputs.other", "add [outputs.more_leds]"),
        ("outputs.more-leds", "outputs.\"a b\"", "cannot name pins"),
        ("outputs.more-leds", "outputs.more_switches", "already"),
        ("\"P14\"", "\"P8\"", "used by both"),
        ("[serial]", "[serial]\nbaud = 0", "not a baud rate"),
        ("[serial]", "[serial]\nbaud = 40_000_000", "cannot keep"),
    ] {
        let board = cu(|file| file.replace(from, to));
        let error = board.and_then(|board| verilog(&board, MIRROR)).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn live_takes_as_many_instructions_as_its_part_has_room_for() {
    for (board, last) in [("alchitry-cu", 2047), ("icebreaker", 1023), ("icestick", 511)] {
        let board = Board::load(board).unwrap();
        let verilog = board.verilog(&Design::load("live", board.clock()).unwrap()).unwrap();
        assert!(verilog.contains(&format!("reg [5:0] mem [0:{last}]")), "{}", board.name());
    }
}

/// 25 MHz is 162.76 times this rate, which is nearer to 163 cycles a bit than to 162.
#[test]
fn a_bit_takes_the_nearest_whole_number_of_cycles() {
    let at = |baud: u32| {
        let board = cu(|file| file.replace("[serial]", &format!("[serial]\nbaud = {baud}")));
        let board = board.unwrap().with_clock("25MHz".parse().unwrap());
        let verilog = verilog(&board, ": MAIN KEY EMIT ;").unwrap();
        Vec::from_iter(verilog.lines().filter(|it| !it.contains("//")).map(str::to_owned))
    };
    assert!(at(153_600) == at(25_000_000 / 163) && at(153_600) != at(25_000_000 / 162));
}
