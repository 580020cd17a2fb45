//! Turns a body's expressions into the netlist's logic.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Body;
use super::expr::{Comparison, Expr, Exprs, Kind, Operator, Reduction};
use super::tristate::Nets;
use crate::netlist::{Builder, Bus, Graph, Net, Op};

/// A `case` of numbers with this many arms or more is looked up in a memory, which is faster.
const SHORTEST_TABLE: usize = 12;
/// That memory has at most this many cells.
const LONGEST_TABLE: usize = 1 << 20;

/// Drives the `wires` of all that `body` assigns, and adds its tri-state signals to `nets`.
pub(super) fn lower(body: &Body, builder: &mut Builder, wires: &[Bus], nets: &mut Nets) {
    let buffers = body.buffers.iter().flat_map(|buffer| [buffer.enable, buffer.value]);
    let mut lowering = Lowering { exprs: &body.exprs, buses: BTreeMap::new() };
    for expr in body.exprs.cone(body.drivers.values().copied().chain(buffers), |_| false) {
        let bus = lowering.bus(expr, builder, wires);
        lowering.buses.insert(expr, bus);
    }
    let buses = &lowering.buses;
    body.drivers.iter().for_each(|(&signal, value)| builder.drive(&wires[signal], &buses[value]));
    body.joined.iter().for_each(|&(one, other)| nets.join(one, other));
    for buffer in &body.buffers {
        nets.drive(
            buffer.signal,
            builder.graph.word(&buses[&buffer.enable]),
            buses[&buffer.value].clone(),
        );
    }
}

struct Lowering<'a> {
    exprs: &'a Exprs,
    /// The expressions that have been lowered.
    buses: BTreeMap<Expr, Bus>,
}

impl Lowering<'_> {
    fn bus(&self, expr: Expr, builder: &mut Builder, wires: &[Bus]) -> Bus {
        let (width, graph, of) = (self.exprs.width(expr), &mut builder.graph, |it| &self.buses[it]);
        match &self.exprs[expr].kind {
            Kind::Signal(signal) | Kind::Unassigned(signal) => wires[*signal].clone(),
            Kind::Number(value, _) => graph.number(value, width),
            Kind::Invert(operand) => graph.invert(of(operand)),
            Kind::Reduce(Reduction::All, operand) => Bus::of(graph.all(of(operand)), 1),
            Kind::Reduce(Reduction::Any, operand) => Bus::of(graph.any(of(operand)), 1),
            Kind::Reduce(Reduction::Parity, operand) => Bus::of(graph.parity(of(operand)), 1),
            Kind::Binary(operator, a, b) => binary(graph, *operator, of(a), of(b)),
            Kind::Compare(how, is_signed, a, b) => {
                Bus::of(compare(graph, *how, of(a), of(b), *is_signed), 1)
            }
            Kind::Slice(whole, offset) => of(whole).slice(*offset, width),
            Kind::Select(whole, offset) => {
                graph.shift(Op::Shr, of(whole), of(offset)).slice(0, width)
            }
            Kind::Join(parts) => Bus::join(parts.iter().map(|part| of(part).clone())),
            Kind::SignExtend(operand) => graph.sign_extend(of(operand), width),
            Kind::If(test, a, b) => {
                let test = graph.word(of(test));
                graph.choose(test, of(a), of(b))
            }
            Kind::Case(subject, arms, default) => match self.table(*subject, arms, *default) {
                Some(table) => {
                    let cells = builder.memory("", width, table.len(), &table);
                    builder.read(cells, of(subject))
                }
                None => arms.iter().rfold(of(default).clone(), |otherwise, (labels, value)| {
                    let test = labels.iter().fold(graph.constant(0), |test, label| {
                        let label = self.exprs.value(*label).cloned().unwrap_or_default();
                        let label = graph.number(&label, of(subject).width());
                        let is_it = graph.equal(of(subject), &label);
                        graph.binary(Op::Or, test, is_it)
                    });
                    graph.choose(test, of(value), &otherwise)
                }),
            },
        }
    }

    /// The value at each address, if this `case` is a table.
    fn table(
        &self,
        subject: Expr,
        arms: &[(Vec<Expr>, Expr)],
        default: Expr,
    ) -> Option<Vec<(usize, BigUint)>> {
        let length =
            1_usize.checked_shl(self.exprs.width(subject)).filter(|&it| it <= LONGEST_TABLE)?;
        let default = self.exprs.value(default).filter(|_| arms.len() >= SHORTEST_TABLE)?;
        let mut table = Vec::from_iter((0..length).map(|address| (address, default.clone())));
        for (labels, value) in arms {
            for &label in labels {
                table[usize::try_from(self.exprs.value(label)?).ok()?].1 =
                    self.exprs.value(*value)?.clone();
            }
        }
        Some(table)
    }
}

fn binary(graph: &mut Graph, operator: Operator, left: &Bus, right: &Bus) -> Bus {
    match operator {
        Operator::Add => graph.sum(Op::Add, left, right),
        Operator::Sub => graph.sum(Op::Sub, left, right),
        Operator::Mul => graph.product(left, right),
        Operator::Div | Operator::Rem => {
            let op = if operator == Operator::Div { Op::Div } else { Op::Rem };
            // The recorder has refused any that is too wide.
            graph.divide(op, left, right, false).unwrap_or_default()
        }
        Operator::And => graph.bitwise(Op::And, left, right),
        Operator::Or => graph.bitwise(Op::Or, left, right),
        Operator::Xor => graph.bitwise(Op::Xor, left, right),
        Operator::Shl => graph.shift(Op::Shl, left, right),
        Operator::Shr => graph.shift(Op::Shr, left, right),
    }
}

fn compare(
    graph: &mut Graph,
    comparison: Comparison,
    left: &Bus,
    right: &Bus,
    signed: bool,
) -> Net {
    let holds = match comparison {
        Comparison::Eq | Comparison::Ne => graph.equal(left, right),
        Comparison::Lt | Comparison::Ge => graph.less(left, right, signed),
        Comparison::Gt | Comparison::Le => graph.less(right, left, signed),
    };
    let is_opposite = matches!(comparison, Comparison::Ne | Comparison::Ge | Comparison::Le);
    if is_opposite { graph.not(holds) } else { holds }
}
