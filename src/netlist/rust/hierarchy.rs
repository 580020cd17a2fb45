//! Lists a block's signals and the blocks inside it, in the order in which rust-hdl visits them.

use num_bigint::{BigInt, BigUint};
use rust_hdl::core::ast::VerilogLiteral;
use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, TypeDescriptor, TypeKind, Verilog, clog2};

use crate::netlist::{Field, Role, Shape, Signal, Type};

#[derive(Default)]
pub struct Hierarchy {
    /// The outermost block is first.
    pub scopes: Vec<Scope>,
    pub signals: Vec<Signal>,
    /// What rust-hdl says of each of `signals`.
    pub declared: Vec<Declared>,
}

/// One block.
pub struct Scope {
    /// Its field, as the Verilog spells it.
    pub name: String,
    /// As its author would reach it from the top.
    pub path: String,
    pub source: Verilog,
    pub signals: Vec<usize>,
    pub children: Vec<usize>,
}

pub struct Declared {
    /// Within its block, as the Verilog spells it.
    pub name: String,
    pub kind: AtomKind,
    pub descriptor: TypeDescriptor,
    /// A constant's value.
    pub value: BigUint,
    /// Tells this signal from every other in the program.
    pub id: usize,
}

impl Hierarchy {
    pub fn of<B: Block + ?Sized>(block: &B) -> Self {
        let mut walk = Walk::default();
        block.accept("", &mut walk);
        walk.found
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
pub(super) fn literal(literal: &VerilogLiteral) -> (BigUint, u32) {
    let text = format!("{literal:x}");
    let (width, digits) = text.split_once("'h").unwrap_or_default();
    let width = width.parse().unwrap_or_default();
    (wrap(&BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default(), width), width)
}

/// The lowest `width` bits of `value`, in two's complement.
pub(super) fn wrap(value: &BigInt, width: u32) -> BigUint {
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
    /// The blocks around the field that is being visited, each with its Verilog path.
    open: Vec<(usize, String)>,
    interfaces: Vec<String>,
}

impl Probe for Walk {
    fn visit_start_scope(&mut self, name: &str, block: &dyn Block) {
        let index = self.found.scopes.len();
        let prefix = self.open.last().map_or(String::new(), |(parent, prefix)| {
            self.found.scopes[*parent].children.push(index);
            format!("{prefix}{name}.")
        });
        self.found.scopes.push(Scope {
            name: name.to_owned(),
            path: as_in_rust(prefix.trim_end_matches('.')),
            source: block.hdl(),
            signals: Vec::new(),
            children: Vec::new(),
        });
        self.open.push((index, prefix));
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.open.pop();
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.interfaces.push(format!("{name}$"));
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.interfaces.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        let Some((scope, prefix)) = self.open.last() else { return };
        let (name, kind, descriptor) =
            (self.interfaces.concat() + name, atom.kind(), atom.descriptor());
        let role = match (kind, scope) {
            (AtomKind::Constant, _) => Role::Constant,
            (AtomKind::InputParameter, 0) => Role::Input,
            (AtomKind::OutputParameter | AtomKind::InOutParameter, 0) => Role::Output,
            _ => Role::Inner,
        };
        let value = if role == Role::Constant { literal(&atom.verilog()).0 } else { BigUint::ZERO };
        let verilog_path = format!("{prefix}{name}");
        let path = as_in_rust(&verilog_path);
        self.found.scopes[*scope].signals.push(self.found.signals.len());
        self.found.signals.push(Signal { path, verilog_path, kind: type_of(&descriptor), role });
        self.found.declared.push(Declared { name, kind, descriptor, value, id: atom.id() });
    }
}
