//! The author's names for signals, and for the values of those that hold a state.

use super::json::{Module, NetName, binary};

use crate::netlist::{Role, Shape, Signal, Type};

type Variants = Vec<(u64, String)>;

pub struct Names<'a> {
    /// Each named net, block by block, with the ports first.
    pub signals: Vec<(Signal, &'a NetName)>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut signals = Vec::new();
        for (name, net) in
            module.netnames.iter().filter(|(name, net)| net.hide_name == 0 && !name.contains('$'))
        {
            let role = match module.ports.get(name).map(|port| port.direction.as_str()) {
                Some("input") => Role::Input,
                Some("output" | "inout") => Role::Output,
                _ => Role::Inner,
            };
            let variants = if net.bits.len() > 64 { Vec::new() } else { of_enum(net) };
            let width = net.bits.len() as u32;
            let shape = match variants.iter().all(|it| it.0.unbounded_shr(width) == 0) {
                true if !variants.is_empty() => Shape::Enum(variants.into()),
                _ if net.signed != 0 => Shape::Signed,
                _ => Shape::Bits,
            };
            let path = crate::tools::harmless(name);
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
