//! The steps of a script that reach beyond the display and the LEDs.

use crate::sim::VirtualPanel;

/// What a script expects of a program.
#[derive(Clone, Debug)]
pub enum Check {
    /// Leftmost first. `None` stands for any.
    Segments([Option<u8>; 4]),
    Console(String),
    Variable(String, u16),
    Tone(u16),
    Pins(String, u16),
}

/// Each subject of `expect`, and what it takes.
pub const SUBJECTS: [(&str, &str); 5] = [
    ("segments", "four hex bytes from the left, such as 3F 06 ?? 00"),
    ("console", QUOTED_TEXT),
    ("variable", "a name and a number, such as SCORE 12 or CODE $1248"),
    ("tone", "the hertz, or 0 for silence"),
    ("pins", NAME_AND_LEVELS),
];
pub const QUOTED_TEXT: &str = r#"text in quotes, in which \n ends a line and \x1B is any byte"#;
pub const NAME_AND_LEVELS: &str = "a group's name and up to four hex digits, such as lamps 0F";

impl Check {
    pub fn parse(subject: &str, value: &str) -> Option<Self> {
        match (subject, &Vec::from_iter(value.split_whitespace())[..]) {
            ("segments", &[a, b, c, d]) => {
                let shape = |text| match text {
                    "?" | "??" => Some(None),
                    _ => hex(text, 2).map(|shape| Some(shape as u8)),
                };
                Some(Self::Segments([shape(a)?, shape(b)?, shape(c)?, shape(d)?]))
            }
            ("console", _) => Some(Self::Console(String::from_utf8(quoted(value)?).ok()?)),
            ("variable", &[name, value]) => Some(Self::Variable(name.to_owned(), number(value)?)),
            ("tone", &[hertz]) => hertz.parse().ok().map(Self::Tone),
            ("pins", &[name, levels]) => Some(Self::Pins(name.to_owned(), hex(levels, 4)?)),
            _ => None,
        }
    }

    /// How the panel falls short, if it does. `heard` is the console text that is used up.
    pub fn failure(
        &self,
        panel: &VirtualPanel,
        heard: &mut usize,
    ) -> crate::Result<Option<String>> {
        Ok(match self {
            Self::Segments(wanted) => {
                let shown = panel.segments();
                let fits =
                    wanted.iter().zip(shown).all(|(it, shown)| it.is_none_or(|it| it == shown));
                let spell = |shapes: [Option<u8>; 4]| {
                    shapes.map(|it| it.map_or("??".to_owned(), |it| format!("{it:02X}"))).join(" ")
                };
                let (wanted, shown) = (spell(*wanted), spell(shown.map(Some)));
                (!fits).then(|| format!("expected segments {wanted}, but they show {shown}"))
            }
            Self::Console(wanted) => {
                let printed = panel.console();
                let news = printed.get(*heard..).unwrap_or_default();
                let found = news.find(wanted).inspect(|at| *heard += at + wanted.len());
                let latest = &news[news.floor_char_boundary(news.len().saturating_sub(200))..];
                found
                    .is_none()
                    .then(|| format!("expected console {wanted:?}, but it printed {latest:?}"))
            }
            Self::Variable(name, wanted) => {
                let value = panel.variable(name)?;
                let spell = |cell: u16| format!("{} (${cell:X})", cell.cast_signed());
                (value != *wanted).then(|| {
                    format!("expected {name} to be {}, but it is {}", spell(*wanted), spell(value))
                })
            }
            Self::Tone(wanted) => (panel.tone() != *wanted)
                .then(|| format!("expected tone {wanted}, but it is {}", panel.tone())),
            Self::Pins(name, wanted) => {
                let levels = panel.pins(name)?;
                (levels != *wanted)
                    .then(|| format!("expected pins {name} {wanted:X}, but they are {levels:X}"))
            }
        })
    }
}

/// More digits than `most` are probably binary, and 00000010 must not pass for hex 10.
pub fn hex(text: &str, most: usize) -> Option<u16> {
    let lower = text.to_lowercase();
    let digits = lower.strip_prefix("0x").or(lower.strip_prefix('$')).unwrap_or(&lower);
    u16::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= most)
}

/// A cell as WHYP writes it.
pub fn number(text: &str) -> Option<u16> {
    crate::whyp::parse_cell(text)
}

/// The bytes between a pair of quotes, with the escapes of WHYP's `S\"`.
pub fn quoted(text: &str) -> Option<Vec<u8>> {
    let inner = text.strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
    crate::whyp::unescape(inner).ok()
}

const OPENING: [char; 2] = ['"', '\u{201C}'];
const CLOSING: [char; 2] = ['"', '\u{201D}'];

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
