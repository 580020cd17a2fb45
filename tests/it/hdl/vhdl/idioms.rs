//! The ways in which textbooks and vendors' coding guides write hardware.
//!
//! In the files, each idiom is a line `== name`, then perhaps `use` and its packages, then perhaps
//! other design units up to a line `--`, and then the architecture of a game.

use super::{Case, case, hold};

fn idioms(files: [&str; 2]) -> Vec<Case> {
    let read =
        |name| std::fs::read_to_string(format!("tests/it/hdl/vhdl/idioms/{name}.txt")).unwrap();
    let text = files.map(read).concat();
    let idiom = |text: &str| {
        let (name, rest) = text.split_once('\n').unwrap();
        let named = rest.strip_prefix("use ").and_then(|rest| rest.split_once('\n'));
        let (packages, rest) = named.unwrap_or(("numeric_std", rest));
        let (units, architecture) = rest.split_once("\n--\n").unwrap_or(("", rest));
        case(name, packages, units, architecture.trim_end())
    };
    format!("\n{text}").split("\n== ").skip(1).map(idiom).collect()
}

#[test]
fn registers_counters_and_memories_mean_what_they_do_in_ghdl() {
    hold(&idioms(["registers", "memories"]));
}

#[test]
fn arithmetic_machines_and_hierarchy_mean_what_they_do_in_ghdl() {
    hold(&idioms(["logic", "structure"]));
}
