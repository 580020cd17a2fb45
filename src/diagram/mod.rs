//! State diagrams, found in a design's own logic so that they cannot drift from it.

mod json;
mod layout;
mod machine;
mod output;
mod svg;
mod text;

use std::collections::BTreeMap;

use rust_hdl::prelude::Block;

use self::output::{Output, Value};
pub(crate) use self::svg::escape;
use crate::hardware::{MealyController, MooreController};
use crate::netlist::Netlist;
use crate::netlist::rust::{self, hierarchy::Hierarchy};
use crate::{Design, Result};

/// The state diagram of a machine.
///
/// The layout of each format but JSON is for people, and may change.
///
/// ```
/// use gatecade::sim::Diagram;
///
/// assert!(Diagram::moore().mermaid().contains("Rolled --> Adding: six"));
/// assert!(Diagram::mealy().mermaid().contains("Rolling --> Ready: !roll & six / count, score"));
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    name: String,
    /// What its title calls it.
    noun: &'static str,
    /// The path of the state register. Of several, the first holds the highest bits of a code.
    pub(crate) register: Vec<String>,
    clock: Option<String>,
    reset: Option<Reset>,
    /// The first is the one that reset leads to.
    pub(crate) states: Vec<State>,
    outputs: Vec<Output>,
    /// If so, there is no telling Moore from Mealy.
    omits_outputs: bool,
    /// In order of the states that they leave, and then of those that they enter.
    transitions: Vec<Transition>,
    /// What takes one state to another, whatever the outputs. Any one of the terms is enough.
    conditions: BTreeMap<(usize, usize), Vec<String>>,
    /// States that have a name, and no way in.
    unreachable: Vec<String>,
    /// Latches that hold the next state.
    latches: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub name: String,
    pub code: u64,
}

#[derive(Clone, Debug)]
struct Reset {
    name: String,
    level: bool,
    is_async: bool,
}

/// All the inputs that take one state to the same state with the same outputs.
#[derive(Clone, Debug)]
struct Transition {
    from: usize,
    to: usize,
    /// Any one of these is enough.
    terms: Vec<String>,
    /// One for each of the diagram's outputs.
    outputs: Vec<Value>,
}

/// What is drawn from one state to another: a line of text for each way to get there.
struct Arrow {
    from: usize,
    to: usize,
    lines: Vec<String>,
}

/// What the user has said, where a design leaves room for doubt.
#[derive(Default)]
pub(crate) struct Choices {
    /// The registers that hold the state, highest bits first.
    pub state: Vec<String>,
    pub reset: ResetChoice,
    /// Leaves out the outputs of the design as a whole. A scanned display would split every arrow.
    pub omits_top_outputs: bool,
}

#[derive(Default)]
pub(crate) enum ResetChoice {
    #[default]
    Find,
    Named(String),
    None,
}

impl Diagram {
    /// Explores the [`MooreController`].
    pub fn moore() -> Self {
        Self::of_controller(&MooreController::default())
    }

    /// Explores the [`MealyController`].
    pub fn mealy() -> Self {
        Self::of_controller(&MealyController::default())
    }

    /// Finds the state machine in any block. `name` goes into the title.
    ///
    /// ```
    /// use gatecade::{hardware::MooreController, sim::Diagram};
    ///
    /// let diagram = Diagram::of("dice", &MooreController::default())?;
    /// assert!(diagram.table().starts_with("dice: Moore machine, 7 states"));
    /// # Ok::<(), gatecade::Error>(())
    /// ```
    pub fn of<B: Block + ?Sized>(name: &str, block: &B) -> Result<Self> {
        Self::of_netlist(name, &rust::netlist(&Hierarchy::of(block), name)?, &Choices::default())
    }

    /// The same for a block with several machines. `register` is the path of a `DFF` in it,
    /// such as `receiver.state`.
    pub fn of_register<B: Block + ?Sized>(name: &str, block: &B, register: &str) -> Result<Self> {
        let choices = Choices { state: vec![register.to_owned()], ..Choices::default() };
        Self::of_netlist(name, &rust::netlist(&Hierarchy::of(block), name)?, &choices)
    }

    /// The machine of a game. That of a Fifteen is its controller, unless `choices` name another.
    pub(crate) fn of_design(design: &Design, choices: &Choices) -> Result<Self> {
        let block = design.controller().filter(|_| choices.state.is_empty());
        machine::diagram(&design.netlist()?, design.name(), block, choices)
    }

    pub(crate) fn of_netlist(name: &str, netlist: &Netlist, choices: &Choices) -> Result<Self> {
        machine::diagram(netlist, name, None, choices)
    }

    fn of_controller(block: &dyn Block) -> Self {
        Self::of("", block).expect("a state machine").titled_as_ours()
    }

    pub(crate) fn titled_as_ours(self) -> Self {
        Self { name: "Fifteen".to_owned(), noun: "controller", ..self }
    }

    /// Whether the outputs turned out to depend on the state alone.
    fn is_moore(&self) -> bool {
        self.outputs.iter().all(|output| output.is_in_state)
    }

    fn title(&self) -> String {
        let kind = match self.is_moore() {
            _ if self.omits_outputs => "state",
            true => "Moore",
            false => "Mealy",
        };
        let states = crate::error::counted(self.states.len(), "state");
        format!("{}: {kind} {}, {states}", self.name, self.noun)
    }

    /// The label of the arrow into the first state.
    fn start(&self) -> String {
        self.reset.as_ref().map_or("power-up".to_owned(), |reset| {
            format!("{}{}, from any state", if reset.level { "" } else { "!" }, reset.name)
        })
    }

    /// The states that nothing but reset leaves.
    fn dead_ends(&self) -> Vec<&str> {
        let leaving = self.transitions.chunk_by(|a, b| a.from == b.from);
        let stuck = leaving.filter(|all| all.iter().all(|it| it.to == it.from));
        stuck.map(|all| self.states[all[0].from].name.as_str()).collect()
    }

    /// What the arrows do not show, as sentences.
    fn notes(&self) -> Vec<String> {
        let leaves =
            if self.reset.is_some() { "Cannot be left but by reset" } else { "Cannot be left" };
        let registered = self.outputs.iter().filter(|it| it.is_registered).map(|it| &*it.name);
        let lists = [
            (
                "Asynchronous reset",
                self.reset.iter().filter(|it| it.is_async).map(|it| &*it.name).collect(),
            ),
            ("Registered, so set by the next clock edge", registered.collect()),
            (
                "Latched, and taken to hold the present state",
                self.latches.iter().map(|it| &**it).collect(),
            ),
            ("Cannot be reached", self.unreachable.iter().map(|it| &**it).collect()),
            (leaves, self.dead_ends()),
        ];
        let lists = lists.into_iter().filter(|list| !list.1.is_empty());
        lists.map(|(what, names)| format!("{what}: {}.", names.join(", "))).collect()
    }

    /// The outputs of a transition that are worth a word, or a dash.
    fn listed(&self, transition: &Transition, wanted: impl Fn(&Output) -> bool) -> Vec<String> {
        let outputs = self.outputs.iter().zip(&transition.outputs).filter(|it| wanted(it.0));
        let words = Vec::from_iter(outputs.filter_map(|(output, value)| output.words(value)));
        if words.is_empty() { vec!["-".to_owned()] } else { words }
    }

    /// Any transition from a state has the outputs that belong to the state.
    fn leaving(&self, state: usize) -> &Transition {
        &self.transitions[self.transitions.partition_point(|it| it.from < state)]
    }

    /// The outputs that are written inside a state, if any ever are.
    fn outputs_in(&self, state: usize) -> Option<Vec<String>> {
        let has_any = self.outputs.iter().any(|output| output.is_in_state);
        has_any.then(|| self.listed(self.leaving(state), |output| output.is_in_state))
    }

    fn arrows(&self) -> Vec<Arrow> {
        let lines = |transition: &Transition| -> Vec<String> {
            let outputs = self.listed(transition, |output| !output.is_in_state).join(", ");
            let outputs = if self.is_moore() { String::new() } else { format!(" / {outputs}") };
            transition.terms.iter().map(|term| format!("{term}{outputs}")).collect()
        };
        let same_ends = self.transitions.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to));
        let arrow = |group: &[Transition]| Arrow {
            from: group[0].from,
            to: group[0].to,
            lines: group.iter().flat_map(lines).collect(),
        };
        same_ends.map(arrow).collect()
    }

    fn arrows_without_outputs(&self) -> Vec<Arrow> {
        let arrow = |(&(from, to), lines): (&(usize, usize), &Vec<String>)| Arrow {
            from,
            to,
            lines: lines.clone(),
        };
        self.conditions.iter().map(arrow).collect()
    }
}
