//! Looks for frames that raise some outputs of a miter, or proves that there are none.
//!
//! The cheap ways come first. Each does a fixed amount of work from a fixed seed, so only ABC's
//! limit on time can make one run differ from another.

mod abc;
mod exhaustive;
mod hunt;
mod shrink;

use std::time::Duration;

use super::aig::Literal;
use super::bench::Bench;
use super::machine::Frame;
use super::miter::Miter;
use super::reset::Reset;
use crate::Result;

/// The work of each simulation before ABC runs, in gates worked out for 64 lanes.
const QUICK: usize = 20_000_000;
/// The same after ABC has failed, for each second that ABC was given.
const THOROUGH_EACH_SECOND: usize = 50_000_000;

/// Frames from the miter's start, in the last of which a target is high.
#[derive(Clone)]
pub struct Trace {
    pub frames: Vec<Frame>,
    /// No trace to that target has fewer frames.
    pub is_shortest: bool,
}

/// What one search has found out about its targets.
pub enum Finding {
    /// The one at this place among them can be high.
    Reached(usize, Trace),
    /// None can ever be high.
    Proved,
    /// None was high in this many cycles.
    Open { cycles: u64 },
}

pub struct Search<'a> {
    pub bench: &'a Bench<'a>,
    pub miter: &'a Miter,
    pub resets: &'a [Reset],
    /// The processor time for each run of ABC.
    pub proof_time: Duration,
}

impl Search<'_> {
    pub fn run(&self, targets: &[Literal]) -> Result<Finding> {
        if targets.iter().all(|&it| it == Literal::FALSE) {
            return Ok(Finding::Proved);
        }
        let machine = self.miter.machine(targets);
        let thorough = THOROUGH_EACH_SECOND.saturating_mul(self.proof_time.as_secs() as usize);
        let simulate = |work| {
            exhaustive::explore(&machine, work).unwrap_or_else(|| hunt::run(self, targets, work))
        };
        Ok(match simulate(QUICK) {
            Finding::Open { .. } => {
                abc::prove(&machine, self.proof_time)?.unwrap_or_else(|| simulate(thorough))
            }
            finding => finding,
        })
    }

    /// As few frames that reach `target`, and as plain, as can be made of `trace`.
    pub fn shorten(&self, target: Literal, trace: Trace) -> Result<Vec<Frame>> {
        let frames = shrink::shrink(self, target, trace.frames);
        if trace.is_shortest || frames.len() == 1 {
            return Ok(frames);
        }
        let machine = self.miter.machine(&[target]);
        let shorter = abc::shortest(&machine, frames.len() - 1)?;
        Ok(shorter.map_or(frames, |shorter| shrink::shrink(self, target, shorter)))
    }
}

/// The frame in which the clocks tick, no reset acts, and all else is low.
pub fn quiet_frame(bench: &Bench, resets: &[Reset]) -> Frame {
    let mut frame = bench.idle_frame();
    resets.iter().for_each(|reset| frame[reset.position] = !reset.level);
    frame
}
