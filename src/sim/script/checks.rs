//! The `expect` steps of a script.

use num_bigint::BigUint;

use super::values::{
    HEX_BITS, Hex, NAME_AND_LEVELS, NAME_AND_NUMBER, QUOTED_TEXT, byte, hex, number, quoted,
};
use crate::error::counted;
use crate::sim::VirtualPanel;
use crate::sim::panel::check_fits;
use crate::whyp::parse_cell;
use crate::{Error, Result};

/// What a script expects of a panel.
#[derive(Clone, Debug)]
pub enum Check {
    /// As written, and the shapes that each digit may have. No shapes stands for any.
    Display(String, Vec<Vec<u8>>),
    Leds(Hex),
    /// Leftmost first. `None` stands for any.
    Segments(Vec<Option<u8>>),
    Console(String),
    Variable(String, u16),
    Tone(u16),
    Pins(String, u16),
    Port(String, BigUint),
    /// From the left and from the top, and its colour.
    Pixel(usize, usize, u32),
    NewDisplay,
    NewLeds,
    NoGhosting,
}

/// What the earlier checks of a script have seen.
#[derive(Default)]
pub struct Seen {
    /// How many bytes of the console's text are used up.
    pub console: usize,
    displays: Vec<Vec<u8>>,
    leds: Vec<u64>,
}

/// Each subject of `expect` that has a value, and what it takes.
pub const SUBJECTS: [(&str, &str); 9] = [
    (
        "display",
        "the digits in quotes, such as \"4 09\", with a space for a dark one and ? for any",
    ),
    ("leds", HEX_BITS),
    ("segments", "a hex byte for each digit from the left, such as 3F 06 ?? 00"),
    ("console", QUOTED_TEXT),
    ("variable", "a name and a number, such as SCORE 12 or CODE $1248"),
    ("tone", "the hertz, or 0 for silence"),
    ("pins", NAME_AND_LEVELS),
    ("port", NAME_AND_NUMBER),
    ("pixel", "a column, a row and a colour of six hex digits, such as 10 20 FF0000"),
];

impl Check {
    /// Any of the [`SUBJECTS`] but `display`, whose letters have refusals of their own.
    pub fn parse(subject: &str, value: &str) -> Option<Self> {
        match (subject, &Vec::from_iter(value.split_whitespace())[..]) {
            ("leds", &[levels]) => Hex::parse(levels).map(Self::Leds),
            ("segments", shapes @ [_, ..]) => {
                let shape = |&text: &&str| match text {
                    "?" | "??" => Some(None),
                    _ => byte(text).map(Some),
                };
                shapes.iter().map(shape).collect::<Option<_>>().map(Self::Segments)
            }
            ("console", _) => Some(Self::Console(String::from_utf8(quoted(value)?).ok()?)),
            ("variable", &[name, value]) => {
                Some(Self::Variable(name.to_owned(), parse_cell(value)?))
            }
            ("tone", &[hertz]) => hertz.parse().ok().map(Self::Tone),
            ("pins", &[name, levels]) => Some(Self::Pins(name.to_owned(), hex(levels, 4)?)),
            ("port", &[name, value]) => Some(Self::Port(name.to_owned(), number(value)?)),
            ("pixel", &[x, y, colour]) => {
                let colour = Hex::parse(colour).filter(|hex| hex.digits == 6)?.value as u32;
                Some(Self::Pixel(x.parse().ok()?, y.parse().ok()?, colour))
            }
            _ => None,
        }
    }

    /// Fails if the panel lacks what this looks at, or has it in another size.
    pub fn suits(&self, panel: &VirtualPanel) -> Result<()> {
        let front = panel.front();
        let digits = |written: usize| match front.digits.len() {
            0 => Err(panel.lacks("display", "check its LEDs or its ports")),
            has if has == written => Ok(()),
            has => Err(Error::refused(
                format!(
                    "{} has {}, and this step has {written}",
                    front.name(),
                    counted(has, "digit")
                ),
                "give every digit from the left, with `?` for one that may show anything",
            )),
        };
        match self {
            Self::Display(_, written) => digits(written.len()),
            Self::Segments(written) => digits(written.len()),
            Self::NewDisplay => digits(front.digits.len()),
            Self::Leds(_) | Self::NewLeds if front.leds.is_empty() => {
                Err(panel.lacks("LEDs", "check its ports"))
            }
            Self::Leds(hex) => super::check_width(panel, *hex, front.leds.len(), "LEDs"),
            Self::Port(name, value) => check_fits(name, panel.bits_named(name)?.len(), value),
            Self::Pixel(..) if front.video.is_none() => panel.frame().map(drop),
            Self::Tone(_) if front.speaker.is_none() && !panel.design().is_game() => {
                Err(Error::refused(
                    "the design has no speaker",
                    "call an output `tone`, or name one with `--speaker`",
                ))
            }
            _ => Ok(()),
        }
    }

    /// How the panel falls short, if it does.
    pub fn failure(&self, panel: &VirtualPanel, seen: &mut Seen) -> Result<Option<String>> {
        Ok(match self {
            Self::Display(text, allowed) => {
                let fits =
                    |(shapes, shown): (&Vec<u8>, u8)| shapes.is_empty() || shapes.contains(&shown);
                (!allowed.iter().zip(panel.all_segments()).all(fits)).then(|| {
                    format!("expected display \"{text}\", but it shows \"{}\"", panel.display())
                })
            }
            Self::Leds(Hex { value, .. }) => (panel.all_leds() != *value).then(|| {
                format!(
                    "expected leds {}, but they show {}",
                    panel.spell_leds(*value),
                    panel.spell_leds(panel.all_leds())
                )
            }),
            Self::Segments(wanted) => {
                let shown = panel.all_segments();
                let fits =
                    wanted.iter().zip(&shown).all(|(it, &shown)| it.is_none_or(|it| it == shown));
                let spell = |shapes: &[Option<u8>]| {
                    Vec::from_iter(
                        shapes
                            .iter()
                            .map(|it| it.map_or("??".to_owned(), |it| format!("{it:02X}"))),
                    )
                    .join(" ")
                };
                let (wanted, shown) =
                    (spell(wanted), spell(&Vec::from_iter(shown.into_iter().map(Some))));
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
            Self::Tone(wanted) => {
                // A program's pitch is known, and any other is measured.
                let slack = if panel.design().image().is_some() { 0 } else { wanted.div_ceil(100) };
                (panel.tone().abs_diff(*wanted) > slack)
                    .then(|| format!("expected tone {wanted}, but it is {}", panel.tone()))
            }
            Self::Port(name, wanted) => {
                let value = panel.value_of(&panel.bits_named(name)?);
                let spell = |it: &BigUint| {
                    if it.bits() > 3 { format!("{it} ({it:#x})") } else { it.to_string() }
                };
                (value != *wanted).then(|| {
                    format!(
                        "expected port {name} to be {}, but it is {}",
                        spell(wanted),
                        spell(&value)
                    )
                })
            }
            &Self::Pixel(x, y, wanted) => {
                let frame = panel.frame()?;
                let (width, height) = frame.size();
                let colour = frame.pixel(x, y).ok_or_else(|| {
                    Error::refused(
                        format!("the picture has no pixel {x} {y}"),
                        format!("it is {width} by {height}, counted from 0"),
                    )
                })?;
                (colour != wanted).then(|| {
                    format!("expected pixel {x} {y} to be {wanted:06X}, but it is {colour:06X}")
                })
            }
            Self::Pins(name, wanted) => {
                let levels = panel.pins(name)?;
                (levels != *wanted)
                    .then(|| format!("expected pins {name} {wanted:X}, but they are {levels:X}"))
            }
            Self::NewDisplay => is_repeat(&mut seen.displays, panel.all_segments()).then(|| {
                format!("expected a new display, but it shows \"{}\" again", panel.display())
            }),
            Self::NewLeds => is_repeat(&mut seen.leds, panel.all_leds()).then(|| {
                format!(
                    "expected new leds, but they show {} again",
                    panel.spell_leds(panel.all_leds())
                )
            }),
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
