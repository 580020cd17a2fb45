//! Makes a slower clock from the base: its edges as clock enables, and its level.

use super::{Ratio, Running};
use crate::netlist::{Net, Netlist, Op, Update, smear};

/// A clock, in terms of the base.
pub struct Clock {
    /// It rises with the base's next rising edge.
    pub rises: Net,
    /// It falls with that edge. A clock of over half the base's rate falls with the base instead.
    pub falls: Option<Net>,
    /// The phase accumulator's view of the level, if the clock is slow enough to have one.
    high: Option<Net>,
}

impl Clock {
    pub(super) fn new(netlist: &mut Netlist, base: Net, base_hertz: Ratio, of: &Running) -> Self {
        let runs = netlist.graph.not(of.stop);
        // A clock that is faster than the base is one that nothing uses.
        if of.hertz >= base_hertz {
            return Self { rises: runs, falls: None, high: None };
        }
        // The phase goes up by `step` in each cycle of the base, and wraps at `period`.
        let Ratio { numerator, denominator } = of.hertz / base_hertz;
        let scale = if of.phase == 0 { 1 } else { 360 };
        let (step, period) = (numerator * scale, denominator * scale);
        let lag = denominator * u64::from(of.phase);
        let (state, phase) =
            netlist.add_state(smear(period - 1), (2 * period - step - lag) % period);
        let graph = &mut netlist.graph;
        let stays = graph.with(Op::Lt, phase, period - step);
        let [on, round] =
            [step, step.wrapping_sub(period)].map(|it| graph.with(Op::Add, phase, it));
        let next = graph.select(stays, on, round);
        let next = graph.with(Op::And, next, smear(period - 1));
        netlist.states[state].edge = Some(Update { trigger: base, value: next });
        let wraps = graph.not(stays);
        let rises = graph.binary(Op::And, wraps, runs);
        if 2 * step > period {
            return Self { rises, falls: None, high: None };
        }

        let (state, high) = netlist.add_state(1, 0);
        let graph = &mut netlist.graph;
        let is_early = graph.with(Op::Lt, next, period.div_ceil(2));
        let (holds, falls) =
            (graph.binary(Op::And, high, is_early), graph.binary(Op::Lt, is_early, high));
        let value = graph.binary(Op::Or, rises, holds);
        netlist.states[state].edge = Some(Update { trigger: base, value });
        Self { rises, falls: Some(falls), high: Some(high) }
    }

    /// Its level. If that `feeds_storage`, as through a clock gate, it must rise together with the
    /// base and not just after it, which costs the engine more.
    pub(super) fn level(&self, netlist: &mut Netlist, base: Net, feeds_storage: bool) -> Net {
        if let Some(always) = netlist.graph.value(self.rises) {
            return netlist.graph.with(Op::And, base, always);
        }
        if !feeds_storage {
            return self.high.unwrap_or(base);
        }
        // The usual clock gate: a latch that is open while the base is low, and an AND.
        let (state, enable) = netlist.add_state(1, 0);
        let graph = &mut netlist.graph;
        netlist.states[state].level = Some(Update { trigger: graph.not(base), value: self.rises });
        let pulse = graph.binary(Op::And, enable, base);
        self.high.map_or(pulse, |high| graph.binary(Op::Or, pulse, high))
    }
}
