//! The checks on what a body has left in its signals: none is undriven, and none is a latch.

use super::flow::Slot;
use super::{Access, Flow, Port, Recorder, Stop};
use crate::netlist::rust::value::Value;
use crate::netlist::rust::{Body, Flaw};

impl Recorder {
    /// The body, given how its `update` has `ended`.
    pub(in crate::netlist::rust) fn finish(self, ended: Flow<()>) -> Result<Body, Flaw> {
        match ended {
            Ok(()) => {}
            Err(Stop::Refused(flaw)) => return Err(*flaw),
            Err(Stop::Left) => {
                return Err(self.flaw("`update` always panics", "give it a way to its end"));
            }
        }
        let mut recording = self.recording.take();
        let is_assigned = |signal: &usize| recording.held.contains_key(&Slot::Signal(*signal));
        // A loop that stops short of an array's end is a slip, and no constant's doing.
        let array =
            |signal: &usize| self.ports[signal].name.replace(|c: char| c.is_ascii_digit(), "");
        let is_left_out = |signal: &usize| {
            self.ports.keys().any(|other| is_assigned(other) && array(other) == array(signal))
        };
        let mut undriven = Vec::new();
        for (&signal, Port { access, .. }) in &self.ports {
            let value =
                match (recording.held.get(&Slot::Signal(signal)), recording.resting.get(&signal)) {
                    _ if !matches!(access, Access::Own | Access::ChildInput) => continue,
                    (Some(Value::Bus(value, _)), _) => *value,
                    (_, Some(&(value, is_exact))) if is_exact || !is_left_out(&signal) => value,
                    _ => {
                        undriven.push(signal);
                        continue;
                    }
                };
            recording.body.drivers.insert(signal, value);
        }
        if !undriven.is_empty() {
            return Err(Flaw::undriven(undriven.iter().map(|it| (*it, &*self.ports[it].name))));
        }
        let body = recording.body;
        let Some(signal) = body.drivers.values().find_map(|&it| body.exprs[it].unassigned) else {
            return Ok(body);
        };
        let name = &self.ports[&signal].name;
        let is_latch =
            body.drivers.get(&signal).is_some_and(|&it| body.exprs[it].unassigned.is_some());
        Err(match recording.early_reads.get(&signal) {
            Some(&at)
                if !is_latch
                    || at.map(|it| it.line()) <= body.place(signal).map(|it| it.line()) =>
            {
                let what = format!("`update` reads, before it writes, `{name}`");
                Flaw { at, ..Flaw::new(what, "assign it first, or keep it in a `DFF`") }
            }
            _ => {
                let what = format!("`{name}` is not assigned on every path, which makes a latch");
                let remedy = "give it a value at the top of `update`, or keep it in a `DFF`";
                Flaw { at: body.place(signal), ..Flaw::new(what, remedy) }
            }
        })
    }
}
