//! Has yosys read Verilog, and write it as one flat module.

use super::bounded;
use super::json::{self, Module};
use super::sources::{Sources, TRANSLATION, error_at};
use super::text::{Copy, pattern};
use super::verilog::STAY_INSIDE;
use crate::tools::{Scratch, Tool, Transcript};
use crate::{Error, Result};

/// The name of the flat module.
pub const FLAT: &str = "gatecade_flat";

/// Expands the macros and includes of `files`, and returns the names of the results in `scratch`.
///
/// A macro can spell any word. So only the expanded text shows what a design would have yosys
/// read or run, and that text is checked before yosys parses any of it.
pub fn preprocess(sources: &Sources, scratch: &Scratch, files: &[Copy]) -> Result<Vec<String>> {
    let includes: String =
        files.iter().map(|file| format!("`include \"{}\"\n", file.name)).collect();
    // The stray bracket stops the parser at once, after the expansion has been logged.
    scratch.write("all.v", &format!(")\n{includes}"))?;
    let said = bounded(Tool::YOSYS, scratch)?
        .arguments(["-q", "-l", "expanded.log", "-p", "read_verilog -ppdump all.v"])
        .run()?;
    let log = scratch.read("expanded.log").unwrap_or_default();
    let dump = log
        .split_once("-- Verilog code after preprocessor --\n")
        .and_then(|it| it.1.rsplit_once("-- END OF DUMP --"));
    let Some((text, _)) = dump else {
        // Its own message may quote a file from outside, so that is not shown.
        let failure = said.failure("expand the design's macros");
        return Err(Error::Design(format!("{failure}\nlook at each `define, `ifdef and `include")));
    };

    let is_ours = |name: &str| pattern!(r#"^"?(all\.v|f\d+\.\w+)"?$"#).is_match(name);
    let refusal = |word: &str, what, help| Err(error_at(sources.place_of(word, ""), what, help));
    if !pattern!(r"`file_(?:push|notfound) (.*)").captures_iter(text).all(|push| is_ours(&push[1]))
    {
        return refusal("include", "an `include names its file through a macro", STAY_INSIDE);
    }
    if let Some(call) =
        pattern!(r#"\$(readmem\w*)\s*\(?\s*("[^"]*"\s*,)?"#).captures_iter(text).find(|call| {
            !call.get(2).is_some_and(|name| is_ours(name.as_str().trim_end_matches(',').trim_end()))
        })
    {
        return refusal(&call[1], "this memory's file is not named in plain quotes", STAY_INSIDE);
    }
    if text.contains("\"DPI") {
        return refusal("DPI", "a design cannot call C", "write the function in Verilog");
    }

    // Each file is parsed alone, since `rand` is a name in Verilog and a keyword in SystemVerilog.
    // `all.v` is at depth 1, and so the files are at depth 2.
    let (mut names, mut depth, mut start) = (Vec::new(), 0, 0);
    for mark in pattern!(r"`file_(push|pop)\b.*\n").captures_iter(text) {
        let (range, is_push) = (mark.get_match().range(), &mark[1] == "push");
        depth += if is_push { 1 } else { -1 };
        match (is_push, depth, files.get(names.len())) {
            (true, 2, _) => start = range.start,
            (false, 1, Some(file)) => {
                names.push(format!("expanded_{}", file.name));
                scratch.write(&names[names.len() - 1], &text[start..range.end])?;
            }
            _ => {}
        }
    }
    Ok(names)
}

/// The module `top` of `files` with all inside it: as cells, and as Verilog.
pub fn read(
    sources: &Sources,
    scratch: &Scratch,
    files: &[String],
    top: &str,
) -> Result<(Module, String)> {
    let read = |name: &String| {
        if name.ends_with(".il") {
            return format!("read_rtlil {name}\n");
        }
        let language = if name.ends_with(".sv") || name == TRANSLATION { "-sv" } else { "" };
        let pp = if name == TRANSLATION { "" } else { "-nopp" };
        format!("read_verilog -defer -pwires -noblackbox {pp} {language} {name}\n")
    };
    let script = files.iter().map(read).collect::<String>()
        + &include_str!("../../synth/read.ys").replace("{{top}}", top).replace("{{flat}}", FLAT);
    scratch.write("read.ys", &script)?;
    let said = bounded(Tool::YOSYS, scratch)?.arguments(["-q", "-s", "read.ys"]).run()?;
    if !said.exited_well() {
        return Err(failure(sources, &said));
    }
    said.confirm_file(&scratch.path().join("flat.v"))?;
    let verilog = scratch.read("flat.v")?;
    let verilog = verilog.find("module ").map_or("", |start| &verilog[start..]);
    Ok((json::parse(&scratch.read("flat.json")?)?, verilog.to_owned()))
}

fn failure(sources: &Sources, said: &Transcript) -> Error {
    let Some(line) = said.lines().find(|line| line.contains("ERROR: ")) else {
        return Error::Design(format!(
            "{}\nthe design is too large to read, or has a loop that never ends",
            said.failure("read the design")
        ));
    };
    let help = match line {
        _ if line.contains("is not part of the design") => {
            "name the folder that holds all of the design's files, in one language; vendors' primitives are not known"
        }
        _ if line.contains("syntax error") => {
            "look at this line, and at the end of the one before it"
        }
        _ => "this is yosys's message; mend the line, or write it in a plainer way",
    };
    sources.error(line, help)
}
