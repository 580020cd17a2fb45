//! How a script writes numbers, text and comments.

// What a refusal says that a step takes.
pub const HEX_BYTE: &str = "a hex byte, 00 to FF";
pub const QUOTED_TEXT: &str = r#"text in quotes, in which \n ends a line and \x1B is any byte"#;
pub const NAME_AND_LEVELS: &str = "a group's name and up to four hex digits, such as lamps 0F";

// As typed, and as a word processor changes them.
const OPENING: [char; 2] = ['"', '\u{201C}'];
const CLOSING: [char; 2] = ['"', '\u{201D}'];

/// More digits than `most` are probably binary, and 00000010 must not pass for hex 10.
pub fn hex(text: &str, most: usize) -> Option<u16> {
    let lower = text.to_lowercase();
    let digits = lower.strip_prefix("0x").or(lower.strip_prefix('$')).unwrap_or(&lower);
    u16::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= most)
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
