//! Brings each process with asynchronous controls into the one form that both front ends read.
//!
//! That form is `always @(posedge clock or posedge r) if (r) A else B`. Any other body is written
//! once for each control, with that control active, and once more with none.
//!
//! `read_verilog` takes no further test within `A`. So it is given such a process on the clock
//! alone, and [`connect`] makes the reset asynchronous in the cells that come back.

use std::collections::HashMap;
use std::ops::Range;

use super::declarations::Declarations;
use super::memories::make_registers;
use super::syntax::{
    Edits, assignments, closing, is_at, is_same, name_at, quote, statement_end, statements_in,
};
use super::token::Token;
use crate::hdl::drivers::Drivers;
use crate::hdl::json::{Bit, Module};
use crate::hdl::yosys::FrontEnd;

/// The wires of a rewritten process have these names, followed by its number.
const CLOCK: &str = "clock$of$";
const RESET: &str = "reset$of$";

/// More edges than this are left for yosys to refuse.
const MOST_EVENTS: usize = 8;

/// `posedge a` or `negedge a`.
#[derive(Clone, Copy)]
struct Event<'a> {
    edge: &'a Token,
    signal: &'a [Token],
}

impl Event<'_> {
    fn is_rising(&self) -> bool {
        self.edge.is("posedge")
    }

    /// The condition that holds after the edge.
    fn condition(&self) -> Vec<Token> {
        quote(self.edge, if self.is_rising() { "$0" } else { "!$0" }, &[self.signal])
    }

    /// Where `body` reads the signal.
    fn uses<'b>(&'b self, body: &'b [Token]) -> impl Iterator<Item = usize> + 'b {
        let length = self.signal.len();
        (0..body.len()).filter(move |&at| {
            body.get(at..at + length).is_some_and(|it| is_same(it, self.signal))
                && !is_at(body, at.wrapping_sub(1), ".")
                && !is_at(body, at + length, "[ .")
        })
    }
}

/// Each reset branch also stands again under the clock, if there is a register that only the reset
/// assigns. slang would build none for it.
pub fn for_slang(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    processes(tokens, FrontEnd::Slang).into_iter().for_each(|(old, new)| edits.replace(old, new));
    edits.apply(tokens)
}

/// A memory that a rewritten process assigns becomes registers, since only those can be reset.
pub fn for_classic(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for (old, new) in processes(tokens, FrontEnd::Classic) {
        let targets =
            assignments(&tokens[old.clone()]).into_iter().map(|it| old.start + it.target.start);
        for memory in targets.filter_map(|at| declared.memory_at(tokens, at)) {
            make_registers(memory, tokens, &mut edits);
        }
        edits.replace(old, new);
    }
    edits.apply(tokens)
}

/// Gives the flip-flops of each process that [`for_classic`] has rewritten their reset.
pub fn connect(module: &mut Module) {
    let pair = |(name, net): (&String, &crate::hdl::json::NetName)| {
        let (scope, number) = name.rsplit_once(CLOCK)?;
        let reset = module.netnames.get(&format!("{scope}{RESET}{number}"))?;
        Some((*net.bits.first()?, *reset.bits.first()?))
    };
    let resets: HashMap<Bit, Bit> = module.netnames.iter().filter_map(pair).collect();
    if resets.is_empty() {
        return;
    }
    let (drivers, mut found) = (Drivers::new(module), Vec::new());
    for (name, cell) in module.cells.iter().filter(|it| it.1.kind == "$dff") {
        let Some(&reset) = cell.port("CLK").first().and_then(|it| resets.get(it)) else { continue };
        // What a bit takes in the reset and out of it. If the two are alike, no multiplexer is there.
        let both = |&bit: &Bit| match drivers.choices(drivers.origin(bit)) {
            Some((otherwise, cases))
                if cases.len() == 1 && drivers.origin(cases[0].0) == drivers.origin(reset) =>
            {
                (cases[0].1, otherwise)
            }
            _ => (bit, bit),
        };
        let (loaded, data): (Vec<Bit>, Vec<Bit>) = cell.port("D").iter().map(both).unzip();
        found.push((name.clone(), [("ALOAD", vec![reset]), ("AD", loaded), ("D", data)]));
    }
    for (name, ports) in found {
        module.cells.entry(name).and_modify(|cell| {
            cell.kind = "$aldff".to_owned();
            cell.parameters.insert("ALOAD_POLARITY".to_owned(), "1".to_owned());
            cell.connections.extend(ports.map(|(port, bits)| (port.to_owned(), bits)));
        });
    }
}

/// Each process that needs rewriting, and what takes its place.
fn processes(tokens: &[Token], front_end: FrontEnd) -> Vec<(Range<usize>, Vec<Token>)> {
    let mut found = Vec::new();
    for at in (0..tokens.len()).filter(|&at| tokens[at].is("always")) {
        if !is_at(tokens, at + 1, "@") || !is_at(tokens, at + 2, "(") {
            continue;
        }
        let close = closing(tokens, at + 2);
        let end = statement_end(tokens, close + 1);
        let Some((list, body)) = tokens.get(at + 3..close).zip(tokens.get(close + 1..end)) else {
            continue;
        };
        let events = list.split(|it| it.is_any("or ,")).map(|event| {
            let (edge, mut signal) = event.split_first()?;
            if is_at(signal, 0, "(") {
                signal = signal.get(1..signal.len() - 1)?;
            }
            (edge.is_any("posedge negedge") && name_at(signal, 0).is_some())
                .then_some(Event { edge, signal })
        });
        let events: Vec<Event> = events.collect::<Option<_>>().unwrap_or_default();
        if let Some(process) = rewritten(events, body, at, front_end) {
            // It may be the one item of a generate `if`, and is now several.
            let is_alone = is_at(tokens, at.wrapping_sub(1), ") else");
            let code = if is_alone { "begin $0 end" } else { "$0" };
            found.push((at..end, quote(&tokens[at], code, &[&process])));
        }
    }
    found
}

/// The process in the plain form, unless it has that already, or its clock cannot be told.
fn rewritten(
    mut events: Vec<Event>,
    body: &[Token],
    number: usize,
    front_end: FrontEnd,
) -> Option<Vec<Token>> {
    if !(2..=MOST_EVENTS).contains(&events.len()) {
        return None;
    }
    // The controls are tested in the order of their priority, and the clock is not tested.
    events.sort_by_cached_key(|event| event.uses(body).next().unwrap_or(usize::MAX));
    let (clock, controls) = events.split_last()?;
    let last = controls.last().filter(|it| it.uses(body).next().is_some())?;
    if controls.len() == 1 && is_plain(last, body, front_end) {
        return None;
    }
    let near = clock.edge;
    let reset = |copy: usize| {
        let first = with_active(controls, controls.len() - 1, body, copy);
        (0..controls.len() - 1).rev().fold(first, |otherwise, active| {
            let branch = with_active(controls, active, body, copy);
            let parts = [&controls[active].condition()[..], &branch, &otherwise];
            quote(near, "if ($0) begin $1 end else $2", &parts)
        })
    };
    let any =
        controls.iter().map(Event::condition).reduce(|a, b| quote(near, "$0 | $1", &[&a, &b]))?;
    let [own_clock, own_reset] =
        [CLOCK, RESET].map(|it| quote(near, &format!("{it}{number}"), &[]));
    let code = match front_end {
        FrontEnd::Slang => {
            "wire $1 = $2; always @($3 $4 or posedge $1)
             if ($1) begin $5 end else if ($1) begin $6 end else begin $7 end"
        }
        FrontEnd::Classic => {
            "wire $0 = $4; wire $1 = $2; always @($3 $0) if ($1) begin $5 end else begin $7 end"
        }
    };
    let (edge, clocked) =
        (std::slice::from_ref(near), with_active(controls, controls.len(), body, 0));
    Some(quote(
        near,
        code,
        &[&own_clock, &own_reset, &any, edge, clock.signal, &reset(1), &reset(2), &clocked],
    ))
}

/// Whether `body` is `if (control) A else B`, and the front end reads that as it stands.
fn is_plain(control: &Event, body: &[Token], front_end: FrontEnd) -> bool {
    let [only] = &statements_in(body, 0..body.len())[..] else { return false };
    let body = &body[only.clone()];
    let close = closing(body, 1);
    let Some(test) = body.get(2..close).filter(|_| is_at(body, 0, "if")) else { return false };
    let is_negated = is_at(test, 0, "! ~");
    let middle = statement_end(body, close + 1);
    if is_negated == control.is_rising()
        || !is_same(&test[usize::from(is_negated)..], control.signal)
        || !is_at(body, middle, "else")
    {
        return false;
    }
    let (reset, clocked) = body.split_at(middle);
    if front_end == FrontEnd::Classic {
        return !reset[1..].iter().any(|it| it.is_any("if case casex casez"));
    }
    let whole = assignments(clocked).into_iter().map(|it| &clocked[it.target]);
    let whole = Vec::from_iter(whole.filter(|target| target.len() == 1));
    let is_clocked = |name: &[Token]| whole.iter().any(|it| is_same(it, name));
    assignments(reset).iter().all(|it| is_clocked(&reset[it.target.start..][..1]))
}

/// `body` with the control `active` at its active level, and those before it at the other.
///
/// The blocks of a `copy` other than 0 get names of their own.
fn with_active(controls: &[Event], active: usize, body: &[Token], copy: usize) -> Vec<Token> {
    let mut edits = Edits::default();
    for (index, control) in controls.iter().enumerate().take(active + 1) {
        let level = if (index == active) == control.is_rising() { "1'b1" } else { "1'b0" };
        for at in control.uses(body) {
            edits.replace(at..at + control.signal.len(), quote(&body[at], level, &[]));
        }
    }
    for at in (2..body.len()).filter(|_| copy > 0) {
        if body[at - 2].is_any("begin end") && body[at - 1].is(":") || body[at - 1].is("disable") {
            let text = format!("{}${copy}${active}", body[at].text).into();
            edits.replace(at..at + 1, vec![Token { text, ..body[at].clone() }]);
        }
    }
    edits.apply(body)
}
