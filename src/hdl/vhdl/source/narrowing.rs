//! Lets an integer port meet a signal of a wider or narrower range, as the vendors' tools do.

use super::Place;
use super::copy::Editor;

/// An actual of which GHDL says that its bounds do not match those of its port.
#[derive(Clone, PartialEq)]
pub struct Mismatch {
    pub actual: Place,
    pub port: String,
}

impl Editor<'_> {
    /// An input gets an expression, and an output a signal of its own, neither of which has bounds.
    pub(super) fn loosen(&mut self, Mismatch { actual, port }: &Mismatch) {
        let (design, file, start) = (self.design, self.file, actual.token);
        let Some((label, unit)) =
            (0..start).rev().find_map(|at| Some((at, file.instantiated(at)?)))
        else {
            return;
        };
        let formal = design.primary_unit(file.text(unit)).and_then(|it| design.port(it, port));
        let Some((formal, architecture)) = formal.zip(file.unit_of(label)) else { return };
        let (entity, end) = (design.files[formal.file], file.find(start, &[","]));
        if matches!(entity.text(entity.find(formal.token, &[":"]) + 1), "out" | "buffer") {
            let own = format!("gatecade_unbounded_{start}");
            self.append(
                file.own_begin(architecture.body.clone()) - 1,
                &format!(" signal {own} : integer;"),
            );
            self.append(file.find(label, &[";"]), &format!(" {} <= {own};", file.code(start..end)));
            self.replace(start..end, &own);
        } else {
            self.append(end - 1, " + 0");
        }
    }
}
