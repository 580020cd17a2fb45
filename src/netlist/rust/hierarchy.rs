//! Lists a block's signals and the blocks inside it, in the order in which rust-hdl visits them.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use rust_hdl::core::ast::VerilogLiteral;
use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, TypeDescriptor, TypeKind, Verilog, clog2};

use super::Flaw;
use super::origin::{Declaration, Origin};
use super::recorder::{Access, Port};
use super::trace::{self, Traced};
use super::value::Ty;
use crate::Result;
use crate::netlist::{Field, Role, Shape, Signal, Type};

#[derive(Default)]
pub struct Hierarchy {
    /// The outermost block is first, and each block comes before those inside it.
    pub scopes: Vec<Scope>,
    /// Their `verilog_path`s are empty until the Verilog is written.
    pub signals: Vec<Signal>,
    /// What rust-hdl says of each of `signals`.
    pub declared: Vec<Declared>,
}

/// One block.
#[derive(Default)]
pub struct Scope {
    /// Its field, as rust-hdl spells it: `lanes$3`.
    pub name: String,
    /// As its author would reach it from the top.
    pub path: String,
    pub origin: Origin,
    pub source: Verilog,
    /// What stands for `source`, if Gatecade's `hdl_gen` made the block.
    pub traced: Option<Traced>,
    pub signals: Vec<usize>,
    pub children: Vec<usize>,
}

pub struct Declared {
    /// Within its block, as rust-hdl spells it: `pins$leds`.
    pub name: String,
    pub kind: AtomKind,
    pub ty: Ty,
    /// A constant's value.
    pub value: BigUint,
    /// Tells it from every other signal, for as long as the block stays where it is.
    pub address: usize,
    /// rust-hdl's number for it, which its clones share.
    pub id: usize,
    /// Whether `Block::connect_all` has found something that drives it.
    pub is_connected: bool,
}

pub fn address_of(atom: &dyn Atom) -> usize {
    std::ptr::from_ref(atom).addr()
}

impl Hierarchy {
    pub fn of<B: Block + ?Sized>(block: &B) -> Self {
        Self::named(block, std::any::type_name::<B>())
    }

    /// The same for a block behind a `dyn`, given the name of its own type.
    pub fn named<B: Block + ?Sized>(block: &B, type_name: &'static str) -> Self {
        let mut walk = Walk { root: Some(Declaration::named(type_name)), ..Walk::default() };
        trace::with_declarations(|| block.accept("", &mut walk));
        walk.found
    }

    /// The signal of `scope` itself that has this name.
    pub fn own(&self, scope: &Scope, name: &str) -> Option<usize> {
        scope.signals.iter().copied().find(|&signal| self.declared[signal].name == name)
    }

    /// The signals that the `update` of `scope` can reach: its own, and its children's ports.
    pub fn ports(&self, scope: &Scope) -> BTreeMap<usize, Port> {
        let children = scope.children.iter().map(|&child| &self.scopes[child]);
        let of_children =
            children.flat_map(|child| child.signals.iter().map(move |&it| (Some(child), it)));
        let port = |(child, signal): (Option<&Scope>, usize)| {
            let Declared { name, kind, ty, value, address, id, .. } = &self.declared[signal];
            let access = match (kind, child) {
                (AtomKind::Constant, _) => Access::Constant,
                (AtomKind::InOutParameter, _) => Access::TwoWay,
                (AtomKind::InputParameter, None) => Access::Input,
                (AtomKind::InputParameter, Some(_)) => Access::ChildInput,
                (_, None) => Access::Own,
                (AtomKind::OutputParameter, Some(_)) => Access::ChildOutput,
                _ => return None,
            };
            let name =
                as_in_rust(&child.map_or(name.clone(), |child| format!("{}${name}", child.name)));
            Some((
                signal,
                Port {
                    name,
                    ty: ty.clone(),
                    access,
                    value: value.clone(),
                    address: *address,
                    id: *id,
                },
            ))
        };
        scope.signals.iter().map(|&it| (None, it)).chain(of_children).filter_map(port).collect()
    }

    /// Refuses a connected block, which messages call `name`, if no statement drives some signal.
    pub fn check_connected(&self, name: &str) -> Result<()> {
        let flaws = self.scopes.iter().filter_map(|scope| scope.traced.as_ref()?.as_ref().err());
        let traced: Vec<usize> = flaws.flat_map(|flaw| flaw.open.clone()).collect();
        let is_open = |signal: &usize| {
            let Declared { is_connected, kind, .. } = self.declared[*signal];
            let comes_from_outside =
                self.signals[*signal].role == Role::Input || kind == AtomKind::InOutParameter;
            traced.contains(signal) || !(is_connected || comes_from_outside)
        };
        let open = (0..self.signals.len()).filter(is_open).map(|it| (it, &*self.signals[it].path));
        let flaw = Flaw::undriven(open);
        if flaw.open.is_empty() { Ok(()) } else { Err(flaw.in_block(name, "")) }
    }
}

/// rust-hdl's `panel$shapes$3` as `panel.shapes[3]`.
pub fn as_in_rust(name: &str) -> String {
    let step = |part: &str| match part.parse::<usize>() {
        Ok(index) => format!("[{index}]"),
        Err(_) => format!(".{part}"),
    };
    name.split(['$', '.']).map(step).collect::<String>().trim_start_matches('.').to_owned()
}

/// A literal's value and width. rust-hdl shows them only as text.
pub fn literal(literal: &VerilogLiteral) -> (BigUint, u32) {
    let text = format!("{literal:x}");
    let (width, digits) = text.split_once("'h").unwrap_or_default();
    let width = width.parse().unwrap_or_default();
    (wrap(&BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default(), width), width)
}

/// The lowest `width` bits of `value`, in two's complement.
pub fn wrap(value: &BigInt, width: u32) -> BigUint {
    (value & ((BigInt::from(1) << width) - 1_u8)).into_parts().1
}

fn type_of(descriptor: &TypeDescriptor) -> Type {
    let (width, shape) = match &descriptor.kind {
        TypeKind::Bits(_) if descriptor.name == "clock" => (1, Shape::Clock),
        TypeKind::Bits(width) => (*width as u32, Shape::Bits),
        TypeKind::Signed(width) => (*width as u32, Shape::Signed),
        TypeKind::Enum(names) => {
            let alone = |name: &String| name.rsplit("::").next().unwrap_or(name).to_owned();
            let variants = (0..).zip(names.iter().map(alone)).collect();
            (clog2(names.len()) as u32, Shape::Enum(variants))
        }
        TypeKind::Composite(fields) => {
            let mut width = 0;
            let fields = fields.iter().map(|field| {
                let (offset, kind) = (width, type_of(&field.kind));
                width += kind.width;
                Field { name: field.fieldname.clone(), offset, kind }
            });
            let fields = fields.collect();
            (width, Shape::Struct(fields))
        }
    };
    Type { width, shape }
}

#[derive(Default)]
struct Walk {
    found: Hierarchy,
    /// The type of the outermost block, in case its derive does not say.
    root: Option<Declaration>,
    /// The blocks around the field that is being visited.
    open: Vec<usize>,
    interfaces: Vec<String>,
}

impl Probe for Walk {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        let (index, declaration) =
            (self.found.scopes.len(), trace::take_declaration().or(self.root.take()));
        let mut parent = self.open.last().map(|&parent| &mut self.found.scopes[parent]);
        let path = parent.as_mut().map_or(String::new(), |parent| {
            parent.children.push(index);
            inside(&parent.path, name)
        });
        let origin = Origin::new(declaration, parent.map(|parent| &parent.origin), name);
        self.found.scopes.push(Scope { name: name.to_owned(), path, origin, ..Scope::default() });
        self.open.push(index);
    }

    fn visit_end_scope(&mut self, _: &str, block: &dyn Block) {
        let Some(index) = self.open.pop() else { return };
        let ports = self.found.ports(&self.found.scopes[index]);
        let scope = &mut self.found.scopes[index];
        (scope.source, scope.traced) = trace::source_of(block, ports);
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.interfaces.push(format!("{name}$"));
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.interfaces.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let Some(scope) = self.open.last() else { return };
        let (name, kind, descriptor) =
            (self.interfaces.concat() + name, atom.kind(), atom.descriptor());
        let role = match (kind, scope) {
            (AtomKind::Constant, _) => Role::Constant,
            (AtomKind::InputParameter, 0) => Role::Input,
            (AtomKind::OutputParameter | AtomKind::InOutParameter, 0) => Role::Output,
            _ => Role::Inner,
        };
        let value = if role == Role::Constant { literal(&atom.verilog()).0 } else { BigUint::ZERO };
        let (path, verilog_path) = (inside(&self.found.scopes[*scope].path, &name), String::new());
        self.found.scopes[*scope].signals.push(self.found.signals.len());
        self.found.signals.push(Signal { path, verilog_path, kind: type_of(&descriptor), role });
        let (ty, address, id, is_connected) =
            (Ty::of(&descriptor), address_of(atom), atom.id(), atom.connected());
        self.found.declared.push(Declared { name, kind, ty, value, address, id, is_connected });
    }
}

/// The path of the field `name` of the block at `path`.
fn inside(path: &str, name: &str) -> String {
    if path.is_empty() { as_in_rust(name) } else { format!("{path}.{}", as_in_rust(name)) }
}
