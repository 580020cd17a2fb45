//! The replay finds real disagreements between rust-hdl's simulation and its Verilog.

use gatecade::sim::Stepper;
use gatecade::{Difference, Error};
use rust_hdl::prelude::*;

use super::{bench, holds_on_verilog};

/// The literal is 32 bits wide in Verilog, so there the sum does not wrap.
#[derive(LogicBlock, Default)]
struct Careless {
    value: Signal<In, Bits<8>>,
    is_last: Signal<Out, Bit>,
}

impl Logic for Careless {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_last.next = self.value.val() + 1 == 0;
    }
}

#[derive(LogicBlock, Default)]
struct Careful {
    value: Signal<In, Bits<8>>,
    is_last: Signal<Out, Bit>,
    sum: Signal<Local, Bits<8>>,
}

impl Logic for Careful {
    #[hdl_gen]
    fn update(&mut self) {
        self.sum.next = self.value.val() + 1;
        self.is_last.next = self.sum.val() == 0;
    }
}

/// Bits past the top are zero in Rust and unknown in Verilog.
#[derive(LogicBlock, Default)]
struct Overreaching {
    clock: Signal<In, Clock>,
    start: Signal<In, Bits<3>>,
    value: Signal<In, Bits<8>>,
    part: Signal<Out, Bits<4>>,
}

impl Logic for Overreaching {
    #[hdl_gen]
    fn update(&mut self) {
        self.part.next = self.value.val().get_bits::<4>(self.start.val().index());
    }
}

fn difference(replayed: gatecade::Result<()>) -> Difference {
    match replayed {
        Err(Error::Replay(difference)) => difference,
        other => panic!("expected a difference, not {other:?}"),
    }
}

#[test]
fn a_sum_that_wraps_only_in_rust_is_caught_and_its_cure_passes() {
    let mut careless = Stepper::combinational(Careless::default()).recording();
    let mut careful = Stepper::combinational(Careful::default()).recording();
    for value in 0..=255_u8 {
        (careless.value.next, careful.value.next) = (value.to_bits(), value.to_bits());
        careless.step();
        careful.step();
        assert_eq!([careless.is_last.val(), careful.is_last.val()], [value == 255; 2]);
    }
    let found = difference(careless.replay());
    assert_eq!((found.cycle, &*found.signal), (255, "is_last"));
    assert_eq!((&*found.rust, &*found.verilog), ("1", "0"));
    holds_on_verilog(careful);
}

#[test]
fn an_unknown_bit_counts_as_a_difference() {
    let mut block = bench(Overreaching::default(), |b| &mut b.clock);
    for start in 0..8_u8 {
        block.start.next = start.to_bits();
        block.step();
        assert_eq!(block.part.val(), 0);
    }
    let found = difference(block.replay());
    assert_eq!((found.cycle, &*found.signal), (5, "part"));
    assert!(found.verilog.to_lowercase().contains('x'), "{found}");
}
