//! The frames a second of Pong on a virtual board, with its monitor.

use std::time::{Duration, Instant};

use gatecade::Board;
use gatecade::sim::{Engine, VirtualPanel};

use crate::game::pong;
use crate::{Outcome, median};

const RUNS: usize = 3;

pub fn report() -> Outcome {
    println!("| board | clock | frames a second |\n|---|---|---|");
    for (board, clock) in [("basys3", "25MHz"), ("de10-lite", "50MHz"), ("basys3", "100MHz")] {
        let design = pong().design(clock.parse()?)?;
        let mut panel = VirtualPanel::on_board(&design, &Board::load(board)?, Engine::Compiled, 0)?;
        let mut rates = Vec::new();
        for _ in 0..RUNS {
            let (before, start) = (panel.frames(), Instant::now());
            panel.wait(Duration::from_secs(1))?;
            rates.push((panel.frames() - before) as f64 / start.elapsed().as_secs_f64());
        }
        println!("| `{board}` | {} | {:.0} |", design.clock(), median(rates));
    }
    Ok(())
}
