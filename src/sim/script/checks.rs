//! The `expect` steps of a script.

use super::values::{HEX_BYTE, NAME_AND_LEVELS, QUOTED_TEXT, byte, hex, quoted};
use crate::Result;
use crate::sim::VirtualPanel;
use crate::whyp::parse_cell;

/// What a script expects of a panel.
#[derive(Clone, Debug)]
pub enum Check {
    /// As written, and the shapes that each digit may have. No shapes stands for any.
    Display(String, Vec<Vec<u8>>),
    Leds(u8),
    /// Leftmost first. `None` stands for any.
    Segments([Option<u8>; 4]),
    Console(String),
    Variable(String, u16),
    Tone(u16),
    Pins(String, u16),
    NewDisplay,
    NewLeds,
    NoGhosting,
}

/// What the earlier checks of a script have seen.
#[derive(Default)]
pub struct Seen {
    /// How many bytes of the console's text are used up.
    pub console: usize,
    displays: Vec<[u8; 4]>,
    leds: Vec<u8>,
}

/// Each subject of `expect` that has a value, and what it takes.
pub const SUBJECTS: [(&str, &str); 7] = [
    (
        "display",
        "four digits in quotes, such as \"4 09\", with a space for a dark one and ? for any",
    ),
    ("leds", HEX_BYTE),
    ("segments", "four hex bytes from the left, such as 3F 06 ?? 00"),
    ("console", QUOTED_TEXT),
    ("variable", "a name and a number, such as SCORE 12 or CODE $1248"),
    ("tone", "the hertz, or 0 for silence"),
    ("pins", NAME_AND_LEVELS),
];

impl Check {
    /// Any of the [`SUBJECTS`] but `display`, whose letters have refusals of their own.
    pub fn parse(subject: &str, value: &str) -> Option<Self> {
        match (subject, &Vec::from_iter(value.split_whitespace())[..]) {
            ("leds", &[levels]) => byte(levels).map(Self::Leds),
            ("segments", &[a, b, c, d]) => {
                let shape = |text| match text {
                    "?" | "??" => Some(None),
                    _ => byte(text).map(Some),
                };
                Some(Self::Segments([shape(a)?, shape(b)?, shape(c)?, shape(d)?]))
            }
            ("console", _) => Some(Self::Console(String::from_utf8(quoted(value)?).ok()?)),
            ("variable", &[name, value]) => {
                Some(Self::Variable(name.to_owned(), parse_cell(value)?))
            }
            ("tone", &[hertz]) => hertz.parse().ok().map(Self::Tone),
            ("pins", &[name, levels]) => Some(Self::Pins(name.to_owned(), hex(levels, 4)?)),
            _ => None,
        }
    }

    /// How the panel falls short, if it does.
    pub fn failure(&self, panel: &VirtualPanel, seen: &mut Seen) -> Result<Option<String>> {
        Ok(match self {
            Self::Display(text, allowed) => {
                let fits =
                    |(shapes, shown): (&Vec<u8>, u8)| shapes.is_empty() || shapes.contains(&shown);
                (!allowed.iter().zip(panel.segments()).all(fits)).then(|| {
                    format!("expected display \"{text}\", but it shows \"{}\"", panel.display())
                })
            }
            Self::Leds(leds) => (panel.leds() != *leds)
                .then(|| format!("expected leds {leds:02X}, but they show {:02X}", panel.leds())),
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
                let news = printed.get(seen.console..).unwrap_or_default();
                let found = news.find(wanted).inspect(|at| seen.console += at + wanted.len());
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
            Self::NewDisplay => is_repeat(&mut seen.displays, panel.segments()).then(|| {
                format!("expected a new display, but it shows \"{}\" again", panel.display())
            }),
            Self::NewLeds => is_repeat(&mut seen.leds, panel.leds())
                .then(|| format!("expected new leds, but they show {:02X} again", panel.leds())),
            Self::NoGhosting => {
                panel.ghosting().map(|flaw| format!("expected no ghosting, but {flaw}"))
            }
        })
    }
}

fn is_repeat<T: PartialEq>(seen: &mut Vec<T>, now: T) -> bool {
    let is_known = seen.contains(&now);
    seen.push(now);
    is_known
}
