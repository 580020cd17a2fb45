//! Joins the words' instructions into one graph, and fits it to the pipeline.
//!
//! Every instruction names its successor, so a jump is only an edge and takes no time.

use std::collections::HashMap;

use super::step::{Step, Then};
use crate::hardware::cpu::instruction::Instruction;
use crate::whyp::ir::{Label, Origin, WordId};

pub type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Go(NodeId),
    /// The successors for a false and a true condition.
    Branch([NodeId; 2]),
    /// The callee's first instruction, and the one to return to.
    Call([NodeId; 2]),
    Return,
}

impl Flow {
    pub fn successors(&mut self) -> &mut [NodeId] {
        match self {
            Self::Go(next) => std::slice::from_mut(next),
            Self::Branch(pair) | Self::Call(pair) => pair,
            Self::Return => &mut [],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// No instruction, only a name for its successor.
    Marker,
    /// A call or a return that does nothing else.
    Transfer,
    Work,
    /// Work that must directly follow a move of the return stack, so it cannot also return.
    Shadowed,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub instruction: Instruction,
    pub flow: Flow,
    pub origin: Origin,
    /// The word whose code this is, after inlining.
    pub owner: WordId,
    role: Role,
}

/// Node `n` is the entry of word `n`, for each word.
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn new(words: &[Vec<Step>]) -> Self {
        let mut graph = Self { nodes: Vec::new() };
        for word in 0..words.len() {
            graph.add_marker(word, Origin::default());
        }
        for (word, steps) in words.iter().enumerate() {
            graph.add_word(word, steps);
        }
        graph.skip_markers();
        graph
    }

    /// The first instruction of `word`.
    pub fn entry(&self, word: WordId) -> NodeId {
        match self.nodes[word] {
            Node { role: Role::Marker, flow: Flow::Go(first), .. } => first,
            _ => word,
        }
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn add_marker(&mut self, owner: WordId, origin: Origin) -> NodeId {
        let (instruction, flow) = (Instruction::default(), Flow::Go(self.nodes.len()));
        self.add(Node { instruction, flow, origin, owner, role: Role::Marker })
    }

    fn add_word(&mut self, owner: WordId, steps: &[Step]) {
        let mut labels: HashMap<Label, NodeId> = HashMap::new();
        for step in steps {
            if let Then::Label(label) = step.then {
                labels.insert(label, self.add_marker(owner, step.origin));
            }
        }
        // Built from the end, so that each successor exists already.
        let mut next = owner;
        for step in steps.iter().rev() {
            let idle = Instruction::default();
            let transfer = |instruction: Instruction, flow: Flow| Node {
                instruction: Instruction { r_link: true, ..instruction },
                flow,
                origin: step.origin,
                owner,
                role: Role::Transfer,
            };
            let mut flow =
                match step.then {
                    Then::Continue => Flow::Go(next),
                    Then::Halt => Flow::Go(self.nodes.len()),
                    Then::Jump(label) => Flow::Go(labels[&label]),
                    Then::Label(label) => {
                        self.nodes[labels[&label]].flow = Flow::Go(next);
                        Flow::Go(labels[&label])
                    }
                    Then::Branch { on: true, to } => Flow::Branch([next, labels[&to]]),
                    Then::Branch { on: false, to } => Flow::Branch([labels[&to], next]),
                    Then::Call(word) => Flow::Go(self.add(transfer(
                        Instruction { r_push: true, ..idle },
                        Flow::Call([word, next]),
                    ))),
                    Then::Return => Flow::Go(
                        self.add(transfer(Instruction { r_pop: true, ..idle }, Flow::Return)),
                    ),
                };
            for (index, &(instruction, origin)) in step.instructions.iter().enumerate().rev() {
                let shadowed = index > 0 && step.instructions[index - 1].0.moves_return_stack();
                let role = if shadowed { Role::Shadowed } else { Role::Work };
                flow = Flow::Go(self.add(Node { instruction, flow, origin, owner, role }));
            }
            next = flow.successors()[0];
        }
        self.nodes[owner].flow = Flow::Go(next);
    }

    /// Points every edge past the markers. In an empty loop, one becomes an instruction.
    fn skip_markers(&mut self) {
        let mut walked_from = vec![NodeId::MAX; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let (mut node, mut chain) = (start, Vec::new());
            while let Node { role: Role::Marker, flow: Flow::Go(next), .. } = self.nodes[node] {
                if std::mem::replace(&mut walked_from[node], start) == start {
                    self.nodes[node].role = Role::Work;
                    break;
                }
                chain.push(node);
                node = next;
            }
            chain.into_iter().for_each(|marker| self.nodes[marker].flow = Flow::Go(node));
        }
        for node in 0..self.nodes.len() {
            let mut flow = self.nodes[node].flow;
            flow.successors().iter_mut().for_each(|next| *next = self.entry(*next));
            self.nodes[node].flow = flow;
        }
    }

    /// Turns a call that is followed by a return into a jump.
    ///
    /// Recursion keeps its calls, so that a runaway one faults as it does unoptimised.
    pub fn jump_to_tail_calls(&mut self) {
        for id in 0..self.nodes.len() {
            let node = self.nodes[id];
            if let Flow::Call([callee, back]) = node.flow
                && (self.nodes[back].role, self.nodes[back].flow) == (Role::Transfer, Flow::Return)
                && self.nodes[callee].owner != node.owner
            {
                let (instruction, flow) = (Instruction::default(), Flow::Go(callee));
                self.nodes[id] = Node { instruction, flow, role: Role::Marker, ..node };
            }
        }
        self.skip_markers();
    }

    /// Moves calls and returns into the instruction before them.
    pub fn fuse_transfers(&mut self) {
        for id in 0..self.nodes.len() {
            let Node { instruction, flow: Flow::Go(next), role, .. } = self.nodes[id] else {
                continue;
            };
            let next = self.nodes[next];
            let is_free = !instruction.reads_return_stack() && !instruction.moves_return_stack();
            let fits = role == Role::Work || (role == Role::Shadowed && next.flow != Flow::Return);
            if next.role == Role::Transfer && is_free && fits {
                let Instruction { r_push, r_pop, r_link, .. } = next.instruction;
                self.nodes[id].instruction = Instruction { r_push, r_pop, r_link, ..instruction };
                self.nodes[id].flow = next.flow;
            }
        }
    }

    /// Puts an idle instruction wherever R would be read while it is stale.
    pub fn wait_for_return_stack(&mut self) {
        for id in 0..self.nodes.len() {
            let mut flow = self.nodes[id].flow;
            if self.nodes[id].instruction.moves_return_stack() {
                for next in flow.successors() {
                    let reader = self.nodes[*next];
                    if reader.instruction.reads_return_stack() {
                        let (instruction, flow) = (Instruction::default(), Flow::Go(*next));
                        *next = self.add(Node { instruction, flow, role: Role::Work, ..reader });
                    }
                }
            }
            self.nodes[id].flow = flow;
        }
    }
}
