//! What a block's source says of it: its type's name and its doc comments.
//!
//! The type's name decides whether a syntax tree from rust-hdl's own `hdl_gen` is believed. Such a
//! tree cannot show what it has lost: a guard, the last turn of `..=`, or a cast's width.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::Flaw;

/// The crates of rust-hdl's library, which is frozen, and is tested against its Verilog here.
const LIBRARY: [&str; 4] =
    ["rust_hdl_widgets::", "rust_hdl_hls::", "rust_hdl_sim::", "rust_hdl_fpga_support::"];
/// The one block of rust-hdl's that holds a user's.
const TOP_WRAP: &str = "rust_hdl_core::top_wrap::TopWrap<";

/// The types that the user has vouched for.
static VOUCHED: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

pub fn vouch_for<B: ?Sized>() {
    VOUCHED.lock().unwrap_or_else(PoisonError::into_inner).insert(type_name::<B>());
}

/// What the derive of `LogicBlock` knows of a block.
#[derive(Clone, Default)]
pub struct Declaration {
    type_name: &'static str,
    doc: &'static str,
    /// Each field's name, its type's name and its doc comment.
    fields: Vec<[&'static str; 3]>,
}

impl Declaration {
    /// That of a `B` with this doc comment, so far with no fields.
    pub fn of<B: ?Sized>(doc: &'static str) -> Self {
        Self { type_name: type_name::<B>(), doc, fields: Vec::new() }
    }

    /// All that is known of a block that has no derive of ours.
    pub(super) fn named(type_name: &'static str) -> Self {
        Self { type_name, ..Self::default() }
    }

    /// Adds a field of the type `F`.
    pub fn field<F: ?Sized>(mut self, name: &'static str, doc: &'static str) -> Self {
        self.fields.push([name, type_name::<F>(), doc]);
        self
    }
}

#[derive(Default)]
pub struct Origin {
    declaration: Declaration,
    /// Whether its syntax tree is believed.
    pub is_trusted: bool,
}

impl Origin {
    /// A block whose own derive gave this `declaration`. It is the field `name` of `parent`.
    pub(super) fn new(declaration: Option<Declaration>, parent: Option<&Self>, name: &str) -> Self {
        let from_parent = parent.and_then(|parent| parent.type_of(name)).unwrap_or_default();
        let declaration = declaration.unwrap_or(Declaration::named(from_parent));
        let is_trusted = match declaration.type_name {
            "" => parent.is_some_and(|parent| parent.is_trusted),
            name => {
                LIBRARY.iter().any(|prefix| name.starts_with(prefix))
                    || VOUCHED.lock().unwrap_or_else(PoisonError::into_inner).contains(name)
            }
        };
        Self { declaration, is_trusted }
    }

    /// The entry of a field, given a name that rust-hdl made from it, such as `lanes$3`.
    fn field(&self, name: &str) -> Option<&[&'static str; 3]> {
        self.declaration.fields.iter().find(|field| name.split('$').next() == Some(field[0]))
    }

    /// The type of the child `name`, without the arrays around it.
    fn type_of(&self, name: &str) -> Option<&'static str> {
        let wrapped =
            self.declaration.type_name.strip_prefix(TOP_WRAP).and_then(|it| it.strip_suffix('>'));
        let element = |array: &'static str| match array.strip_prefix("alloc::vec::Vec<") {
            Some(rest) => rest.strip_suffix('>'),
            None => Some(array.strip_prefix('[')?.rsplit_once(';')?.0),
        };
        std::iter::successors(wrapped.or(self.field(name).map(|field| field[1])), |&it| element(it))
            .last()
    }

    pub fn doc(&self) -> &'static str {
        self.declaration.doc
    }

    /// The doc comment of a signal or a child. Of an array or an interface, it is the whole one's.
    pub fn doc_of(&self, name: &str) -> &'static str {
        self.field(name).map_or("", |field| field[2])
    }

    /// Its type's name with no path, and what stands between `<` and `>` after that.
    pub fn short_name(&self) -> (&'static str, &'static str) {
        let name = self.declaration.type_name;
        let (path, arguments) = name.split_once('<').unwrap_or((name, ""));
        (path.rsplit("::").next().unwrap_or(path), arguments.trim_end_matches('>'))
    }

    /// Whether it is a `B`.
    pub fn is<B>(&self) -> bool {
        self.declaration.type_name == type_name::<B>()
    }

    pub(super) fn refusal(&self) -> Flaw {
        let name = match self.declaration.type_name {
            "" => "the block".to_owned(),
            name => format!("`{name}`"),
        };
        let what =
            format!("{name} uses rust-hdl's own `hdl_gen`, which can lose what an `update` means");
        let remedy = "change `use rust_hdl::prelude::*` to `use gatecade::prelude::*`, in its file \
                      and in that of the block around it\n\
                      for a crate that you cannot edit, see `gatecade::verilog::vouch_for`";
        Flaw::new(what, remedy)
    }
}
