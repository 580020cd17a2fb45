//! A design as one web page, which needs no server and no network.
//!
//! The page holds the compiled engine's module and a description of the design. `page/types.js`
//! says what each key of that means, and the other files in `page/` play it.

mod board;
mod html;
mod machine;
mod program;
#[cfg(all(test, feature = "wasmtime"))]
mod tests;

use serde_json::{Value, json};

pub use self::machine::diagram;
use crate::design::guide::Guide;
use crate::design::simulation::Runnable;
use crate::diagram::Diagram;
use crate::engine::Standalone;
use crate::netlist::Signal;
use crate::sim::debugger;
use crate::sim::front::Front;
use crate::{Design, Error, Result};

pub struct Page<'a> {
    pub design: &'a Design,
    pub guide: Guide,
    /// The command that replays a saved game, up to `--script`.
    pub replay: String,
    pub shows_inside: bool,
    pub diagram: Option<Diagram>,
}

impl Page<'_> {
    pub fn html(&self) -> Result<String> {
        let design = self.design;
        if !design.is_game() {
            return Err(Error::refused("a page can hold only a game", "use `play`"));
        }
        let (front, _) = Front::new(design, None)?;
        let mut connections = front.connections.clone();
        let outputs = design.ports().iter().filter(|it| it.input_path().is_none());
        connections.watched =
            outputs.map(|it| it.path.clone()).chain([debugger::FAULT.to_owned()]).collect();
        connections.watched.dedup();
        let Runnable { netlist, mut wiring, .. } =
            design.runnable(&connections).map_err(|reason| {
                Error::Design(format!(
                    "`{}` has no netlist, and a page can run nothing else: {reason}\n\
                 mend that, or use `play`",
                    design.name()
                ))
            })?;
        // A state may last one cycle, and the arrow that leaves it must not be missed.
        let state = self.diagram.iter().flat_map(|diagram| &diagram.register);
        wiring.watched.extend(state.filter_map(|path| Signal::find(&netlist.signals, path)));

        let mut chip = Standalone::new(netlist, &wiring, &debugger::marks(design.image(), &[]));
        let inside = match design.image() {
            _ if !self.shows_inside => None,
            Some(image) => program::describe(image, &mut chip),
            None => Some(machine::describe(design, self.diagram.as_ref(), &mut chip)),
        };
        let (panel, guide) =
            (board::panel(design, &front, &mut chip), board::guide(design, &self.guide));
        let (module, memories) = chip.finish();
        let description = json!({
            "name": design.name(),
            "clock": design.clock().to_string(),
            "replay": self.replay,
            "memories": Value::from_iter(memories.into_iter().map(|it| (it.0, json!(it.1)))),
            "panel": panel,
            "guide": guide,
            "inside": inside,
        });
        Ok(html::assemble(design.name(), &description.to_string(), &module))
    }
}
