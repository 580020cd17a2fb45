//! The replay finds real disagreements between rust-hdl's simulation and its Verilog.

use gatecade::prelude::*;
use gatecade::sim::Stepper;
use gatecade::{Difference, Error};

use super::{bench, holds_on_verilog};

mod theirs {
    use rust_hdl::prelude::*;

    /// rust-hdl's own `hdl_gen` leaves the guard out of the Verilog.
    #[derive(LogicBlock, Default)]
    pub struct Careless {
        pub value: Signal<In, Bits<8>>,
        pub is_last: Signal<Out, Bit>,
    }

    impl Logic for Careless {
        #[hdl_gen]
        fn update(&mut self) {
            match self.value.val().get_bit(7) {
                true if self.value.val().all() => self.is_last.next = true,
                _ => self.is_last.next = false,
            }
        }
    }
}

#[derive(LogicBlock, Default)]
struct Careful {
    value: Signal<In, Bits<8>>,
    is_last: Signal<Out, Bit>,
}

impl Logic for Careful {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_last.next = self.value.val() + 1 == 0;
    }
}

/// Its Verilog text leaves the register unknown until it is first loaded.
#[derive(LogicBlock, Default)]
struct Unstarted {
    clock: Signal<In, Clock>,
    held: Signal<Out, Bit>,
}

impl Logic for Unstarted {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.held.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom("always @(posedge clock) held <= held;".into())
    }
}

fn difference(replayed: gatecade::Result<()>) -> Difference {
    match replayed {
        Err(Error::Replay(difference)) => difference,
        other => panic!("expected a difference, not {other:?}"),
    }
}

#[test]
fn a_guard_that_only_rust_obeys_is_caught_and_its_cure_passes() {
    gatecade::verilog::vouch_for::<theirs::Careless>();
    let mut careless = Stepper::combinational(theirs::Careless::default()).recording();
    let mut careful = Stepper::combinational(Careful::default()).recording();
    for value in 0..=255_u8 {
        (careless.value.next, careful.value.next) = (value.to_bits(), value.to_bits());
        careless.step();
        careful.step();
        assert_eq!([careless.is_last.val(), careful.is_last.val()], [value == 255; 2]);
    }
    let found = difference(careless.replay());
    assert_eq!((found.cycle, &*found.signal), (128, "is_last"));
    assert_eq!((&*found.rust, &*found.verilog), ("0", "1"));
    holds_on_verilog(careful);
}

#[test]
fn an_unknown_bit_counts_as_a_difference() {
    let mut block = bench(Unstarted::default(), |b| &mut b.clock);
    block.step();
    let found = difference(block.replay());
    assert_eq!((found.cycle, &*found.signal, &*found.verilog), (0, "held", "x"));
}

#[test]
fn a_memory_is_replayed_from_its_first_contents_and_reads_zero_where_it_has_none() {
    let mut ram = bench(RAM::<Bits<8>, 4>::from([7_u8, 9].map(ToBits::to_bits).into_iter()), |b| {
        &mut b.read_clock
    });
    let mut rom =
        bench(SyncROM::<Bits<70>, 13>::from([Bits::mask()].into_iter()), |b| &mut b.clock);
    for address in [1_u16, 0, 15] {
        (ram.read_address.next, rom.address.next) = (address.to_bits(), (address * 500).to_bits());
        ram.step();
        rom.step();
    }
    assert_eq!((ram.read_data.val(), rom.data.val()), (0.into(), 0.into()));
    holds_on_verilog(ram);
    holds_on_verilog(rom);
}
