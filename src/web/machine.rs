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
        // The panel beside it shows a game's lights.
        let omits_top_outputs = design.is_game();
        let choices = Choices { state: state.to_vec(), omits_top_outputs, ..Choices::default() };
        Diagram::of_design(design, &choices).map(Some)
    };
    let known = design.highlights().into_iter().find(|it| it.0 == "state");
    // A search of a whole game in Rust might settle on a register of our panel, and a design that
    // is no game need not have a state machine at all.
    let may_search = design.is_game() && (design.is_hdl() || design.controller().is_some());
    match known.map(|(_, path)| [path.to_owned()]) {
        _ if !state.is_empty() => draw(state),
        Some(known) if may_search => draw(&[]).or_else(|_| draw(&known)),
        Some(known) => draw(&known),
        None if may_search => draw(&[]),
        None => Ok(None),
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
