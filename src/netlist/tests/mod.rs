//! Small graphs, written in postfix or drawn by chance, against what they plainly mean.

mod blocks;
mod buses;
mod simplest;
mod whole;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Builder, Bus, Graph, Net, Node, Op, Role, Signal, Type, mask};

pub const OPS: [(&str, Op); 13] = [
    ("&", Op::And),
    ("|", Op::Or),
    ("^", Op::Xor),
    ("+", Op::Add),
    ("-", Op::Sub),
    ("*", Op::Mul),
    ("/", Op::Div),
    ("%", Op::Rem),
    ("<<", Op::Shl),
    (">>", Op::Shr),
    ("==", Op::Eq),
    ("!=", Op::Ne),
    ("<", Op::Lt),
];

/// The same draws on every run.
pub struct Chance(Xoshiro256PlusPlus);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: u64) -> u64 {
        self.0.next_u64() % end
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// Often one of those at which mistakes show.
    pub fn word(&mut self) -> u64 {
        match self.below(8) {
            0..=1 => self.below(2),
            2..=3 => self.below(17),
            4 => mask(self.below(65) as u32),
            5 => self.pick(&[63, 64, 65, 0xF0, 1 << 63, u64::MAX]),
            _ => self.0.next_u64(),
        }
    }
}

/// The net of a formula such as `x 1 +`, in which `test a b ?` chooses.
pub fn postfix(graph: &mut Graph, names: &[(&str, Net)], formula: &str) -> Net {
    let mut stack: Vec<Net> = Vec::new();
    for word in formula.split_whitespace() {
        let mut pop = || stack.pop().unwrap();
        let net = if let Some(&(_, op)) = OPS.iter().find(|it| it.0 == word) {
            let (b, a) = (pop(), pop());
            graph.binary(op, a, b)
        } else if word == "?" {
            let (b, a, test) = (pop(), pop(), pop());
            graph.select(test, a, b)
        } else if let Some(&(_, net)) = names.iter().find(|it| it.0 == word) {
            net
        } else {
            graph.constant(word.parse().unwrap())
        };
        stack.push(net);
    }
    assert_eq!(stack.len(), 1, "{formula}");
    stack[0]
}

pub fn signal(path: &str, width: u32, role: Role) -> Signal {
    Signal { path: path.into(), verilog_path: path.into(), kind: Type::bits(width), role }
}

/// Builds a design from lines `NAME WIDTH`, which end with nothing for an input, `= FORMULA` for
/// logic, or `<= FORMULA` for a register. Signal 0 is `clock`, and the others follow in order.
pub fn design(lines: &str) -> Builder {
    let mut builder = Builder::default();
    let (mut names, mut formulas) = (Vec::new(), Vec::new());
    for line in ["clock 1"].into_iter().chain(lines.split(';')) {
        let mut words = line.trim().splitn(4, ' ');
        let (name, width) = (words.next().unwrap(), words.next().unwrap().parse().unwrap());
        let (bus, role) = match words.next().zip(words.next()) {
            None => (builder.input(width), Role::Input),
            Some((how, formula)) => {
                let wire = builder.wire(name, width);
                formulas.push((wire.clone(), how, formula));
                (wire, Role::Inner)
            }
        };
        builder.name(signal(name, width, role), &bus);
        names.push((name, builder.graph.word(&bus)));
    }
    for (wire, how, formula) in formulas {
        let mut value = Bus::of(postfix(&mut builder.graph, &names, formula), wire.width());
        if how == "<=" {
            let edge = Some((names[0].1, value));
            value = builder.register(wire.width(), super::Register { edge, ..Default::default() });
        }
        builder.drive(&wire, &value);
    }
    builder
}

/// The lowest word of the builder's signal at `index`.
pub fn net_of(builder: &Builder, index: usize) -> Net {
    builder.netlist.values[index][0]
}

/// The value of every net of a graph that has no wires or memories.
fn evaluate(graph: &Graph, states: &[u64]) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for net in graph.nets() {
        let of = |net: Net| values[net.index()];
        values.push(match graph.node(net) {
            Node::Constant(value) => value,
            Node::State(state) => states[state],
            Node::Binary(op, a, b) => op.apply(of(a), of(b)),
            Node::Select(test, a, b) => of(if of(test) != 0 { a } else { b }),
            node => panic!("{node:?}"),
        });
    }
    values
}
