//! Finds what `build` refuses in a design that simulates: latches, and loops with no flip-flop.

use crate::netlist::{Netlist, Node, Role};

/// What the report says of such a design. The warnings about its source have the place.
pub const REASON: &str = "`gatecade build` refuses a latch, or a loop with no flip-flop.";

/// Whether an output depends on a latch or a loop.
pub fn has_latch_or_loop(netlist: &Netlist) -> bool {
    let signals = netlist.signals.iter().zip(&netlist.values);
    let outputs = signals.filter(|it| it.0.role == Role::Output).flat_map(|it| it.1).copied();
    let (heeded, graph) = (netlist.heeded(outputs), &netlist.graph);
    let loops = Vec::from_iter(netlist.true_loops().map(|found| found.state));
    let is_refused = |index: usize| {
        let state = &netlist.states[index];
        // One that is always open is only a wire, unless it closes a loop.
        let can_close = state.level.is_some_and(|it| graph.value(it.trigger).is_none());
        state.edge.is_none() && can_close || loops.contains(&index)
    };
    let mut used = graph.nets().filter(|net| heeded[net.index()] != 0);
    used.any(|net| matches!(graph.node(net), Node::State(index) if is_refused(index)))
}
