//! A range that is too narrow would let a leap pass over an event.

use super::{Span, Tie, binary, select};
use crate::netlist::Op;
use crate::netlist::tests::{Chance, OPS};

const UP: Tie = Tie::Counted { state: 0, is_up: true, step: 2 };
const DOWN: Tie = Tie::Counted { state: 0, is_up: false, step: 2 };

fn span([low, high]: [u64; 2]) -> Span {
    Span { low, high, tie: Tie::None }
}

#[test]
fn a_range_holds_every_result() {
    let mut chance = Chance::new(3);
    for _ in 0..600 {
        let [a, b] = [(); 2].map(|()| {
            let low = chance.word();
            span([low, low.saturating_add(chance.pick(&[0, 0, 1, 2, 5]))])
        });
        for (_, op) in OPS {
            let Span { low, high, .. } = binary(op, a, b);
            // Nothing is ever divided by zero.
            let least = b.low.max(matches!(op, Op::Div | Op::Rem).into());
            for (x, y) in (a.low..=a.high).flat_map(|x| (least..=b.high).map(move |y| (x, y))) {
                assert!((low..=high).contains(&op.apply(x, y)), "{x} {op:?} {y}: {low} to {high}");
            }
        }
    }
}

#[test]
fn a_range_is_narrow_enough_to_be_of_use() {
    for (a, op, b, wanted) in [
        ([3, 3], Op::Eq, [3, 3], [1, 1]),
        ([21, 22], Op::And, [7, 7], [5, 6]),
        ([21, 22], Op::And, [29, 29], [20, 21]),
        ([9, 14], Op::And, [20, 21], [0, 5]),
        ([12, 13], Op::Or, [5, 5], [13, 13]),
        ([12, 13], Op::Xor, [6, 6], [10, 11]),
        ([2, 3], Op::Add, [5, 7], [7, 10]),
        ([8, 9], Op::Sub, [2, 3], [5, 7]),
        ([2, 3], Op::Mul, [5, 7], [10, 21]),
        ([2, 3], Op::Shl, [1, 2], [4, 12]),
        ([8, 13], Op::Shr, [1, 2], [2, 6]),
        ([8, 13], Op::Div, [2, 3], [2, 6]),
        ([2, 3], Op::Rem, [4, 9], [2, 3]),
        ([21, 23], Op::Rem, [10, 10], [1, 3]),
        ([2, 3], Op::Eq, [4, 5], [0, 0]),
        ([4, 5], Op::Ne, [2, 3], [1, 1]),
        ([2, 3], Op::Lt, [4, 5], [1, 1]),
        ([3, 4], Op::Lt, [2, 3], [0, 0]),
    ] {
        let Span { low, high, .. } = binary(op, span(a), span(b));
        assert_eq!([low, high], wanted, "{a:?} {op:?} {b:?}");
    }
}

#[test]
fn a_counter_stays_one_only_while_it_moves_its_own_way_and_loses_no_bits() {
    let counted = |is_up, step| Tie::Counted { state: 0, is_up, step };
    let tied = |tie| Span { low: 20, high: 27, tie };
    for (tie, op, value, wanted) in [
        (UP, Op::Add, 3, counted(true, 5)),
        (DOWN, Op::Sub, 3, counted(false, 5)),
        (UP, Op::And, 63, UP),
        (UP, Op::And, 15, Tie::Other),
        (UP, Op::Sub, 3, Tie::Other),
        (DOWN, Op::Add, 3, Tie::Other),
        (DOWN, Op::Sub, 21, Tie::Other),
        (Tie::None, Op::Add, 3, Tie::None),
    ] {
        assert!(binary(op, tied(tie), Span::exactly(value)).tie == wanted, "{op:?} {value}");
    }
    let another = Tie::Counted { state: 1, is_up: true, step: 2 };
    for (test, a, b, wanted) in [
        (span([1, 2]), UP, Tie::None, UP),
        (span([0, 0]), Tie::None, UP, UP),
        (span([0, 1]), UP, counted(true, 7), counted(true, 7)),
        (span([0, 1]), UP, another, Tie::Other),
        (span([0, 1]), Tie::None, UP, Tie::Other),
        (Span { tie: Tie::Other, ..span([0, 1]) }, Tie::None, Tie::None, Tie::Other),
    ] {
        assert!(select(test, tied(a), tied(b)).tie == wanted);
    }
}
