//! Cuts files into modules, packages and what lies between them, and picks those that a top needs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::declarations::Declarations;
use super::header::Header;
use super::preprocess::Preprocessor;
use super::syntax::{Edits, after_label, closing, find, is_at, is_same, name_at, quote, selects};
use super::token::{Kind, Token, is_simple, lex};
use super::vendors;
use crate::hdl::sources::{Origin, Sources};
use crate::hdl::top::Unit;
use crate::{Diagnostic, Result};

const OPENERS: &str = "module macromodule interface package program primitive";

/// A module, a package or the like; or else the code between two of them.
#[derive(Clone)]
pub struct Item {
    pub tokens: Vec<Token>,
    /// The file that was being expanded. The tokens may be from one that it includes.
    pub file: usize,
    /// It is one of Gatecade's models of vendors' IP.
    pub is_model: bool,
    /// Why it cannot be read.
    fault: Option<Diagnostic>,
}

impl Item {
    pub fn is(&self, keyword: &str) -> bool {
        is_at(&self.tokens, 0, keyword)
    }

    pub fn is_module(&self) -> bool {
        self.is("module macromodule")
    }

    /// Whether it is code outside any module or package.
    pub fn is_loose(&self) -> bool {
        !self.is(OPENERS)
    }

    pub fn name(&self) -> Option<&Token> {
        let name = self.tokens.iter().skip(1).find(|it| !it.is_any("automatic static"));
        name.filter(|it| it.kind == Kind::Name && !self.is_loose())
    }

    /// Whether it is a module that only declares its ports.
    pub fn is_hollow(&self) -> bool {
        let has_logic =
            self.tokens.iter().any(|it| it.is_any("assign always always_comb always_ff initial"));
        !has_logic && self.instances().next().is_none()
    }

    /// Whether it is a vendor's part that stays a cell of the netlist.
    pub fn is_primitive(&self) -> bool {
        self.is_model && is_at(&self.tokens, find(&self.tokens, 0, ";") + 1, "endmodule")
    }

    /// What lies between the brackets of a module's list of ports.
    pub fn ports(&self) -> &[Token] {
        let tokens = &self.tokens;
        let mut at = find(tokens, 0, "( ; import");
        while is_at(tokens, at, "import") || is_at(tokens, at - 1, "#") {
            let end = if is_at(tokens, at, "import") {
                find(tokens, at, ";")
            } else {
                closing(tokens, at)
            };
            at = find(tokens, end + 1, "( ; import");
        }
        let ports = tokens.get(at + 1..closing(tokens, at)).filter(|_| is_at(tokens, at, "("));
        ports.unwrap_or_default()
    }

    /// The names of the modules that it has instances of.
    fn instances(&self) -> impl Iterator<Item = &str> {
        let tokens = &self.tokens;
        let is_instance = |&at: &usize| {
            let is_named = name_at(tokens, at + 1).is_some();
            is_at(tokens, at + 1, "#") || is_named && is_at(tokens, selects(tokens, at + 2).1, "(")
        };
        let places = (2..tokens.len()).filter(|&at| tokens[at].kind == Kind::Name);
        places.filter(is_instance).map(|at| &*tokens[at].text)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(Token::name)
    }
}

/// All the Verilog of a design.
pub struct Outline {
    items: Vec<Item>,
    /// The modules of the models, as they are written. Their inputs have defaults.
    models: Vec<Item>,
    /// The names of the design's VHDL entities, in lower case.
    entities: HashSet<String>,
}

impl Outline {
    pub fn of(sources: &mut Sources) -> Self {
        let own =
            (0..sources.files.len()).filter(|&it| matches!(sources.files[it].language, "v" | "sv"));
        let own =
            Vec::from_iter(own.map(|file| (file, lex(&sources.files[file].source.text, file))));
        let mut named = HashSet::new();
        for pair in own.iter().flat_map(|it| it.1.windows(2)) {
            if let Some(name) = pair[1].string().filter(|_| &*pair[0].text == "include") {
                named.extend(sources.named_by(pair[1].place, name).ok());
            }
        }
        // Macros must come before their uses. A file that another names is read where it is
        // included, and by itself only if it has a module and the `include was not active.
        let has = |tokens: &[Token], word: &str| tokens.iter().any(|it| &*it.text == word);
        let mut order = Vec::from_iter(own.iter().map(|(file, tokens)| {
            (named.contains(file), has(tokens, "module"), *file, has(tokens, "package"))
        }));
        order.sort_unstable();
        let (mut preprocessor, mut items) = (Preprocessor::new(sources), Vec::new());
        for (is_named, has_module, file, has_package) in order {
            if !is_named || (has_module || has_package) && !preprocessor.included.contains(&file) {
                items.extend(split(&without_attributes(&preprocessor.expand_file(file)), file));
            }
        }
        let faults = preprocessor.faults;
        for item in &mut items {
            let fault =
                |it: &Token| if let Kind::Fault(index) = it.kind { Some(index) } else { None };
            let fault = item.tokens.iter().find_map(fault).map(|index| faults[index].clone());
            item.fault = fault.or_else(|| unfinished(sources, item));
            item.is_model = sources.files[item.file].origin == Origin::Model;
        }
        let entities =
            crate::hdl::vhdl::units(sources).into_iter().map(|it| it.name.to_lowercase());
        let entities = HashSet::from_iter(entities);
        vendors::choose(&mut items, &entities, sources);
        let modules = items.iter().filter(|it| it.is_module()).filter_map(Item::name);
        let modules = HashSet::from_iter(modules.map(|it| it.text.clone()));
        for item in items.iter_mut().filter(|it| it.is_module()) {
            item.tokens = with_named_instances(&item.tokens, &modules);
        }
        let models = items.iter().filter(|it| it.is_model).cloned().collect();
        vendors::fit(&mut items);
        Self { items, models, entities }
    }

    /// The module `name`, or else one that is called so but for letter case.
    pub fn header(&self, name: &str) -> Option<Header> {
        let modules = || self.models.iter().chain(&self.items).filter(|it| it.is_module());
        let exact = modules().find(|it| it.name().is_some_and(|it| *it.text == *name));
        let alike =
            || modules().find(|it| it.name().is_some_and(|it| it.text.eq_ignore_ascii_case(name)));
        exact.or_else(alike).map(Header::of)
    }

    /// The VHDL entities of which `items` have instances, as those spell them.
    pub fn entities_in(&self, items: &[Item]) -> Vec<String> {
        let is_module =
            |name: &str| items.iter().any(|it| it.name().is_some_and(|it| *it.text == *name));
        let is_entity =
            |name: &&str| is_simple(name) && self.entities.contains(&name.to_lowercase());
        let names =
            items.iter().flat_map(Item::instances).filter(is_entity).filter(|it| !is_module(it));
        BTreeSet::from_iter(names).into_iter().map(String::from).collect()
    }

    /// The modules that have ports. One without is a testbench.
    pub fn units(&self, sources: &Sources) -> Vec<Unit> {
        let unit = |item: &Item| {
            // The top's name goes into yosys's script.
            let name = item.name().filter(|it| is_simple(&it.text))?.text.to_string();
            let ports =
                Vec::from_iter(item.ports().iter().filter_map(Token::name).map(String::from));
            let instances = item.instances().map(String::from).collect();
            let is_broken = item.fault.is_some();
            (!ports.is_empty()).then_some(Unit {
                name,
                file: item.file,
                is_vhdl: false,
                ports,
                instances,
                is_broken,
            })
        };
        let is_users = |item: &&Item| sources.files[item.file].origin == Origin::User;
        self.items
            .iter()
            .filter(|item| item.is_module())
            .filter(is_users)
            .filter_map(unit)
            .collect()
    }

    /// The first mistake anywhere, which may be why no module was found.
    pub fn first_fault(&self) -> Option<&Diagnostic> {
        self.items.iter().find_map(|item| item.fault.as_ref())
    }

    /// All that the module `top` needs: the packages first, each after those that it uses.
    pub fn needed_by(&self, top: &str, sources: &Sources) -> Result<Vec<Item>> {
        let items = &self.items;
        let is_called = |item: &Item, name: &str| item.name().is_some_and(|it| *it.text == *name);
        let mut needed = Vec::from_iter((0..items.len()).filter(|&it| is_called(&items[it], top)));
        let declared = Vec::from_iter(items.iter().map(|item| {
            let tokens = if item.is_loose() { &item.tokens[..] } else { &[] };
            Declarations::of(tokens, &Declarations::default())
        }));
        let mut done = 0;
        while let Some(user) = needed.get(done).map(|&it| &items[it]) {
            let names: HashSet<&str> = user.names().collect();
            let instances: HashSet<&str> = user.instances().collect();
            for (index, item) in items.iter().enumerate() {
                let is_used = match item.name() {
                    Some(name) if item.is_module() => instances.contains(&*name.text),
                    Some(name) => names.contains(&*name.text),
                    None => {
                        item.is_loose() && item.file == user.file
                            || declared[index].all.iter().any(|it| names.contains(&*it.name.text))
                    }
                };
                if is_used && !needed.contains(&index) {
                    needed.push(index);
                }
            }
            done += 1;
        }
        needed.sort_unstable();
        if let Some(fault) = needed.iter().find_map(|&it| items[it].fault.clone()) {
            return Err(fault.into());
        }
        Ok(packages_first(once_each(needed.iter().map(|&it| &items[it]), sources)?))
    }
}

/// Attributes steer a tool, and some make it build what no simulator shows. `full_case` is kept, as
/// the keyword that makes the same promise.
fn without_attributes(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for at in (0..tokens.len()).filter(|&at| tokens[at].is("(") && is_at(tokens, at + 1, "*")) {
        if !is_at(tokens, at + 2, ")") {
            let end = closing(tokens, at) + 1;
            let is_full = tokens[at..end].iter().any(|it| it.name() == Some("full_case"));
            edits.replace(at..end, quote(&tokens[at], if is_full { "priority" } else { "" }, &[]));
        }
    }
    edits.apply(tokens)
}

/// Vivado takes an instance without a name, as in `decoder(a, y);`. It gets one here.
fn with_named_instances(tokens: &[Token], modules: &HashSet<Rc<str>>) -> Vec<Token> {
    let is_routine = |name: &str| {
        let declared = Declarations::of(tokens, &Declarations::default());
        declared.get(name).is_some()
    };
    let mut edits = Edits::default();
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let Some(name) = token.name().filter(|it| modules.contains(*it)) else { continue };
        let open = if is_at(tokens, at + 1, "#") { closing(tokens, at + 2) + 1 } else { at + 1 };
        if tokens[at - 1].is_any("; end endcase endgenerate")
            && is_at(tokens, open, "(")
            && !is_routine(name)
        {
            let text = format!("{name}_at_{at}").into();
            edits.insert(open, vec![Token { text, ..token.clone() }]);
        }
    }
    edits.apply(tokens)
}

/// The keyword that ends what `opener` starts.
fn closer(opener: &Token) -> String {
    format!("end{}", opener.text.trim_start_matches("macro"))
}

fn split(mut tokens: &[Token], file: usize) -> Vec<Item> {
    let mut items = Vec::new();
    while let Some(first) = tokens.first() {
        let is_opener = first.is_any(OPENERS);
        // `interface` may also be the type of a port.
        let stops =
            if is_opener { format!("module {}", closer(first)) } else { OPENERS.to_owned() };
        let stop = (1..tokens.len()).find(|&at| tokens[at].is_any(&stops)).unwrap_or(tokens.len());
        let is_closed = is_opener && is_at(tokens, stop, &closer(first));
        let (own, rest) =
            tokens.split_at(if is_closed { after_label(tokens, stop + 1) } else { stop });
        items.push(Item { tokens: own.to_vec(), file, is_model: false, fault: None });
        tokens = rest;
    }
    items
}

fn unfinished(sources: &Sources, item: &Item) -> Option<Diagnostic> {
    let first = item.tokens.first().filter(|_| !item.is_loose())?;
    let closer = closer(first);
    let message = format!("this {} has no `{closer}`", first.text);
    (!item.tokens.iter().any(|it| it.is(&closer)))
        .then(|| sources.error_in(first.place, &message, "add one after its last line"))
}

/// Leaves out what two files both include, and a module's exact copy. Any other twin is an error.
fn once_each<'a>(items: impl Iterator<Item = &'a Item>, sources: &Sources) -> Result<Vec<Item>> {
    let (mut kept, mut first_users) = (Vec::<Item>::new(), HashMap::new());
    for mut item in items.cloned() {
        if item.is_loose() {
            item.tokens.retain(|it| *first_users.entry(it.place).or_insert(item.file) == item.file);
        }
        let twin = item.name().and_then(|name| {
            Some((name, kept.iter().find(|it| it.name().is_some_and(|it| it.text == name.text))?))
        });
        match twin {
            Some((_, twin)) if is_same(&twin.tokens, &item.tokens) => {}
            Some((name, twin)) => {
                let place = twin.tokens[0].place;
                let (file, line) = (&sources.files[place.file].source.name, sources.line_of(place));
                let help = format!("the other is at {file}:{line}; remove or rename one of them");
                let message = format!("`{}` is defined twice", name.text);
                return Err(sources.error_in(name.place, &message, &help).into());
            }
            None if item.tokens.is_empty() => {}
            None => kept.push(item),
        }
    }
    Ok(kept)
}

fn packages_first(items: Vec<Item>) -> Vec<Item> {
    let (mut packages, rest): (Vec<Item>, _) = items.into_iter().partition(|it| it.is("package"));
    let mut sorted = Vec::new();
    while !packages.is_empty() {
        let is_ready = |index: usize| {
            let others = packages.iter().enumerate().filter(|it| it.0 != index);
            let mut others = others.filter_map(|it| it.1.name());
            others.all(|other| packages[index].names().all(|name| *name != *other.text))
        };
        let next = (0..packages.len()).find(|&it| is_ready(it)).unwrap_or(0);
        sorted.push(packages.remove(next));
    }
    sorted.extend(rest);
    sorted
}
