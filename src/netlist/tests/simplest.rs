//! The graph's simpler forms keep the value, and are found.

use super::{Chance, OPS, evaluate, postfix};
use crate::netlist::{Graph, Net, Node, Op};

/// Each state's name, and the bits that it can have.
const STATES: [(&str, u64); 5] =
    [("bit", 1), ("x", 255), ("y", 255), ("high", 0xF00), ("wide", u64::MAX)];

fn with_states() -> (Graph, Vec<(&'static str, Net)>) {
    let mut graph = Graph::default();
    let names = (0..).zip(STATES).map(|(index, it)| (it.0, graph.state(index, it.1))).collect();
    (graph, names)
}

fn spelt(graph: &Graph, net: Net) -> String {
    let word = match graph.node(net) {
        Node::Constant(value) => value.to_string(),
        Node::State(state) => STATES[state].0.into(),
        Node::Binary(op, ..) => OPS.iter().find(|it| it.1 == op).unwrap().0.into(),
        _ => "?".into(),
    };
    graph.node(net).operands().map(|it| spelt(graph, it) + " ").chain([word]).collect()
}

#[test]
fn a_simpler_form_has_the_same_value_and_sets_only_its_possible_bits() {
    let mut chance = Chance::new(1);
    for _ in 0..150 {
        let (mut graph, names) = with_states();
        let samples: [_; 6] = std::array::from_fn(|_| STATES.map(|it| chance.word() & it.1));
        let mut made = Vec::from_iter((0..5).map(|it| (names[it].1, samples.map(|all| all[it]))));
        for _ in 0..30 {
            let number = chance.word();
            let others = [(graph.constant(number), [number; 6]), chance.pick(&made)];
            let (a, b) = (chance.pick(&made[made.len() - 5..]), chance.pick(&others));
            let [a, b] = chance.pick(&[[a, b], [a, b], [b, a]]);
            made.push(if chance.below(5) == 0 {
                let test = chance.pick(&made);
                let value = |it: usize| if test.1[it] != 0 { a.1[it] } else { b.1[it] };
                (graph.select(test.0, a.0, b.0), std::array::from_fn(value))
            } else {
                let op = chance.pick(&OPS).1;
                (graph.binary(op, a.0, b.0), std::array::from_fn(|it| op.apply(a.1[it], b.1[it])))
            });
        }
        for (sample, states) in samples.iter().enumerate() {
            let values = evaluate(&graph, states);
            for &(net, wanted) in &made {
                let found = (values[net.index()], wanted[sample] & !graph.possible(net));
                assert_eq!(found, (wanted[sample], 0), "{} for {states:?}", spelt(&graph, net));
            }
        }
    }
}

#[test]
fn each_formula_takes_its_simplest_form() {
    let cases = "13 6 & -> 4; 13 6 | -> 15; 13 6 ^ -> 11; 13 6 / -> 2; 13 6 % -> 1; 6 6 < -> 0; \
        1 64 << -> 0; 5 x + -> x 5 +; y x + -> x y +; 5 x - -> 5 x -; x 0 + -> x; x 1 * -> x; \
        x 255 & -> x; x 254 & -> x 254 &; x 511 | -> 511; x 254 | -> x 254 |; x 256 < -> 1; \
        x 255 < -> x 255 <; x 256 != -> 1; x 256 == -> 0; x 255 != -> x 255 !=; \
        bit 1 == -> bit; bit 0 == -> bit 1 ^; x 1 == -> x 1 ==; x 0 == -> x 0 ==; \
        x 6 ^ 3 ^ -> x 5 ^; x 6 ^ 3 | -> x 6 ^ 3 |; x 1 << 2 << -> x 3 <<; \
        x 3 == 1 ^ -> x 3 !=; x 3 != 1 ^ -> x 3 ==; x 12 & 2 >> -> x 2 >> 3 &; \
        wide 60 << 60 >> -> wide 15 &; x 2 >> 3 << -> x 2 >> 3 <<; x high | 255 & -> x; \
        x high | 8 >> -> high 8 >>; x y | 15 & -> x y | 15 &; x x & -> x; x x - -> 0; \
        x x == -> 1; x 3 & x 6 & | -> x 7 &; x 3 & y 6 & | -> x 3 & y 6 & |; \
        2 x y ? -> x; 0 x y ? -> y; x 0 != y high ? -> x y high ?; x 0 == y high ? -> x high y ?; \
        bit 1 ^ x y ? -> bit y x ?; x 1 ^ y high ? -> x 1 ^ y high ?; \
        x 2 >> 1 & y high ? -> x 4 & y high ?; bit bit x y ? high ? -> bit x high ?; \
        bit high bit x y ? ? -> bit high y ?; bit x x ? -> x; x 1 0 ? -> x 0 !=; x 0 1 ? -> x 0 ==";
    for (formula, simplest) in cases.split("; ").map(|case| case.split_once(" -> ").unwrap()) {
        let (mut graph, names) = with_states();
        let net = postfix(&mut graph, &names, formula);
        assert_eq!(spelt(&graph, net), simplest, "{formula}");
    }
}

#[test]
fn an_operation_is_known_to_leave_some_bits_clear() {
    for (op, a, b, is_constant, possible) in [
        (Op::And, 12, 6, false, 4),
        (Op::Xor, 12, 6, false, 14),
        (Op::Add, 8, 2, false, 10),
        (Op::Add, 12, 6, false, 31),
        (Op::Mul, 3, 3, false, 15),
        (Op::Div, 255, 16, true, 15),
        (Op::Div, 255, 16, false, 255),
        (Op::Rem, 255, 10, true, 15),
        (Op::Shl, 3, 2, true, 12),
        (Op::Shl, 3, 2, false, 15),
        (Op::Eq, 3, 4, true, 0),
        (Op::Eq, 3, 4, false, 1),
        (Op::Ne, 0, 0, false, 0),
        (Op::Ne, 3, 3, false, 1),
        (Op::Lt, 3, 0, false, 0),
    ] {
        assert_eq!(op.possible(a, b, is_constant), possible, "{op:?} of {a} and {b}");
    }
}
