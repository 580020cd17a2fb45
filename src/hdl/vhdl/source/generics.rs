//! Gives the top entity the generics that an instance of it in Verilog sets.

use std::ops::Range;

use super::copy::Editor;
use crate::hdl::ip::Setting;

impl Editor<'_> {
    /// Writes the values that a Verilog instance gives the top's generics, as their defaults.
    pub(super) fn set_generics(&mut self) -> crate::Result<()> {
        let (design, file) = (self.design, self.file);
        let declarations = file.clause("generic", design.top.token, "end", ";");
        let names =
            declarations.iter().flat_map(|it| file.declared(it.start).map(move |name| (name, it)));
        let names = Vec::from_iter(names.filter(|it| file.text(it.0) != "constant"));
        let mut values = vec![None; names.len()];
        for (name, value) in design.generics {
            let is_it = |&at: &usize| {
                file.text(names[at].0).eq_ignore_ascii_case(name) || *name == format!("${}", at + 1)
            };
            let Some(at) = (0..names.len()).find(is_it) else {
                let message = format!(
                    "an instance sets `{}`, which is no generic of this entity",
                    crate::tools::harmless(name)
                );
                return Err(design
                    .error(design.top, &message, "declare it, or leave it out")
                    .into());
            };
            values[at] = Some(value);
        }
        if let (Some(first), Some(last), false) =
            (declarations.first(), declarations.last(), design.generics.is_empty())
        {
            let declare = |(&(name, whole), value): (&(usize, &Range<usize>), Option<&Setting>)| {
                let subtype = file.find(name, &[":"]) + 1..file.find(name, &[":=", ";"]);
                let default = match value {
                    Some(value) => format!(
                        ":= {}",
                        literal(value, file.text(file.last_of_name(subtype.start)))
                    ),
                    None => file.code(subtype.end..whole.end),
                };
                format!("{} : {} {default}", file.spelling(name), file.code(subtype))
            };
            self.replace(
                first.start..last.end,
                &Vec::from_iter(names.iter().zip(values).map(declare)).join("; "),
            );
        }
        Ok(())
    }
}

/// `value` as VHDL writes it for the type `mark`.
fn literal(value: &Setting, mark: &str) -> String {
    let number = value.number().unwrap_or_default();
    match (mark, value) {
        ("string", _) => Setting::Text(value.text()).to_string(),
        ("boolean", _) => (number != 0.0 || value.text().eq_ignore_ascii_case("true")).to_string(),
        ("real", _) => format!("{number:.6}"),
        ("std_logic" | "std_ulogic" | "bit", _) => format!("'{}'", u8::from(number != 0.0)),
        (_, Setting::Bits(digits)) if mark.ends_with("vector") || mark.ends_with("signed") => {
            format!("\"{digits}\"")
        }
        (_, Setting::Bits(digits)) if digits.len() != 32 => {
            crate::hdl::json::binary(digits).to_string()
        }
        _ => format!("{number:.0}"),
    }
}
