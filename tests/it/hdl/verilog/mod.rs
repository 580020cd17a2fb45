//! Verilog and SystemVerilog, held against Icarus running the source.

mod generator;
mod netlists;
mod refusals;

use std::path::Path;

use super::harness::{Case, Trace, hold, hold_some_as_gates, on_icarus};

/// Each idiom starts at `//= name`, and is the body of a game. What stands above a `//-` in it
/// goes before that module.
const IDIOMS: [(&str, &str); 5] = [
    ("v", include_str!("idioms/logic.v")),
    ("v", include_str!("idioms/registers.v")),
    ("v", include_str!("idioms/memories.v")),
    ("v", include_str!("idioms/structure.v")),
    ("sv", include_str!("idioms/system.sv")),
];
/// The files that idioms name.
const DATA: [(&str, &str); 3] = [
    ("table.hex", "// bytes\n3f 06 5b 4f 66 6d 7d 07\r\n7f 6f 77 7c 39 5e 79 71\n"),
    ("sparse.bin", "@1 0001_0001\n00100010\n@a 10101010\n"),
    ("states.vh", "localparam RED = 0, GREEN = 1, AMBER = 2;\n"),
];

fn case(name: &str, language: &str, text: &str) -> Case {
    let (before, body) = text.split_once("//-\n").unwrap_or(("", text));
    let body = format!("wire [3:0] low = switches[3:0], high = switches[7:4];\n{body}");
    let source = (format!("game.{language}"), before.to_owned() + &super::game(&body));
    let data = DATA.map(|(name, text)| (name.to_owned(), text.to_owned()));
    Case { name: name.to_owned(), files: [source].into_iter().chain(data).collect() }
}

fn idioms() -> Vec<Case> {
    let sections = IDIOMS.iter().flat_map(|(language, text)| {
        text.split("//= ").skip(1).map(move |it| (language, it.split_once('\n').unwrap()))
    });
    sections.map(|(language, (name, text))| case(name, language, text)).collect()
}

fn icarus(case: &Case, folder: &Path) -> Trace {
    let file = &case.files[0].0;
    // Without `-gno-xtypes`, `logic` is a keyword in Verilog too.
    let language: &[&str] =
        if file.ends_with(".sv") { &["-g2012"] } else { &["-g2005", "-gno-xtypes"] };
    on_icarus(folder, "game", 8, &[language, &["-gstrict-expr-width", file]].concat())
        .unwrap_or_else(|error| panic!("`{}`: {error}\n{}", case.name, case.files[0].1))
}

fn generated(seeds: std::ops::Range<u64>) -> Vec<Case> {
    seeds.map(|seed| case(&format!("seed {seed}"), "v", &generator::body(seed))).collect()
}

#[test]
fn idioms_mean_what_they_do_in_icarus() {
    let idioms = idioms();
    assert!(idioms.len() >= 110);
    hold(&idioms, icarus).assert_sound();
}

#[test]
fn generated_designs_mean_what_they_do_in_icarus() {
    hold_some_as_gates(&generated(0..20), 1, icarus).assert_sound();
}

#[test]
#[ignore = "long"]
fn long_many_generated_designs_mean_what_they_do_in_icarus() {
    hold_some_as_gates(&generated(20..320), 4, icarus).assert_sound();
}
