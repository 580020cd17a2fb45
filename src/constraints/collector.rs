//! Gathers a file's locations and pin settings, and works out what each port bit ends up with.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::pin::{self, Pull};
use super::{Assignment, Checked, Constraints, Format};
use crate::source::{Diagnostic, Source, is_odd, odd_character};

/// The most port bits with a location, which is more than any package has pins.
const MOST_PINS: usize = 4096;
/// The most settings with a wildcard, each of which is tried on every port bit.
const MOST_WILDCARDS: usize = 256;
/// The most bytes in a port's name.
const LONGEST_NAME: usize = 256;

/// What a line may set besides a location.
#[derive(Clone)]
pub(super) enum Setting {
    IoStandard(String),
    Pull(Pull),
}

/// Which of two settings of one port bit holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precedence {
    /// The later one.
    Latest,
    /// A bit's own, then its bus's, then a wildcard's. Among equals it is the later one.
    Narrowest,
}

/// A setting, after its rank: the highest holds.
type Ranked = ((u8, usize), Setting);

pub(super) struct Collector<'a> {
    pub device: Option<String>,
    source: &'a Arc<Source>,
    /// Each port bit's location, and where the file gives it.
    locations: HashMap<String, (String, Range<usize>)>,
    /// By the name of a bit or of a whole bus.
    settings: HashMap<String, Vec<Ranked>>,
    wildcards: Vec<(String, Ranked)>,
    settings_seen: usize,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self {
            device: None,
            source,
            locations: HashMap::new(),
            settings: HashMap::new(),
            wildcards: Vec::new(),
            settings_seen: 0,
        }
    }

    /// An error about a line that cannot be understood. `example` is a line that can.
    pub fn malformed(&self, at: Range<usize>, message: &str, example: &str) -> Diagnostic {
        let odd = self.source.text[at.clone()].chars().find(|&c| is_odd(c));
        let help = odd.map_or_else(|| format!("write it as in `{example}`"), odd_character);
        self.source.error(at, message, &help)
    }

    /// Where `port` is so far.
    pub fn location_of(&self, port: &str) -> Option<&str> {
        self.locations.get(port).map(|(location, _)| &**location)
    }

    /// Puts `port` on a pin, in place of any that it had.
    pub fn locate(&mut self, port: &str, pin: &str, at: Range<usize>) -> Checked<()> {
        let refuse = |message: String, help: &str| {
            let odd = port.chars().chain(pin.chars()).find(|&c| is_odd(c));
            Err(self.source.error(at.clone(), &message, &odd.map_or(help.into(), odd_character)))
        };
        let Some(location) = pin::location(pin) else {
            let help = "name one pin of the package, such as `W5`, `PIN_AF14` or `35`";
            return refuse(format!("`{pin}` is not a pin"), help);
        };
        let is_several = port.contains(['*', '?']) || port.contains("..");
        if port.is_empty() || port.len() > LONGEST_NAME || is_several || port.contains(is_odd) {
            let help = "give each bit a line of its own, with a name such as `led[0]`";
            return refuse(format!("`{port}` is not one bit of a port"), help);
        }
        if self.locations.len() == MOST_PINS {
            return refuse(format!("the file has more than {MOST_PINS} pins"), "leave some out");
        }
        self.locations.insert(port.to_owned(), (location, at));
        Ok(())
    }

    /// Takes `port` off its pin.
    pub fn unlocate(&mut self, port: &str) {
        self.locations.remove(port);
    }

    /// Gives a setting to a bit, to a bus, or to all that match a pattern with `*` or `?`.
    pub fn set(
        &mut self,
        ports: &str,
        setting: Setting,
        precedence: Precedence,
        at: Range<usize>,
    ) -> Checked<()> {
        let is_pattern = ports.contains(['*', '?']);
        let narrowness = if is_pattern { 0 } else { 1 + u8::from(ports.ends_with(']')) };
        self.settings_seen += 1;
        let rank = if precedence == Precedence::Narrowest { narrowness } else { 0 };
        let ranked = ((rank, self.settings_seen), setting);
        if !is_pattern {
            self.settings.entry(ports.to_owned()).or_default().push(ranked);
        } else if self.wildcards.len() < MOST_WILDCARDS && ports.len() <= LONGEST_NAME {
            self.wildcards.push((ports.to_owned(), ranked));
        } else {
            let message = format!(
                "a file has at most {MOST_WILDCARDS} wildcards, of {LONGEST_NAME} characters"
            );
            return Err(self.source.error(at, &message, "name the ports in full"));
        }
        Ok(())
    }

    pub fn finish(self, is_from: Format) -> Constraints {
        let assignment = |(name, (location, at)): (&String, &(String, Range<usize>))| {
            let (port, index) = split_index(name);
            let own = [name, port].into_iter().filter_map(|it| self.settings.get(it)).flatten();
            let is_match = |pattern| matches(pattern, name) || matches(pattern, port);
            let matched = self.wildcards.iter().filter(|it| is_match(&it.0)).map(|it| &it.1);
            let mut settings = Vec::from_iter(own.chain(matched));
            settings.sort_by_key(|(rank, _)| *rank);
            let (mut io_standard, mut pull) = (None, None);
            for (_, setting) in settings {
                match setting {
                    Setting::IoStandard(standard) => io_standard = Some(standard),
                    Setting::Pull(it) => pull = Some(*it),
                }
            }
            Assignment {
                port: port.to_owned(),
                index,
                location: location.clone(),
                io_standard: io_standard.cloned(),
                pull,
                source: Arc::clone(self.source),
                at: at.clone(),
            }
        };
        let mut assignments = Vec::from_iter(self.locations.iter().map(assignment));
        assignments.sort_by_key(|it| it.at.start);
        Constraints { assignments, device: self.device, is_from }
    }
}

/// `sw` and 3 of `sw[3]`.
fn split_index(name: &str) -> (&str, Option<i64>) {
    let parts = name.strip_suffix(']').and_then(|it| it.rsplit_once('['));
    let bit = parts.and_then(|(port, index)| Some((port, Some(index.trim().parse().ok()?))));
    bit.unwrap_or((name, None))
}

/// Whether `name` fits `pattern`, in which `*` is any text, `?` any character, and a bracket itself.
fn matches(pattern: &str, name: &str) -> bool {
    let fits =
        |piece: &[u8], text: &[u8]| piece.iter().zip(text).all(|(a, b)| *a == b'?' || a == b);
    let pieces = Vec::from_iter(pattern.split('*').map(str::as_bytes));
    let mut rest = name.as_bytes();
    for (number, piece) in pieces.iter().enumerate() {
        let Some(slack) = rest.len().checked_sub(piece.len()) else { return false };
        // The first piece begins the name, and the last one ends it.
        let earliest = if number == pieces.len() - 1 { slack } else { 0 };
        let latest = if number == 0 { 0 } else { slack };
        let Some(start) = (earliest..=latest).find(|&start| fits(piece, &rest[start..])) else {
            return false;
        };
        rest = &rest[start + piece.len()..];
    }
    true
}
