//! The names that one module declares, and which of their bits it reads.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::layout::{LINE, fill, indented, wrapped};
use super::names::{Namespace, snake_case};
use super::range;
use crate::netlist::rust::expr::{Label, ones};

/// A wire or a register.
#[derive(Clone)]
pub struct Net {
    pub name: String,
    pub width: u32,
    pub is_signed: bool,
}

impl Net {
    /// What follows `wire` or `reg` in its declaration.
    pub fn declared(&self) -> String {
        let sign = if self.is_signed { "signed " } else { "" };
        format!("{sign}{}{}", range(self.width as usize), self.name)
    }

    /// `name[7:4]`, or as little of that as is needed.
    pub fn bits(&self, offset: u32, width: u32) -> String {
        match width {
            _ if width == self.width => self.name.clone(),
            1 => format!("{}[{offset}]", self.name),
            _ => format!("{}[{}:{offset}]", self.name, offset + width - 1),
        }
    }
}

/// A sized number. `is_pattern` if its bits matter more than its size.
pub fn number(value: &BigUint, width: u32, is_pattern: bool) -> String {
    match value {
        _ if width == 1 => format!("1'b{value}"),
        _ if *value > BigUint::from(9_u8) && (is_pattern || value.bits() > 27) => {
            format!("{width}'h{value:x}")
        }
        _ => format!("{width}'d{value}"),
    }
}

/// An entry of a table or a memory, with as many digits as every other.
pub fn word(value: &BigUint, width: u32) -> String {
    format!("{width}'h{value:0digits$x}", digits = width.div_ceil(4) as usize)
}

/// A number that has a name in Rust. Those of one enum and width sort together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Parameter {
    owner: Option<String>,
    width: u32,
    value: BigUint,
    name: String,
}

#[derive(Default)]
pub struct Nets {
    pub names: Namespace,
    /// The bits that have yet to be read, of each net that should be.
    unread: BTreeMap<String, (u32, BigUint)>,
    /// The name of each `localparam`.
    parameters: BTreeMap<Parameter, String>,
}

impl Nets {
    /// Expects `net` to be read.
    pub fn watch(&mut self, net: &Net) {
        self.unread.insert(net.name.clone(), (net.width, ones(net.width)));
    }

    pub fn forget_unread(&mut self) {
        self.unread.clear();
    }

    /// A net of a new name, which is expected to be read.
    pub fn add(&mut self, wanted: &str, width: u32, is_signed: bool) -> Net {
        let net = Net { name: self.names.take(wanted), width, is_signed };
        self.watch(&net);
        net
    }

    /// The text that reads some bits of `net`.
    pub fn read(&mut self, net: &Net, offset: u32, width: u32) -> String {
        if let Some((_, unread)) = self.unread.get_mut(&net.name) {
            *unread &= ones(net.width) ^ (ones(width) << offset);
        }
        net.bits(offset, width)
    }

    /// The name of the `localparam` for a number that has a `label`.
    pub fn parameter(&mut self, label: &Label, value: &BigUint, width: u32) -> String {
        let Label { owner, name } = label.clone();
        let key = Parameter { owner, width, value: value.clone(), name };
        let name = self.parameters.entry(key).or_insert_with(|| {
            let name = snake_case(&label.name).to_uppercase();
            match label.owner.as_ref().filter(|_| self.names.has(&name)) {
                Some(owner) => {
                    self.names.take(&format!("{}_{name}", snake_case(owner).to_uppercase()))
                }
                None => self.names.take(&name),
            }
        });
        name.clone()
    }

    /// The declarations of the `localparam`s: one for each enum, and one for each width of the
    /// rest.
    pub fn parameters(&self) -> Vec<String> {
        let all: Vec<_> = self.parameters.iter().collect();
        let groups = all.chunk_by(|(a, _), (b, _)| (&a.owner, a.width) == (&b.owner, b.width));
        let define = |(it, name): &(&Parameter, &String)| {
            let is_pattern = it.owner.is_none() && it.value.bits() > 8;
            format!("{name} = {}", number(&it.value, it.width, is_pattern))
        };
        let declare = |group: &[(&Parameter, &String)]| {
            let head = format!("localparam [{}:0]", group[0].0.width - 1);
            let list = Vec::from_iter(group.iter().map(define)).join(",\n") + ";";
            let mut lines = fill([&*head].into_iter().chain(list.lines()), LINE).into_iter();
            lines.next().into_iter().chain(indented(lines))
        };
        groups.flat_map(declare).collect()
    }

    /// A wire that reads all that nothing else does, which tells lint that this is meant.
    /// For that, its `name` must hold `unused`.
    pub fn sink(&mut self, name: &str) -> Vec<String> {
        let mut parts = Vec::new();
        for (name, (width, unread)) in std::mem::take(&mut self.unread) {
            let (net, bits) = (Net { name, width, is_signed: false }, Vec::from_iter(0..width));
            let runs = bits.chunk_by(|&a, &b| unread.bit(a.into()) == unread.bit(b.into()));
            let runs = runs.rev().filter(|run| unread.bit(run[0].into()));
            parts.extend(runs.map(|run| net.bits(run[0], run.len() as u32)));
        }
        match parts.is_empty() {
            true => Vec::new(),
            false => wrapped(&format!(
                "wire {} = &{{1'b0, {}}};",
                self.names.take(name),
                parts.join(", ")
            )),
        }
    }
}
