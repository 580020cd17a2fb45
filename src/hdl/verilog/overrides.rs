//! Writes the user's values into the top module, in place of its parameters' own.

use super::declarations::{Declarations, Sort};
use super::outline::Item;
use super::syntax::{Edits, find, is_at, quote};
use super::token::Token;
use crate::Result;
use crate::hdl::parameters::{Parameter, Value};
use crate::hdl::sources::Sources;

/// The tokens of `top`, with `parameter` set.
pub fn apply(top: &Item, parameter: &Parameter, sources: &Sources) -> Result<Vec<Token>> {
    let tokens = &top.tokens;
    let mut declared = Declarations::of(tokens, &Declarations::default()).all;
    declared.retain(|it| {
        it.sort == Sort::Parameter && it.is_outermost && !tokens[it.statement].is("localparam")
    });
    let names = Vec::from_iter(declared.iter().map(|it| &*it.name.text));
    let found = parameter.find(&names, "parameter").map_err(|(message, help)| {
        sources.error_in(top.name().unwrap_or(&tokens[0]).place, &message, &help)
    })?;
    let value = match parameter.value {
        Value::Boolean(truth) => format!("= {}", u8::from(truth)),
        Value::Number(number) if i32::try_from(number).is_ok() => format!("= {number}"),
        Value::Number(number) => format!("= 64'sh{number:x}"),
    };
    let name = declared[found].index;
    let end = if is_at(tokens, name + 1, "=") { find(tokens, name + 1, ", ; )") } else { name + 1 };
    let mut edits = Edits::default();
    edits.replace(name + 1..end, quote(&tokens[name], &value, &[]));
    Ok(edits.apply(tokens))
}
