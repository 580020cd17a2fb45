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

    /// A signal's start value is worked out before any input has one, so an input there is unknown.
    pub(super) fn read_inputs_as_zero_at_start(&mut self) {
        let file = self.file;
        for unit in file.units.iter().filter(|unit| unit.kind == UnitKind::Architecture) {
            let inputs = logic_inputs(file, file.text(unit.name));
            let declarations = unit.body.start..file.own_begin(unit.body.clone());
            for signal in
                declarations.filter(|&at| matches!(file.texts(at - 1), [";" | "is", "signal"]))
            {
                for at in file.find(signal, &[":=", ";"])..file.find(signal, &[";"]) {
                    let is_value =
                        file.text(at - 1) != "." && !matches!(file.text(at + 1), "'" | "=>");
                    let input = inputs.iter().find(|it| is_value && it.0 == file.text(at));
                    if let Some((_, zero)) = input {
                        self.append(
                            signal - 1,
                            &format!(" constant input_at_start_{at} : {zero};"),
                        );
                        self.replace(at..at + 1, &format!("input_at_start_{at}"));
                    }
                }
            }
        }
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
