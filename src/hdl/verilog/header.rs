//! What an instance of a module must know of it: its parameters and its ports.

use super::declarations::{Declarations, Sort};
use super::outline::Item;
use super::syntax::{find, is_at, outside_brackets, split_at_commas};
use super::token::Token;
use crate::netlist::Direction;

pub struct Header {
    pub name: String,
    /// Each one's name, and the code of its default.
    pub parameters: Vec<(String, String)>,
    pub ports: Vec<HeaderPort>,
    /// It is a vendor's part that has no Verilog model.
    pub is_primitive: bool,
}

pub struct HeaderPort {
    pub name: String,
    pub direction: Direction,
    /// The code of its two bounds.
    pub range: Option<[String; 2]>,
    /// The code of the value that a model's input has if an instance leaves it out.
    pub default: Option<String>,
}

fn code(tokens: &[Token]) -> String {
    Vec::from_iter(tokens.iter().map(Token::spelling)).join(" ")
}

impl Header {
    pub fn of(item: &Item) -> Self {
        let (tokens, declared) =
            (&item.tokens, Declarations::of(&item.tokens, &Declarations::default()));
        let default = |name: usize| {
            let value = tokens.get(name + 2..find(tokens, name + 1, ", ; )"));
            value.filter(|_| is_at(tokens, name + 1, "=")).map(code)
        };
        let outermost = || declared.all.iter().filter(|it| it.is_outermost);
        let parameters = outermost()
            .filter(|it| it.sort == Sort::Parameter && !tokens[it.statement].is("localparam"))
            .map(|it| (it.name.text.to_string(), default(it.index).unwrap_or_default()));
        let port = |part: &[Token]| {
            let before_value = outside_brackets(part, 0).take_while(|&at| !part[at].is("="));
            let name = before_value.filter_map(|at| part[at].name()).last()?;
            let mut own = outermost().filter(|it| *it.name.text == *name);
            let found = own.find(|it| tokens[it.statement].is_any("input output inout"))?;
            let direction = match &*tokens[found.statement].text {
                "input" => Direction::Input,
                "output" => Direction::Output,
                _ => Direction::InOut,
            };
            let range = found.kind.packed.first().map(|range| {
                let colon = find(range, 0, ":");
                [&range[..colon], range.get(colon + 1..).unwrap_or_default()].map(code)
            });
            Some(HeaderPort {
                name: name.to_owned(),
                direction,
                range,
                default: default(found.index),
            })
        };
        Self {
            name: item.name().map_or(String::new(), |it| it.text.to_string()),
            parameters: parameters.collect(),
            ports: split_at_commas(item.ports()).into_iter().filter_map(port).collect(),
            is_primitive: item.is_primitive(),
        }
    }

    /// The port called `name`, or else one that is so but for letter case.
    pub fn port(&self, name: &str) -> Option<&HeaderPort> {
        let exact = self.ports.iter().find(|it| it.name == name);
        exact.or(self.ports.iter().find(|it| it.name.eq_ignore_ascii_case(name)))
    }

    /// The same for a parameter.
    pub fn parameter(&self, name: &str) -> Option<&(String, String)> {
        let exact = self.parameters.iter().find(|it| it.0 == name);
        exact.or(self.parameters.iter().find(|it| it.0.eq_ignore_ascii_case(name)))
    }
}
