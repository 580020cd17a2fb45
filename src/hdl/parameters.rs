//! Values that the user gives to the parameters of the top module, or the generics of the top entity.

use std::fmt;
use std::str::FromStr;

use crate::error::nearest;

/// As in `--param WIDTH=4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// In any letter case.
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(i64),
    Boolean(bool),
}

impl Parameter {
    pub fn number(name: &str, value: i64) -> Self {
        Self { name: name.to_owned(), value: Value::Number(value) }
    }

    /// The place of its name among those that are `declared`; or else a message and its help.
    /// `noun` is the language's word for it.
    pub(super) fn find(&self, declared: &[&str], noun: &str) -> Result<usize, (String, String)> {
        let exact = declared.iter().position(|it| *it == self.name);
        exact.or(declared.iter().position(|it| it.eq_ignore_ascii_case(&self.name))).ok_or_else(
            || {
                let help = match nearest(&self.name, declared.iter().copied()) {
                    Some(guess) => format!("did you mean `{guess}`?"),
                    None if declared.is_empty() => {
                        format!("declare it as a {noun}, so that it can be set")
                    }
                    None => {
                        format!("declare it as a {noun}, or set one of: {}", declared.join(", "))
                    }
                };
                (format!("the top has no {noun} `{}`", self.name), help)
            },
        )
    }
}

impl FromStr for Parameter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as WIDTH=4")?;
        let value = value.trim().replace('_', "").to_lowercase();
        let number = match value.split_at_checked(2) {
            Some(("0x", digits)) => i64::from_str_radix(digits, 16),
            Some(("0b", digits)) => i64::from_str_radix(digits, 2),
            _ => value.parse(),
        };
        let value = number.map(Value::Number).or(value.parse().map(Value::Boolean));
        let value = value
            .map_err(|_| "the value is a whole number in decimal, 0x or 0b, or true or false")?;
        Ok(Self { name: name.trim().to_owned(), value })
    }
}

/// As VHDL writes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Boolean(truth) => truth.fmt(f),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
