//! Works out what each output is: a number, a phrase, or whatever it was before.

use super::logic::{Logic, Origin};
use super::phrase::FEW_BITS;
use super::reset::Found;
use super::{Machine, Port};
use crate::diagram::{Output, Transition, Value};
use crate::netlist::{Net, Node};

/// An output in one state: `values[which]`, where a number stands for the value of `number`.
pub struct Reading {
    pub which: Net,
    pub number: Net,
    values: Vec<Value>,
}

impl Reading {
    /// Follows the output's multiplexers, if `in_detail`, to tell its numbers from its phrases.
    pub fn new(logic: &mut Logic, port: &Port, in_detail: bool) -> Self {
        let (root, zero) = (logic.of(port.root()), logic.graph.constant(0));
        let mut arms = std::collections::BTreeMap::from([(root, (zero, zero))]);
        let choice = |logic: &Logic, net| match logic.graph.node(net) {
            Node::Select(test, a, b) if in_detail => Some((test, a, b)),
            _ => None,
        };
        let cone = logic.graph.cone([root]);
        for net in cone.iter().rev() {
            if let Some((_, a, b)) = choice(logic, *net).filter(|_| arms.contains_key(net)) {
                arms.extend([a, b].map(|arm| (arm, (zero, zero))));
            }
        }
        let mut values = vec![Value::Number(0)];
        for net in Vec::from_iter(arms.keys().copied()) {
            let both = if let Some((test, a, b)) = choice(logic, net) {
                let (a, b) = (arms[&a], arms[&b]);
                (logic.graph.select(test, a.0, b.0), logic.graph.select(test, a.1, b.1))
            } else if let Some(value) = in_words(logic, port, net, in_detail) {
                let index = values.iter().position(|it| *it == value).unwrap_or(values.len());
                values.extend((index == values.len()).then_some(value));
                (logic.graph.constant(index as u64), zero)
            } else {
                (zero, net)
            };
            arms.insert(net, both);
        }
        Self { which: arms[&root].0, number: arms[&root].1, values }
    }

    pub fn value(&self, which: u64, number: u64) -> Value {
        if which == 0 { Value::Number(number) } else { self.values[which as usize].clone() }
    }
}

/// Nothing if it is better to list the values of `net`.
fn in_words(logic: &Logic, port: &Port, net: Net, in_detail: bool) -> Option<Value> {
    if logic.graph.value(net).is_some() {
        return None;
    } else if !port.is_an_input
        && logic.leaf(net).is_some_and(|leaf| leaf.origin == Origin::Net(port.net))
    {
        return Some(Value::Kept);
    }
    let (read, text) = (logic.read_by(&[net]), logic.phrase(net));
    let follows_a_port = read.iter().any(|it| it.0.input.is_port);
    let is_small = read.iter().all(|it| it.0.input.is_port)
        && read.iter().map(|it| it.1.count_ones()).sum::<u32>() <= FEW_BITS;
    // One bit of a wide register, as in `tx = shift[0]`, is data. Any other bit is a decision.
    let is_data = text.is_some()
        && !follows_a_port
        && read.iter().all(|it| it.0.input.kind.width > 1 || it.0.origin == Origin::Indexed);
    let is_flag = logic.graph.possible(net).count_ones() == 1 && !is_data;
    let text = text.unwrap_or_else(|| "…".to_owned());
    (!in_detail || !(is_small || is_flag)).then_some(Value::Phrase { text, follows_a_port })
}

impl Port {
    /// The net that a transition decides.
    pub fn root(&self) -> Net {
        self.registered.as_ref().map_or(self.net, |it| it.1)
    }
}

impl Machine<'_> {
    /// Says where each output belongs. A register that turns out to have one value in each
    /// state is rewritten in `transitions` as that value.
    pub fn place_outputs(
        &self,
        transitions: &mut [Transition],
        reset: Option<&Found>,
    ) -> Vec<Output> {
        let place = |(column, port): (usize, &Port)| {
            let first = port.registered.as_ref().and_then(|(register, next)| match reset {
                Some(reset) => self.forced(*next, reset.active),
                None => Some(self.at_power_up(register)),
            });
            let settled = first.and_then(|first| value_in_each_state(transitions, column, first));
            if let Some(values) = &settled {
                transitions
                    .iter_mut()
                    .for_each(|it| it.outputs[column] = Value::Number(values[it.from]));
            }
            let is_registered = port.registered.is_some() && settled.is_none();
            let is_steady = |it: &Transition| {
                is_registered
                    || !matches!(it.outputs[column], Value::Phrase { follows_a_port: true, .. })
            };
            let agree = |pair: &[Transition]| {
                pair[0].from != pair[1].from || pair[0].outputs[column] == pair[1].outputs[column]
            };
            let is_in_state =
                transitions.iter().all(is_steady) && transitions.windows(2).all(agree);
            let values = Vec::from_iter(transitions.iter().map(|it| &it.outputs[column]));
            Output::new(&port.name, &port.kind, is_registered, is_in_state, &values)
        };
        self.outputs.iter().enumerate().map(place).collect()
    }
}

/// What a register holds in each state, if every way into the state leaves it the same.
fn value_in_each_state(transitions: &[Transition], column: usize, first: u64) -> Option<Vec<u64>> {
    let mut known = vec![None; transitions.last()?.from + 1];
    known[0] = Some(first);
    let mut waiting = vec![(0, first)];
    while let Some((state, before)) = waiting.pop() {
        for transition in transitions.iter().filter(|it| it.from == state) {
            let after = match transition.outputs[column] {
                Value::Number(value) => value,
                Value::Kept => before,
                Value::Phrase { .. } => return None,
            };
            match known[transition.to].replace(after) {
                None => waiting.push((transition.to, after)),
                Some(other) if other != after => return None,
                Some(_) => {}
            }
        }
    }
    known.into_iter().collect()
}
