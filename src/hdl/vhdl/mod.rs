//! Makes VHDL fit for GHDL: without testbenches or files, and with names that Verilog can take.

mod ghdl;
mod mend;

pub use self::ghdl::translate;
use super::sources::Sources;
use super::text::{Copy, Texts, Unit, find_word, pattern, without_comments, words};
use crate::Result;

/// Ends a name that is a reserved word in Verilog, such as `input`, which GHDL would write as it is.
pub const SUFFIX: &str = "_0vhdl";

/// Verilog's reserved words that have a meaning in VHDL too.
const SHARED: &str = "alias and assert assume begin bit case context cover else end event for function \
    generate if inout integer library nand new nor not null or package protected pure real restrict \
    return select signed std string time type units unsigned until use wait while with xnor xor";

/// The VHDL files that are no testbenches, and their entities.
pub fn prepare(sources: &Sources) -> Result<Texts> {
    let mut texts = Texts::default();
    for (index, file) in sources.files.iter().enumerate().filter(|it| it.1.language == "vhd") {
        let tokens = pattern!(r#"'[^\n]'|"[^"\n]*"|(?<comment>--[^\n]*|(?s:/\*.*?\*/))"#);
        let text = without_comments(&file.source, tokens)?;
        let entities = pattern!(r"(?is)\bentity\s+(?<name>\w+)\s+is\b(?<header>.*?)\bend\b");
        let (with_ports, testbenches): (Vec<_>, Vec<_>) = entities
            .captures_iter(&text)
            .partition(|entity| find_word(&entity["header"], "port").is_some());
        if with_ports.is_empty() && !testbenches.is_empty() {
            continue;
        }
        // GHDL would open a file, or a library of machine code, while it works out a constant.
        if let Some(found) = pattern!(r"(?i)\b(file|file_open|foreign)\b").find(&text) {
            let help = "a chip has no files; write the values in a constant, and keep testbenches in files of their own";
            return Err(file
                .source
                .error(found.range(), &format!("`{}` is not read", found.as_str()), help)
                .into());
        }
        for entity in with_ports {
            let ports = words(&entity["header"]).map(|it| it.as_str().to_owned()).collect();
            let (name, instances) = (entity["name"].to_owned(), Vec::new());
            texts.units.push(Unit { name, is_vhdl: true, ports, instances, is_broken: false });
        }
        texts.files.push(Copy { name: sources.alias(index), text });
    }
    // An architecture may lie in another file than its entity.
    for Copy { text, .. } in &texts.files {
        let starts: Vec<_> =
            pattern!(r"(?i)\b(?:architecture\s+\w+\s+of\s+(\w+)|entity\s+\w+\s+is)\b")
                .captures_iter(text)
                .collect();
        for (index, start) in starts.iter().enumerate() {
            let end = starts.get(index + 1).map_or(text.len(), |next| next.get_match().start());
            let owner = start.get(1).and_then(|it| {
                texts.units.iter_mut().find(|unit| unit.name.eq_ignore_ascii_case(it.as_str()))
            });
            let instances =
                pattern!(r"(?i)(\w+)\s*(?:\(\s*\w+\s*\))?\s*\b(?:generic|port)\s+map\b")
                    .captures_iter(&text[start.get_match().end()..end]);
            if let Some(unit) = owner {
                unit.instances.extend(instances.map(|it| it[1].to_owned()));
            }
        }
    }
    Ok(texts)
}

/// The offset after each name that needs [`SUFFIX`].
fn clashes(text: &str) -> impl Iterator<Item = usize> {
    let clashing = pattern!(r#"'[^\n]'|"[^"\n]*"|\w+"#).find_iter(text).filter(|found| {
        let word = found.as_str().to_lowercase();
        crate::verilog::is_reserved(&word) && !SHARED.split(' ').any(|it| it == word)
    });
    clashing.map(|found| found.end())
}

/// `text` with [`SUFFIX`] on each name that needs it.
pub fn with_verilog_names(text: &str) -> String {
    let cuts = Vec::from_iter([0].into_iter().chain(clashes(text)).chain([text.len()]));
    Vec::from_iter(cuts.windows(2).map(|part| &text[part[0]..part[1]])).join(SUFFIX)
}

/// Leads back from an offset in what [`with_verilog_names`] made of `line`.
pub fn offset_as_written(line: &str, offset: usize) -> usize {
    clashes(line)
        .fold(offset, |at, end| if at >= end + SUFFIX.len() { at - SUFFIX.len() } else { at })
}

/// `text` with a statement that reads the signal declared at `offset`, ahead of all others.
///
/// GHDL 2.0 makes an X of a latch if nothing before its process has read it.
pub fn with_early_read(text: &str, offset: usize) -> Option<String> {
    let rest = text.get(offset..)?;
    let signal = words(rest).next()?.as_str();
    // Each function or procedure that is declared after the signal has a `begin` of its own.
    let bodies = pattern!(
        r"(?is)\b(?:function|procedure)\s+\S+\s*(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?[^;]*?\bis\b|\bbegin\b"
    );
    let mut open = 0;
    let begin = bodies.find_iter(rest).find(|found| {
        open += if found.as_str().eq_ignore_ascii_case("begin") { -1 } else { 1 };
        open < 0
    })?;
    let (before, after) = text.split_at(offset + begin.end());
    Some(format!("{before} assert {signal} = {signal};{after}"))
}
