//! Finds the names of a register's values: an enum's, or the parameters that it is used with.
//!
//! Only yosys can work out what such a name is worth in each instance. So each module gets a wire
//! for every name, a *probe*, and the values are read back from the netlist.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::declarations::{Declarations, Sort};
use super::syntax::{assignments, closing, find, find_outside_choice, is_at, name_at, quote};
use super::token::Token;

/// The name of the probe for `name` in the module with this number.
pub fn probe(name: &str, module: usize) -> String {
    format!("{name}$${module}")
}

/// The name and the module's number of a probe.
pub fn of_probe(wire: &str) -> Option<(&str, usize)> {
    let (name, module) = wire.rsplit_once("$$")?;
    Some((name, module.parse().ok()?))
}

/// How one module uses its names.
#[derive(Default)]
pub struct Uses {
    /// For each name, those that it is given or compared with.
    linked: BTreeMap<Rc<str>, BTreeSet<Rc<str>>>,
    /// The names that take part in sums, and so are numbers.
    counters: BTreeSet<Rc<str>>,
    /// The parameters that are declared in one statement.
    families: Vec<Vec<Rc<str>>>,
}

impl Uses {
    pub fn of(tokens: &[Token], declared: &Declarations, outer: &Declarations) -> Self {
        let mut uses = Self::default();
        let parameters =
            declared.all.iter().chain(&outer.all).filter(|it| it.sort == Sort::Parameter);
        for family in Vec::from_iter(parameters).chunk_by(|a, b| a.statement == b.statement) {
            uses.families.push(family.iter().map(|it| it.name.text.clone()).collect());
        }
        for assignment in assignments(tokens) {
            let value = &tokens[assignment.value];
            if name_at(value, 0).is_some() && is_at(value, 1, "+ -") {
                uses.counters.insert(value[0].text.clone());
            }
            if let [target] = &tokens[assignment.target] {
                choices(value).into_iter().for_each(|choice| uses.link(target, choice));
            }
        }
        // The subject of each `case` that is open.
        let mut subjects = Vec::new();
        for (at, token) in tokens.iter().enumerate().skip(1) {
            if token.is_any("case casex casez") {
                subjects.push(tokens.get(at + 2));
            } else if token.is("endcase") {
                subjects.pop();
            } else if token.is_any("== != === !==") {
                let length = if is_at(tokens, at + 2, "::") { 3 } else { 1 };
                uses.link(&tokens[at - 1], tokens.get(at + 1..at + 1 + length).unwrap_or_default());
            } else if let Some(Some(subject)) = subjects.last().filter(|_| token.is(":")) {
                // `A, B:`
                let labels = tokens[..at].rchunks(2).scan(true, |goes_on, pair| {
                    std::mem::replace(goes_on, pair[0].is(",")).then(|| &pair[pair.len() - 1..])
                });
                labels.for_each(|label| uses.link(subject, label));
            }
        }
        uses
    }

    fn link(&mut self, a: &Token, b: &[Token]) {
        let b = if is_at(b, 1, "::") { &b[2..] } else { b };
        if let ([b], Some(_)) = (b, a.name().and(name_at(b, 0))) {
            self.linked.entry(a.text.clone()).or_default().insert(b.text.clone());
            self.linked.entry(b.text.clone()).or_default().insert(a.text.clone());
        }
    }

    /// The declarations of the probes, for the end of the module with this number. There is
    /// always one, by which the module's instances are known.
    pub fn probes(
        &self,
        near: &Token,
        module: usize,
        declared: &Declarations,
        outer: &Declarations,
    ) -> Vec<Token> {
        let mut wanted = BTreeMap::new();
        let families =
            self.families.iter().filter(|it| it.iter().any(|it| self.linked.contains_key(it)));
        for found in families.flatten().filter_map(|name| declared.get(name).or(outer.get(name))) {
            if found.sort == Sort::Parameter
                && !found.kind.is_struct
                && found.kind.unpacked.is_empty()
            {
                wanted.extend(found.is_outermost.then_some((&found.name.text, &found.package)));
            }
        }
        for signal in declared.all.iter().filter(|it| it.sort == Sort::Signal) {
            let is_visible = |name: &&Rc<str>| {
                declared.get(name).or(outer.get(name)).is_some_and(|it| it.is_outermost)
            };
            wanted.extend(
                signal.kind.members.iter().filter(is_visible).map(|it| (it, &signal.kind.package)),
            );
        }
        let wire = |(name, package): (&Rc<str>, &Option<Token>)| {
            let package = package.as_ref().map_or(String::new(), |it| it.spelling() + " ::");
            format!("wire [63:0] \\{} = {package} \\{name} ;", probe(name, module))
        };
        let wires: String = wanted.into_iter().map(wire).collect();
        quote(near, &format!("wire {} = 0; {wires}", probe("module", module)), &[])
    }

    /// The names of the values of `register`, or none if it does not look like a state.
    ///
    /// `values` are those of the probes, and `width` gives a signal's.
    pub fn names_of<'a>(
        &'a self,
        register: &'a str,
        values: &HashMap<&str, u64>,
        width: impl Fn(&str) -> Option<usize>,
    ) -> Vec<&'a str> {
        // `state <= next` makes the names of the one those of the other.
        let (mut group, mut named) = (vec![register], Vec::new());
        for next in 0.. {
            let Some(&name) = group.get(next) else { break };
            for other in self.linked.get(name).into_iter().flatten().map(|it| &**it) {
                if values.contains_key(other) {
                    named.push(other);
                } else if width(other) == width(register) && !group.contains(&other) {
                    group.push(other);
                }
            }
        }
        let distinct = BTreeSet::from_iter(named.iter().map(|name| values[name]));
        if distinct.len() < 2 || group.iter().any(|name| self.counters.contains(*name)) {
            return Vec::new();
        }
        // A state that is declared with the others has its name too, even if nothing leads to it.
        let relatives = self.families.iter().filter(|family| {
            family.iter().filter(|it| named.contains(&&***it)).count() * 2 > family.len()
        });
        named.iter().copied().chain(relatives.flatten().map(|it| &**it)).collect()
    }
}

/// The values that `go ? A : (stop ? B : C)` chooses among.
fn choices(value: &[Token]) -> Vec<&[Token]> {
    let (mut found, mut waiting) = (Vec::new(), vec![value]);
    while let Some(value) = waiting.pop() {
        let question = find(value, 0, "?");
        let colon = find_outside_choice(value, question + 1, ":");
        if colon < value.len() {
            waiting.extend([&value[question + 1..colon], &value[colon + 1..]]);
        } else if is_at(value, 0, "(") && closing(value, 0) == value.len() - 1 && value.len() > 2 {
            waiting.push(&value[1..value.len() - 1]);
        } else {
            found.push(value);
        }
    }
    found
}
