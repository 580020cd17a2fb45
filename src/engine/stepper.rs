//! Clocks a block directly, without rust-hdl's threads.

use std::any::type_name;
use std::ops::{Deref, DerefMut};

use rust_hdl::prelude::{AtomKind, Block, Clock, In, Signal};

use super::replay::Recording;
use super::values::visit_signals;
use crate::netlist::rust::hierarchy::{Hierarchy, address_of};
use crate::{Error, Result};

/// Far more than the deepest hierarchy needs.
const MAX_PASSES: usize = 500;

type ClockPort<B> = fn(&mut B) -> &mut Signal<In, Clock>;

/// A block under test. It dereferences to the block: set `input.next`, step, read `output.val()`.
///
/// It runs the Rust of each `update`, and drives one clock. Any other is an input like the rest.
///
/// # Panics
///
/// As a failed assertion would, if the block has a combinational loop that never settles.
///
/// ```
/// use gatecade::{hardware::DieCounter, sim::Stepper};
///
/// let mut die = Stepper::clocked(DieCounter::default(), |b| &mut b.clock).recording();
/// die.spin.next = true;
/// die.run(5);
/// assert_eq!(die.face.val(), 6);
/// die.replay()?; // The Verilog does the same, cycle for cycle.
/// # Ok::<(), gatecade::Error>(())
/// ```
pub struct Stepper<B: Block + ?Sized> {
    block: Box<B>,
    /// That of the block itself, also if `B` is a `dyn`.
    type_name: &'static str,
    clock: Option<ClockPort<B>>,
    /// Some clock inside is high while that one is low, so flip-flops act on both edges.
    has_falling_edge: bool,
    /// The passes with no change that show it to have settled.
    quiet_passes: usize,
    /// An input may have changed since the block last settled.
    touched: bool,
    cycle: u64,
    recording: Option<Recording>,
}

impl<B: Block> Stepper<B> {
    /// A stepper for a block whose clock input `clock` picks out.
    pub fn clocked(block: B, clock: fn(&mut B) -> &mut Signal<In, Clock>) -> Self {
        Self::boxed(Box::new(block), type_name::<B>(), Some(clock))
    }

    /// A stepper for a block without a clock.
    pub fn combinational(block: B) -> Self {
        Self::boxed(Box::new(block), type_name::<B>(), None)
    }
}

impl<B: Block + ?Sized> Stepper<B> {
    pub(crate) fn boxed(
        mut block: Box<B>,
        type_name: &'static str,
        clock: Option<ClockPort<B>>,
    ) -> Self {
        block.connect_all();
        let mut stepper = Self {
            block,
            type_name,
            clock,
            has_falling_edge: false,
            quiet_passes: 1,
            touched: true,
            cycle: 0,
            recording: None,
        };
        stepper.propagate();
        visit_signals(&*stepper.block, |_, signal| {
            stepper.has_falling_edge |=
                signal.descriptor().name == "clock" && signal.vcd() == true.into();
            // Whether a tri-state signal is driven moves one level in each pass, and is no change.
            stepper.quiet_passes += usize::from(signal.kind() == AtomKind::InOutParameter);
        });
        stepper
    }

    /// Keeps every input and output from power-up on, for [`replay`](Self::replay).
    pub fn recording(self) -> Self {
        self.recording_with(&[])
    }

    /// Keeps the outputs of the named children too.
    pub(crate) fn recording_with(mut self, children: &[&str]) -> Self {
        let clock = self.clock.map(|clock| address_of(clock(&mut self.block)));
        self.recording = (self.cycle == 0).then(|| {
            Recording::new(&Hierarchy::named(&*self.block, self.type_name), clock, children)
        });
        self
    }

    /// Lets the outputs follow the inputs, without a clock edge.
    pub fn settle(&mut self) {
        self.propagate();
        self.observe(false);
    }

    /// Applies the inputs, and then a rising and a falling edge.
    pub fn step(&mut self) {
        if self.touched {
            self.settle();
        }
        if let Some(clock) = self.clock {
            // The clock sinks one level of the hierarchy in each pass. A pulse one pass
            // long reaches every flip-flop, and saves settling again for the falling edge.
            clock(&mut self.block).next = true.into();
            if self.has_falling_edge {
                self.propagate();
            } else {
                self.block.update_all();
            }
            clock(&mut self.block).next = false.into();
            self.propagate();
        }
        self.cycle += 1;
        self.observe(true);
    }

    /// Steps `cycles` times.
    pub fn run(&mut self, cycles: u64) {
        (0..cycles).for_each(|_| self.step());
    }

    /// The steps taken so far.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Runs everything so far on the block's Verilog in Icarus, and on the compiled engine. Every
    /// output is compared after every change of inputs and every edge. An X is a difference.
    pub fn replay(&self) -> Result<()> {
        let advice = "nothing was recorded; ask for `recording` before the first step";
        let recording = self.recording.as_ref().filter(|recording| !recording.is_empty());
        recording.ok_or_else(|| Error::Request(advice.to_owned()))?.replay()
    }

    fn propagate(&mut self) {
        let mut quiet = 0;
        for _ in 0..MAX_PASSES + self.quiet_passes {
            self.block.update_all();
            quiet = if self.block.has_changed() { 0 } else { quiet + 1 };
            if quiet == self.quiet_passes {
                return;
            }
        }
        panic!("the block does not settle in cycle {}: it has a combinational loop", self.cycle);
    }

    fn observe(&mut self, stepped: bool) {
        self.touched = false;
        if let Some(recording) = &mut self.recording {
            recording.observe(&*self.block, self.cycle, stepped);
        }
    }
}

impl<B: Block + ?Sized> Deref for Stepper<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.block
    }
}

impl<B: Block + ?Sized> DerefMut for Stepper<B> {
    fn deref_mut(&mut self) -> &mut B {
        self.touched = true;
        &mut self.block
    }
}
