//! Imports point one way.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up: each layer's modules, and what the crate's root re-exports from them.
const LAYERS: [&[&str]; 9] = [
    &["hardware"],
    // `error` wraps a `Diagnostic`, and `source` fails with an `Error`.
    &["error", "source", "Error", "Result", "Difference", "Diagnostic"],
    &["tools", "verilog"],
    &["whyp"],
    &["design", "Design"],
    &["board", "Board"],
    &["sim"],
    &["flow"],
    &["cli"],
];

/// Layers that stand side by side, so that the upper may not use the lower.
const APART: [(&str, &str); 3] = [("sim", "board"), ("sim", "Board"), ("flow", "sim")];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of each path that starts with `crate::`, outside comments.
fn imports(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_name = |path: &str| path.trim().chars().take_while(|c| c.is_alphabetic()).collect();
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(first_name).collect(),
        None => vec![first_name(rest)],
    };
    code.split("crate::").skip(1).flat_map(names).collect()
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
            for name in imports(&fs::read_to_string(&file).unwrap()) {
                let is_below = rank(&name).is_some_and(|other| other <= own);
                let allowed = is_below && !APART.contains(&(module, &name));
                assert!(allowed, "{} imports `{name}`", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
