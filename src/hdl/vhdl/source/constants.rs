//! Keeps GHDL 2 from cutting a constant into parts, which it takes from the wrong end.
//!
//! It does so where one branch gives an object a constant as a whole, and another assigns a part:
//! `if reset = '1' then ring <= "0001"; elsif rising_edge(clock) then ring(0) <= ...`.
//! The netlist shows no sign of it. So the copy has GHDL make a net of each such constant first.

use std::collections::HashMap;
use std::ops::Range;

use super::copy::Editor;
use super::tokens::Kind;
use super::{DesignUnit, File, UnitKind};

/// A signal that is always true, which GHDL cannot know.
pub const ALWAYS: &str = "gatecade_always_true";

/// The tokens after which a statement or a declaration begins.
const BOUNDARIES: [&str; 8] = [";", "then", "else", "begin", "loop", "=>", "is", "process"];

impl Editor<'_> {
    pub(super) fn keep_constants_whole(&mut self, unit: &DesignUnit) {
        let (file, begin) = (self.file, self.file.own_begin(unit.body.clone()));
        let objects = objects(file, unit.body.clone());
        let object = |at: usize| (file.text(at), objects.get(&at).copied());
        let is_start =
            |&at: &usize| BOUNDARIES.contains(&file.text(at - 1)) || file.text(at) == "variable";
        let starts = || unit.body.clone().filter(is_start);
        let in_parts: HashMap<_, _> =
            starts().flat_map(|at| parts(file, at)).map(|at| (object(at), at)).collect();

        let (mut is_in_process, mut is_needed) = (false, false);
        for at in unit.body.clone() {
            if file.text(at) == "process" {
                is_in_process = file.text(at - 1) != "end" && file.text(at - 2) != "end";
            }
            // What seems to begin a statement inside brackets is a value.
            if !is_start(&at) || file.text(file.find(at, &[";", "then"])) != ";" {
                continue;
            }
            let end = file.find(at, &[";"]);
            let value = file.find(at, &["<=", ":=", ";"]) + 1..end;
            if is_uniform(file, value) {
                continue;
            }
            match (file.texts(at), in_parts.get(&object(at))) {
                ([_, "<="], Some(_))
                    if unit.kind == UnitKind::Architecture && (is_in_process || at < begin) =>
                {
                    self.append(at - 1, &format!(" if {ALWAYS} then "));
                    self.append(end, " end if;");
                    is_needed = true;
                }
                ([_, ":="], Some(&part)) => self.append(end, &touch(file, part)),
                // A subprogram gives a variable its declared value at each call.
                (["variable", _], _)
                    if file.text(at - 1) != "shared"
                        && (!is_in_process || is_in_subprogram(file, at)) =>
                {
                    for part in file.declared(at + 1).filter_map(|name| in_parts.get(&object(name)))
                    {
                        let statements = file.own_begin(end..unit.body.end);
                        self.append(statements, &touch(file, *part));
                    }
                }
                _ => {}
            }
        }
        if is_needed {
            self.append(unit.body.start - 1, &format!(" signal {ALWAYS} : boolean;"));
            self.append(begin, &format!(" {ALWAYS} <= true;"));
        }
    }
}

/// For each token, the last declaration of that name before it.
fn objects(file: &File, tokens: Range<usize>) -> HashMap<usize, usize> {
    let (mut latest, mut objects) = (HashMap::new(), HashMap::new());
    for at in tokens {
        if file.text(at) == ":" {
            let listed = |&name: &usize| name.checked_sub(2).filter(|_| file.text(name - 1) == ",");
            for name in std::iter::successors(Some(at - 1), listed) {
                latest.insert(file.text(name), name);
                objects.insert(name, name);
            }
        }
        objects.extend(latest.get(file.text(at)).map(|&declaration| (at, declaration)));
    }
    objects
}

/// The names of which the statement at `start` may assign only a part.
fn parts(file: &File, start: usize) -> Vec<usize> {
    let is_selected =
        |&at: &usize| file.tokens[at].kind == Kind::Word && matches!(file.text(at + 1), "(" | ".");
    let mut after = start + 1;
    while matches!(file.text(after), "(" | ".") {
        after = if file.text(after) == "." { after + 2 } else { file.find(after + 1, &[]) + 1 };
    }
    let candidates = match (file.text(start), file.text(after)) {
        ("alias", _) => file.find(start, &["is", ";"])..file.find(start, &[";"]),
        (_, "<=" | ":=") => start..start + 1,
        // A call of a procedure.
        (_, ";") => start + 1..after,
        _ => 0..0,
    };
    candidates.filter(is_selected).collect()
}

/// Whether `value` is missing, or has all its bits alike, so that any part is as good as another.
fn is_uniform(file: &File, value: Range<usize>) -> bool {
    let mut rest = value.filter(|&at| !matches!(file.text(at), "(" | ")" | "others" | "=>" | "x"));
    let is_one_digit = |text: &str| {
        text.len() == 3 && text.starts_with('\'') || text.trim_matches(['"', '0']).is_empty()
    };
    rest.next().is_none_or(|at| is_one_digit(file.text(at))) && rest.next().is_none()
}

/// Whether the declaration at `at`, in a process, belongs to a subprogram of that process.
fn is_in_subprogram(file: &File, at: usize) -> bool {
    let process = (0..at).rfind(|&it| file.text(it) == "process").unwrap_or(0);
    file.own_begin(process..file.tokens.len()) != file.own_begin(at..file.tokens.len())
}

/// A statement that assigns a part of a variable to itself. A part of it is named at `name`.
fn touch(file: &File, name: usize) -> String {
    let variable = file.spelling(name);
    if file.text(name + 1) == "." {
        let field = file.code(name..name + 3);
        return format!(" {field} := {field};");
    }
    let indices = (1..=file.list(name + 2, ",").len()).map(|it| format!("{variable}'left({it})"));
    let element = format!("{variable}({})", Vec::from_iter(indices).join(", "));
    format!(" if {variable}'length > 0 then {element} := {element}; end if;")
}
