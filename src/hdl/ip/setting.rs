//! The value of one parameter of an instance.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// In binary, highest bit first. One of 32 bits is an integer, and has a sign.
    Bits(String),
    Real(f64),
    Text(String),
}

impl Setting {
    /// Reads a parameter of yosys's JSON. A real is a string there, and a string that looks like
    /// bits has a space after it.
    pub fn of_json(value: &str) -> Self {
        let is_bits = |text: &str| text.bytes().all(|it| b"01xz".contains(&it));
        match value.parse() {
            _ if !value.is_empty() && is_bits(value) => Self::Bits(value.replace(['x', 'z'], "0")),
            Ok(real) if value.contains('.') => Self::Real(real),
            _ if is_bits(value.trim_end()) => Self::Text(value.trim_end().to_owned()),
            _ => Self::Text(value.to_owned()),
        }
    }

    /// The number, or the one with which the text begins, as in `"25.0 MHz"`.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Bits(digits) if digits.len() == 32 => {
                Some(u32::from_str_radix(digits, 2).ok()?.cast_signed().into())
            }
            Self::Bits(digits) if self.text().len() < 2 => {
                Some(u64::from_str_radix(digits, 2).ok()? as f64)
            }
            Self::Real(real) => Some(*real),
            _ => self.text().trim_end_matches(|c: char| !c.is_ascii_digit()).trim().parse().ok(),
        }
    }

    /// A string that has passed through an expression is only bits by now, and is read back.
    /// Bits that spell nothing give nothing.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Real(real) => real.to_string(),
            Self::Bits(digits) => {
                let bytes = crate::hdl::json::binary(digits).to_bytes_be();
                let is_text =
                    digits.len() % 8 == 0 && bytes.iter().all(|it| (b' '..=b'~').contains(it));
                if is_text { bytes.into_iter().map(char::from).collect() } else { String::new() }
            }
        }
    }
}

/// As Verilog writes it.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bits(digits) if digits.len() == 32 => self.number().unwrap_or_default().fmt(f),
            Self::Bits(digits) => write!(f, "{}'b{digits}", digits.len()),
            Self::Real(real) => write!(f, "{real:?}"),
            Self::Text(text) => {
                let text =
                    text.replace('\\', "/").replace(|c: char| c == '"' || c.is_control(), "");
                write!(f, "\"{text}\"")
            }
        }
    }
}
