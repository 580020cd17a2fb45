//! The speed of a `Testbench`, on a block of a VGA controller's size.

use std::time::Instant;

use gatecade::prelude::*;
use gatecade::sim::{Stepper, Testbench};

use crate::{Outcome, median};

/// A moving pattern at 640 by 480. Its state never repeats within a run, so the engine cannot leap.
#[derive(LogicBlock, Default)]
struct Pattern {
    clock: Signal<In, Clock>,
    hsync: Signal<Out, Bit>,
    vsync: Signal<Out, Bit>,
    colour: Signal<Out, Bits<12>>,
    x: DFF<Bits<10>>,
    y: DFF<Bits<10>>,
    frame: DFF<Bits<16>>,
    pixel: DFF<Bits<12>>,
    /// Keeps the pixels from being logic that nothing reads.
    checksum: DFF<Bits<32>>,
}

impl Logic for Pattern {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, x, y, frame, pixel, checksum);
        let (x, y, frame) = (self.x.q.val(), self.y.q.val(), self.frame.q.val());
        self.x.d.next = if x == 799 { 0.into() } else { x + 1 };
        if x == 799 {
            self.y.d.next = if y == 524 { 0.into() } else { y + 1 };
            self.frame.d.next = frame + (y == 524);
        }
        self.hsync.next = !matches!(x.index(), 656..752);
        self.vsync.next = !matches!(y.index(), 490..492);

        let (x, y, time) = (x.index(), y.index(), frame.index());
        let is_ball = x.abs_diff(time % 512) < 8 && y.abs_diff(time * 3 % 256) < 8;
        self.pixel.d.next = match (x < 640 && y < 480, is_ball) {
            (false, _) => 0,
            (true, true) => 0xFFF,
            (true, false) => ((x + time) ^ (y * 4)) % 4096,
        }
        .to_bits();
        self.colour.next = self.pixel.q.val();
        let checksum = self.checksum.q.val();
        self.checksum.d.next = (checksum << 1) ^ (checksum >> 31) ^ bit_cast(self.pixel.q.val());
    }
}

/// Millions of cycles a second: the median of three runs of `cycles`, each from a new block.
fn rate(cycles: u64, run: impl Fn(u64) -> gatecade::Result<()>) -> Outcome<f64> {
    let once = |_| {
        let start = Instant::now();
        run(cycles).map(|()| cycles as f64 / start.elapsed().as_secs_f64() / 1e6)
    };
    Ok(median((0..3).map(once).collect::<Result<_, _>>()?))
}

pub fn report() -> Outcome {
    let bench = || Testbench::new(Pattern::default());
    let at_once = rate(100_000_000, |cycles| bench()?.tick(cycles))?;
    let one_by_one = rate(2_000_000, |cycles| {
        let mut bench = bench()?;
        bench
            .run_until(|bench| bench.get(|b| &b.hsync) && bench.cycle() >= cycles, 2 * cycles)
            .map(drop)
    })?;
    let stepped = rate(200_000, |cycles| {
        Stepper::clocked(Pattern::default(), |b| &mut b.clock).run(cycles);
        Ok(())
    })?;
    println!("| way | million cycles a second |\n|---|---|");
    println!("| one `tick` | {at_once:.1} |");
    println!("| a `tick` and a `get` for each cycle | {one_by_one:.1} |");
    println!("| `Stepper` | {stepped:.1} |");
    Ok(())
}
