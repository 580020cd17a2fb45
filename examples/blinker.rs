//! The first design for any board: an LED that blinks once a second.
//!
//! ```sh
//! cargo run --example blinker -- play --board icestick
//! cargo run --example blinker -- flash --board icestick
//! ```

use std::process::ExitCode;

use gatecade::Recipe;
use gatecade::hardware::Frequency;
use gatecade::prelude::*;

/// Its ports have Gatecade's own names, so it needs no file of pins.
#[derive(LogicBlock)]
struct Blinker {
    clock: Signal<In, Clock>,
    leds: Signal<Out, Bit>,
    count: DFF<Bits<27>>,
    is_lit: DFF<Bit>,
    /// The count at which half a second is over.
    last: Constant<Bits<27>>,
}

impl Blinker {
    fn new(clock: Frequency) -> Self {
        Self {
            clock: Signal::default(),
            leds: Signal::default(),
            count: DFF::default(),
            is_lit: DFF::default(),
            last: Constant::new((clock.hertz() / 2 - 1).to_bits()),
        }
    }
}

impl Logic for Blinker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, is_lit);
        self.count.d.next = self.count.q.val() + 1;
        if self.count.q.val() == self.last.val() {
            self.count.d.next = 0.into();
            self.is_lit.d.next = !self.is_lit.q.val();
        }
        self.leds.next = self.is_lit.q.val();
    }
}

fn main() -> ExitCode {
    gatecade::cli::main_with([Recipe::block("blinker", Blinker::new)])
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use gatecade::sim::{Engine, Testbench, VirtualPanel};
    use gatecade::{Board, Result, flow};

    use super::*;

    #[test]
    fn it_is_lit_for_half_of_each_second_in_the_verilog_too() -> Result<()> {
        let mut bench = Testbench::new(Blinker::new(Frequency::MIN))?;
        for level in [true, false, true] {
            assert_eq!(bench.wait_for(|b| &b.leds, level, 25_000)?, 12_500);
        }
        bench.replay()
    }

    #[test]
    fn it_blinks_on_the_icestick_and_is_built_for_it() -> Result<(), Box<dyn std::error::Error>> {
        let board = Board::load("icestick")?;
        let design = Recipe::block("blinker", Blinker::new).design(board.clock())?;
        let mut panel = VirtualPanel::on_board(&design, &board, Engine::Compiled, 0)?;
        for leds in [1, 0, 1] {
            panel.wait(Duration::from_millis(500))?;
            assert_eq!(panel.leds(), leds);
        }
        let folder = tempfile::tempdir()?;
        assert!(flow::build(&design, &board, folder.path(), 1, |_| ())?.bitstream.is_file());
        Ok(())
    }
}
