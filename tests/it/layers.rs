//! Imports point one way.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up: each layer's modules, and what the crate's root re-exports from them.
const LAYERS: &[&[&str]] = &[
    &["hardware", "fifteen_around", "rust_hdl"],
    // `error` wraps a `Diagnostic`, and `source` fails with an `Error`.
    &["error", "source", "files", "Error", "Result", "Difference", "Diagnostic"],
    &["tools", "netlist", "constraints"],
    &["verilog", "prelude"],
    &["engine", "hdl", "parts"],
    &["whyp"],
    &["design", "Design", "LoadOptions", "Recipe"],
    &["board", "Board", "Shortfall", "diagram"],
    &["sim"],
    &["check", "live", "referee", "games", "fifteen", "web"],
    &["toolchain"],
    &["flow"],
    &["cli"],
];

/// Layers that stand side by side, so that the upper may not use the lower.
const APART: [(&str, &str); 2] = [("toolchain", "sim"), ("flow", "sim")];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of each path that starts at the crate's root, outside comments.
/// The text is of a module `depth` below the root, which as many `super::` lead to.
fn imports(text: &str, depth: usize) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let (own, tests) = code.split_once("mod tests {").unwrap_or((&code, ""));
    let from_root = |code: &str, depth: usize| code.replace(&"super::".repeat(depth), "crate::");
    let code = from_root(own, depth) + &from_root(tests, depth + 1);
    code.split("crate::").skip(1).flat_map(first_names).collect()
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<String> {
    let is_name = |c: &char| c.is_alphanumeric() || *c == '_';
    let name_at = |at: usize| path[at..].trim_start().chars().take_while(is_name).collect();
    let (mut names, mut nesting): (Vec<String>, _) = (vec![name_at(0)], 0);
    for (at, c) in path.char_indices() {
        nesting += i32::from(c == '{') - i32::from(c == '}');
        match (nesting, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name_at(at + 1)),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    assert_eq!(imports("use crate::{a::{b, c}, d_2,};\n// crate::e", 1), ["a", "d_2"]);
    assert_eq!(imports("use super::super::a::B; use super::c;", 2), ["a"]);
    assert_eq!(
        imports("use super::a; mod tests { use super::{b}; use super::super::c; }", 1),
        ["a", "c"]
    );
}

#[test]
fn no_module_imports_from_above_or_beside_it() {
    let rank = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let mut checked = 0;
    for entry in fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()) {
        let module = entry.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give `{module}` a layer"));
        for file in files(&entry) {
            let depth = file.components().count() - 1 - usize::from(file.ends_with("mod.rs"));
            for name in imports(&fs::read_to_string(&file).unwrap(), depth) {
                let is_below = rank(&name).is_some_and(|other| other <= own);
                let allowed = is_below && !APART.contains(&(module, &name));
                assert!(allowed, "{} imports `{name}`", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
