//! The author's names for signals, and for the values of those that hold a state.

use super::json::{Module, NetName, binary};
use super::sources::Sources;
use super::text::pattern;
use super::vhdl::SUFFIX;
use crate::netlist::{Role, Shape, Signal, Type};

type Variants = Vec<(u64, String)>;

pub struct Names<'a> {
    /// Each named net, block by block, with the ports first.
    pub signals: Vec<(Signal, &'a NetName)>,
}

impl<'a> Names<'a> {
    pub fn new(sources: &Sources, module: &'a Module) -> Self {
        let is_vhdl = !sources.translation.is_empty();
        let mut signals = Vec::new();
        for (name, net) in
            module.netnames.iter().filter(|(name, net)| net.hide_name == 0 && !name.contains('$'))
        {
            let own = name.rsplit('.').next().unwrap_or(name);
            let role = match module.ports.get(name).map(|port| port.direction.as_str()) {
                Some("input") => Role::Input,
                Some(_) => Role::Output,
                // GHDL's own nets are numbered.
                None if is_vhdl && pattern!(r"^n\d+(_\w+)?$").is_match(own) => continue,
                None => Role::Inner,
            };
            let variants = match net.attributes.get("vhdl") {
                _ if net.bits.len() > 64 => Vec::new(),
                Some(place) => of_vhdl(sources, place),
                None => of_enum(net),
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
                    verilog_path: match crate::verilog::identifier(name) {
                        plain if plain == *name => plain,
                        _ => format!("\\{name} "),
                    },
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

/// A net has an attribute for each value that has a name.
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
