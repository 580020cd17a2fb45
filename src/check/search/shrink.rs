//! Makes a trace shorter and plainer, by trying changes and keeping those that still reach.

use std::ops::Range;

use super::Search;
use crate::check::aig::Literal;
use crate::check::machine::{Frame, Machine};

/// In gates worked out.
const WORK: usize = 100_000_000;

struct Shrinker {
    /// Its outputs are: the frame is allowed, it is unsettled, and the target.
    machine: Machine,
    frames: Vec<Frame>,
    work: usize,
}

/// `frames` reach `target`, and so does the result, in which every frame is allowed.
pub fn shrink(search: &Search, target: Literal, frames: Vec<Frame>) -> Vec<Frame> {
    let Search { bench, miter, resets, .. } = search;
    let machine = miter.machine(&[miter.is_allowed, miter.is_unsettled, target]);
    let mut it = Shrinker { machine, frames, work: WORK };
    let quiet = super::quiet_frame(bench, resets);
    let fields = || bench.inputs.iter().map(|input| input.field.clone());
    it.attempt(|_| {});
    for field in fields() {
        if !it.attempt(|frames| fill(frames, &field, &quiet)) {
            let last = it.frames.last().cloned().unwrap_or_default();
            it.attempt(|frames| fill(frames, &field, &last));
        }
    }
    it.in_ever_shorter_stretches(|frames, stretch| drop(frames.drain(stretch)));
    for field in fields() {
        it.in_ever_shorter_stretches(|frames, stretch| {
            let before = stretch.start.checked_sub(1).map_or(&quiet, |it| &frames[it]).clone();
            fill(&mut frames[stretch], &field, &before);
        });
    }
    // Last, each value that is held for some frames loses the bits that it can do without.
    for field in fields() {
        let mut start = 0;
        while let Some(first) = it.frames.get(start).filter(|_| it.work > 0) {
            let is_same = |frame: &&Frame| frame[field.clone()] == first[field.clone()];
            let length = it.frames[start..].iter().take_while(is_same).count();
            for bit in field.clone().rev() {
                if it.frames.get(start).is_some_and(|frame| frame[bit] != quiet[bit]) {
                    it.attempt(|frames| {
                        frames
                            .iter_mut()
                            .skip(start)
                            .take(length)
                            .for_each(|it| it[bit] = quiet[bit])
                    });
                }
            }
            start += length;
        }
    }
    it.frames
}

/// Gives the bits `field` of each of `frames` the levels that they have in `model`.
fn fill(frames: &mut [Frame], field: &Range<usize>, model: &Frame) {
    frames.iter_mut().for_each(|frame| frame[field.clone()].copy_from_slice(&model[field.clone()]));
}

impl Shrinker {
    /// Keeps `change` if the target is still reached, and drops the frames that do nothing.
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Frame>)) -> bool {
        if self.work == 0 {
            return false;
        }
        self.work = self.work.saturating_sub(self.frames.len() * (self.machine.size() + 100));
        let (mut frames, mut kept) = (self.frames.clone(), Vec::new());
        change(&mut frames);
        for (frame, outputs) in frames.iter().zip(self.machine.play(&frames)) {
            match outputs[..] {
                [_, true, _] => break,
                [true, _, false] => kept.push(frame),
                [true, _, true] => {
                    self.frames = kept.into_iter().chain([frame]).cloned().collect();
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Attempts `change` on all the frames, on each half, on each quarter, and so on.
    fn in_ever_shorter_stretches(&mut self, change: impl Fn(&mut Vec<Frame>, Range<usize>)) {
        let mut length = self.frames.len().next_power_of_two();
        while length > 0 {
            let mut start = 0;
            while start < self.frames.len() && self.work > 0 {
                let before = self.frames.len();
                self.attempt(|frames| change(frames, start..before.min(start + length)));
                // Where frames have gone, others have taken their place.
                start += if self.frames.len() < before { 0 } else { length };
            }
            length /= 2;
        }
    }
}
