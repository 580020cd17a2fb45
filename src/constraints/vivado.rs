//! Vivado's `set_property`, as far as it bears on pins.

use super::Checked;
use super::Pull;
use super::collector::{Collector, Precedence, Setting};
use super::tcl::{Command, Value, Word, elements};

const EXAMPLE: &str = "set_property PACKAGE_PIN W5 [get_ports {led[0]}]";

pub(super) fn apply(command: &Command, pins: &mut Collector<'_>) -> Checked<()> {
    let at = || command.at.clone();
    let mentions = |word: &Word| word.text().is_some_and(super::tcl::mentions_pins);
    let has_pin = command.words.iter().any(mentions);
    if command.name() != "set_property" {
        // A slip such as `set property` or `et_property` would lose a pin in silence.
        let has_ports = command.words.iter().any(|word| matches!(word.value, Value::Ports(_)));
        if has_pin && has_ports && !matches!(command.name(), "get_property" | "reset_property") {
            return Err(pins.malformed(at(), "this line names a pin, but sets none", EXAMPLE));
        }
        return Ok(());
    }
    let Some((properties, ports)) = arguments(&command.words[1..]) else {
        let message = "cannot tell which port goes on which pin here";
        return if has_pin { Err(pins.malformed(at(), message, EXAMPLE)) } else { Ok(()) };
    };
    for pair in properties.chunks(2) {
        let (name, value) = (pair[0].to_uppercase(), &pair[1]);
        let pull = |pull| if is_true(value) { pull } else { Pull::None };
        let setting = match (&*name, &*value.to_uppercase()) {
            ("PACKAGE_PIN" | "LOC", _) => {
                match &ports[..] {
                    [port] if value.is_empty() => pins.unlocate(port),
                    [port] => pins.locate(port, value, at())?,
                    _ => return Err(pins.malformed(at(), "a pin takes exactly one port", EXAMPLE)),
                }
                continue;
            }
            ("IOSTANDARD", standard) => Setting::IoStandard(standard.to_owned()),
            ("PULLUP", _) => Setting::Pull(pull(Pull::Up)),
            ("PULLDOWN", _) => Setting::Pull(pull(Pull::Down)),
            ("PULLTYPE", "PULLUP") => Setting::Pull(Pull::Up),
            ("PULLTYPE", "PULLDOWN") => Setting::Pull(Pull::Down),
            ("PULLTYPE", _) => Setting::Pull(Pull::None),
            _ => continue,
        };
        for port in &ports {
            pins.set(port, setting.clone(), Precedence::Latest, at())?;
        }
    }
    Ok(())
}

/// Names and values in turn, and the ports that get them. `None` if it is not about known ports.
fn arguments(words: &[Word]) -> Option<(Vec<String>, Vec<String>)> {
    let (mut properties, mut ports) = (Vec::new(), None::<Vec<String>>);
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match &word.value {
            Value::Ports(names) => ports.get_or_insert_default().extend_from_slice(names),
            Value::Text(text) => match &**text {
                "-dict" => properties.extend(elements(words.next()?.text()?)),
                "-quiet" | "-verbose" | "-name" | "-value" | "-objects" => {}
                _ => properties.push(text.trim().to_owned()),
            },
            Value::Unknown => return None,
        }
    }
    properties.len().is_multiple_of(2).then_some((properties, ports?))
}

fn is_true(value: &str) -> bool {
    ["true", "yes", "on", "1"].iter().any(|it| it.eq_ignore_ascii_case(value))
}
