//! Proves that nothing but the counters themselves can tell one lap from the next.
//!
//! Each net is worked out on a range of values in place of one. A counter gets all the values
//! that it would pass through; another state gets its own value, or any if it changes at all.

use super::interpreter::{Image, word};
use super::plan::{Plan, Step};
use crate::netlist::{Net, Node, Op, smear};

/// A counter that has moved in one lap.
pub struct Counter {
    pub state: usize,
    pub start: u64,
    pub now: u64,
}

/// How a value depends on the counters.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    None,
    /// It is the counter in this state, moved on in its own direction by at most `step`.
    Counted {
        state: usize,
        is_up: bool,
        step: u64,
    },
    Other,
}

#[derive(Clone, Copy)]
struct Span {
    low: u64,
    high: u64,
    tie: Tie,
}

impl Span {
    fn exactly(value: u64) -> Self {
        Self { low: value, high: value, tie: Tie::None }
    }

    /// The bits that are set in every value, and those that are set in any.
    fn bits(self) -> (u64, u64) {
        let varying = smear(self.low ^ self.high);
        (self.low & !varying, self.low | varying)
    }
}

pub struct Prover {
    order: Vec<Net>,
    states: Vec<Span>,
    spans: Vec<Span>,
}

enum Verdict {
    Proved,
    /// A state that was taken to be still may change.
    Widened,
    Failed,
}

impl Prover {
    pub fn new(plan: &Plan) -> Self {
        let conditions = plan.cycle.iter().filter_map(|step| step.repeat_while);
        let graph = &plan.netlist.graph;
        let order =
            graph.cone(plan.cycle.iter().flat_map(Step::nets).chain(conditions).chain([plan.halt]));
        Self { order, states: Vec::new(), spans: vec![Span::exactly(0); graph.len()] }
    }

    /// How many more laps, up to `most`, are sure to repeat the one of `lap` cycles just run.
    pub fn sure_laps(
        &mut self,
        plan: &Plan,
        image: &Image,
        counters: &[Counter],
        lap: u64,
        most: u64,
    ) -> u64 {
        self.states =
            (0..plan.netlist.states.len()).map(|state| Span::exactly(word(image, state))).collect();
        loop {
            match self.attempt(plan, counters, lap, 1, true) {
                Verdict::Widened => {}
                Verdict::Proved if most > 0 => break,
                _ => return 0,
            }
        }
        // No counter can go beyond the end of its range, which is usually a closer bound.
        let room = |it: &Counter| match it.now > it.start {
            true => (plan.netlist.states[it.state].possible - it.now) / (it.now - it.start),
            false => it.now / (it.start - it.now),
        };
        let most = counters.iter().map(room).fold(most, u64::min);
        let (mut sure, mut unsure, mut laps) = (1, most + 1, most);
        while laps > sure {
            match self.attempt(plan, counters, lap, laps, false) {
                Verdict::Proved => sure = laps,
                _ => unsure = laps,
            }
            laps = sure.midpoint(unsure);
        }
        sure.min(most)
    }

    fn attempt(
        &mut self,
        plan: &Plan,
        counters: &[Counter],
        lap: u64,
        laps: u64,
        may_widen: bool,
    ) -> Verdict {
        for &Counter { state, start, now } in counters {
            let distance = start.abs_diff(now).saturating_mul(laps + 1);
            let is_up = now > start;
            let (low, high) = if is_up {
                (start, start.saturating_add(distance))
            } else {
                (start.saturating_sub(distance), start)
            };
            self.states[state] = Span { low, high, tie: Tie::Counted { state, is_up, step: 0 } };
        }
        self.evaluate(plan);

        let mut verdict = Verdict::Proved;
        let is_free = |net: Net| self.spans[net.index()].tie == Tie::None;
        for step in &plan.cycle {
            let writes = step
                .writes
                .iter()
                .map(|it| it.1)
                .filter(|it| self.spans[it.enable.index()].high != 0);
            let decisions =
                writes.flat_map(|it| [it.enable, it.address, it.data]).chain(step.repeat_while);
            if !decisions.chain([plan.halt]).all(is_free) {
                return Verdict::Failed;
            }
            for &(state, next) in &step.updates {
                let (now, next) = (&mut self.states[state], self.spans[next.index()]);
                match (now.tie, next.tie) {
                    // Had it been able to leave its range in the lap that was run, it might
                    // have wrapped round and come back.
                    (Tie::Counted { .. }, Tie::Counted { state: same, step, .. })
                        if same == state =>
                    {
                        if may_widen && step.saturating_mul(lap) > now.high - now.low {
                            return Verdict::Failed;
                        }
                    }
                    (Tie::None, Tie::None) if now.low <= next.low && next.high <= now.high => {}
                    (Tie::None, Tie::None) if may_widen => {
                        *now = Span { low: 0, high: u64::MAX, tie: Tie::None };
                        verdict = Verdict::Widened;
                    }
                    _ => return Verdict::Failed,
                }
            }
        }
        verdict
    }

    fn evaluate(&mut self, plan: &Plan) {
        let graph = &plan.netlist.graph;
        for &net in &self.order {
            let of = |net: Net| self.spans[net.index()];
            let mut span = match graph.node(net) {
                Node::Constant(value) => Span::exactly(value),
                Node::State(state) => self.states[state],
                Node::Binary(op, a, b) => binary(op, of(a), of(b)),
                Node::Select(test, a, b) => select(of(test), of(a), of(b)),
                node => Span {
                    low: 0,
                    high: u64::MAX,
                    tie: node.operands().fold(Tie::None, |tie, it| either(tie, of(it).tie)),
                },
            };
            span.high = span.high.min(graph.possible(net));
            self.spans[net.index()] =
                if span.low == span.high { Span::exactly(span.low) } else { span };
        }
    }
}

fn either(a: Tie, b: Tie) -> Tie {
    if a == Tie::None && b == Tie::None { Tie::None } else { Tie::Other }
}

fn select(test: Span, a: Span, b: Span) -> Span {
    let tie = match (test.tie, a.tie, b.tie) {
        _ if test.low > 0 => return a,
        _ if test.high == 0 => return b,
        (
            Tie::None,
            Tie::Counted { state, is_up, step },
            Tie::Counted { state: other, step: more, .. },
        ) if state == other => Tie::Counted { state, is_up, step: step.max(more) },
        _ => either(test.tie, either(a.tie, b.tie)),
    };
    Span { low: a.low.min(b.low), high: a.high.max(b.high), tie }
}

fn binary(op: Op, a: Span, b: Span) -> Span {
    let fixed = (b.low == b.high).then_some(b.low);
    if let (true, Some(value)) = (a.low == a.high, fixed) {
        return Span::exactly(op.apply(a.low, value));
    }
    let ((a_all, a_any), (b_all, b_any)) = (a.bits(), b.bits());
    let truth = |surely: bool, possibly: bool| Some((surely.into(), possibly.into()));
    let overlap = a.low <= b.high && b.low <= a.high;
    // The bits in which the values of `a` differ all get through this mask.
    let keeps_order = fixed.is_some_and(|kept| (a_any ^ a_all) & !kept == 0);
    let ends = match op {
        Op::And if keeps_order => Some((a.low & b.low, a.high & b.low)),
        Op::And => Some((a_all & b_all, (a_any & b_any).min(a.high).min(b.high))),
        Op::Or => Some(((a_all | b_all).max(a.low).max(b.low), a_any | b_any)),
        Op::Xor => Some(((a_all & !b_any) | (b_all & !a_any), (a_any | b_any) & !(a_all & b_all))),
        Op::Add => a.high.checked_add(b.high).map(|high| (a.low + b.low, high)),
        Op::Sub => a.low.checked_sub(b.high).map(|low| (low, a.high - b.low)),
        Op::Mul => a.high.checked_mul(b.high).map(|high| (a.low * b.low, high)),
        Op::Shl if b.high <= u64::from(a.high.leading_zeros()) => {
            Some((op.apply(a.low, b.low), op.apply(a.high, b.high)))
        }
        Op::Shl => None,
        Op::Div => Some((a.low / b.high.max(1), a.high / b.low.max(1))),
        Op::Rem if a.high < b.low => return a,
        Op::Rem => fixed
            .filter(|&it| it > 0 && a.low / it == a.high / it)
            .map(|it| (a.low % it, a.high % it)),
        Op::Shr => Some((op.apply(a.low, b.high), op.apply(a.high, b.low))),
        Op::Eq => truth(false, overlap),
        Op::Ne => truth(!overlap, true),
        Op::Lt => truth(a.high < b.low, a.low < b.high),
    };
    let tie = match (a.tie, op, fixed.filter(|_| ends.is_some())) {
        (Tie::Counted { .. }, Op::And, Some(kept)) if a_any & !kept == 0 => a.tie,
        (Tie::Counted { state, is_up, step }, Op::Add | Op::Sub, Some(more))
            if is_up == (op == Op::Add) =>
        {
            Tie::Counted { state, is_up, step: step.saturating_add(more) }
        }
        _ => either(a.tie, b.tie),
    };
    let (low, high) = ends.unwrap_or((0, u64::MAX));
    Span { low, high, tie }
}

#[cfg(test)]
mod tests;
