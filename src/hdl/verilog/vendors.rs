//! Fits instances of vendors' IP to the models of it.
//!
//! The vendors' tools take names in any letter case, give inputs defaults, and know hundreds of
//! parameters that change nothing here. So each instance is spelled as its model is and gets all its
//! inputs, and each model gets the further parameters that its instances set.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::header::Header;
use super::outline::Item;
use super::syntax::{Edits, closing, find, is_at, name_at, outside_brackets, quote, selects};
use super::token::{Kind, Token, is_simple};
use crate::hdl::sources::{Origin, Sources};
use crate::netlist::Direction;

/// The default of a parameter that a model does not know.
pub const UNSET: &str = "(unset)";

/// Of the modules with one name, keeps those that a vendor's tool would build. `entities` are the
/// design's VHDL, in lower case.
pub fn choose(items: &mut Vec<Item>, entities: &HashSet<String>, sources: &Sources) {
    let name = |item: &Item| Some(item.name().filter(|_| item.is_module())?.text.to_lowercase());
    let origin = |item: &Item| sources.files[item.file].origin;
    items.retain(|item| {
        !(item.is_module() && sources.files[item.file].is_stub() && item.is_hollow())
    });
    let mut best =
        HashMap::<String, Origin>::from_iter(entities.iter().map(|it| (it.clone(), Origin::User)));
    for (name, item) in items.iter().filter_map(|it| Some((name(it)?, it))) {
        let known = best.entry(name).or_insert(origin(item));
        *known = origin(item).max(*known);
    }
    let outranked_by = |item: &Item| Some(best[&name(item)?]).filter(|it| *it > origin(item));
    // All else in a file that Vivado made for a core belongs to that core.
    let of_cores = items.iter().filter(|it| outranked_by(it) == Some(Origin::Configured));
    let of_cores = HashSet::<usize>::from_iter(
        of_cores.filter(|it| origin(it) == Origin::User).map(|it| it.file),
    );
    items.retain(|item| outranked_by(item).is_none() && !of_cores.contains(&item.file));
}

/// A model, and the parameters that its instances set and it does not declare.
struct Model {
    header: Header,
    further: BTreeSet<String>,
}

pub fn fit(items: &mut [Item]) {
    let is_model = |item: &Item| item.is_model && item.is_module();
    let headers = items.iter().filter(|it| is_model(it)).map(Header::of);
    let models = headers
        .map(|header| (header.name.to_lowercase(), Model { header, further: BTreeSet::new() }));
    let mut models = HashMap::from_iter(models);
    if models.is_empty() {
        return;
    }
    for item in items.iter_mut().filter(|it| it.is_module()) {
        item.tokens = with_fitted_instances(&item.tokens, &mut models);
    }
    for item in items.iter_mut().filter(|it| is_model(it)) {
        item.tokens =
            with_full_header(&item.tokens, &models[&item.tokens[1].text.to_lowercase()].further);
    }
}

/// A model with the `further` parameters, and without its inputs' defaults.
fn with_full_header(tokens: &[Token], further: &BTreeSet<String>) -> Vec<Token> {
    let (mut edits, has_list) = (Edits::default(), is_at(tokens, 2, "#"));
    let declarations =
        Vec::from_iter(further.iter().map(|it| format!("parameter \\{it} = \"{UNSET}\"")));
    let ports = if has_list { closing(tokens, 3) + 1 } else { 2 };
    match declarations.join(", ") {
        code if code.is_empty() => {}
        code if has_list => edits.insert(ports - 1, quote(&tokens[1], &format!(", {code}"), &[])),
        code => edits.insert(ports, quote(&tokens[1], &format!("#({code})"), &[])),
    }
    for part in parts(tokens, ports) {
        edits.replace(find(tokens, part.start, "=").min(part.end)..part.end, Vec::new());
    }
    edits.apply(tokens)
}

/// What lies between the commas in the brackets that open at `open`.
fn parts(tokens: &[Token], open: usize) -> Vec<Range<usize>> {
    let (close, mut start) = (closing(tokens, open), open + 1);
    let commas = outside_brackets(tokens, start)
        .take_while(|&at| at < close)
        .filter(|&at| tokens[at].is(","));
    let parts = commas.chain([close]).map(|end| std::mem::replace(&mut start, end + 1)..end);
    parts.filter(|it| !it.is_empty()).collect()
}

fn renamed(token: &Token, name: &str) -> Vec<Token> {
    vec![Token { text: name.into(), kind: Kind::Name, ..token.clone() }]
}

fn with_fitted_instances(tokens: &[Token], models: &mut HashMap<String, Model>) -> Vec<Token> {
    let (mut edits, mut instances) = (Edits::default(), HashMap::new());
    for (at, token) in tokens.iter().enumerate().skip(2) {
        let Some(key) = token.name().map(str::to_lowercase) else { continue };
        let Some(model) = models.get_mut(&key) else { continue };
        let has_list = is_at(tokens, at + 1, "#") && is_at(tokens, at + 2, "(");
        let mut next = if has_list { closing(tokens, at + 2) + 1 } else { at + 1 };
        let mut is_instance = false;
        while let Some(name) = name_at(tokens, next)
            && let open = selects(tokens, next + 1).1
            && is_at(tokens, open, "(")
        {
            is_instance = true;
            instances.insert(name, key.clone());
            model.fit_ports(tokens, open, &mut edits);
            next = closing(tokens, open) + 1;
            if !is_at(tokens, next, ",") {
                break;
            }
            next += 1;
        }
        if is_instance {
            edits.replace(at..at + 1, renamed(token, &model.header.name));
            let list = if has_list { parts(tokens, at + 2) } else { Vec::new() };
            for part in list.into_iter().filter(|it| tokens[it.start].is(".") && it.len() > 3) {
                model.fit_parameter(
                    tokens,
                    part.start + 1,
                    part.start + 3..part.end - 1,
                    &mut edits,
                );
            }
        }
    }
    for start in (0..tokens.len()).filter(|&at| tokens[at].is("defparam")) {
        let mut at = start;
        while is_at(tokens, at, "defparam ,") {
            let end = find(tokens, at + 1, ", ;");
            if let Some(model) =
                name_at(tokens, at + 1).and_then(|it| models.get_mut(instances.get(it)?))
                && is_at(tokens, at + 4, "=")
            {
                model.fit_parameter(tokens, at + 3, at + 5..end, &mut edits);
            }
            at = end;
        }
    }
    edits.apply(tokens)
}

impl Model {
    fn fit_parameter(
        &mut self,
        tokens: &[Token],
        name: usize,
        value: Range<usize>,
        edits: &mut Edits,
    ) {
        let Header { name: model, is_primitive, .. } = &self.header;
        let (given, is_intels) = (&*tokens[name].text, model.starts_with(char::is_lowercase));
        let declared = self.header.parameter(given).map(|it| it.0.clone());
        let spelling = declared.clone().unwrap_or(if is_intels {
            given.to_lowercase()
        } else {
            given.to_uppercase()
        });
        edits.replace(name..name + 1, renamed(&tokens[name], &spelling));
        let near = &tokens[name];
        let code = String::from_iter(
            tokens.get(value.clone()).unwrap_or_default().iter().map(|it| &*it.text),
        );
        let is_real = code.parse::<f64>().is_ok() && code.contains(['.', 'e', 'E']);
        let text = tokens.get(value.start).and_then(Token::string).filter(|_| value.len() == 1);
        if *is_primitive && is_real {
            // slang passes no real to a module that it does not elaborate.
            let real = code.parse::<f64>().unwrap_or_default();
            edits.replace(value, quote(near, &format!("\"{real:.6}\""), &[]));
        } else if let Some(text) =
            text.filter(|_| !is_primitive && !spelling.to_lowercase().ends_with("file"))
        {
            // The LPM takes a number as a string too.
            let is_number = model.starts_with("lpm_") && text.parse::<u64>().is_ok();
            let code = if is_number {
                format!("64'd{text}")
            } else {
                format!("\"{}\"", text.to_uppercase())
            };
            if !model.starts_with("gatecade") {
                edits.replace(value, quote(near, &code, &[]));
            }
        }
        if declared.is_none() && is_simple(&spelling) {
            self.further.insert(spelling);
        }
    }

    fn fit_ports(&self, tokens: &[Token], open: usize, edits: &mut Edits) {
        let (list, close, near) = (parts(tokens, open), closing(tokens, open), &tokens[open]);
        let ports = &self.header.ports;
        let is_by_name = list.first().is_none_or(|it| tokens[it.start].is("."));
        let (mut connected, mut missing) = (HashSet::new(), Vec::from_iter(ports));
        if !is_by_name {
            connected.extend(missing.drain(..list.len().min(ports.len())).map(|it| &*it.name));
        }
        let mut open_ones = Vec::new();
        for part in list.iter().filter(|_| is_by_name) {
            let Some(name) = tokens.get(part.start + 1) else { continue };
            if name.is("*") {
                return;
            }
            let Some(port) = self.header.port(&name.text) else { continue };
            edits.replace(part.start + 1..part.start + 2, renamed(name, &port.name));
            missing.retain(|it| it.name != port.name);
            if part.len() == 4 {
                open_ones.push((port, part.end - 1));
            } else {
                connected.insert(&*port.name);
            }
        }
        let default = |port: &super::header::HeaderPort| match port.name.strip_prefix("has_") {
            Some(other) => u8::from(connected.contains(other)).to_string(),
            None => port.default.clone().unwrap_or("0".to_owned()),
        };
        for (port, at) in open_ones.into_iter().filter(|it| it.0.direction == Direction::Input) {
            edits.insert(at, quote(near, &default(port), &[]));
        }
        let mut comma = if list.is_empty() { "" } else { "," };
        for port in missing {
            let value =
                if port.direction == Direction::Input { default(port) } else { String::new() };
            let code = if is_by_name {
                format!("{comma} .\\{} ({value})", port.name)
            } else {
                format!(", {value}")
            };
            edits.insert(close, quote(near, &code, &[]));
            comma = ",";
        }
    }
}
