//! The author's names for signals, and for the values of those that hold a state.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::json::{Bit, Module, NetName, binary};
use super::sources::Sources;
use super::text::{Copy, pattern, words};
use super::vhdl::SUFFIX;
use crate::netlist::{Role, Shape, Signal, Type};

type Variants = Vec<(u64, String)>;

pub struct Names<'a> {
    /// Each named net, block by block, with the ports first.
    pub signals: Vec<(Signal, &'a NetName)>,
}

impl<'a> Names<'a> {
    /// `verilog` is the design's text, if it is in that language.
    pub fn new(sources: &Sources, verilog: &[Copy], module: &'a Module) -> Self {
        let is_vhdl = !sources.translation.is_empty();
        let parameters = Parameters::of(verilog, module);
        let mut signals = Vec::new();
        for (name, net) in
            module.netnames.iter().filter(|(name, net)| net.hide_name == 0 && !name.contains('$'))
        {
            let (scope, own) =
                name.rsplit_once('.').map_or(("", &**name), |it| (&name[..=it.0.len()], it.1));
            let role = match module.ports.get(name).map(|port| port.direction.as_str()) {
                Some("input") => Role::Input,
                Some(_) => Role::Output,
                None if net.is_parameter() => Role::Constant,
                // GHDL's own nets are numbered.
                None if is_vhdl && pattern!(r"^n\d+(_\w+)?$").is_match(own) => continue,
                None => Role::Inner,
            };
            let variants = match net.attributes.get("vhdl") {
                _ if net.is_parameter() || net.bits.len() > 64 => Vec::new(),
                Some(place) => of_vhdl(sources, place),
                None => Some(of_enum(net))
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| parameters.of_register(module, scope, own)),
            };
            let width = net.bits.len() as u32;
            let shape = match variants.iter().all(|it| it.0.unbounded_shr(width) == 0) {
                true if !variants.is_empty() => Shape::Enum(variants.into()),
                _ if net.signed != 0 => Shape::Signed,
                _ => Shape::Bits,
            };
            let path = crate::tools::harmless(&name.replace(SUFFIX, ""));
            signals.push((
                Signal {
                    path,
                    verilog_path: format!("\\{name} "),
                    kind: Type { width, shape },
                    role,
                },
                net,
            ));
        }
        signals.retain(|(signal, _)| signal.kind.width > 0);
        signals.sort_by_cached_key(|(signal, _)| {
            (
                signal.path.rsplit_once('.').map(|it| it.0.to_owned()),
                !matches!(signal.role, Role::Input | Role::Output),
            )
        });
        Self { signals }
    }
}

/// yosys gives a SystemVerilog enum's wire an attribute for each name.
fn of_enum(net: &NetName) -> Variants {
    let variant = |(key, name): (&String, &String)| {
        let value = binary(key.strip_prefix("enum_value_")?).try_into().ok()?;
        Some((value, name.rsplit(['\\', ':']).next()?.to_owned()))
    };
    net.attributes.iter().filter_map(variant).collect()
}

/// GHDL drops an enumeration's names, and numbers them in their declared order.
fn of_vhdl(sources: &Sources, place: &str) -> Variants {
    let find = || {
        let (source, at) = sources.places(place).pop()?;
        let code = |text: &str| pattern!(r"--.*").replace_all(text, "").into_owned();
        let declaration = code(&source.text[at.start..]);
        let kind = &pattern!(r":\s*(?:\w+\.)*(\w+)").captures(&declaration)?[1];
        // The nearest declaration above the signal, or else one in a package.
        let texts =
            sources.files.iter().map(|file| &*file.source.text).chain([&source.text[..at.start]]);
        let text = code(&texts.collect::<String>());
        let types = pattern!(r"(?i)\btype\s+(\w+)\s+is\s*\(([^)]*)\)").captures_iter(&text);
        let names = types.filter(|found| found[1].eq_ignore_ascii_case(kind)).last()?;
        Some(
            (0..)
                .zip(names[2].split(',').map(|name| crate::tools::harmless(name.trim())))
                .collect(),
        )
    };
    find().unwrap_or_default()
}

/// Verilog has no enums. A state is a register that is given, or compared with, named parameters.
#[derive(Default)]
struct Parameters {
    /// For each name, those that it is given or compared with.
    linked: BTreeMap<String, BTreeSet<String>>,
    /// The names that take part in sums, and so are numbers.
    counters: BTreeSet<String>,
    /// The parameters that are declared in one statement.
    families: Vec<Vec<String>>,
    /// What drives each buffer's output. A parameter's bits come through buffers too.
    buffered: HashMap<Bit, Bit>,
}

impl Parameters {
    fn of(files: &[Copy], module: &Module) -> Self {
        let buffers = module.cells.values().filter(|cell| cell.is_buffer());
        let buffered = buffers.flat_map(|cell| cell.output().iter().copied().zip(cell.inputs()));
        let mut found = Self { buffered: buffered.collect(), ..Self::default() };
        for Copy { text, .. } in files {
            // `localparam A = 0, B = 1;`
            for family in pattern!(r"\b(?:parameter|localparam)\b[^;]*").find_iter(text) {
                let names = pattern!(r"(\w+)\s*=[^=]").captures_iter(family.as_str());
                found.families.push(names.map(|it| it[1].to_owned()).collect());
            }
            // `state <= go ? A : B;`
            for assignment in pattern!(r"(\w+)\s*<?=([^=;][^;]*);").captures_iter(text) {
                // What stands before a `?` is a condition, and the rest are values.
                let values = pattern!(r"[^?:]*\?").replace_all(&assignment[2], "");
                let values = values.split(':').map(|value| {
                    value.trim_matches(|c: char| c.is_whitespace() || "()".contains(c))
                });
                values.for_each(|value| found.link(&assignment[1], value));
            }
            // `state == A`
            for comparison in pattern!(r"(\w+)\s*[=!]=\s*(\w+)").captures_iter(text) {
                found.link(&comparison[1], &comparison[2]);
            }
            // `case (state) A, B: ... endcase`, which may nest.
            let mut subjects = Vec::new();
            for part in pattern!(r"\bcase[xz]?\s*\(\s*(\w*)|\bendcase\b|((?:\w+\s*,\s*)*\w+)\s*:")
                .captures_iter(text)
            {
                match (part.get(1), part.get(2), subjects.last().copied()) {
                    (Some(subject), ..) => subjects.push(subject.as_str()),
                    (_, Some(labels), Some(subject)) => {
                        words(labels.as_str()).for_each(|it| found.link(subject, it.as_str()))
                    }
                    (_, None, _) => _ = subjects.pop(),
                    _ => {}
                }
            }
            // `count <= count + 1`
            found.counters.extend(
                pattern!(r"<?=\s*(\w+)\s*[-+]").captures_iter(text).map(|it| it[1].to_owned()),
            );
        }
        found
    }

    fn link(&mut self, a: &str, b: &str) {
        if pattern!(r"^[A-Za-z_]\w*$").is_match(b) {
            self.linked.entry(a.to_owned()).or_default().insert(b.to_owned());
            self.linked.entry(b.to_owned()).or_default().insert(a.to_owned());
        }
    }

    /// The names of the values of `register`, or none if it does not look like a state.
    fn of_register(&self, module: &Module, scope: &str, register: &str) -> Variants {
        let net = |name: &str| module.netnames.get(&format!("{scope}{name}"));
        let value = |name: &str| {
            let net = net(name).filter(|it| it.is_parameter())?;
            let digit = |bit: &Bit| match self.buffered.get(bit).unwrap_or(bit) {
                Bit::Constant(digit) => *digit,
                Bit::Net(_) => '0',
            };
            u64::try_from(binary(&net.bits.iter().rev().map(digit).collect::<String>())).ok()
        };
        // `state <= next` makes the names of the one those of the other.
        let width = net(register).map(|it| it.bits.len());
        let (mut group, mut named) = (vec![register], Vec::new());
        for next in 0.. {
            let Some(&name) = group.get(next) else { break };
            for other in self.linked.get(name).into_iter().flatten().map(String::as_str) {
                if value(other).is_some() {
                    named.push(other);
                } else if net(other).map(|it| it.bits.len()) == width && !group.contains(&other) {
                    group.push(other);
                }
            }
        }
        let distinct: BTreeSet<_> = named.iter().map(|name| value(name)).collect();
        if distinct.len() < 2 || group.iter().any(|name| self.counters.contains(*name)) {
            return Vec::new();
        }
        // A state that is declared with the others has its name too, even if nothing leads to it.
        let relatives = self.families.iter().filter(|family| {
            family.iter().filter(|it| named.contains(&it.as_str())).count() * 2 > family.len()
        });
        let all = named.iter().copied().chain(relatives.flatten().map(String::as_str));
        let mut variants: Variants =
            all.filter_map(|name| Some((value(name)?, name.to_owned()))).collect();
        variants.retain(|variant| variant.0.unbounded_shr(width.unwrap_or(0) as u32) == 0);
        variants.sort_by_key(|variant| variant.0);
        variants.dedup_by_key(|variant| variant.0);
        variants
    }
}
