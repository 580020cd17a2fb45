use std::time::Duration;

use gatecade::sim::{Engine, Frame, Testbench, VirtualPanel};
use gatecade::{Board, Result, flow};

use crate::beam::{HEIGHT, WIDTH};
use crate::court::{Court, colour_at, played};
use crate::game::{Pong, pong};

/// Whether the monitor shows just what the plain Rust paints, in every pixel.
fn shows(frame: &Frame, court: Court) -> bool {
    let stretched = |colour: u16| {
        (0..3).map(|at| (u32::from(colour >> (4 * at) & 0xF) * 0x11) << (8 * at)).sum::<u32>()
    };
    let wanted = (0..WIDTH * HEIGHT).map(|at| stretched(colour_at(court, at % WIDTH, at / WIDTH)));
    frame.size() == (WIDTH, HEIGHT) && frame.pixels().iter().copied().eq(wanted)
}

fn after(frames: usize, up: bool) -> Court {
    (0..frames).fold(Court::default(), |court, _| played(court, up, false))
}

#[test]
fn a_paddle_returns_the_ball_and_a_miss_is_a_point() {
    let level = Court { player_y: 400.into(), ..Court::default() };
    let returned = (0..80).fold(level, |court, _| played(court, false, false));
    assert!(returned.goes_right && returned.computer_score == 0, "{returned:?}");
    let missed = after(80, true);
    assert!(missed.player_y == 0 && missed.computer_score == 1, "{missed:?}");
}

#[test]
fn the_monitor_shows_every_pixel_and_the_player_moves_the_paddle() -> Result<()> {
    let (board, design) = (Board::load("de10-lite")?, pong().design("25MHz".parse()?)?);
    let mut panel = VirtualPanel::on_board(&design, &board, Engine::Compiled, 0)?;
    // The monitor locks in the first two frames, so it shows the third first.
    assert!(shows(panel.frame()?, after(2, false)));
    assert_eq!(panel.frame()?.pixel(24, 208), Some(0x00CCFF));
    panel.hold(1)?;
    panel.wait(Duration::from_millis(20))?;
    assert_eq!([204, 271].map(|y| panel.frame().ok()?.pixel(24, y)), [Some(0x00CCFF), Some(0)]);
    Ok(())
}

#[test]
fn the_verilog_paints_the_top_of_the_picture_too() -> Result<()> {
    let mut bench = Testbench::new(Pong::new("25MHz".parse()?))?;
    bench.tick(800 * 32 + 241)?;
    bench.expect(|b| &b.vga_blue, 0xF.into())?;
    bench.replay()
}

#[test]
fn it_is_generated_for_two_boards() -> Result<(), Box<dyn std::error::Error>> {
    let hsyncs = [
        ("basys3", "xdc", "P19 [get_ports {vga_hsync}]"),
        ("de10-lite", "qsf", "PIN_N3 -to vga_hsync"),
    ];
    for (board, extension, line) in hsyncs {
        let (board, folder) = (Board::load(board)?, tempfile::tempdir()?);
        flow::generate(&pong().design(board.clock())?, &board, folder.path())?;
        assert!(
            std::fs::read_to_string(folder.path().join("pong").with_extension(extension))?
                .contains(line)
        );
    }
    Ok(())
}
