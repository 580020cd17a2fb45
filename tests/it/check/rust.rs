//! The comparison as an assertion on a block.

use gatecade::check::assert_equivalent;
use gatecade::hardware::{MealyController, MooreController};
use gatecade::prelude::*;

use super::{COUNTER, Source};

#[derive(LogicBlock, Default)]
struct Counter<const LAST: u64> {
    clk: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    en: Signal<In, Bit>,
    q: Signal<Out, Bits<4>>,
    top: Signal<Out, Bit>,
    count: DFF<Bits<4>>,
}

impl<const LAST: u64> Logic for Counter<LAST> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clk, count);
        let is_last = self.count.q.val() == LAST;
        if self.rst.val() || self.en.val() && is_last {
            self.count.d.next = 0.into();
        } else if self.en.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.q.next = self.count.q.val();
        self.top.next = is_last;
    }
}

#[test]
fn a_block_is_proved_equal_to_verilog_from_either_side() {
    let verilog = Source::new(COUNTER);
    assert_equivalent(Counter::<9>::default(), verilog.path.as_str());
    assert_equivalent(verilog.path.as_str(), Counter::<9>::default());
}

#[test]
#[should_panic(expected = "wait 8cycles\n    expect port top 0")]
fn a_wrong_block_fails_with_the_script() {
    assert_equivalent(Counter::<8>::default(), Counter::<9>::default());
}

#[test]
#[should_panic(expected = "`count` should be 0, but is 1")]
fn a_mealy_machine_is_not_its_moore_machine() {
    assert_equivalent(MealyController::default(), MooreController::default());
}
