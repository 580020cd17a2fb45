//! Makes Verilog fit for yosys: without testbenches and system tasks, and within its folder.

use std::collections::BTreeSet;

use super::sources::Sources;
use super::text::{Copy, Texts, Unit, blank, pattern, without_comments};
use crate::Result;
use crate::tools::Scratch;

pub const STAY_INSIDE: &str = "name the file in quotes, and keep it in the design's own folder";

/// Writes every file that is named by another into `scratch`, and returns the rest.
pub fn prepare(sources: &mut Sources, scratch: &Scratch) -> Result<Texts> {
    let (mut texts, mut named) = (Texts::default(), BTreeSet::new());
    let mut copies = Vec::new();
    // The list grows as files name others.
    for index in 0.. {
        let Some(file) = sources.files.get(index) else { break };
        if file.language == "vhd" {
            continue;
        }
        let tokens = pattern!(r#""(?:\\.|[^"\\\n])*"|\\\S+|(?<comment>//[^\n]*|(?s:/\*.*?\*/))"#);
        let mut text = without_comments(&file.source, tokens)?;
        let units = take_units(&mut text);
        // These print, or steer a simulator. The semicolon stays, as an empty statement.
        let tasks = pattern!(
            r#"\$(?:f?(?:display|write|monitor|strobe)[bho]?|finish|stop|dump\w+|info|warning|error|fatal)\b(?:"(?:\\.|[^"\\\n])*"|[^;"`])*"#
        );
        let calls: Vec<_> = tasks.find_iter(&text).map(|it| it.range()).collect();
        calls.into_iter().for_each(|call| blank(&mut text, call));
        let text = with_aliases(sources, index, &text, &mut named)?;
        copies.push((index, units.is_empty(), Copy { name: sources.alias(index), text }));
        texts.units.extend(units);
    }
    // Macros and packages must come before the modules that use them.
    copies.sort_by_key(|(_, has_no_module, _)| !has_no_module);
    for (index, _, copy) in copies {
        scratch.write(&copy.name, &copy.text)?;
        if !named.contains(&index) {
            texts.files.push(copy);
        }
    }
    Ok(texts)
}

/// Lists the modules that have ports, and blanks those that have none, which are testbenches.
fn take_units(text: &mut String) -> Vec<Unit> {
    let modules = pattern!(
        r"(?s)\bmodule\s+(?<name>\w+)(?<header>[^;]*);(?<body>.*?)\bendmodule\b(?:\s*:\s*\w+)?"
    );
    let (mut units, mut testbenches) = (Vec::new(), Vec::new());
    for module in modules.captures_iter(text) {
        let no_ports = pattern!(r"^\s*(?:#\s*\((?:[^()]|\([^()]*\))*\))?\s*(?:\(\s*\))?\s*$");
        if no_ports.is_match(&module["header"]) {
            testbenches.push(module.get_match().range());
        } else {
            let ports =
                super::text::words(&module["header"]).map(|it| it.as_str().into()).collect();
            let instances = pattern!(r"\b(\w+)\s*(?:#\s*\(|\s\w+\s*(?:\[[^\]]*\]\s*)?\()");
            let instances =
                instances.captures_iter(&module["body"]).map(|it| it[1].into()).collect();
            let name = module["name"].to_owned();
            units.push(Unit { name, is_vhdl: false, ports, instances, is_broken: false });
        }
    }
    testbenches.into_iter().for_each(|testbench| blank(text, testbench));
    units
}

/// `text` with our own name for each file that it includes, or fills a memory from.
fn with_aliases(
    sources: &mut Sources,
    index: usize,
    text: &str,
    named: &mut BTreeSet<usize>,
) -> Result<String> {
    let (mut result, mut done) = (String::new(), 0);
    for found in pattern!(r#"(?:`include|\$readmem[bh]\s*\()\s*"([^"\n]*)""#).captures_iter(text) {
        let Some(name) = found.get(1) else { continue };
        let Some(file) = sources.named_by(index, name.as_str())? else {
            let message = "there is no such file in the design's folder";
            return Err(sources.files[index]
                .source
                .error(name.range(), message, STAY_INSIDE)
                .into());
        };
        named.insert(file);
        result.extend([&text[done..name.start()], &sources.alias(file)]);
        done = name.end();
    }
    Ok(result + &text[done..])
}
