//! Rewrites what Vivado or Quartus accepts and a front end of yosys does not.

use std::collections::HashSet;

use super::declarations::{Declaration, Declarations, Sort};
use super::outline::Item;
use super::syntax::{
    Edits, assignments, closing, find, is_at, name_at, quote, selects, split_at_commas,
    statement_end,
};
use super::token::{Kind, Token};
use crate::hdl::sources::Sources;
use crate::{Diagnostic, Result};

/// For both front ends.
pub fn rewrite(tokens: &[Token], sources: &Sources, warnings: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut edits = Edits::default();
    for (at, token) in tokens.iter().enumerate() {
        // Vivado takes a size of zero for none.
        let next =
            tokens.get(at + 1).filter(|it| it.kind == Kind::Number && it.text.starts_with('\''));
        if token.kind == Kind::Number
            && &*token.text == "0"
            && next.is_some()
            && !is_at(tokens, at.wrapping_sub(1), "#")
        {
            edits.replace(at..at + 1, Vec::new());
        }
        if token.is("always") && is_at(tokens, at + 1, "@") && has_no_clear_clock(tokens, at + 2) {
            edits.replace(at + 2..closing(tokens, at + 2) + 1, quote(token, "*", &[]));
            let (source, place) = (&sources.files[token.place.file].source, token.place);
            warnings.push(source.warning(
                place.start..place.end,
                "this process has two edges that could be its clock, and is read as plain logic",
                "Quartus does the same; test each edge but the clock's with an `if`, to get flip-flops",
            ));
        }
    }
    edits.apply(tokens)
}

/// Whether the process whose events open at `open` tests one of its edges and leaves two untested,
/// and reads nothing that it assigns.
fn has_no_clear_clock(tokens: &[Token], open: usize) -> bool {
    let close = closing(tokens, open);
    let Some(events) = tokens.get(open + 1..close).filter(|it| it.len() >= 8) else { return false };
    let body = tokens.get(close + 1..statement_end(tokens, close + 1)).unwrap_or_default();
    let uses = |name: &str| body.iter().filter(|it| it.name() == Some(name)).count();
    let signals = (0..events.len()).filter(|&at| events[at].is_any("posedge negedge"));
    let signals = Vec::from_iter(signals.filter_map(|at| name_at(events, at + 1)));
    let untested = signals.iter().filter(|it| uses(it) == 0).count();
    let targets = Vec::from_iter(
        assignments(body).into_iter().filter_map(|it| name_at(body, it.target.start)),
    );
    let is_only_assigned =
        |name: &&str| uses(name) == targets.iter().filter(|it| *it == name).count();
    (2..signals.len()).contains(&untested) && targets.iter().all(is_only_assigned)
}

/// For `read_verilog`, which fails on a memory's word at a fixed address as a port of an instance.
pub fn with_words_as_values(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    let is_written = |name: &str| {
        assignments(tokens).iter().any(|it| name_at(tokens, it.target.start) == Some(name))
    };
    let is_instance = |&open: &usize| {
        tokens[open].is("(")
            && name_at(tokens, open - 1).is_some()
            && (name_at(tokens, open - 2).is_some() || tokens[open - 2].is(")"))
            && !is_at(tokens, open - 3, "function task module")
    };
    for open in (3..tokens.len()).filter(is_instance) {
        for at in (open + 1..closing(tokens, open)).filter(|&at| is_at(tokens, at - 1, "( ,")) {
            let end = selects(tokens, at + 1).1;
            if let Some(memory) = declared.memory_at(tokens, at)
                && tokens[memory.statement].is_any("reg logic")
                && end > at + 1
                && is_at(tokens, end, ") ,")
                && (tokens[memory.statement].is("reg") || is_written(&memory.name.text))
            {
                let code = if memory.kind.is_signed { "$signed({$0})" } else { "{$0}" };
                edits.replace(at..end, quote(&tokens[at], code, &[&tokens[at..end]]));
            }
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, which takes no `automatic` variable, and no initial value that names a signal.
pub fn with_plain_variables(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for at in (1..tokens.len())
        .filter(|&at| tokens[at].is("automatic") && is_at(tokens, at - 1, "; begin"))
    {
        // It gets its value each time that its block is entered.
        let end = find(tokens, at, ";");
        let (mut names, mut values) = (Vec::<Token>::new(), Vec::new());
        for part in split_at_commas(&tokens[at + 1..end]) {
            let (name, value) = part.split_at(find(part, 0, "="));
            let comma = if names.is_empty() { "$0" } else { ", $0" };
            names.extend(quote(&tokens[at], comma, &[name]));
            if let Some(last) = name.last().filter(|_| !value.is_empty()) {
                values.extend(quote(last, "; $0 $1", &[std::slice::from_ref(last), value]));
            }
        }
        edits.replace(at..end, [names, values].concat());
    }
    let initial_value = |index: usize| index + 2..find(tokens, index, ", ; )");
    let variables = declared.all.iter().filter(|it| {
        it.is_outermost
            && tokens[it.statement].is_any("reg logic")
            && is_at(tokens, it.index + 1, "=")
    });
    for at in variables.flat_map(|it| initial_value(it.index)) {
        // The signal has its own initial value then.
        if let Some(signal) = name_at(tokens, at).and_then(|it| declared.get(it))
            && signal.sort == Sort::Signal
            && tokens[signal.statement].is_any("reg logic")
            && !is_at(tokens, at + 1, "[ .")
            && !is_at(tokens, at - 1, "( .")
        {
            let value = tokens
                .get(initial_value(signal.index))
                .filter(|_| is_at(tokens, signal.index + 1, "="));
            let value =
                value.map_or(quote(&tokens[at], "0", &[]), |it| quote(&tokens[at], "($0)", &[it]));
            edits.replace(at..at + 1, value);
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, to which `instance.signal` is a new wire unless it is declared as that one.
/// `items` has the modules of the instances.
pub fn with_inner_signals(
    tokens: &[Token],
    items: &[Item],
    sources: &Sources,
) -> Result<Vec<Token>> {
    let module_of = |instance: &str| {
        let at = (2..tokens.len())
            .find(|&at| name_at(tokens, at) == Some(instance) && is_at(tokens, at + 1, "("))?;
        let start =
            tokens[..at].iter().rposition(|it| it.is("#")).filter(|_| tokens[at - 1].is(")"));
        let name = name_at(tokens, start.unwrap_or(at).checked_sub(1)?)?;
        items.iter().find(|it| it.name().is_some_and(|it| *it.text == *name))
    };
    let (mut edits, mut done) = (Edits::default(), HashSet::new());
    for dot in (2..tokens.len()).filter(|&at| tokens[at].is(".") && !tokens[at - 2].is(".")) {
        let Some((instance, name)) = name_at(tokens, dot - 1).zip(name_at(tokens, dot + 1)) else {
            continue;
        };
        let Some(module) = done.insert((instance, name)).then(|| module_of(instance)).flatten()
        else {
            continue;
        };
        let declared = Declarations::of(&module.tokens, &Declarations::default());
        let Some(Declaration { kind, .. }) =
            declared.get(name).filter(|it| it.sort == Sort::Signal)
        else {
            continue;
        };
        let is_fixed = kind.packed.iter().flatten().all(|it| it.kind != Kind::Name);
        if !is_fixed
            || kind.packed.len() > 1
            || !kind.unpacked.is_empty()
            || kind.has_32_bits
            || !kind.members.is_empty()
        {
            let message = format!("this yosys cannot reach `{name}` inside `{instance}`");
            let help = "bring it out through a port; or run `gatecade setup`, whose yosys can";
            return Err(sources.error_in(tokens[dot + 1].place, &message, help).into());
        }
        let near = &tokens[dot];
        let attribute = Token { kind: Kind::Symbol, text: "(* hierconn *)".into(), ..near.clone() };
        let range = kind.packed.first().map_or(Vec::new(), |it| quote(near, "[$0]", &[it]));
        let code = format!(
            "$0 wire {} $1 \\{instance}.{name} ;",
            if kind.is_signed { "signed" } else { "" }
        );
        edits.insert(find(tokens, 0, ";") + 1, quote(near, &code, &[&[attribute], &range]));
    }
    Ok(edits.apply(tokens))
}
