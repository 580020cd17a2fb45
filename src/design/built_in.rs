//! The designs that have names.

use std::path::Path;

use super::Recipe;
use crate::hardware::{MealyController, MooreController};
use crate::hdl::{is_hdl, refuse_misnamed};
use crate::whyp::Program;
use crate::{Error, Result};

pub(super) const LIVE: &str = "live";
pub(super) const LIVE_RULES: &str =
    "It waits for a program from the host.\nTry `gatecade console`.";

/// The built-in designs, each with a summary.
pub(crate) const BUILT_IN: [(&str, &str); 5] = [
    ("fifteen", "the die game, with a Moore controller"),
    ("fifteen-mealy", "the die game, with a Mealy controller"),
    ("crack-the-code", "guess a four-digit code; a WHYP program on the stack CPU"),
    ("self-test", "walks every light and echoes every contact, to confirm a board file"),
    (LIVE, "the whole CPU, which takes its programs from `gatecade load` and `console`"),
];

/// A built-in design that is written in Rust.
pub(super) fn find_recipe(name: &str) -> Option<Recipe> {
    match name {
        "fifteen" => Some(crate::fifteen!(name, MooreController)),
        "fifteen-mealy" => Some(crate::fifteen!(name, MealyController)),
        _ => None,
    }
}

/// A built-in program by its design's name, or any program by its path.
pub(crate) fn find_program(name_or_path: &str) -> Result<Program> {
    let path = Path::new(name_or_path);
    match name_or_path {
        "crack-the-code" => Program::parse(
            "crack_the_code.whyp",
            include_str!("../../programs/crack_the_code.whyp"),
        ),
        "self-test" => {
            Program::parse("self_test.whyp", include_str!("../../programs/self_test.whyp"))
        }
        LIVE => Err(Error::Request(format!(
            "`{LIVE}` has no program of its own\nname a WHYP file, or use `gatecade console` alone"
        ))),
        _ if find_recipe(name_or_path).is_some() || (path.is_file() && is_hdl(path)) => {
            Err(Error::Request(format!(
                "`{name_or_path}` has no CPU and no program\nuse `gatecade play` or `gatecade sim`"
            )))
        }
        _ if path.is_file() || path.extension().is_some() => {
            refuse_misnamed(path).and_then(|()| Program::load(path))
        }
        _ => {
            let otherwise = ", or the path of a .whyp program";
            Err(Error::unknown("design", name_or_path, &BUILT_IN.map(|entry| entry.0), otherwise))
        }
    }
}
