//! Writes flip-flops and latches, in the forms from which every synthesiser infers them.

use std::ops::Range;

use super::Writer;
use super::expressions::{part, width};
use crate::hdl::forcing::{Forcing, Search};
use crate::netlist::{Net, Netlist, Node, Op, Update, mask};

/// Neighbouring flip-flops of one word whose asynchronous inputs are alike.
pub struct Group {
    net: Net,
    bits: Range<u32>,
    edge: Update,
    /// Each asynchronous input, and the value that it forces on the word.
    resets: Vec<(Net, u64)>,
}

impl Group {
    /// The nets that it reads.
    pub fn controls(&self) -> impl Iterator<Item = Net> {
        self.resets
            .iter()
            .map(|it| it.0)
            .chain((!self.resets.is_empty()).then_some(self.edge.trigger))
    }
}

/// The flip-flops that can reach `outputs`. Their controls are added to the graph.
pub fn groups(netlist: &mut Netlist, outputs: &[Net]) -> Vec<Group> {
    let (heeded, mut groups) = (netlist.heeded(outputs.iter().copied()), Vec::<Group>::new());
    let graph = &mut netlist.graph;
    for net in graph.nets().filter(|net| heeded[net.index()] != 0) {
        let Node::State(index) = graph.node(net) else { continue };
        let state = &mut netlist.states[index];
        state.edge = state.edge.filter(|it| graph.value(it.trigger).is_none());
        state.level = state.level.filter(|it| graph.value(it.trigger) != Some(0));
        let Some(mut edge) = state.edge else { continue };
        let bits = 0..width(heeded[net.index()]);
        let Some(level) = state.level.take() else {
            groups.push(Group { net, bits, edge, resets: Vec::new() });
            continue;
        };
        let (first, mut some_are_kept) = (groups.len(), false);
        for bit in bits.filter(|bit| heeded[net.index()] >> bit & 1 == 1) {
            let Forcing { set, clear } = Search::new(graph, (net, bit)).forcing(level.value);
            let is_always_forced = graph.not(set) == clear;
            some_are_kept |= !is_always_forced;
            let resets = [(clear, 0), (set, 1 << bit)]
                .map(|(when, value)| (graph.binary(Op::And, level.trigger, when), value));
            let resets =
                Vec::from_iter(resets.into_iter().filter(|it| graph.value(it.0) != Some(0)));
            match groups[first..].last_mut() {
                Some(last)
                    if last.bits.end == bit
                        && last.resets.iter().map(|it| it.0).eq(resets.iter().map(|it| it.0)) =>
                {
                    last.bits.end += 1;
                    last.resets.iter_mut().zip(resets).for_each(|(old, new)| old.1 |= new.1);
                }
                _ => groups.push(Group { net, bits: bit..bit + 1, edge, resets }),
            }
        }
        // While the asynchronous input is active, the clock does nothing to a bit that is kept.
        if some_are_kept {
            edge.value = graph.select(level.trigger, net, edge.value);
            groups[first..].iter_mut().for_each(|group| group.edge = edge);
            state.edge = Some(edge);
        }
    }
    // `Writer::shadow` must know which of them have an asynchronous input.
    for group in groups.iter().filter(|it| !it.resets.is_empty()) {
        if let Node::State(index) = graph.node(group.net) {
            netlist.states[index].level =
                Some(Update { trigger: group.resets[0].0, value: group.net });
        }
    }
    groups
}

impl Writer<'_> {
    /// Each state that is needed and is no input.
    fn states(&self) -> Vec<(Net, usize)> {
        let graph = &self.netlist.graph;
        let state =
            |net| if let Node::State(index) = graph.node(net) { Some((net, index)) } else { None };
        graph.nets().filter(|net| self.heeded[net.index()] != 0).filter_map(state).collect()
    }

    /// Whether a state only cuts a loop of logic.
    fn is_cut(&self, index: usize) -> bool {
        let state = &self.netlist.states[index];
        state.edge.is_none()
            && state.level.is_some_and(|it| self.netlist.graph.value(it.trigger).is_some())
    }

    pub fn declare_registers(&mut self) {
        for (net, index) in self.states() {
            if !self.variables.contains_key(&net) {
                let width = self.width_of(net);
                let (declared, initial) =
                    (self.declare(net, width), self.netlist.states[index].initial);
                let state = &self.netlist.states[index];
                let is_latch = state.edge.is_none() && state.level.is_some();
                self.lines.push(match self.is_cut(index) {
                    true => format!("wire {declared};"),
                    // yosys builds no latch with an initial value for an iCE40.
                    false if is_latch && initial == 0 => {
                        let name = &self.variables[&net].name;
                        format!("reg {declared};\n`ifndef SYNTHESIS\n    initial {name} = {width}'h0;\n`endif")
                    }
                    false => format!("reg {declared} = {width}'h{:x};", initial & mask(width)),
                });
            }
        }
    }

    /// The event at which `trigger` rises, and the condition that it is high.
    pub fn event(&mut self, trigger: Net) -> (String, String) {
        let level = self.without_glitches(&[(trigger, 1)]).remove(0);
        if self.netlist.graph.value(trigger).is_some() {
            let name = self.fresh("tied");
            self.lines.push(format!("wire {name} = {level};"));
            return (format!("posedge {name}"), name);
        }
        (
            level
                .strip_prefix('~')
                .map_or(format!("posedge {level}"), |it| format!("negedge {it}")),
            level,
        )
    }

    pub fn update_registers(&mut self, groups: &[Group]) {
        self.lines.push(String::new());
        for Group { net, bits, edge, resets } in groups {
            let (it, count) = (&self.variables[net], bits.end - bits.start);
            let target = part(&it.name, it.declared, bits.start, count);
            let (mut events, mut branches) = (self.event(edge.trigger).0, Vec::new());
            for (trigger, value) in resets {
                let (event, condition) = self.event(*trigger);
                events += &format!(" or {event}");
                branches.push(format!(
                    "    if ({condition}) {target} <= {count}'h{:x}; else",
                    value >> bits.start
                ));
            }
            let update = format!("{target} <= {};", self.bits(edge.value, bits.clone()));
            if branches.is_empty() {
                self.lines.push(format!("always @({events}) {update}"));
            } else {
                self.lines.push(format!("always @({events})"));
                self.lines.extend(branches.into_iter().chain([format!("    {update}")]));
            }
        }
        for (net, index) in self.states() {
            let state = &self.netlist.states[index];
            let Some(level) = state.level.filter(|_| state.edge.is_none()) else { continue };
            let (name, width) = (self.variables[&net].name.clone(), self.width_of(net));
            let line = if self.is_cut(index) {
                format!("assign {name} = {};", self.bits(level.value, 0..width))
            } else {
                let both = self.without_glitches(&[(level.trigger, 1), (level.value, width)]);
                format!("always @* if ({}) {name} <= {};", both[0], both[1])
            };
            self.lines.push(line);
        }
    }
}
