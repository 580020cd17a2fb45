//! Quartus's assignments, as far as they bear on pins.

use std::ops::Range;

use super::Checked;
use super::Pull;
use super::collector::{Collector, Precedence, Setting};
use super::tcl::{self, Command};
use crate::source::Source;

const EXAMPLE: &str = "set_location_assignment PIN_A8 -to LEDR[0]";

/// The arguments of one of the `set_*_assignment` commands.
#[derive(Default)]
struct Arguments<'a> {
    name: Option<&'a str>,
    to: Option<&'a str>,
    values: Vec<&'a str>,
    /// Whether it has `-disable` or `-remove`.
    is_withdrawn: bool,
}

pub(super) fn apply(command: &Command, pins: &mut Collector<'_>) -> Checked<()> {
    let (at, arguments) = (command.at.clone(), arguments(command));
    match (command.name(), arguments) {
        ("set_location_assignment", Some(Arguments { to: Some(to), is_withdrawn: true, .. })) => {
            pins.unlocate(to);
            Ok(())
        }
        ("set_location_assignment", Some(Arguments { to: Some(to), values, .. }))
            if values.len() == 1 =>
        {
            assign(pins, to, "LOCATION", values[0], at)
        }
        ("set_location_assignment", _) => {
            Err(pins.malformed(at, "cannot tell which port goes on which pin here", EXAMPLE))
        }
        (command, Some(Arguments { name: Some(name), to, values, is_withdrawn: false })) => {
            match (command, to, &values[..]) {
                ("set_instance_assignment", Some(to), [value]) => assign(pins, to, name, value, at),
                ("set_global_assignment", _, [device]) if name.eq_ignore_ascii_case("DEVICE") => {
                    let is_chosen = !device.eq_ignore_ascii_case("AUTO");
                    pins.device = is_chosen.then(|| (*device).to_owned());
                    Ok(())
                }
                _ => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

/// An assignment to a whole project.
pub(crate) struct ProjectSetting {
    /// Whether it sets a parameter of the top, and not something of Quartus's.
    pub is_parameter: bool,
    pub name: String,
    pub value: String,
    pub at: Range<usize>,
}

/// The global assignments of a `.qsf`, in their order.
pub(crate) fn project_settings(source: &Source) -> Checked<Vec<ProjectSetting>> {
    let mut settings = Vec::new();
    tcl::run(source, &mut |command| {
        if let Some(Arguments { name: Some(name), to: None, values, is_withdrawn: false }) =
            arguments(command)
            && let [value] = values[..]
        {
            let is_parameter = command.name() == "set_parameter";
            if is_parameter || command.name() == "set_global_assignment" {
                let (name, value, at) = (name.to_owned(), value.to_owned(), command.at.clone());
                settings.push(ProjectSetting { is_parameter, name, value, at });
            }
        }
        Ok(())
    })?;
    Ok(settings)
}

/// Applies one assignment, under its name in a script or in the Assignment Editor.
pub(super) fn assign(
    pins: &mut Collector<'_>,
    to: &str,
    name: &str,
    value: &str,
    at: Range<usize>,
) -> Checked<()> {
    let upper = value.to_uppercase();
    let setting = match &*name.to_uppercase() {
        "LOCATION" => {
            // Logic and banks have locations too, such as `PLL_1`, and so do Quartus's own pins.
            let is_inside = upper.contains('_') && !upper.starts_with("PIN");
            let is_for_a_port = !is_inside && !to.starts_with('~');
            return if is_for_a_port { pins.locate(to, value, at) } else { Ok(()) };
        }
        // The Pin Planner marks a standard that nobody chose.
        "IO_STANDARD" | "I/O STANDARD" if !upper.ends_with("(DEFAULT)") => {
            Setting::IoStandard(value.to_owned())
        }
        "WEAK_PULL_UP_RESISTOR" | "WEAK PULL-UP RESISTOR" => {
            Setting::Pull(if upper == "ON" { Pull::Up } else { Pull::None })
        }
        _ => return Ok(()),
    };
    pins.set(to, setting, Precedence::Narrowest, at)
}

/// `None` if one of them is not known.
fn arguments(command: &Command) -> Option<Arguments<'_>> {
    let mut arguments = Arguments::default();
    let mut words = command.words[1..].iter().map(|word| word.text().map(str::trim));
    while let Some(word) = words.next() {
        match word? {
            "-name" => arguments.name = Some(words.next()??),
            "-to" => arguments.to = Some(words.next()??),
            "-disable" | "-remove" => arguments.is_withdrawn = true,
            "-comment" | "-entity" | "-from" | "-hdl_version" | "-library" | "-section_id"
            | "-tag" => drop(words.next()),
            value => arguments.values.push(value),
        }
    }
    Some(arguments)
}
