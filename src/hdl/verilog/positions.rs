//! Finds an instance that lists its ports by position and leaves some out.
//!
//! That is legal, but one that is forgotten in the middle moves each later signal to the wrong port.

use super::outline::Outline;
use super::syntax::{closing, is_at, name_at, split_at_commas};
use super::token::Token;
use crate::Diagnostic;
use crate::hdl::sources::Sources;

/// A warning for each such instance among the `tokens` of a module.
pub fn short_lists(tokens: &[Token], outline: &Outline, sources: &Sources) -> Vec<Diagnostic> {
    let warning = |at: usize| {
        let has_parameters = is_at(tokens, at + 1, "#") && is_at(tokens, at + 2, "(");
        let label = if has_parameters { closing(tokens, at + 2) + 1 } else { at + 1 };
        let (module, instance) = (name_at(tokens, at)?, name_at(tokens, label)?);
        if !is_at(tokens, label + 1, "(") || is_at(tokens, label + 2, ". .* )") {
            return None;
        }
        let list = tokens.get(label + 2..closing(tokens, label + 1))?;
        let (given, ports) = (split_at_commas(list).len(), outline.header(module)?.ports);
        let left_out = ports.get(given)?;
        let (place, count) = (tokens[label].place, ports.len());
        Some(sources.files[place.file].source.warning(
            place.start..place.end,
            &format!("`{instance}` lists {given} of the {count} ports of `{module}`, so `{}` is left open", left_out.name),
            "if one is missing earlier, each later signal is on the wrong port; connect them by name, as in `.port(signal)`",
        ))
    };
    (2..tokens.len()).filter_map(warning).collect()
}
