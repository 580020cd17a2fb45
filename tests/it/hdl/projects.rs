//! Sources as course projects have them, and what is said of their mistakes.

use gatecade::hardware::Frequency;
use gatecade::sim::{Engine, Script, VirtualPanel};
use gatecade::{Design, LoadOptions};

use gatecade::referee::{Referee, Rules};

use super::{folder, game, load, says, vhdl_game};

const CONTROLLER: &str = "\
module Ctl(input CLOCK, Reset, roll, add, pass, six, fifteen, over,
           output spin, count, score, win, lose, output [2:0] debug);
  localparam READY = 0, ROLLING = 1, ROLLED = 2, CHOOSING = 3, ADDING = 4, WON = 5, LOST = 6;
  reg [2:0] now, next;
  always @(posedge CLOCK) now <= Reset ? READY : next;
  always @* case (now)
    READY: next = fifteen ? WON : over ? LOST : roll ? ROLLING : READY;
    ROLLING: next = roll ? ROLLING : ROLLED;
    ROLLED: next = six ? ADDING : CHOOSING;
    CHOOSING: next = add == pass ? CHOOSING : add ? ADDING : READY;
    ADDING: next = READY;
    default: next = now;
  endcase
  assign {spin, count, score} = {now == ROLLING, now == ROLLED, now == ADDING};
  assign {win, lose, debug} = {now == WON, now == LOST, now};
endmodule
";

fn warnings(name: &str, text: &str) -> String {
    let design = load(&[(name, text)], name).unwrap();
    design.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn a_controller_gets_the_datapath_and_its_states_have_their_names() {
    let testbench =
        "module tb; reg c = 0; always #5 c = ~c; initial forever wait (c) $finish; endmodule";
    let files = [("my lab/the controller.v", CONTROLLER), ("my lab/sim/tb.v", testbench)];
    let design = load(&files, "my lab").unwrap();
    assert_eq!((design.top(), design.warnings()), ("my_lab", &[][..]));
    let (script, desk) = (Script::load("examples/scripts/fifteen.txt").unwrap(), folder(&[]));
    script.play(&mut VirtualPanel::on(&design, Engine::Icarus, 0).unwrap()).unwrap();
    let mut panel = VirtualPanel::new(&design, 0).unwrap();
    panel.write_waveform_of(desk.path().join("w.vcd"), &["controller.next"]).unwrap();
    script.play(&mut panel).unwrap();
    let waveform = std::fs::read_to_string(desk.path().join("w.vcd")).unwrap();
    says(waveform, &[" next $end", "\nsCHOOSING ", "\nsWON "]);
}

#[test]
fn a_vhdl_enumeration_keeps_its_names() {
    let design = Design::load("tests/it/hdl/designs/clocks.vhd", Frequency::MIN).unwrap();
    let (mut panel, desk) = (VirtualPanel::new(&design, 0).unwrap(), folder(&[]));
    panel.write_waveform(desk.path().join("w.vcd")).unwrap();
    panel.set_switches(1).unwrap();
    let waveform = std::fs::read_to_string(desk.path().join("w.vcd")).unwrap();
    says(waveform, &["$scope module behind $end", " reg $end", "\nsFilling ", "\nsFull "]);
}

/// GHDL sees such a name made longer, so its columns are not the user's.
#[test]
fn a_name_that_verilog_reserves_moves_no_place_after_it() {
    let signals = "type phase is (Idle, Busy); signal reg, now : phase; signal lit : std_logic;";
    let body = "reg <= Busy; now <= reg when rising_edge(clock);
                lit <= '1' when now = Busy else '0'; leds <= (others => lit);";
    let design = load(&[("a.vhd", &vhdl_game(signals, body))], "a.vhd").unwrap();
    let (mut panel, desk) = (VirtualPanel::new(&design, 0).unwrap(), folder(&[]));
    panel.write_waveform_of(desk.path().join("w.vcd"), &["now"]).unwrap();
    panel.set_switches(1).unwrap();
    says(std::fs::read_to_string(desk.path().join("w.vcd")).unwrap(), &["\nsBusy "]);

    let text = vhdl_game(signals, "reg <= nothing;");
    says(load(&[("a.vhd", &text)], "a.vhd").unwrap_err(), &["a.vhd:6:8", "^^^^^^^"]);
}

#[test]
fn includes_memory_files_and_a_boards_own_top_are_understood() {
    let body =
        "reg [7:0] rom [0:1]; initial $readmemh(\"data/rom.hex\", rom);\npart p(rom[1], leds);";
    let top = "module de2(input CLOCK_50, output [7:0] LEDR); game g(.clock(CLOCK_50), .leds(LEDR)); endmodule";
    let part = "\u{FEFF}`include \"defs.vh\"\r\n// Grüße\r\nmodule part(input [7:0] a, output [7:0] y);\u{A0}assign y = a + `MORE; endmodule";
    let files = [
        ("game.v", &*game(body)),
        ("de2.v", top),
        ("rtl/PART.V", part),
        ("rtl/defs.vh", "`define MORE 2"),
        ("data/rom.hex", "00 // none\r\n40\r\n"),
        ("db/game.v", "left by Quartus"),
    ];
    assert_eq!(VirtualPanel::new(&load(&files, "").unwrap(), 0).unwrap().leds(), 0x42);
}

#[test]
fn two_tops_need_a_choice() {
    let other = game("assign leds = 2;").replace("module game", "module other");
    let desk = folder(&[("a.v", &game("assign leds = 1;")), ("b.v", &other)]);
    let load = |options| Design::load_with(desk.path().to_str().unwrap(), Frequency::MIN, &options);
    says(load(LoadOptions::default()).unwrap_err(), &["game, other", "--top"]);
    says(load(LoadOptions::default().with_top("otter")).unwrap_err(), &["did you mean `other`?"]);
    let design = load(LoadOptions::default().with_top("other")).unwrap();
    assert_eq!(VirtualPanel::new(&design, 0).unwrap().leds(), 2);
}

#[test]
fn wrong_ports_are_listed() {
    let text = CONTROLLER
        .replace("CLOCK", "clk")
        .replace("six,", "six, enable,")
        .replace("win, lose, output", "win, output [1:0] lose, output");
    let design = load(&[("c.v", &text)], "c.v").unwrap();
    let error = Referee::new(Rules::Fifteen(Default::default())).check(&design).unwrap_err();
    says(
        error,
        &["`clock` is missing (is it `clk`?)", "the input `enable`", "`lose` has a width of 2"],
    );
}

#[test]
fn mistakes_show_the_users_own_file_and_line() {
    for (name, text, wanted) in [
        (
            "my game.v",
            game("wire x;\nassign leds = = 1;"),
            &["my game.v:4", "look at this line"][..],
        ),
        ("a.v", game("\nabsent u(leds);"), &["a.v:4", "absent", "all of the design's files"]),
        ("a.v", game("assign leds = `WHAT;"), &["a.v:3", "undefined macro"]),
        ("a.v", game("assign leds = 8\u{2019}d1;"), &["a.v:3", "U+2019"]),
        (
            "a.v",
            game("wire w = reset;\nassign w = 1; assign leds = w;"),
            &["a.v:3", "`w` has two drivers"],
        ),
        (
            "a.v",
            game(
                "reg r; always @(posedge clock) r <= 1;\nalways @(posedge reset) r <= 0; assign leds = r;",
            ),
            &["`r` has two drivers"],
        ),
        (
            "a.vhd",
            vhdl_game("", "leds <= switches and nothing;"),
            &["a.vhd:6", "no declaration for \"nothing\""],
        ),
        (
            "a.vhd",
            vhdl_game("", "leds <= switches;\nleds <= x\"00\";"),
            &["a.vhd:", "multiple assignments", "leds"],
        ),
        ("a.v", String::new(), &["has no module or entity"]),
    ] {
        says(load(&[(name, &text)], name).unwrap_err(), wanted);
    }
}

#[test]
fn latches_and_loose_nets_are_named_but_not_a_loops_counter() {
    let body = "reg [7:0] held; wire typo; integer i; reg odd;
                always @* if (reset) held = switches;
                always @* begin odd = 0; if (reset) for (i = 0; i < 8; i = i + 1) odd = odd ^ switches[i]; end
                assign leds = held + typo + odd;";
    let said = warnings("a.v", &game(body));
    says(&said, &["`held` is a latch", "nothing drives `typo`", "a.v:3"]);
    assert_eq!(said.matches("warning").count(), 2, "{said}");

    let body = "held <= switches when reset = '1';\nleds <= held xor loose;";
    let said =
        warnings("a.vhd", &vhdl_game("signal held, loose : std_logic_vector(7 downto 0);", body));
    says(said, &["`held` is a latch", "loose", "a.vhd:4"]);
}

#[test]
fn a_loop_that_settles_works_and_one_that_does_not_is_named() {
    let body = "wire q, nq, ring; reg started; always @(posedge clock) started <= 1;
                assign q = ~(buttons[0] | !started | nq), nq = ~(buttons[1] | q);
                assign ring = ~ring & switches[0]; assign leds = {ring, q};";
    let design = load(&[("a.v", &game(body))], "a.v").unwrap();
    let mut panel = VirtualPanel::new(&design, 0).unwrap();
    for (button, wanted) in [(2, 1), (3, 1), (1, 0)] {
        panel.press(button).unwrap();
        assert_eq!(panel.leds(), wanted);
    }
    says(panel.set_switches(1).unwrap_err(), &["`ring`", "does not settle"]);
}

#[test]
fn verilog_is_not_read_as_a_program() {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_gatecade"));
    let refused = command.args(["run", "templates/controller.v"]).assert().code(1);
    says(String::from_utf8_lossy(&refused.get_output().stderr), &["has no CPU and no program"]);
}
