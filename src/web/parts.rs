//! Each kind of [`Part`] that a page needs, as a module whose `look()` is one step.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Result;
use crate::engine::{Standalone, Wiring};
use crate::netlist::Signal;
use crate::parts::Part;

pub struct PartModule {
    pub bytes: Vec<u8>,
    /// The word of the image that holds each of the part's fields.
    pub words: Vec<usize>,
}

impl PartModule {
    pub fn of<P: Part>() -> Result<Self> {
        let netlist = P::netlist()?;
        let signals = |name: &str| {
            let find = |index| Signal::find(&netlist.signals, &format!("{name}[{index}]"));
            Vec::from_iter((0..P::FIELDS.len()).filter_map(find))
        };
        let wiring =
            Wiring { inputs: signals("before"), watched: signals("after"), ..Wiring::default() };
        let module = Standalone::feeding_back(netlist, &wiring);
        Ok(Self { words: module.inputs().map(|input| input.0).collect(), bytes: module.finish().0 })
    }
}

/// The modules by their parts' names.
#[derive(Default)]
pub struct PartModules(pub BTreeMap<&'static str, PartModule>);

impl PartModules {
    /// Describes one part as it starts, and adds the module of its kind if that is new.
    pub fn add<P: Part>(&mut self, part: P) -> Result<Value> {
        if !self.0.contains_key(P::NAME) {
            self.0.insert(P::NAME, PartModule::of::<P>()?);
        }
        let fields = P::FIELDS.iter().zip(&self.0[P::NAME].words).zip(part.words());
        let fields =
            fields.map(|((&name, word), start)| (name, json!({ "word": word, "start": start })));
        Ok(json!({ "kind": P::NAME, "fields": Value::from_iter(fields) }))
    }
}
