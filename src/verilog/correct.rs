//! Makes the syntax tree that rust-hdl's emitter should print for a block.

use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Otherwise, VerilogCase, VerilogConditional, VerilogExpression,
    VerilogMatch, VerilogStatement,
};
use rust_hdl::prelude::{AtomKind, Verilog};

use super::expression::{Printer, bits_of, number, part_name};
use crate::netlist::rust::Behaviour;
use crate::netlist::rust::hierarchy::Scope;
use crate::netlist::rust::tree::{Arm, Body, Expr, Kind, Name, Statement};
use crate::netlist::rust::widgets::{Contents, Widget};

/// Quartus gives up on a loop of more than 5,000 turns.
const LONGEST_LOOP: usize = 4096;

/// The emitter takes square brackets in a name for an array's index, so these stand in for them.
pub const BRACKETS: [(char, &str); 2] = [('\u{1}', "["), ('\u{2}', "]")];

/// A block's tree, and the variables that it needs beyond the block's own.
pub struct Corrected {
    pub source: Verilog,
    pub helpers: Vec<Helper>,
}

pub struct Helper {
    pub declaration: String,
    pub kind: AtomKind,
    pub width: u32,
}

pub fn correct(scope: &Scope, behaviour: &Behaviour) -> Corrected {
    let source = match (behaviour, &scope.source) {
        (Behaviour::Logic(body), Verilog::Combinatorial(_)) => return logic(scope, body),
        (
            Behaviour::Widget(Widget::Memory { depth, contents, writable }),
            Verilog::Custom(text),
        ) => Verilog::Custom(filled(
            text,
            *depth,
            contents,
            if *writable { "read_data" } else { "data" },
        )),
        (_, source) => source.clone(),
    };
    Corrected { source, helpers: Vec::new() }
}

/// A memory's text, with the zeros that Rust reads where Verilog would read X.
fn filled(text: &str, depth: usize, contents: &Contents, output: &str) -> String {
    let mut listed: Vec<usize> = contents.iter().map(|cell| cell.0).chain([depth]).collect();
    listed.sort_unstable();
    let (mut next, mut loops) = (0, String::new());
    for address in listed {
        for start in (next..address).step_by(LONGEST_LOOP) {
            let end = address.min(start + LONGEST_LOOP);
            loops += &format!("   for (_i = {start}; _i < {end}; _i = _i + 1) mem[_i] = 0;\n");
        }
        next = address + 1;
    }
    let blanks =
        if loops.is_empty() { loops } else { format!("integer _i;\ninitial begin\n{loops}end\n") };
    // This attribute marks `live`'s program memory, whose zeros would take most of a synthesis.
    let blanks = match text.contains("no_rw_check") {
        true => format!("`ifndef SYNTHESIS\n{blanks}`endif\n"),
        false => blanks,
    };
    format!(
        "{}\n\n{blanks}// Block RAM has no value before its first read, and to give it one would cost logic.\n\
         `ifndef SYNTHESIS\ninitial {output} = 0;\n`endif\n",
        text.trim_end().replace("initial begin\n;\nend\n", "")
    )
}

fn logic(scope: &Scope, body: &Body) -> Corrected {
    let mut printer = Printer::default();
    for (target, source) in &body.wired {
        let (own, childs) = match [target, source].map(|end| scope.signals.contains(&end.signal)) {
            [true, false] => (target, source),
            [false, true] => (source, target),
            _ => continue,
        };
        printer.aliases.push((childs.signal, own.text.clone()));
    }
    let statements = block(&mut printer, &body.statements);

    let (mut helpers, mut all) = (Vec::new(), Vec::new());
    let mut declare =
        |declaration: String, kind, width| helpers.push(Helper { declaration, kind, width });
    if body.is_constant {
        declare("_power = 1'b1".to_owned(), AtomKind::StubOutputSignal, 1);
        declare("_powered".to_owned(), AtomKind::LocalSignal, 1);
        all.push(VerilogStatement::Comment(
            "A simulator never runs a block that reads nothing.".into(),
        ));
        all.push(assignment("_powered", "_power"));
    }
    for (index, &width) in printer.parts.iter().enumerate() {
        let name = part_name(index);
        declare(name.clone(), AtomKind::LocalSignal, width);
        // One that only a branch assigns would be a latch.
        let is_it = |statement: &VerilogStatement| match statement {
            VerilogStatement::Assignment(VerilogExpression::Signal(target), _) => *target == name,
            _ => false,
        };
        if !statements.iter().any(is_it) {
            all.push(assignment(&name, &number(&0_u8.into(), width)));
        }
    }
    all.extend(statements);
    all.push(VerilogStatement::Link(body.links.clone()));
    Corrected { source: Verilog::Combinatorial(all), helpers }
}

/// Finished text, which the emitter prints as it stands because it takes it for a signal's name.
fn verbatim(text: &str) -> VerilogExpression {
    let hidden = BRACKETS
        .iter()
        .fold(text.to_owned(), |text, (mark, real)| text.replace(real, &mark.to_string()));
    VerilogExpression::Signal(hidden)
}

fn assignment(target: &str, value: &str) -> VerilogStatement {
    VerilogStatement::Assignment(verbatim(target), verbatim(value))
}

fn block(printer: &mut Printer, source: &[Statement]) -> Vec<VerilogStatement> {
    let mut out = Vec::new();
    for statement in source {
        let mut print = |expr: &Expr| {
            let text = printer.text(expr);
            out.extend(printer.pending.drain(..).map(|(name, value)| assignment(&name, &value)));
            text
        };
        let corrected = match statement {
            Statement::Assign { target, offset, value } => {
                let (offset, value) = changed_part(target, value).unwrap_or((*offset, value));
                let text = print(value);
                assignment(&bits_of(&target.text, target.width, offset, value.width), &text)
            }
            Statement::If { test, then, otherwise } => {
                let test = verbatim(&print(test));
                let (then, mut otherwise) = (block(printer, then), block(printer, otherwise));
                let otherwise = match otherwise.as_slice() {
                    [] => Otherwise::None,
                    [VerilogStatement::If(_)] => Otherwise::Conditional(otherwise.remove(0).into()),
                    _ => Otherwise::Block(otherwise),
                };
                VerilogStatement::If(VerilogConditional { test, then, otherwise })
            }
            Statement::Match { subject, arms } => {
                let test = verbatim(&print(subject));
                VerilogStatement::Match(VerilogMatch { test, cases: cases(printer, subject, arms) })
            }
            Statement::Comment(text) => {
                VerilogStatement::Comment(text.replace(char::is_control, " "))
            }
        };
        out.push(corrected);
    }
    out
}

/// The one part of `value` that is not `target` as it stands, so that
/// `x = x.replace_bit(3, b)` can be written `x[3] = b`.
fn changed_part<'a>(target: &Name, value: &'a Expr) -> Option<(u32, &'a Expr)> {
    let Kind::Join(parts) = &value.kind else { return None };
    let offsets = parts.iter().scan(0, |end, part| Some(std::mem::replace(end, *end + part.width)));
    let mut changed = offsets.zip(parts).filter(|(offset, part)| {
        !matches!(&part.kind, Kind::Slice(whole, from) if from == offset && whole.kind == Kind::Signal(target.clone()))
    });
    changed.next().filter(|_| changed.next().is_none() && value.width == target.width)
}

fn cases(printer: &mut Printer, subject: &Expr, arms: &[Arm]) -> Vec<VerilogCase> {
    let mut values: Vec<_> = arms.iter().filter_map(|arm| arm.pattern.as_ref()?.value()).collect();
    values.sort();
    values.dedup();
    let names_every_code = 1_usize.checked_shl(subject.width) == Some(values.len());
    let case = |(index, arm): (usize, &Arm)| {
        let mut block = block(printer, &arm.body);
        let condition = match arm.pattern.as_ref().map(|pattern| printer.text(pattern)) {
            Some(pattern) if names_every_code || index + 1 < arms.len() => pattern,
            // The codes that no variant has must go somewhere, or synthesis makes a latch.
            pattern => {
                block.splice(..0, pattern.map(VerilogStatement::Comment));
                "default".to_owned()
            }
        };
        VerilogCase { condition, block }
    };
    arms.iter().enumerate().map(case).collect()
}
