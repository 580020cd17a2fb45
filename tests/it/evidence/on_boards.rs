//! Each board's top module, played through the board's own polarity, display and pins.

use std::collections::BTreeSet;

use gatecade::hardware::Frequency;
use gatecade::referee::Phase;
use gatecade::sim::{Contacts, Engine, VirtualPanel};
use gatecade::whyp::Program;
use gatecade::{Board, Design};

use super::GAMES;
use super::bench::{BOARDS, Bench};
use super::player::{Player, TURNS, contacts};
use super::prover::edited;

/// The cycles between two samples of the Cu's emulated pull-downs.
const SAMPLE: u64 = 17;
/// Just over 40 ms, and an even number of samples.
const STEP: u64 = 60 * SAMPLE;

#[test]
fn every_board_plays_a_game_of_fifteen() {
    for (board, _) in BOARDS {
        println!("{board}");
        let panel = Bench::new(board, "fifteen", Frequency::MIN).power_up(Engine::Icarus);
        let mut player = Player::new(panel, "fifteen", Frequency::MIN);
        player.make(contacts(TURNS, 0));
        player.play_until(Phase::Lost);
        player.reset();
    }
}

#[test]
#[ignore = "long"]
fn long_every_game_is_won_and_lost_on_every_board() {
    for (board, _) in BOARDS {
        for game in GAMES {
            Bench::new(board, game, Frequency::MIN).win_and_lose(Engine::Icarus);
        }
    }
}

#[test]
fn the_boards_without_a_display_work_their_contacts_and_leds() {
    let text = ": MAIN BEGIN  BUTTONS@ DUP 4 LSHIFT OR  SW@ XOR  INVERT LD!  AGAIN ;";
    let program = Program::parse("echo.whyp", text).unwrap();
    let design = Design::from_program("echo", &program, Frequency::MIN).unwrap();
    // From the makers' files: the inputs, the LEDs, and which buttons, switches and LEDs exist.
    for (board, inputs, leds, [has_buttons, has_switches, has_leds]) in [
        ("icestick", "", "pins[4:0]", [0, 0, 0x1F]),
        (
            "icebreaker",
            ".reset(~reset), .buttons(buttons[2:0]),",
            "{~pins[6:5], 1'b0, pins[4:0]}",
            [0x7, 0, 0xDF],
        ),
        (
            "ulx3s-85f",
            ".reset(reset), .buttons(buttons), .switches(switches[3:0]),",
            "pins",
            [0xF, 0xF, 0xFF],
        ),
        ("tang-nano-9k", ".buttons(~buttons[1:0]),", "{2'b0, ~pins[5:0]}", [0x3, 0, 0x3F]),
    ] {
        let top = Board::load(board).unwrap().with_clock(Frequency::MIN).verilog(&design).unwrap();
        let verilog = format!(
            "{top}
            module bench (input clock, reset, input [3:0] buttons, input [7:0] switches,
                          output [7:0] leds, segments, output [3:0] digits);
                wire [7:0] pins;
                echo board ({inputs} .clock(clock), .leds(pins));
                assign leds = {leds};
                assign {{segments, digits}} = 0;
            endmodule\n"
        );
        let mut panel =
            VirtualPanel::on_verilog(Engine::Icarus, &verilog, "bench", Frequency::MIN, 1).unwrap();
        for (buttons, switches) in [(0, 0), (1, 0), (2, 0), (4, 0), (8, 0), (0, 3), (0, 5)] {
            steps(&mut panel, &[contacts(buttons, switches)]);
            let expected = !(((buttons & has_buttons) * 0x11) ^ (switches & has_switches));
            assert_eq!(panel.leds(), expected & has_leds, "{board}: {buttons} {switches}");
        }
    }
}

/// The Cu with the usual emulation, which samples once in 16 cycles.
fn loaded(design: &str) -> Bench {
    let mut bench = Bench::new("alchitry-cu", design, Frequency::MIN);
    bench.verilog = edited(&bench.verilog, "pull_down", "LAST = 6'd16", "LAST = 6'd15");
    bench
}

fn steps(panel: &mut VirtualPanel, steps: &[Contacts]) {
    for &contacts in steps {
        panel.drive(contacts);
        panel.run(STEP).unwrap();
    }
}

fn reset(panel: &mut VirtualPanel) {
    steps(panel, &[Contacts { reset: true, ..Contacts::default() }, Contacts::default()]);
}

/// How far the die turns in six rolls, each one sample longer than the last.
fn die_turns(bench: &Bench) -> BTreeSet<u8> {
    let mut panel = bench.power_up(Engine::Icarus);
    let mut roll = |samples: u64| {
        reset(&mut panel);
        steps(&mut panel, &[contacts(0, 1)]);
        panel.run(samples * SAMPLE).unwrap();
        steps(&mut panel, &[contacts(0, 0)]);
        panel.display()[..1].parse::<u8>().unwrap()
    };
    let faces = [0, 0, 1, 2, 3, 4, 5].map(&mut roll);
    faces.windows(2).map(|pair| (6 + pair[1] - pair[0]) % 6).collect()
}

#[test]
fn the_die_is_fair_through_emulated_pull_downs() {
    for game in ["fifteen", "fifteen-mealy"] {
        assert_eq!(die_turns(&Bench::new("alchitry-cu", game, Frequency::MIN)).len(), 6);
    }
    assert!(die_turns(&loaded("fifteen")).iter().all(|turn| turn % 2 == 0));
}

/// The codes of 256 games. The rings stand during each of a game's six equal presses, and
/// all else but one sample comes in pairs too, so they turn for an odd number of samples.
fn codes(bench: &Bench) -> BTreeSet<[u8; 4]> {
    let mut panel = bench.power_up(Engine::Verilator);
    let game = |_| {
        reset(&mut panel);
        panel.run(SAMPLE).unwrap();
        steps(&mut panel, &[contacts(1, 0x00), contacts(0, 0x00)]);
        // Guess 1111, 2222 and 4444. A digit that is never right is an 8.
        let mut code = [8; 4];
        for digit in [1, 2, 4] {
            if digit > 1 {
                steps(&mut panel, &[contacts(0, 0x01), contacts(0xF, 0x01)]);
            }
            steps(&mut panel, &[contacts(0, 0x81), contacts(1, 0x81)]);
            for k in (0..4).filter(|k| panel.leds() & 0x80 >> k != 0) {
                code[k] = code[k].min(digit);
            }
        }
        code
    };
    (0..256).map(game).collect()
}

#[test]
fn the_code_is_fair_through_emulated_pull_downs() {
    assert_eq!(codes(&Bench::new("alchitry-cu", "crack-the-code", Frequency::MIN)).len(), 256);
}

#[test]
#[ignore = "long"]
fn long_the_usual_emulation_would_load_the_code() {
    assert!(codes(&loaded("crack-the-code")).len() <= 16);
}
