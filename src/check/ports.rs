//! The ports of two designs, and how they pair up.

use serde::{Deserialize, Serialize};

use crate::error::{counted, nearest};
use crate::netlist::rust::tristate::PULL;
use crate::{Error, Result};

/// A port of a design. One that goes both ways is an output, and an input called `NAME.pull`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    pub width: usize,
    pub is_input: bool,
    /// A script's `wait` drives it.
    pub is_clock: bool,
    pub is_signed: bool,
    /// The declared index of each bit, lowest bit first. A scalar has none.
    pub indices: Vec<i64>,
}

impl Port {
    /// Whether it is the level that the outside gives a port that goes both ways.
    pub fn is_pull(&self) -> bool {
        self.is_input && self.name.ends_with(PULL)
    }

    /// As in `KEY[0]`, or the name alone if it has one bit.
    pub fn name_of_bit(&self, bit: usize) -> String {
        match self.indices.get(bit).filter(|_| self.width > 1) {
            Some(index) => format!("{}[{index}]", self.name),
            None => self.name.clone(),
        }
    }

    fn direction(&self) -> &'static str {
        if self.is_input { "input" } else { "output" }
    }
}

/// The place among `ports` of the one called `name`, in that letter case or else in any.
pub fn find(ports: &[Port], name: &str) -> Option<usize> {
    let exact = ports.iter().position(|it| it.name == name);
    exact.or_else(|| ports.iter().position(|it| it.name.eq_ignore_ascii_case(name)))
}

/// A port of the comparison.
pub struct Pair {
    /// As the reference has it, if it does.
    pub port: Port,
    /// Its place in the reference and in the design. Only a pull can be missing from one.
    pub places: [Option<usize>; 2],
}

/// Pairs each of the ports that are `wanted` with one that is `given`, or names all that is amiss.
/// The design may have further outputs.
pub fn pair(wanted: &[Port], given: &[Port]) -> Result<Vec<Pair>> {
    let mut pairs = Vec::from_iter(wanted.iter().enumerate().map(|(place, port)| {
        // Of two ports that differ only in case, each needs its very own.
        let is_own = |&it: &usize| find(wanted, &given[it].name) == Some(place);
        Pair { port: port.clone(), places: [Some(place), find(given, &port.name).filter(is_own)] }
    }));
    let is_spare = |&it: &usize| pairs.iter().all(|pair| pair.places[1] != Some(it));
    let (pulls, mut spare): (Vec<usize>, Vec<usize>) =
        (0..given.len()).filter(is_spare).partition(|&it| given[it].is_pull());

    let mut faults = Vec::new();
    for Pair { port, places } in pairs.iter().filter(|it| !it.port.is_pull()) {
        let (name, direction) = (&port.name, port.direction());
        faults.extend(match places[1].map(|it| &given[it]) {
            Some(own) if own.is_input != port.is_input => Some(format!(
                "`{}` is an {}, and should be an {direction}",
                own.name,
                own.direction()
            )),
            Some(own) if own.width != port.width => Some(format!(
                "`{}` has {}, and should have {}",
                own.name,
                counted(own.width, "bit"),
                port.width
            )),
            Some(_) => None,
            None => Some(match nearest(name, spare.iter().map(|&it| given[it].name.as_str())) {
                Some(slip) => {
                    spare.retain(|&it| given[it].name != slip);
                    format!("the {direction} `{name}` is missing; is it misspelt as `{slip}`?")
                }
                None => format!("the {direction} `{name}` is missing"),
            }),
        });
    }
    let inputs = spare.iter().map(|&it| &given[it]).filter(|it| it.is_input);
    faults.extend(inputs.map(|it| format!("the reference has no input `{}`", it.name)));
    if !faults.is_empty() {
        let declared = wanted.iter().filter(|it| !it.is_pull()).map(|port| match port.width {
            1 => format!("{} {}", port.direction(), port.name),
            width => format!("{} {} ({width} bits)", port.direction(), port.name),
        });
        let declared = Vec::from_iter(declared).join(", ");
        return Err(Error::Design(format!("{}\nthe ports must be: {declared}", faults.join("\n"))));
    }
    pairs.extend(
        pulls.into_iter().map(|it| Pair { port: given[it].clone(), places: [None, Some(it)] }),
    );
    Ok(pairs)
}
