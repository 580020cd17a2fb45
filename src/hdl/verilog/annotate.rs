//! Gives yosys's nets what only the source tells: their places, signs and directions,
//! and the names of their values.

use std::collections::{BTreeMap, HashMap};

use super::declarations::Declarations;
use super::states::{Uses, of_probe};
use crate::hdl::drivers::Drivers;
use crate::hdl::json::{Bit, Module, NetName};
use crate::hdl::ports::IS_VECTOR;
use crate::hdl::sources::Sources;

/// What is known of one module of the source.
pub struct Facts {
    pub declared: Declarations,
    pub uses: Uses,
}

/// An instance in the flat module.
#[derive(Default)]
struct Instance<'a> {
    /// The number of its module.
    module: usize,
    /// What each probed name is worth in it.
    values: HashMap<&'a str, u64>,
}

/// A path's scope, with its dot, and its last name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('.').map_or(0, |dot| dot + 1))
}

/// `facts` are those of each module, by its number.
pub fn annotate(module: &mut Module, facts: &[Facts], sources: &Sources) {
    let drivers = Drivers::new(module);
    let mut instances = HashMap::<&str, Instance>::new();
    for (path, net) in &module.netnames {
        let (scope, own) = split(path);
        if let Some((name, module)) = of_probe(own) {
            let one = |bit: &Bit| u64::from(drivers.origin(*bit) == Bit::Constant('1'));
            let instance = instances.entry(scope).or_default();
            instance.module = module;
            instance
                .values
                .insert(name, net.bits.iter().rev().fold(0, |it, bit| it << 1 | one(bit)));
        }
    }
    let learn = |(path, net): (&String, &NetName)| {
        let (scope, own) = split(path);
        // A generate block has a scope of its own within its module's.
        let mut scopes =
            std::iter::successors(Some(scope), |it| Some(split(it.strip_suffix('.')?).0));
        let instance = scopes.find_map(|scope| instances.get(scope))?;
        let Facts { declared, uses } = facts.get(instance.module)?;
        let declaration = declared.get(own.split('[').next()?)?;
        let mut attributes =
            BTreeMap::from([("src".to_owned(), sources.spell(declaration.name.place))]);
        if declaration.is_output && declaration.is_outermost {
            attributes.insert("is_output".to_owned(), "1".to_owned());
        }
        if !declaration.kind.packed.is_empty() {
            attributes.insert(IS_VECTOR.to_owned(), "1".to_owned());
        }
        let width = |name: &str| Some(module.netnames.get(&format!("{scope}{name}"))?.bits.len());
        let is_scalar = declaration.kind.unpacked.is_empty() || own.ends_with(']');
        let names = match &declaration.kind.members[..] {
            _ if !is_scalar || net.bits.len() > 64 => Vec::new(),
            [] => uses.names_of(own, &instance.values, width),
            members => members.iter().map(|it| &**it).collect(),
        };
        for name in names {
            let value =
                instance.values.get(name).filter(|it| it.unbounded_shr(net.bits.len() as u32) == 0);
            if let Some(value) = value {
                // This is how yosys itself gives an enum's names.
                let key = format!("enum_value_{value:0width$b}", width = net.bits.len());
                attributes.entry(key).or_insert_with(|| name.to_owned());
            }
        }
        Some((path.clone(), attributes, declaration.kind.is_signed && is_scalar))
    };
    let learnt =
        Vec::from_iter(module.netnames.iter().filter(|it| it.1.hide_name == 0).filter_map(learn));
    for (path, attributes, is_signed) in learnt {
        if let Some(net) = module.netnames.get_mut(&path) {
            net.attributes.extend(attributes);
            net.signed |= u8::from(is_signed);
        }
    }
}
