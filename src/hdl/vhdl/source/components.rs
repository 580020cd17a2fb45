//! Lets VHDL use Verilog modules and vendors' IP.
//!
//! GHDL leaves an instance of a component that has no entity in its netlist, but without the values
//! of its generics. So the copy gives such a component a further input for each generic, whose
//! default is that generic. An instance that has no component gets one, made from the Verilog.

use std::ops::Range;

use super::copy::Editor;
use super::tokens::Kind;
use super::{Design, File, Place, UnitKind};
use crate::hdl::verilog::Header;
use crate::netlist::Direction;

/// How the name of such an input begins. A letter for the type, `_` and the generic's name follow:
/// `s` for a string, `r` and `m` for a real's whole part and its millionths, and `v` for bits.
pub const GENERIC: &str = "gatecade_generic_";
/// How the name of a component that has been made begins. A number, `_` and the module's name follow.
pub const COMPONENT: &str = "gatecade_component_";

impl Design<'_> {
    /// The name of the unit in each instance that has neither a design unit nor a component.
    pub fn undeclared(&self) -> impl Iterator<Item = Place> {
        self.files.iter().enumerate().flat_map(move |(index, file)| {
            let units = (0..file.tokens.len()).filter_map(|label| file.instantiated(label));
            units
                .filter(move |&at| self.is_undeclared(file, at))
                .map(move |token| Place { file: index, token })
        })
    }

    fn is_undeclared(&self, file: &File, unit: usize) -> bool {
        let name = file.text(unit);
        let has_unit = |it: &&File| it.units.iter().any(|unit| it.text(unit.name) == name);
        let has_component = |it: &&File| {
            (1..it.tokens.len()).any(|at| it.declares_component(at) && it.text(at + 1) == name)
        };
        let is_direct = file.text(unit.saturating_sub(3)) == "entity";
        // A component in another file can be seen only if that file has a package.
        let visible = self.files.iter().filter(|it| {
            it.alias == file.alias || it.units.iter().any(|it| it.kind == UnitKind::Package)
        });
        !self.files.iter().any(has_unit) && (is_direct || !{ visible }.any(has_component))
    }

    /// The Verilog module that is called `name`, in any letter case.
    pub fn module(&self, name: &str) -> Option<&Header> {
        self.modules.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }
}

impl File<'_> {
    fn declares_component(&self, at: usize) -> bool {
        self.text(at) == "component" && !matches!(self.text(at - 1), "end" | ":")
    }

    /// The parts of the `generic` or `port` clause or map that `keyword` names, before `end`.
    pub(super) fn clause(
        &self,
        keyword: &str,
        start: usize,
        end: &str,
        separator: &str,
    ) -> Vec<Range<usize>> {
        let at = self.find(start, &[keyword, end]);
        let open = at + 1 + usize::from(self.text(at + 1) == "map");
        if self.text(at) == keyword && self.text(open) == "(" {
            self.list(open + 1, separator)
        } else {
            Vec::new()
        }
    }
}

/// The declarations of the inputs that carry the generic `name`, whose type is `mark`.
fn carriers(name: &str, mark: &str, is_primitive: bool) -> String {
    let port = |letter: char, kind: &str, value: &str| {
        format!("; {GENERIC}{letter}_{name} : in {kind} := {value}")
    };
    match mark {
        "time" => String::new(),
        "string" => port('s', &format!("string(1 to {name}'length)"), name),
        // A primitive's truth values are strings in Verilog.
        "boolean" if is_primitive => port('t', mark, name),
        "real" => {
            let millionths = format!("integer(({name} - real(integer({name}))) * 1.0e6)");
            port('r', "integer", &format!("integer({name})")) + &port('m', "integer", &millionths)
        }
        "natural" | "positive" => port('v', "integer", name),
        _ if mark.ends_with("vector") || mark.ends_with("signed") => {
            port('v', &format!("{mark}({name}'range)"), name)
        }
        _ => port('v', mark, name),
    }
}

/// Whether `code` is a sum of numbers and of parameters that are whole numbers, as VHDL writes it too.
fn is_plain(code: &str, header: &Header) -> bool {
    let is_number = |word: &str| word.parse::<i32>().is_ok();
    let is_term =
        |word: &str| is_number(word) || header.parameter(word).is_some_and(|it| is_number(&it.1));
    code.split(' ').all(|word| matches!(word, "+" | "-" | "*" | "/" | "(" | ")") || is_term(word))
}

impl Editor<'_> {
    pub(super) fn carry_generics(&mut self) {
        let (design, file) = (self.design, self.file);
        for at in (1..file.tokens.len()).filter(|&at| file.declares_component(at)) {
            let name = file.text(at + 1);
            let Some(header) = design.module(name).filter(|_| design.primary_unit(name).is_none())
            else {
                continue;
            };
            let Some(last) = file.clause("port", at, "end", ";").pop() else { continue };
            for generic in file.clause("generic", at, "end", ";") {
                let mark = file.text(file.last_of_name(file.find(generic.start, &[":"]) + 1));
                let mark = if mark == "in" {
                    file.text(file.find(generic.start, &[":"]) + 2)
                } else {
                    mark
                };
                for name in file
                    .declared(generic.start)
                    .map(|it| file.text(it))
                    .filter(|it| *it != "constant")
                {
                    self.append(last.end - 1, &carriers(name, mark, header.is_primitive));
                }
            }
        }
    }

    pub(super) fn declare_components(&mut self) {
        let (design, file) = (self.design, self.file);
        for label in 0..file.tokens.len() {
            let Some(unit) = file.instantiated(label) else { continue };
            let Some(header) = design.module(file.text(unit)) else { continue };
            let Some(architecture) =
                file.unit_of(label).filter(|_| design.is_undeclared(file, unit))
            else {
                continue;
            };
            let name = format!("{COMPONENT}{label}_{}", file.text(unit));
            let declaration =
                format!(" component {name} {} end component;", self.interface(label, unit, header));
            self.append(file.own_begin(architecture.body.clone()) - 1, &declaration);
            self.replace(
                label + 2..file.find(unit, &["generic", "port", ";"]),
                &format!(" {name} "),
            );
        }
    }

    /// AMD's own macros give a LUT its contents in an attribute, and hide the generic from synthesis.
    pub(super) fn map_init_attributes(&mut self) {
        for label in 0..self.file.tokens.len() {
            if let Some((unit, digits)) = self.init_attribute(label) {
                self.append(unit, &format!(" generic map (init => x{digits})"));
            }
        }
    }

    /// The token that names the unit of the instance at `label`, and the string of its `INIT`
    /// attribute, if it is a model with such a parameter and has no generic map.
    fn init_attribute(&self, label: usize) -> Option<(usize, &str)> {
        let file = self.file;
        let unit = file.instantiated(label).filter(|&unit| file.text(unit + 1) == "port")?;
        self.design.module(file.text(unit))?.parameter("init")?;
        let is_own = |&at: &usize| {
            let is_named = |name| [file.text(label), "all", "others"].contains(&file.text(name));
            file.texts(at) == ["attribute", "init", "of"] && file.declared(at + 3).any(is_named)
        };
        let attribute = (file.unit_of(label)?.body.start..label).rfind(is_own)?;
        Some((unit, file.spelling(file.find(attribute, &["is"]) + 1)))
    }

    /// The clauses of a component for the instance of `header` at `label`, whose unit is named at `unit`.
    fn interface(&self, label: usize, unit: usize, header: &Header) -> String {
        let file = self.file;
        // Each formal, if it is named, and the actual.
        let associations = |keyword| {
            let split = |part: Range<usize>| match file.find(part.start, &["=>", ","]) {
                arrow if arrow < part.end => (Some(file.text(part.start)), arrow + 1..part.end),
                _ => (None, part),
            };
            file.clause(keyword, unit, ";", ",").into_iter().map(split).enumerate()
        };
        let (mut generics, mut ports, mut carried) = (Vec::new(), Vec::new(), String::new());
        let mut given = Vec::new();
        for (position, (formal, actual)) in associations("generic") {
            let Some(name) = formal.or(header.parameters.get(position).map(|it| &*it.0)) else {
                continue;
            };
            let default = header.parameter(name).map_or("", |it| &it.1);
            let mark = self.type_of(actual, default, header.name.starts_with("SB_"));
            generics.push(format!("{name} : {mark}"));
            carried += &carriers(name, mark, header.is_primitive);
            given.push(name);
        }
        if self.init_attribute(label).is_some() {
            generics.push("init : bit_vector".to_owned());
            carried += &carriers("init", "bit_vector", false);
        }
        let mut connected = Vec::new();
        for (position, (formal, _)) in associations("port") {
            let port = formal.map_or(header.ports.get(position), |it| header.port(it));
            let Some(port) = port.filter(|it| !connected.contains(&&it.name)) else { continue };
            connected.push(&port.name);
            let kind = match (&port.range, &*port.name) {
                (None, _) => "ieee.std_logic_1164.std_logic".to_owned(),
                // How many clocks Intel's PLLs have depends on the chip.
                (_, "clk" | "outclk") if header.is_primitive => {
                    "ieee.std_logic_1164.std_logic_vector".to_owned()
                }
                (Some([left, right]), _) if is_plain(left, header) && is_plain(right, header) => {
                    for (name, default) in
                        format!("{left} {right}").split(' ').filter_map(|it| header.parameter(it))
                    {
                        if !given.iter().any(|it| it.eq_ignore_ascii_case(name)) {
                            generics.push(format!("{name} : integer := {default}"));
                            given.push(name);
                        }
                    }
                    let way = if left == "0" && right != "0" { "to" } else { "downto" };
                    format!("ieee.std_logic_1164.std_logic_vector({left} {way} {right})")
                }
                _ => "ieee.std_logic_1164.std_logic_vector".to_owned(),
            };
            let mode = match port.direction {
                Direction::Input => "in",
                Direction::Output => "out",
                Direction::InOut => "inout",
            };
            ports.push(format!("{} : {mode} {kind}", port.name));
        }
        let generics = if generics.is_empty() {
            String::new()
        } else {
            format!("generic ({});", generics.join("; "))
        };
        format!("{generics} port ({}{carried});", ports.join("; "))
    }

    /// The type of a generic, from its `actual` and from the Verilog's `default`.
    /// `may_be_bits` says that a string of zeros and ones is a vector, though there is no default.
    fn type_of(&self, actual: Range<usize>, default: &str, may_be_bits: bool) -> &'static str {
        const BITS: &str = "ieee.std_logic_1164.std_logic_vector";
        let file = self.file;
        // A constant is judged by its own declaration.
        let declared = (0..actual.start)
            .rfind(|&at| actual.len() == 1 && file.texts(at) == [file.text(actual.start), ":"]);
        let mark = declared.map_or("", |at| file.text(at + 2));
        let marks = [
            "integer",
            "natural",
            "positive",
            "real",
            "string",
            "boolean",
            "std_logic_vector",
            "std_logic",
            "bit_vector",
            "unsigned",
        ];
        if let Some(mark) = marks.into_iter().find(|it| *it == mark) {
            return mark;
        }
        let (first, last) = (file.text(actual.start), file.text(actual.end - 1));
        let is_bits = last.trim_matches('"').bytes().all(|it| b"01".contains(&it));
        let is_number = |at: usize| {
            file.tokens[at].kind == Kind::Word
                && file.text(at).starts_with(|c: char| c.is_ascii_digit())
        };
        match first {
            "true" | "false" => "boolean",
            "x" | "b" | "o" if last.starts_with('"') => BITS,
            _ if first.starts_with('\'') => "ieee.std_logic_1164.std_logic",
            _ if first.starts_with('"')
                && is_bits
                && (may_be_bits && default.is_empty()
                    || !default.is_empty() && !default.starts_with('"')) =>
            {
                BITS
            }
            _ if first.starts_with('"') || default.starts_with('"') && !is_number(actual.start) => {
                "string"
            }
            _ if actual.clone().any(|at| is_number(at) && file.text(at + 1) == ".")
                && first != "integer" =>
            {
                "real"
            }
            _ => "integer",
        }
    }
}
