//! `play` on a board, and on bare ports.

use super::super::App;
use super::super::recording::Recording;
use super::CLOCK;
use crate::sim::{Engine, Script, VirtualPanel};
use crate::{Board, Design};

fn fifteen_on(board: &str) -> App {
    App::on_bench(Design::load("fifteen", CLOCK).unwrap(), Some(board), 1)
}

fn verilog_on(board: Option<&str>, source: &str) -> App {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.v");
    std::fs::write(&path, source).unwrap();
    let mut design = Design::load(path.to_str().unwrap(), CLOCK).unwrap();
    design.project = None;
    App::on_bench(design, board, 0)
}

#[test]
fn what_a_board_lacks_is_neither_shown_nor_moved() {
    let mut app = fifteen_on("tang-nano-9k");
    app.act("1");
    app.shows("fifteen on tang-nano-9k");
    let screen = app.screen();
    assert_eq!(["○", "▽", "█", "( "].map(|mark| screen.matches(mark).count()), [6, 0, 0, 2]);
    for (key, part) in [("4", "button 4"), (" ", "switch 0"), ("r", "a reset contact")] {
        app.strike(key);
        assert_eq!(app.machine.backlog(), 0);
        app.shows(&format!("tang-nano-9k lacks {part}"));
    }
}

#[test]
fn a_switch_that_does_a_buttons_work_looks_like_a_switch() {
    let mut app = fifteen_on("de10-lite");
    app.act("x");
    app.shows("▲2");
    app.shows("SW8: Turns");
    assert_eq!(app.machine.panel().display(), "  t 00");
}

#[test]
fn every_board_fits_the_smallest_screen_with_its_last_row() {
    for (board, _) in crate::board::BUILT_IN {
        let app = App::on_bench(Design::load("self-test", CLOCK).unwrap(), Some(board), 0);
        let buttons = app
            .machine
            .panel()
            .front()
            .contacts
            .iter()
            .filter(|it| !it.is_switch && it.caption.is_used);
        buttons.for_each(|button| app.shows(&button.label));
    }
}

const DIMMER: &str = "module mine(input clk, input [15:0] sw, input btnU, output [15:0] led);
    reg [3:0] phase = 0, count = 0; reg was = 0;
    always @(posedge clk) begin phase <= phase + 1; was <= btnU; if (btnU && !was) count <= count + 1; end
    assign led = {sw[15], 10'b0, phase < 6, count};
endmodule";

#[test]
fn a_board_names_its_ports_and_arrows_reach_every_control_and_a_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("played");
    let mut app = verilog_on(Some("basys3"), DIMMER);
    app.machine.record(Recording::create(&path, "mine sim", CLOCK, 0).unwrap());
    app.act("→\n←\n\n");
    ["SW15-SW0: sw[15:0]", "LD15-LD0: led[15:0]", "BTNU: btnU", "◑  ○  ○  ●  ○"]
        .into_iter()
        .for_each(|it| app.shows(it));
    assert_eq!(app.machine.panel().all_leds() & !0x10, 0x8002);

    app.machine.finish_recording().unwrap();
    let board = Board::load("basys3").unwrap();
    let mut replay =
        VirtualPanel::on_board(app.machine.design(), &board, Engine::Compiled, 9).unwrap();
    Script::load(&path).unwrap().play(&mut replay).unwrap();
    assert_eq!(replay.cycle(), app.machine.panel().cycle());
}

#[test]
fn bare_ports_get_a_control_for_each_input_and_a_read_out_for_each_output() {
    let adder = "module mine(input [7:0] a, input carry, output [8:0] sum); assign sum = a + carry; endmodule";
    let mut app = verilog_on(None, adder);
    app.act("→\n0xFF\n→\n");
    app.shows("out sum   ●○○○○○○○○ 256 0x100");
    app.strike("i256\n");
    app.shows("256 does not fit `a`");
}
