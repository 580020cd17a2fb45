//! Chooses the expressions of a body that get a wire of their own, and names those wires.
//!
//! One does if the source names it, if it would be written twice, if Verilog needs a name for it,
//! or if it would make another too long to read.

use std::collections::{BTreeMap, BTreeSet};

use super::expression::Printer;
use super::names::plain;
use crate::netlist::rust::expr::{Expr, Exprs, Kind, Operator};

/// The most operators and operands in one expression.
const LONGEST: usize = 32;
/// An expression of no more than this, and with no arithmetic, may be written twice.
/// A test may have one more operator.
const CHEAP: usize = 3;
/// The most choices inside each other in one statement.
const DEEPEST: usize = 24;

/// Where a body's value is wanted.
#[derive(Clone, Copy)]
pub enum Root {
    /// An `if` or a `case` statement may give it.
    Statement(Expr),
    Expression(Expr),
}

/// What an expression comes to when it is written out.
#[derive(Clone, Copy, Default)]
struct Bulk {
    size: usize,
    depth: usize,
    has_case: bool,
}

/// The operands of `kind`: the values of its branches, and all others.
fn split(kind: &Kind) -> (Vec<Expr>, Vec<Expr>) {
    let mut operands = kind.operands();
    let branches = if matches!(kind, Kind::If(..) | Kind::Case(..)) {
        operands.split_off(1)
    } else {
        Vec::new()
    };
    (branches, operands)
}

/// Whether `kind` is arithmetic or a choice, which a reader would look for twice in the hardware.
fn has_logic(exprs: &Exprs, kind: &Kind) -> bool {
    match *kind {
        Kind::Binary(Operator::And | Operator::Or | Operator::Xor, ..) => false,
        Kind::Binary(Operator::Shl | Operator::Shr, _, places) => exprs.value(places).is_none(),
        _ => matches!(kind, Kind::Binary(..) | Kind::If(..) | Kind::Case(..)),
    }
}

/// A name for a wire that has none in the source.
fn description(kind: &Kind) -> &'static str {
    match kind {
        Kind::Binary(Operator::Add, ..) => "sum",
        Kind::Binary(Operator::Sub, ..) => "difference",
        Kind::Binary(Operator::Mul, ..) => "product",
        Kind::Binary(Operator::Div, ..) => "quotient",
        Kind::Binary(Operator::Rem, ..) => "remainder",
        Kind::Binary(Operator::Shl | Operator::Shr, ..) => "shifted",
        Kind::If(..) | Kind::Case(..) => "chosen",
        Kind::Number(..) => "lookup",
        _ => "value",
    }
}

/// Whether `expr` can only be written as a statement, given the expressions that have wires.
pub fn has_case(printer: &Printer, expr: Expr) -> bool {
    let inside = |branch: &Expr| printer.net(*branch).is_none() && has_case(printer, *branch);
    let kind = &printer.exprs[expr].kind;
    matches!(kind, Kind::Case(..)) || split(kind).0.iter().any(inside)
}

/// Adds the wires that `roots` need to those that `printer` has, and gives all of them in order.
pub fn choose(printer: &mut Printer, roots: &[Root]) -> Vec<Expr> {
    let exprs: &Exprs = printer.exprs;
    let all = roots.iter().map(|(Root::Statement(expr) | Root::Expression(expr))| *expr);
    let (cone, mut uses) = (exprs.cone(all.clone(), |_| false), BTreeMap::<Expr, usize>::new());
    let (mut sliced, mut inline) = (BTreeSet::new(), BTreeSet::new());
    inline.extend(
        roots
            .iter()
            .filter_map(|root| if let Root::Expression(it) = root { Some(*it) } else { None }),
    );
    all.for_each(|root| *uses.entry(root).or_default() += 1);
    for &expr in &cone {
        let kind = &exprs[expr].kind;
        kind.operands().into_iter().for_each(|operand| *uses.entry(operand).or_default() += 1);
        inline.extend(split(kind).1);
        match *kind {
            Kind::Slice(whole, _) | Kind::Select(whole, _) => _ = sliced.insert(whole),
            Kind::SignExtend(whole) if exprs.width(whole) > 1 => _ = sliced.insert(whole),
            _ => {}
        }
    }

    let (mut bulks, leaf) = (BTreeMap::<Expr, Bulk>::new(), Bulk { size: 1, ..Bulk::default() });
    for &expr in &cone {
        let (kind, name) = (&exprs[expr].kind, exprs.names.get(&expr));
        let branches = Vec::from_iter(split(kind).0.iter().map(|branch| bulks[branch]));
        let bulk = Bulk {
            size: 1 + kind.operands().iter().map(|operand| bulks[operand].size).sum::<usize>(),
            depth: branches.iter().map(|branch| branch.depth + 1).max().unwrap_or(0),
            has_case: matches!(kind, Kind::Case(..))
                || branches.iter().any(|branch| branch.has_case),
        };
        let is_cheap =
            bulk.size <= CHEAP + 2 * usize::from(exprs.width(expr) == 1) && !has_logic(exprs, kind);
        let is_too_long = bulk.size > LONGEST && (inline.contains(&expr) || branches.is_empty());
        let is_parameter = matches!(kind, Kind::Number(_, Some(_)));
        let needs_wire = (sliced.contains(&expr) && !is_parameter)
            || name.is_some_and(|name| name.is_own)
            || (uses[&expr] > 1 && !is_cheap)
            || (bulk.has_case && inline.contains(&expr))
            || is_too_long
            || bulk.depth > DEEPEST;
        if needs_wire && printer.net(expr).is_none() {
            let wanted = match (name, kind) {
                (Some(name), _) => plain(
                    name.text
                        .strip_suffix(".d")
                        .map_or(name.text.clone(), |it| format!("{it}_next"))
                        .as_str(),
                ),
                _ if exprs.width(expr) == 1 => "condition".to_owned(),
                _ => description(kind).to_owned(),
            };
            let net = printer.nets.add(&wanted, exprs.width(expr), false);
            printer.named.insert(expr, net);
        }
        bulks.insert(expr, if printer.net(expr).is_some() { leaf } else { bulk });
    }
    cone.into_iter().filter(|expr| printer.named.contains_key(expr)).collect()
}
