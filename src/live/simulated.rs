//! A `live` on the compiled engine, which is reached only through its two serial pins.

use std::time::Duration;

use super::Wire;
use crate::engine::{Engine, Simulator};
use crate::hardware::Frequency;
use crate::hardware::devices::{BAUD, Fitting};
use crate::sim::wires::Tether;
use crate::{Design, Result};

/// The fewest cycles for a bit, so that a transfer takes the least work.
const HERTZ: u64 = 4 * BAUD as u64;

pub struct Simulated {
    board: Box<dyn Simulator>,
    clock: Frequency,
    line: Tether,
}

impl Simulated {
    pub fn new() -> Result<Self> {
        let clock = Frequency::from_hertz(HERTZ)?;
        let board = Design::load("live", clock)?.simulate(Engine::Compiled)?;
        Ok(Self { board, clock, line: Tether::new(&Fitting::built_in(), clock) })
    }
}

impl Wire for Simulated {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { board, line, .. } = self;
        bytes.iter().try_for_each(|&byte| {
            line.wires.send(line.now, byte);
            line.wait(&mut **board, line.wires.byte_time())
        })
    }

    /// `wait` is the board's time.
    fn receive(&mut self, wait: Duration) -> Result<Vec<u8>> {
        let Self { board, clock, line } = self;
        let end = line.now + clock.cycles(wait);
        while line.wires.printed.is_empty() && line.now < end {
            line.wait(&mut **board, 16 * line.wires.byte_time())?;
        }
        Ok(std::mem::take(&mut line.wires.printed))
    }
}
