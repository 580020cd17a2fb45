//! Two forms that students' projects hold, and for which GHDL's synthesis makes no netlist.

use super::copy::Editor;
use super::{File, UnitKind};

impl Editor<'_> {
    /// Vendors' tools read a process with neither a sensitivity list nor a `wait` as plain logic.
    pub(super) fn wake_processes(&mut self) {
        let file = self.file;
        for at in 1..file.tokens.len() {
            let [before, word, after] = file.texts(at - 1);
            if word == "process" && !matches!(before, "end" | "postponed") && after != "(" {
                let mut body = (at + 1..file.tokens.len()).map(|at| file.text(at));
                if body.find(|word| matches!(*word, "wait" | "process")) == Some("process") {
                    self.append(at, " (all)");
                }
            }
        }
    }

    /// In a signal's start value, an earlier signal has its own start value, and an input has none yet.
    pub(super) fn name_start_values(&mut self) {
        let file = self.file;
        for unit in file.units.iter().filter(|unit| unit.kind == UnitKind::Architecture) {
            let mut starts = logic_inputs(file, file.text(unit.name));
            for signal in unit.body.start..file.own_begin(unit.body.clone()) {
                if matches!(file.texts(signal - 1), [";" | "is", "signal"]) {
                    let (equals, end) =
                        (file.find(signal, &[":=", ";"]), file.find(signal, &[";"]));
                    let value = String::from_iter(
                        (equals..end).map(|at| self.start_of(at, signal, &starts)),
                    );
                    let start = file.code(file.find(signal, &[":"]) + 1..equals) + &value;
                    let names = file.declared(signal).filter(|_| equals < end);
                    starts.extend(names.map(|name| (file.text(name), start.clone())));
                }
            }
        }
    }

    /// The code for the token at `at`, in the start value of the declaration at `signal`. A name among
    /// `starts` becomes that of a constant, which is declared just before.
    fn start_of(&mut self, at: usize, signal: usize, starts: &[(&str, String)]) -> String {
        let file = self.file;
        let is_value = file.text(at - 1) != "." && !matches!(file.text(at + 1), "'" | "=>");
        let Some((_, start)) = starts.iter().find(|it| is_value && it.0 == file.text(at)) else {
            return file.code(at..at + 1);
        };
        let name = format!(" start_value_{at}");
        self.append(signal - 1, &format!(" constant{name} : {start};"));
        self.replace(at..at + 1, &name);
        name
    }
}

/// Each input of `entity` that is a bit or a vector with no default, and its subtype set to zero.
fn logic_inputs<'a>(file: &'a File, entity: &str) -> Vec<(&'a str, String)> {
    let is_it =
        |it: &&super::DesignUnit| it.kind == UnitKind::Entity && file.text(it.name) == entity;
    let mut inputs = Vec::new();
    for port in file.units.iter().filter(is_it).flat_map(|unit| file.ports(unit)) {
        let mode = file.find(port.start, &[":"]) + 1;
        let zero = match file.texts(mode) {
            _ if file.find(mode, &[":=", ";"]) < port.end => continue,
            ["in", "std_logic" | "std_ulogic"] => "'0'",
            ["in", "std_logic_vector" | "std_ulogic_vector" | "unsigned" | "signed"] => {
                "(others => '0')"
            }
            _ => continue,
        };
        let zero = format!("{} := {zero}", file.code(mode + 1..port.end));
        inputs.extend(file.declared(port.start).map(|name| (file.text(name), zero.clone())));
    }
    inputs
}
