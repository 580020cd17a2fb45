//! rust-hdl's `link` and `join`, which wire two interfaces together.

use rust_hdl::prelude::{Atom, AtomKind, Block, LogicJoin, LogicLink, Probe};

use super::flow::Slot;
use super::{Flow, Recorder, Wire};
use crate::netlist::rust::value::Value;

impl Recorder {
    /// A `link`: the inputs of `outer` go in to `inner`, and its outputs come from there.
    #[track_caller]
    pub fn link<L: LogicLink + Block>(&self, outer: &L, inner: &L) -> Flow<Wire<()>> {
        self.mark();
        self.pair(outer, inner, AtomKind::InputParameter)
    }

    /// A `join`: the outputs of each side drive the inputs of the other.
    #[track_caller]
    pub fn join<A: LogicJoin + Block, B: LogicJoin + Block>(
        &self,
        first: &A,
        second: &B,
    ) -> Flow<Wire<()>> {
        self.mark();
        self.pair(first, second, AtomKind::OutputParameter)
    }

    /// Wires each signal of `first` to its namesake. Those of the kind `source` are the drivers.
    fn pair(&self, first: &dyn Block, second: &dyn Block, source: AtomKind) -> Flow<Wire<()>> {
        let [first, second] = [first, second].map(|end| {
            let mut ends = Ends { recorder: self, path: Vec::new(), found: Vec::new() };
            end.accept("", &mut ends);
            ends.found.into_iter().collect::<Flow<Vec<_>>>()
        });
        let (first, second) = (first?, second?);
        for (path, kind, one) in first {
            let Some(&(_, _, other)) = second.iter().find(|end| end.0 == path) else {
                let what = format!("the other side has no `{}`", path.trim_start_matches('.'));
                return self.refuse(what, "give both interfaces the same fields");
            };
            match kind {
                AtomKind::InOutParameter => self.join_signals(one, other)?,
                _ if kind == source => self.store(Slot::Signal(other), self.read_signal(one))?,
                _ => self.store(Slot::Signal(one), self.read_signal(other))?,
            }
        }
        Ok(self.wire(Value::unit()))
    }

    /// Makes one net of two tri-state signals.
    pub(in crate::netlist::rust) fn join_signals(&self, one: usize, other: usize) -> Flow<()> {
        let recording = &mut *self.recording.borrow_mut();
        if !recording.tests.is_empty() || recording.scopes.iter().any(|scope| scope.has_exits()) {
            let what =
                format!("the tri-state `{}` is joined only on some paths", self.ports[&one].name);
            return self.refuse(what, "join it at the top of `update`");
        }
        recording.body.joined.push((one, other));
        Ok(())
    }
}

/// Lists the signals of an interface: each one's path in it, its kind, and its index.
struct Ends<'a> {
    recorder: &'a Recorder,
    path: Vec<String>,
    found: Vec<Flow<(String, AtomKind, usize)>>,
}

impl Probe for Ends<'_> {
    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.path.push(format!("{name}."));
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.path.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let path = self.path.concat() + name;
        self.found.push(self.recorder.port(atom).map(|signal| (path, atom.kind(), signal)));
    }
}
