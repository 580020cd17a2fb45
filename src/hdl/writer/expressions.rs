//! Writes the logic. Each operand has the width of its operation, so Verilog's rules add nothing.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Writer;
use crate::netlist::{Net, Node, Op, Source, source};
use crate::verilog::range;

/// How many bits it takes to hold `bits`.
pub fn width(bits: u64) -> u32 {
    u64::BITS - bits.leading_zeros()
}

/// The concatenation of `parts`, which are given highest first.
pub fn join(mut parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.remove(0) } else { format!("{{{}}}", parts.join(", ")) }
}

/// `width` bits from `low` on, of a variable that has `declared` bits.
pub fn part(name: &str, declared: u32, low: u32, width: u32) -> String {
    match width {
        _ if width == declared => name.to_owned(),
        1 => format!("{name}[{low}]"),
        _ => format!("{name}[{}:{low}]", low + width - 1),
    }
}

impl Writer<'_> {
    /// What a bit is wired to. One that can reach no output is zero.
    pub fn source(&self, net: Net, bit: u32) -> Source {
        let found = source(&self.netlist.graph, net, bit);
        let exists = |&(base, bit): &(Net, u32)| self.heeded[base.index()] >> bit & 1 == 1;
        Source { bit: found.bit.filter(exists), ..found }
    }

    pub fn bits(&self, net: Net, bits: Range<u32>) -> String {
        self.wiring(&Vec::from_iter(bits.map(|bit| self.source(net, bit))))
    }

    /// The bits of `sources`, which are given lowest first.
    pub fn wiring(&self, sources: &[Source]) -> String {
        let follows = |a: &Source, b: &Source| {
            a.bit.map(|(net, bit)| (net, bit + 1)) == b.bit
                && (a.bit.is_none() || a.flipped == b.flipped)
        };
        let run = |run: &[Source]| match run[0].bit {
            Some((base, low)) => {
                let it = &self.variables[&base];
                let part = part(&it.name, it.declared, it.offset + low, run.len() as u32);
                if run[0].flipped { format!("~{part}") } else { part }
            }
            None => {
                let value =
                    run.iter().rev().fold(0, |value, it| value << 1 | u64::from(it.flipped));
                format!("{}'h{value:x}", run.len())
            }
        };
        join(sources.chunk_by(follows).rev().map(run).collect())
    }

    /// All the bits that `net` can set, and at least one.
    fn full_width(&self, net: Net) -> u32 {
        width(self.netlist.graph.possible(net)).max(1)
    }

    /// Whether `net` is not zero.
    pub fn test(&self, net: Net) -> String {
        let possible = self.netlist.graph.possible(net);
        let bits = (0..64).filter(|bit| possible >> bit & 1 == 1);
        match &Vec::from_iter(bits.map(|bit| self.source(net, bit)))[..] {
            [] => "1'b0".to_owned(),
            [only] => self.wiring(&[*only]),
            several => format!("(|{{{}}})", self.wiring(several)),
        }
    }

    /// The width and the text of an operation, unless it is only wiring.
    fn expression(&self, net: Net) -> Option<(u32, String)> {
        let (graph, own) = (&self.netlist.graph, self.width_of(net));
        (0..own).find(|&bit| self.source(net, bit).bit == Some((net, bit)))?;
        let (op, a, b) = match graph.node(net) {
            Node::Binary(op, a, b) => (op, a, b),
            Node::Select(test, a, b) => {
                let [a, b] = [a, b].map(|arm| self.bits(arm, 0..own));
                return Some((own, format!("{} ? {a} : {b}", self.test(test))));
            }
            _ => return None,
        };
        let both = self.full_width(a).max(self.full_width(b));
        // The widths of the result, the left operand and the right one.
        let (sign, [result, left, right]) = match op {
            // This is how a sign is extended.
            Op::Mul if graph.possible(a) == 1 => {
                return Some((
                    own,
                    format!("{} ? {} : {own}'h0", self.test(a), self.bits(b, 0..own)),
                ));
            }
            Op::And => ("&", [own; 3]),
            Op::Or => ("|", [own; 3]),
            Op::Xor => ("^", [own; 3]),
            Op::Add => ("+", [own; 3]),
            Op::Sub => ("-", [own; 3]),
            Op::Mul => ("*", [own; 3]),
            Op::Div => ("/", [both.max(own); 3]),
            Op::Rem => ("%", [both.max(own); 3]),
            Op::Shl => ("<<", [own, own, self.full_width(b)]),
            Op::Shr => (">>", [self.full_width(a), self.full_width(a), self.full_width(b)]),
            Op::Eq => ("==", [1, both, both]),
            Op::Ne => ("!=", [1, both, both]),
            Op::Lt => ("<", [1, both, both]),
        };
        Some((result, format!("{} {sign} {}", self.bits(a, 0..left), self.bits(b, 0..right))))
    }

    pub fn operation(&mut self, net: Net) {
        if let Some((width, text)) = self.expression(net) {
            let declared = self.declare(net, width);
            self.lines.push(format!("wire {declared} = {text};"));
        }
    }

    /// The lowest bits of some nets, free of glitches: for clocks, latches and resets.
    ///
    /// A simulator updates wires one by one, and would see an edge where two inputs of a gate
    /// change together. So their logic is written again in a function, which runs in one step.
    pub fn without_glitches(&mut self, nets: &[(Net, u32)]) -> Vec<String> {
        let graph = &self.netlist.graph;
        let plain = Vec::from_iter(nets.iter().map(|&(net, width)| self.bits(net, 0..width)));
        let (mut cone, mut waiting) = (BTreeSet::new(), Vec::from_iter(nets.iter().map(|it| it.0)));
        while let Some(net) = waiting.pop() {
            if cone.insert(net) && !matches!(graph.node(net), Node::Read(..)) {
                waiting.extend(graph.node(net).operands());
            }
        }
        let (mut inputs, mut locals, mut steps) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (net, it) in cone.iter().filter_map(|net| Some((net, self.variables.get(net)?))) {
            match self.expression(*net) {
                Some((_, text)) => {
                    locals.push(format!("    reg {}{};", range(it.width as usize), it.name));
                    steps.push(format!("        {} = {text};", it.name));
                }
                None => _ = inputs.insert((it.name.clone(), it.declared as usize)),
            }
        }
        if steps.is_empty() || inputs.is_empty() {
            return plain;
        }
        let total: u32 = nets.iter().map(|it| it.1).sum();
        if !self.steady.contains_key(nets) {
            let (function, wire) = (self.fresh("settle"), self.fresh("settled"));
            let ports = inputs.iter().map(|(name, width)| format!("input {}{name}", range(*width)));
            let (ports, range) = (Vec::from_iter(ports).join(", "), range(total as usize));
            self.lines.push(format!("function {range}{function}({ports});"));
            self.lines.extend(locals.into_iter().chain(["    begin".to_owned()]).chain(steps));
            self.lines.push(format!("        {function} = {};", join(plain)));
            self.lines.extend(["    end", "endfunction"].map(String::from));
            let arguments = Vec::from_iter(inputs.into_iter().map(|it| it.0)).join(", ");
            self.lines.push(format!("wire {range}{wire} = {function}({arguments});"));
            self.steady.insert(nets.to_vec(), wire);
        }
        let mut low = total;
        let slice = |&(_, width): &(Net, u32)| {
            low -= width;
            part(&self.steady[nets], total, low, width)
        };
        nets.iter().map(slice).collect()
    }
}
