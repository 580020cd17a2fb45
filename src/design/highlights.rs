//! The few signals that tell most about a design, by short names.

use super::Design;
use crate::hardware::Panel;
use crate::netlist::Shape;
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::widgets::Widget;

const DATAPATH: [(&str, &str); 3] = [
    ("face", "datapath.face.q"),
    ("score", "datapath.total.points"),
    ("turns", "datapath.counter.turns"),
];

/// The address of the CPU's running instruction, and the number of its fault.
pub const POSITION: &str = "cpu.position";
pub const FAULT: &str = "cpu.fault";

pub(super) const CPU: [(&str, &str); 4] =
    [("position", POSITION), ("fault", FAULT), ("t", "cpu.top"), ("n", "cpu.second")];

/// The registers that a design's author wrote, by their signals' paths.
#[derive(Clone, Default)]
pub(super) struct Inside {
    pub state: Option<String>,
    /// All the others, the outermost first.
    pub registers: Vec<String>,
}

impl Inside {
    /// The flip-flops of `controller`, or else all that are not the panel's.
    /// The state is the outermost that holds an enum, or a controller's first.
    pub fn of(hierarchy: &Hierarchy, controller: Option<&str>) -> Self {
        let Hierarchy { scopes, signals, .. } = hierarchy;
        let root = scopes.iter().position(|scope| Some(&*scope.path) == controller);
        let (mut blocks, mut found) = (vec![root.unwrap_or(0)], Vec::new());
        for next in 0.. {
            let Some(scope) = blocks.get(next).map(|&block| &scopes[block]) else { break };
            if matches!(Widget::recognise(&scope.source), Some(Widget::FlipFlop { .. })) {
                found.extend(hierarchy.own(scope, "q").map(|it| &signals[it]));
            }
            if !scope.origin.is::<Panel>() {
                blocks.extend(&scope.children);
            }
        }
        let state = found.iter().position(|it| matches!(it.kind.shape, Shape::Enum(_)));
        let state = state.or((root.is_some() && !found.is_empty()).then_some(0));
        let state = state.map(|index| found.remove(index).path.clone());
        Self { state, registers: found.into_iter().map(|it| it.path.clone()).collect() }
    }
}

impl Design {
    /// Each short name, and its signal's path. The first says where the design has got to.
    pub(crate) fn highlights(&self) -> Vec<(&'static str, &str)> {
        if self.image().is_some() {
            return CPU.to_vec();
        }
        let state = self.inside.state.as_deref().map(|path| ("state", path));
        state.into_iter().chain(self.variant.into_iter().flat_map(|_| DATAPATH)).collect()
    }

    /// The highlights and then the author's own registers, each as a short name and a path.
    pub(crate) fn registers(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.inside.registers.iter().map(|path| {
            let name = self.controller().and_then(|it| path.strip_prefix(it)?.strip_prefix('.'));
            let name = name.unwrap_or(path);
            (name.strip_suffix(".q").unwrap_or(name), path.as_str())
        });
        self.highlights().into_iter().chain(own)
    }

    /// The path of its controller among its signals, if it is one with Fifteen's datapath.
    pub(crate) fn controller(&self) -> Option<&'static str> {
        self.variant.map(|_| "controller")
    }
}
