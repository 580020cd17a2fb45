//! Operations on buses, against those on big numbers.

use num_bigint::{BigInt, BigUint};

use super::{Chance, evaluate};
use crate::netlist::{Builder, Bus, Op};

fn wrapped(value: BigInt, width: u32) -> BigInt {
    value & ((BigInt::from(1) << width) - 1)
}

fn signed(value: &BigInt, width: u32) -> BigInt {
    value - (BigInt::from(value.bit((width - 1).into())) << width)
}

#[test]
fn each_operation_gives_what_big_numbers_give() {
    let mut chance = Chance::new(2);
    for width in [1, 7, 64, 65, 130] {
        let mut builder = Builder::default();
        let [a, b, places] = [width, width, 70].map(|width| builder.input(width));
        let graph = &mut builder.graph;
        type Meaning = Box<dyn Fn(BigInt, BigInt, usize) -> BigInt>;
        let (third, bit) = (width / 3, |net| Bus::of(net, 1));
        let (sign, far) = (move |it: &BigInt| signed(it, width), BigUint::from(third));
        let far = graph.number(&far, 8);
        let mut cases: Vec<(Bus, Meaning)> = vec![
            (graph.bitwise(Op::Xor, &a, &b), Box::new(|a, b, _| a ^ b)),
            (graph.invert(&a), Box::new(|a, _, _| !a)),
            (graph.sum(Op::Add, &a, &b), Box::new(|a, b, _| a + b)),
            (graph.sum(Op::Sub, &a, &b), Box::new(|a, b, _| a - b)),
            (graph.negate(&a), Box::new(|a, _, _| -a)),
            (graph.product(&a, &b), Box::new(|a, b, _| a * b)),
            (graph.shift(Op::Shl, &a, &places), Box::new(|a, _, places| a << places)),
            (graph.shift(Op::Shr, &a, &places), Box::new(|a, _, places| a >> places)),
            (graph.shift(Op::Shl, &a, &far), Box::new(move |a, _, _| a << third)),
            (graph.shift(Op::Shr, &a, &far), Box::new(move |a, _, _| a >> third)),
            (graph.sign_extend(&a, width + 70), Box::new(move |a, _, _| sign(&a))),
            (graph.resize(&a, width + 70), Box::new(|a, _, _| a)),
            (bit(graph.equal(&a, &b)), Box::new(|a, b, _| (a == b).into())),
            (bit(graph.less(&a, &b, false)), Box::new(|a, b, _| (a < b).into())),
            (bit(graph.less(&a, &b, true)), Box::new(move |a, b, _| (sign(&a) < sign(&b)).into())),
            (bit(graph.any(&a)), Box::new(|a, _, _| (a.bits() > 0).into())),
            (bit(graph.all(&a)), Box::new(move |a, _, _| (sign(&a) == (-1).into()).into())),
            (bit(graph.parity(&a)), Box::new(|a, _, _| a.magnitude().count_ones().into())),
        ];
        for (op, is_signed) in
            [Op::Div, Op::Rem].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let meaning = move |a: BigInt, b: BigInt, _| {
                let [a, b] = [a, b].map(|it| if is_signed { sign(&it) } else { it });
                match op {
                    _ if b == BigInt::ZERO => b,
                    Op::Div => a / b,
                    _ => a % b,
                }
            };
            let result = graph.divide(op, &a, &b, is_signed);
            assert_eq!(result.is_some(), width <= 64);
            cases.extend(result.map(|bus| (bus, Box::new(meaning) as Meaning)));
        }
        let nets = Vec::from_iter(cases.iter().map(|case| graph.words(&case.0, 64)));

        let number = |words: &[u64]| {
            words.iter().rfold(BigInt::ZERO, |all, &it| all << 64 | BigInt::from(it))
        };
        for _ in 0..25 {
            let mut draw = || {
                Vec::from_iter(
                    (0..width).step_by(64).map(|at| chance.word() & super::mask(width - at)),
                )
            };
            let (x, y) = (draw(), draw());
            let y = if chance.below(8) == 0 { x.clone() } else { y };
            let places = [chance.below(u64::from(width) + 2), chance.below(8) / 7];
            let values = evaluate(graph, &[&x[..], &y, &places].concat());
            let places = (places[0] + 1000 * places[1]) as usize;
            for (index, ((bus, meaning), nets)) in cases.iter().zip(&nets).enumerate() {
                let found = number(&Vec::from_iter(nets.iter().map(|net| values[net.index()])));
                let wanted = wrapped(meaning(number(&x), number(&y), places), bus.width());
                assert_eq!(found, wanted, "case {index} of {width} bits: {x:?} {y:?} {places}");
            }
        }
    }
}

#[test]
fn neighbouring_slices_join_up_again() {
    let bus = Builder::default().input(20);
    let [low, middle, high] = [(0, 3), (3, 4), (7, 13)].map(|(at, width)| bus.slice(at, width));
    assert_eq!(Bus::join([middle.clone(), high.clone()]), bus.slice(3, 17));
    assert_eq!(Bus::join([low.clone(), Bus::default(), middle, high.clone()]), bus);
    assert_ne!(Bus::join([low, high]), bus.slice(0, 16));
}
