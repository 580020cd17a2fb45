//! A faster way to simulate a child block. It changes no behaviour and no Verilog.
//!
//! rust-hdl updates every block in every pass, and a value sinks only one level of
//! the hierarchy in each. An `Eager` child takes its inputs at once, and sits out the
//! passes in which nothing has changed for it. Data still cannot overtake the clock:
//! both take the same way down, and the clock starts first.

use std::ops::{Deref, DerefMut};

use rust_hdl::prelude::*;

/// A block that knows its inputs. Implement it with [`inputs!`].
pub trait HasInputs: Block {
    const INPUTS: &[&str];

    /// Lets the inputs take their next values, and says whether that calls for an update.
    fn take_inputs(&mut self) -> bool;
}

/// Names every field of a block that holds an input.
macro_rules! inputs {
    ($block:ident $(<$size:ident>)? : $($input:ident),+) => {
        impl$(<const $size: usize>)? $crate::hardware::eager::HasInputs for $block$(<$size>)? {
            const INPUTS: &[&str] = &[$(stringify!($input)),+];

            fn take_inputs(&mut self) -> bool {
                $(self.$input.update_all();)+
                $(self.$input.has_changed())||+
            }
        }
    };
}
pub(crate) use inputs;

/// rust-hdl's flip-flop, as an eager child.
pub type Register<T> = Eager<DFF<T>>;

impl<T: Synth> HasInputs for DFF<T> {
    const INPUTS: &[&str] = &["clock", "d"];

    fn take_inputs(&mut self) -> bool {
        self.clock.update_all();
        self.d.update_all();
        // Nothing else can change its output.
        self.clock.pos_edge()
    }
}

#[derive(Default)]
pub struct Eager<B> {
    block: B,
    at_rest: bool,
}

impl<B> From<B> for Eager<B> {
    fn from(block: B) -> Self {
        Self { block, at_rest: false }
    }
}

impl<B> Deref for Eager<B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.block
    }
}

impl<B> DerefMut for Eager<B> {
    fn deref_mut(&mut self) -> &mut B {
        &mut self.block
    }
}

impl<B> Logic for Eager<B> {
    fn update(&mut self) {}
}

impl<B: HasInputs> Block for Eager<B> {
    fn connect_all(&mut self) {
        self.block.connect_all();
        if cfg!(debug_assertions) {
            self.block.accept("", &mut InputCheck { listed: B::INPUTS, depth: 0 });
        }
    }

    fn update_all(&mut self) {
        if self.block.take_inputs() || !self.at_rest {
            self.block.update_all();
            self.at_rest = !self.block.has_changed();
        }
    }

    fn has_changed(&self) -> bool {
        !self.at_rest
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.block.accept(name, probe);
    }
}

/// A block would sleep through an input that is missing from its list.
struct InputCheck {
    listed: &'static [&'static str],
    depth: usize,
}

impl Probe for InputCheck {
    fn visit_start_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth += 1;
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.depth -= 1;
    }

    fn visit_start_namespace(&mut self, _: &str, _: &dyn Block) {
        self.depth += 1;
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.depth -= 1;
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        if self.depth == 1 && atom.kind() == AtomKind::InputParameter {
            let field = name.split('$').next().unwrap_or(name);
            assert!(self.listed.contains(&field), "add `{field}` to the block's `inputs!`");
        }
    }
}
