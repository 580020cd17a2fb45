//! Refuses a block whose Verilog would be wrong, in words that name its fields.

use rust_hdl::core::check_error::{CheckError, PathedName};
use rust_hdl::prelude::{Atom, AtomKind, Block, Probe, check_all};

use crate::{Error, Result};

/// Verilog's and SystemVerilog's reserved words, since tools differ on which they apply.
const RESERVED: &str = include_str!("keywords.txt");

pub fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

/// `block` has been connected, and messages call it `name`.
pub fn check(block: &dyn Block, name: &str) -> Result<()> {
    let name = name.trim_end_matches("$core");
    let refuse = |what: String, remedy: &str| Err(Error::Design(format!("{what}\n{remedy}")));
    let mut fields = Fields::default();
    block.accept("", &mut fields);
    // Ahead of rust-hdl's own check, which prints debugging output for each of these.
    if !fields.undriven.is_empty() {
        return refuse(
            format!("in `{name}`, nothing drives {}", fields.undriven.join(", ")),
            "assign every output and every child's input in an `update` that is marked `#[hdl_gen]`",
        );
    }
    if let Some(field) = fields.reserved.first() {
        return refuse(
            format!("the field `{field}` in `{name}` is a reserved word in Verilog"),
            "rename it",
        );
    }
    let (signals, flaw, remedy) = match check_all(block) {
        Ok(()) => return Ok(()),
        Err(CheckError::OpenSignal(open)) => (open.into_values().collect(), "nothing drives", ""),
        Err(CheckError::LogicLoops(signals)) => {
            (signals, "`update` reads, before it writes,", "assign it first, or keep it in a `DFF`")
        }
        Err(CheckError::WritesToInputs(signals)) => {
            (signals, "`update` writes to the input", "make it an output, or a `Local`")
        }
    };
    let signals: Vec<String> = signals.iter().map(as_in_rust).collect();
    refuse(format!("in `{name}`, {flaw} {}", signals.join(", ")), remedy)
}

/// rust-hdl's `uut$panel` and `shapes$3` as `panel.shapes[3]`.
fn as_in_rust(signal: &PathedName) -> String {
    let parts = signal.path.split('$').skip(1).chain(signal.name.split('$'));
    let step = |part: &str| match part.parse::<usize>() {
        Ok(index) => format!("[{index}]"),
        Err(_) => format!(".{part}"),
    };
    format!("`{}`", parts.map(step).collect::<String>().trim_start_matches('.'))
}

#[derive(Default)]
struct Fields {
    /// The blocks and interfaces around the field that is being visited.
    path: Vec<String>,
    interfaces: usize,
    undriven: Vec<String>,
    /// rust-hdl emits field names as they are, and refuses only a few of the reserved ones.
    reserved: Vec<String>,
}

impl Fields {
    fn check_name(&mut self, name: &str) {
        // Inside an interface, names get a prefix.
        if self.interfaces == 0 && is_reserved(name) {
            self.reserved.push(name.to_owned());
        }
    }
}

impl Probe for Fields {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        self.check_name(name);
        self.path.push(name.to_owned());
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.path.pop();
    }

    fn visit_start_namespace(&mut self, name: &str, _: &dyn Block) {
        self.interfaces += 1;
        self.path.push(name.to_owned());
    }

    fn visit_end_namespace(&mut self, _: &str, _: &dyn Block) {
        self.interfaces -= 1;
        self.path.pop();
    }

    fn visit_atom(&mut self, name: &str, atom: &dyn Atom) {
        self.check_name(name);
        let is_input = matches!(atom.kind(), AtomKind::InputParameter | AtomKind::InOutParameter);
        let comes_from_outside = is_input && self.path.len() - self.interfaces == 1;
        if !atom.connected() && !comes_from_outside {
            let (path, name) = (self.path.join("$"), name.to_owned());
            self.undriven.push(as_in_rust(&PathedName { path, name }));
        }
    }
}
