//! The keys that board files of every version have. Every value keeps its place, for error messages.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::{Diagnostic, Source, is_odd, odd_character};

/// The help for a mistake that has no better one.
pub const SEE_TEMPLATE: &str = "`gatecade list --show template` explains every key";
pub const ONE_VALUE: &str = "expected one value in quotes";

pub type Checked<T> = Result<T, Diagnostic>;
pub type Value = Spanned<Text>;

/// A value that is used as text. Pins of flat packages are numbers, so those count too.
#[derive(Clone, Deserialize)]
#[serde(from = "Scalar")]
pub struct Text(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one value in quotes")]
enum Scalar {
    Text(String),
    Integer(i64),
    Float(f64),
}

impl From<Scalar> for Text {
    fn from(scalar: Scalar) -> Self {
        Self(match scalar {
            Scalar::Text(text) => text.trim().to_owned(),
            Scalar::Integer(number) => number.to_string(),
            Scalar::Float(number) => number.to_string(),
        })
    }
}

/// One value, or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected one value in quotes, or a list of them")]
pub enum Several {
    One(Text),
    List(Vec<Text>),
}

/// Each value, placed where all of them stand.
pub fn values(several: &Spanned<Several>) -> Vec<Value> {
    let texts = match several.get_ref() {
        Several::One(text) => std::slice::from_ref(text),
        Several::List(texts) => texts,
    };
    texts.iter().map(|text| Spanned::new(several.span(), text.clone())).collect()
}

/// What a file says besides its pins.
#[derive(Deserialize)]
pub struct Common {
    pub description: Option<Value>,
    pub fpga: FpgaTable,
    /// Read by [`settings`].
    #[serde(default, rename = "settings")]
    _settings: BTreeMap<String, IgnoredAny>,
    pub programmer: Option<ProgrammerTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `toolchain` and `device`")]
pub struct FpgaTable {
    pub toolchain: Value,
    pub device: Value,
    pub package: Option<Value>,
    pub family: Option<Value>,
    pub io_standard: Option<Value>,
    pub note: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `tools` and `loads`")]
pub struct ProgrammerTable {
    pub tools: Spanned<Vec<Value>>,
    pub loads: Spanned<Vec<Value>>,
    pub openfpgaloader_board: Option<Value>,
    pub usb_id: Option<Spanned<Several>>,
    pub usb_product: Option<Spanned<Several>>,
    pub jtag_position: Option<Value>,
    pub persistent_note: Option<Value>,
}

/// The versions of the format.
#[derive(Clone, Copy)]
pub enum Version {
    One,
    Two,
}

/// It is read first, since a later version's keys would only look like mistakes.
pub fn version(source: &Source) -> Checked<Version> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Value>,
    }

    let Some(version) = deserialize::<Versioned>(source)?.version else {
        let help = "begin the file with `version = 2`";
        return Err(source.error(0..0, "the board file has no version", help));
    };
    match &*version.get_ref().0 {
        "1" => Ok(Version::One),
        "2" => Ok(Version::Two),
        _ => {
            let message = "this Gatecade reads versions 1 and 2 of the board format";
            Err(source.error(version.span(), message, "update Gatecade, or correct the version"))
        }
    }
}

pub fn deserialize<T: DeserializeOwned>(source: &Source) -> Checked<T> {
    toml::from_str(&source.text).map_err(|error| locate(source, &error))
}

pub fn locate(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let at: Range<usize> = error.span().unwrap_or(0..0);
    let message = error.message().replacen(" field `", " key `", 1);
    let (mistake, help) = match message.split_once(", expected ") {
        Some((mistake, wanted)) => (mistake, format!("expected {wanted}")),
        None => (&*message, SEE_TEMPLATE.to_owned()),
    };
    // What is pasted from a web page brings marks that TOML's own advice does not explain.
    let line = &source.text[source.line_around(at.start)];
    let bare = line.split(['"', '\'', '#']).next().unwrap_or_default();
    let help = match bare.chars().find(|&c| is_odd(c)) {
        Some(odd) => odd_character(odd),
        None if line.starts_with("```") => "remove this line of Markdown".to_owned(),
        None => help,
    };
    source.error(at, mistake, &help)
}

/// Each setting's name and value, in the order of the file.
///
/// Tools have names such as `BITSTREAM.CONFIG.CONFIGRATE`. Without quotes TOML makes
/// nested tables of those, which are joined up again here.
pub fn settings(source: &Source) -> Checked<Vec<(Spanned<String>, Value)>> {
    let file = DeTable::parse(&source.text).map_err(|error| locate(source, &error))?;
    let table = file.get_ref().get("settings").and_then(|value| value.get_ref().as_table());
    let mut pending = Vec::from_iter(table.map(|table| (String::new(), table)));
    let mut settings = Vec::new();
    while let Some((prefix, table)) = pending.pop() {
        for (key, value) in table {
            let name = format!("{prefix}{}", key.get_ref());
            let text = match value.get_ref() {
                DeValue::Table(inner) => {
                    pending.push((name + ".", inner));
                    continue;
                }
                DeValue::String(text) => text.trim().to_owned(),
                // Only the tool knows whether `0x10` is 16, or `3.0` is 3.
                DeValue::Integer(_) | DeValue::Float(_) => {
                    source.text[value.span()].replace('_', "")
                }
                _ => return Err(source.error(value.span(), ONE_VALUE, SEE_TEMPLATE)),
            };
            settings.push((Spanned::new(key.span(), name), Spanned::new(value.span(), Text(text))));
        }
    }
    settings.sort_by_key(|(key, _)| key.span().start);
    Ok(settings)
}

/// The text of a value, which must fit on one line of a script.
pub fn text<'a>(source: &Source, value: &'a Value) -> Checked<&'a str> {
    let text = &value.get_ref().0;
    if text.contains(char::is_control) {
        let help = "keep it on one line, and write a backslash as `\\\\`";
        return Err(source.error(value.span(), "this value holds a control character", help));
    }
    Ok(text)
}

pub fn optional_text(source: &Source, value: &Option<Value>) -> Checked<Option<String>> {
    value.as_ref().map(|value| text(source, value).map(str::to_owned)).transpose()
}

/// A name that is handed to a tool, which must not take it for an option.
pub fn name(source: &Source, value: &Value) -> Checked<String> {
    let name = text(source, value)?;
    if !name.starts_with(char::is_alphanumeric) {
        let help = "begin it with a letter or a digit";
        return Err(source.error(value.span(), &format!("`{name}` is not a name"), help));
    }
    Ok(name.to_owned())
}

/// The choice that a value names, in any case.
pub fn choose<T: Copy>(
    source: &Source,
    value: &Value,
    kind: &str,
    choices: &[(&str, T)],
) -> Checked<T> {
    let word = text(source, value)?;
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        let odd = word.chars().find(|&c| is_odd(c));
        let help = odd.map_or_else(|| format!("use one of: {}", names.join(", ")), odd_character);
        source.error(value.span(), &format!("unknown {kind} `{word}`"), &help)
    })
}
