//! Your own rust-hdl block behind Gatecade's panel: tested, and then generated for a board.
//!
//! ```sh
//! cargo run --example counter -- [BOARD] [FOLDER]
//! ```
//!
//! Button 1 counts up and button 4 counts down. The LEDs follow the switches.

use std::path::Path;
use std::process::ExitCode;

use gatecade::hardware::{Frequency, Game, Panel, Pins};
use gatecade::prelude::*;
use gatecade::sim::VirtualPanel;
use gatecade::{Board, Design, flow};

#[derive(LogicBlock)]
struct Counter {
    pins: Pins,
    panel: Panel,
    count: DFF<Bits<16>>,
}

impl Counter {
    fn new(clock: Frequency) -> Self {
        Self { pins: Pins::default(), panel: Panel::new(clock), count: DFF::default() }
    }
}

impl Game for Counter {
    fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        Pins::link(&mut self.pins, &mut self.panel.pins);
        self.count.clock.next = self.pins.clock.val();

        // The panel has debounced the buttons: `pressed` is high for one cycle for each press.
        self.count.d.next = self.count.q.val();
        if self.panel.reset.val() {
            self.count.d.next = 0.into();
        } else if self.panel.pressed.val().get_bit(0) {
            self.count.d.next = self.count.q.val() + 1;
        } else if self.panel.pressed.val().get_bit(3) {
            self.count.d.next = self.count.q.val() - 1;
        }

        // Every input of the panel must be driven, also those that go unused.
        self.panel.number.next = self.count.q.val();
        self.panel.leds.next = self.panel.switches.val();
        self.panel.dark.next = false;
        self.panel.shaped.next = 0.into();
        for i in 0..4 {
            self.panel.shapes[i].next = 0.into();
        }
    }
}

/// Plays it through bouncing contacts, at a clock that is slow enough to simulate quickly.
fn check() -> gatecade::Result<VirtualPanel> {
    let design = Design::custom("counter", Frequency::MIN, Counter::new)?;
    let mut panel = VirtualPanel::recording(&design, 1)?;
    panel.press(1)?;
    panel.press(1)?;
    assert_eq!(panel.display(), "0002");
    panel.reset()?;
    panel.press(4)?;
    assert_eq!(panel.display(), "FFFF");
    panel.set_switches(0xA5)?;
    assert_eq!(panel.leds(), 0xA5);
    Ok(panel)
}

/// Writes the Verilog, the constraints and a build script, timed for the board's own clock.
fn generate(board: &str, folder: &Path) -> gatecade::Result<()> {
    let board = Board::load(board)?;
    let design = Design::custom("counter", board.clock(), Counter::new)?;
    for file in flow::generate(&design, &board, folder)? {
        println!("{}", file.display());
    }
    Ok(())
}

fn main() -> ExitCode {
    let mut args = std::env::args().skip(1);
    let board = args.next().unwrap_or("alchitry-cu".into());
    let folder = args.next().unwrap_or("build/counter".into());
    if let Err(error) = check().and_then(|_| generate(&board, folder.as_ref())) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// rust-hdl's simulation and its Verilog can disagree, so run the same cycles on both.
#[test]
fn the_verilog_counts_too() -> gatecade::Result<()> {
    check()?.replay()
}

#[test]
fn it_is_generated_for_a_board() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    generate("alchitry-cu", folder.path())?;
    assert!(std::fs::read_to_string(folder.path().join("counter.v"))?.contains("module counter"));
    assert!(folder.path().join("counter.pcf").is_file());
    Ok(())
}
