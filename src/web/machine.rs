//! Describes the inside of a design that is no program: its state diagram and its registers.

use serde_json::{Value, json};

use crate::diagram::{Choices, Diagram};
use crate::engine::Standalone;
use crate::netlist::Shape;
use crate::{Design, Result};

/// More would be a waveform's job.
const MOST_REGISTERS: usize = 24;

/// The diagram of the author's own state machine, unless the design plainly has none.
/// `state` names its registers, or is empty.
pub fn diagram(design: &Design, state: &[String]) -> Result<Option<Diagram>> {
    let draw = |state: &[String]| {
        // The board beside it shows the lights.
        let choices =
            Choices { state: state.to_vec(), omits_top_outputs: true, ..Choices::default() };
        Diagram::of_design(design, &choices).map(Some)
    };
    let known = design.highlights().into_iter().find(|it| it.0 == "state");
    let draw_known = || known.map(|(_, path)| draw(&[path.to_owned()]));
    if !state.is_empty() || design.is_hdl() || design.controller().is_some() {
        draw(state)
            .or_else(|error| state.is_empty().then(draw_known).flatten().unwrap_or(Err(error)))
    } else {
        // A search of a Rust game might settle on a register of our panel.
        draw_known().unwrap_or(Ok(None))
    }
}

pub fn describe(design: &Design, diagram: Option<&Diagram>, chip: &mut Standalone) -> Value {
    let state = diagram.map_or(&[][..], |diagram| &diagram.register);
    let others = design.registers().filter(|it| state.iter().all(|path| path != it.1));
    let others = others.take(MOST_REGISTERS).filter_map(|(name, path)| register(name, path, chip));
    let registers = Value::from_iter(others);
    json!({
        "kind": "machine",
        "diagram": diagram.map(Diagram::svg),
        "state": Value::from_iter(state.iter().filter_map(|path| register(path, path, chip))),
        "registers": registers,
    })
}

fn register(name: &str, path: &str, chip: &mut Standalone) -> Option<Value> {
    let kind = chip.signals().iter().find(|signal| signal.path == path)?.kind.clone();
    let names = if let Shape::Enum(names) = &kind.shape { &names[..] } else { &[] };
    Some(json!({
        "name": name,
        "word": chip.show(path)?,
        "width": kind.width,
        "isSigned": kind.shape == Shape::Signed,
        "names": Value::from_iter(names.iter().map(|(code, name)| (code.to_string(), &**name))),
    }))
}
