//! How a script writes numbers, text and comments.

use num_bigint::BigUint;

// What a refusal says that a step takes.
pub const HEX_BITS: &str = "a hex digit for each four of them, such as 0F";
pub const NAME_AND_NUMBER: &str = "a port's name and a number, such as 12, 0x0C or 0b1100";
pub const QUOTED_TEXT: &str = r#"text in quotes, in which \n ends a line and \x1B is any byte"#;
pub const NAME_AND_LEVELS: &str = "a group's name and up to four hex digits, such as lamps 0F";

// As typed, and as a word processor changes them.
const OPENING: [char; 2] = ['"', '\u{201C}'];
const CLOSING: [char; 2] = ['"', '\u{201D}'];

/// A bit for each of a row of switches or LEDs, and how many digits it was written with.
#[derive(Clone, Copy, Debug)]
pub struct Hex {
    pub value: u64,
    pub digits: usize,
}

impl Hex {
    pub fn parse(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let digits = lower.strip_prefix("0x").or(lower.strip_prefix('$')).unwrap_or(&lower);
        Some(Self { value: u64::from_str_radix(digits, 16).ok()?, digits: digits.len() })
    }

    /// The most digits that a row of `count` takes. More are probably binary, and 00000010 must not
    /// pass for hex 10.
    pub fn digits_for(count: usize) -> usize {
        count.div_ceil(8).max(1) * 2
    }
}

pub fn hex(text: &str, most_digits: usize) -> Option<u16> {
    Hex::parse(text).filter(|hex| hex.digits <= most_digits)?.value.try_into().ok()
}

/// In decimal, or after `0x` or `0b`. Underscores may part its digits.
pub fn number(text: &str) -> Option<BigUint> {
    let lower = text.to_lowercase();
    let based = [("0x", 16), ("0b", 2)]
        .into_iter()
        .find_map(|(mark, base)| Some((lower.strip_prefix(mark)?, base)));
    let (digits, base) = based.unwrap_or((&lower, 10));
    BigUint::parse_bytes(digits.as_bytes(), base)
}

pub fn byte(text: &str) -> Option<u8> {
    hex(text, 2).map(|byte| byte as u8)
}

/// The bytes between a pair of quotes, with the escapes of WHYP's `S\"`.
pub fn quoted(text: &str) -> Option<Vec<u8>> {
    let inner = text.strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
    crate::whyp::unescape(inner).ok()
}

/// A line without its comment. In the text of `type` and `expect console`, `#` is a character.
pub fn without_comment(line: &str) -> &str {
    let (head, text) = line.split_once(OPENING).unwrap_or((line, ""));
    let words = Vec::from_iter(
        head.split_whitespace().map(|it| it.trim_start_matches('\u{FEFF}').to_lowercase()),
    );
    let mut is_escaped = false;
    let end = text.find(|c| {
        let ends = CLOSING.contains(&c) && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    });
    let takes_text = words == ["type"] || words == ["expect", "console"];
    let from = end.filter(|_| takes_text).map_or(0, |end| line.len() - text.len() + end);
    &line[..line[from..].find('#').map_or(line.len(), |at| from + at)]
}
