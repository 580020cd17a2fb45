//! The formats that are plain statements: the iCE40's PCF, the ECP5's LPF and Gowin's CST.

use std::ops::Range;

use super::Checked;
use super::collector::{Collector, Precedence, Setting};
use super::pin::{self, Pull};
use crate::source::Source;

const UNCLEAR: &str = "cannot tell which port goes on which pin here";

/// The words of a statement, without their quotes.
struct Statement<'a> {
    words: Vec<&'a str>,
    at: Range<usize>,
}

/// Splits `text` into statements at each `terminator`. `=` and `,` only part words.
fn statements(text: &str, terminator: char) -> Vec<Statement<'_>> {
    let (mut all, mut open) = (Vec::new(), None::<Statement<'_>>);
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let up_to = |end: Option<usize>| end.unwrap_or(rest.len());
        let is_separator = |c: char| c.is_whitespace() || ";=,".contains(c);
        let (length, word) = match first {
            _ if first == '#' || rest.starts_with("//") => (up_to(rest.find('\n')), None),
            _ if rest.starts_with("/*") => (up_to(rest.find("*/").map(|end| end + 2)), None),
            _ if is_separator(first) => (first.len_utf8(), None),
            '"' => {
                let end = up_to(rest[1..].find(['"', '\n']).map(|end| end + 1));
                (end + usize::from(rest[end..].starts_with('"')), Some(rest[1..end].trim()))
            }
            _ => {
                let ends = |&(at, c): &(usize, char)| {
                    is_separator(c) || "#\"".contains(c) || rest[at..].starts_with("//")
                };
                let end = up_to(rest.char_indices().find(ends).map(|(at, _)| at));
                (end, Some(&rest[..end]))
            }
        };
        if let Some(word) = word {
            let statement = open.get_or_insert(Statement { words: Vec::new(), at: start..start });
            statement.words.push(word);
            statement.at.end = start + length;
        } else if first == terminator {
            all.extend(open.take());
        }
        start += length;
    }
    all.extend(open);
    all
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

pub(super) fn read_pcf(source: &Source, pins: &mut Collector<'_>) -> Checked<()> {
    let example = "set_io -pullup yes button 10";
    for Statement { words, at } in statements(&source.text, '\n') {
        if !is(words[0], "set_io") {
            continue;
        }
        let (mut plain, mut pull) = (Vec::new(), None);
        let mut words = words[1..].iter().copied();
        while let Some(word) = words.next() {
            match word {
                "-nowarn" | "--warn-no-port" => {}
                "-pullup_resistor" | "-io_std" => drop(words.next()),
                "-pullup" => match &*words.next().unwrap_or_default().to_lowercase() {
                    "yes" | "1" => pull = Some(Pull::Up),
                    "no" | "0" => pull = Some(Pull::None),
                    _ => return Err(pins.malformed(at, "`-pullup` takes `yes` or `no`", example)),
                },
                _ => plain.push(word),
            }
        }
        let [port, pin] = plain[..] else { return Err(pins.malformed(at, UNCLEAR, example)) };
        // nextpnr lets no line override another.
        if let Some(first) = pins.location_of(port)
            && pin::location(pin).is_some_and(|second| second != first)
        {
            let message = format!("`{port}` is on pin {first} already");
            return Err(source.error(at, &message, "remove one of its lines"));
        }
        pins.locate(port, pin, at.clone())?;
        if let Some(pull) = pull {
            pins.set(port, Setting::Pull(pull), Precedence::Latest, at)?;
        }
    }
    Ok(())
}

pub(super) fn read_lpf(source: &Source, pins: &mut Collector<'_>) -> Checked<()> {
    for Statement { words, at } in statements(&source.text, ';') {
        let is_joined = words[1..].contains(&"LOCATE");
        match words[..] {
            // A site inside the chip has a name such as `PLL_TL0`.
            [locate, _, _, _, site] if is(locate, "LOCATE") && site.contains('_') => {}
            [locate, comp, port, site, pin]
                if is(locate, "LOCATE") && is(comp, "COMP") && is(site, "SITE") =>
            {
                pins.locate(port, pin, at)?;
            }
            [locate, comp, ..] if is_joined || (is(locate, "LOCATE") && is(comp, "COMP")) => {
                return Err(pins.malformed(at, UNCLEAR, "LOCATE COMP \"led[0]\" SITE \"B2\";"));
            }
            [iobuf, all, ref settings @ ..] if is(iobuf, "IOBUF") && is(all, "ALLPORTS") => {
                set_all(pins, "*", settings, at)?;
            }
            [iobuf, kind, port, ref settings @ ..] if is(iobuf, "IOBUF") && is(kind, "PORT") => {
                set_all(pins, port, settings, at)?;
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn read_cst(source: &Source, pins: &mut Collector<'_>) -> Checked<()> {
    // Gowin's editor heads the file with the part.
    let part = source.text.lines().find_map(|line| line.strip_prefix("//Part Number:"));
    pins.device = part.map(|part| part.trim().to_owned());
    for Statement { words, at } in statements(&source.text, ';') {
        let is_joined = words[1..].iter().any(|word| matches!(*word, "IO_LOC" | "IO_PORT"));
        match words[..] {
            // A second pin is the other half of a differential pair.
            [keyword, port, pin, ..] if is(keyword, "IO_LOC") && !is_joined => {
                pins.locate(port, pin, at)?;
            }
            [keyword, ..] if is(keyword, "IO_LOC") || is_joined => {
                return Err(pins.malformed(at, UNCLEAR, "IO_LOC \"led[0]\" 10;"));
            }
            [keyword, port, ref settings @ ..] if is(keyword, "IO_PORT") => {
                set_all(pins, port, settings, at)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Applies the `NAME=VALUE` pairs of an LPF's `IOBUF` or a CST's `IO_PORT`.
fn set_all(
    pins: &mut Collector<'_>,
    port: &str,
    settings: &[&str],
    at: Range<usize>,
) -> Checked<()> {
    for pair in settings.windows(2) {
        let setting = match (&*pair[0].to_uppercase(), &*pair[1].to_uppercase()) {
            ("IO_TYPE", standard) => Setting::IoStandard(standard.to_owned()),
            ("PULLMODE" | "PULL_MODE", "UP") => Setting::Pull(Pull::Up),
            ("PULLMODE" | "PULL_MODE", "DOWN") => Setting::Pull(Pull::Down),
            ("PULLMODE" | "PULL_MODE", _) => Setting::Pull(Pull::None),
            _ => continue,
        };
        pins.set(port, setting, Precedence::Narrowest, at.clone())?;
    }
    Ok(())
}
