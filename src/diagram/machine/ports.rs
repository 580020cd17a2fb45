//! Finds where a machine ends: the signals that it reads, and those that it drives.

use super::register::{Register, plain, sounds_like_a_state};
use super::{Input, Machine, Port, after_edge};
use crate::netlist::{Net, Node, Op, Role, Shape, Signal, Type};

impl<'a> Machine<'a> {
    /// The signals that fit one net, with their indices.
    fn signals(&self) -> impl Iterator<Item = (usize, &'a Signal, Net)> + use<'a> {
        let all = self.netlist.signals.iter().zip(&self.netlist.values).enumerate();
        all.filter(|(_, (_, nets))| nets.len() == 1).map(|(at, (it, nets))| (at, it, nets[0]))
    }

    /// What the machine's own block calls a signal.
    fn own_name<'p>(&self, path: &'p str) -> Option<&'p str> {
        plain(path).strip_prefix(&self.scope).filter(|name| !name.contains('.'))
    }

    pub fn scope_has_logic(&self) -> bool {
        let nets = self.signals().filter(|it| self.own_name(&it.1.path).is_some()).map(|it| it.2);
        let reads = Vec::from_iter(nets.map(|net| self.reads[net.index()]));
        // Any block with a flip-flop has its clock and its reset.
        reads.iter().filter(|it| it.state).count() > 2
            || reads.iter().filter(|it| !it.state && (it.port || it.register)).count() > 2
    }

    pub fn find_inputs(&mut self) {
        let mut signals = Vec::from_iter(self.signals());
        signals.sort_by_key(|(_, it, _)| {
            let is_own = self.own_name(&it.path).is_some();
            (!is_own, it.role != Role::Input, !it.path.ends_with(".q"), it.path.len())
        });
        for (place, Signal { path, kind, .. }, net) in signals {
            let (reads, own) = (self.reads[net.index()], self.own_name(path));
            // Logic on the design's own ports is looked through, so that its terms stay exact.
            let is_outside = !reads.port || !self.scope.is_empty();
            let is_named_logic = own.is_some() && !reads.state && is_outside;
            let node = self.graph.node(net);
            if matches!(node, Node::State(_)) || (is_named_logic && (reads.port || reads.register))
            {
                let name = own.unwrap_or(plain(path)).to_owned();
                let input = Input { name, kind: kind.clone(), is_port: reads.port, place };
                if self.opposites.contains_key(&net) && own.is_none() {
                    continue;
                }
                self.opposites.remove(&net);
                self.inputs.entry(net).or_insert(input);
                let opposite = (kind.width == 1 && is_named_logic).then(|| self.graph.not(net));
                // Our own `!x` needs no help, and the block may have a name for `x` as well.
                let is_lost = |it: &Net| {
                    self.graph.by_constant(*it) != Some((Op::Xor, net, 1))
                        && !self.inputs.contains_key(it)
                };
                self.opposites.extend(opposite.filter(is_lost).map(|it| (it, net)));
            }
        }
    }

    pub fn find_outputs(&mut self) {
        let state = self.register.flip_flops();
        let read = self.cone(&[self.next]);
        for (index, Signal { path, kind, role, .. }, net) in self.signals() {
            let reads = self.reads[net.index()];
            let stored = Register::of(self.netlist, index);
            let is_state = stored.as_ref().is_some_and(|it| it.flip_flops() == state);
            let is_named = matches!(kind.shape, Shape::Enum(_)) || sounds_like_a_state(path);
            let name = match self.own_name(path) {
                _ if is_state && is_named => continue,
                // It is an `inout` that the design never drives.
                _ if self
                    .signals()
                    .any(|it| it.2 == net && it.1.path == format!("{path}.pull")) =>
                {
                    continue;
                }
                _ if self.scope.is_empty() && *role == Role::Output => path,
                Some(name)
                    if !self.scope.is_empty()
                        && (reads.state || !read.contains(&net))
                        && self.is_inner_output(path, kind, net) =>
                {
                    name
                }
                _ => continue,
            };
            let registered = stored.filter(|it| !it.flip_flops().is_subset(&state)).map(|it| {
                let next = after_edge(self.netlist, &mut self.graph, &it);
                (it, next)
            });
            let is_driven = match &registered {
                Some((_, next)) => (self.graph.cone([*next]).iter())
                    .any(|net| self.reads.get(net.index()).is_some_and(|it| it.state)),
                None => reads.state || (self.scope.is_empty() && !reads.register),
            };
            if is_driven {
                let is_an_input = self.signals().any(|it| it.2 == net && it.1.role == Role::Input);
                let (name, kind) = (name.into(), kind.clone());
                self.outputs.push(Port { name, kind, net, registered, is_an_input });
            }
        }
    }

    /// Whether something outside the machine's block uses the signal. Of several on one net, each
    /// that is declared an output counts, or else the first.
    fn is_inner_output(&self, path: &str, kind: &Type, net: Net) -> bool {
        // A rust-hdl block has few signals besides its ports, and its parent need not name them.
        if self.register.paths[0].ends_with(".q") && self.reads[net.index()].state {
            return self.register.named_codes().is_empty() || *kind != self.register.kind;
        }
        let is_declared = |path: &str| self.netlist.block_outputs.iter().any(|it| it == path);
        let mut twins =
            self.signals().filter(|it| it.2 == net && self.own_name(&it.1.path).is_some());
        let is_only_one =
            !twins.any(|it| is_declared(&it.1.path)) && self.outputs.iter().all(|it| it.net != net);
        (is_declared(path) || is_only_one)
            && self.signals().any(|it| it.2 == net && !it.1.path.starts_with(&self.scope))
    }
}
