//! The `[fpga]` table, and what each toolchain needs a board file to say.

use super::file::format::{Checked, FpgaTable, SEE_TEMPLATE, Value, choose, name, text};
use super::model::Programmer;
use crate::source::Source;

/// The part, as its toolchain spells it. What that toolchain does not ask for is empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fpga {
    pub toolchain: &'static Rules,
    pub device: String,
    pub package: String,
    pub family: String,
    /// For every pin that names no other.
    pub io_standard: Option<String>,
}

impl Fpga {
    /// The instructions that `live` has room for. Its stacks and data take 6 of an iCE40's block
    /// RAMs, and 512, 1,024 or 2,048 instructions take 9, 17 or 26 more.
    pub fn live_words(&self) -> usize {
        match (self.toolchain.kind, &*self.device.to_lowercase()) {
            (Kind::Icestorm, "hx8k" | "lp8k") => 2048,
            (Kind::Icestorm, "up5k") => 1024,
            (Kind::Icestorm, _) => 512,
            _ => 2048,
        }
    }
}

/// The toolchains. Each has its file in [`crate::toolchain`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Icestorm,
    Trellis,
    Apicula,
    Vivado,
    Quartus,
}

/// What a board file may say for one toolchain.
#[derive(Debug, PartialEq)]
pub(crate) struct Rules {
    pub name: &'static str,
    pub kind: Kind,
    /// The keys that it needs besides `device`.
    needs: &'static [&'static str],
    standards: Standards,
    /// If a device becomes an option of the placer: what to call one, and each with its option.
    devices: Option<(&'static str, &'static [(&'static str, &'static str)])>,
    pub(super) programmers: &'static [Programmer],
    pub(super) has_pull_downs: bool,
}

/// What an I/O standard can be.
#[derive(Debug, PartialEq)]
enum Standards {
    /// The pins take their bank's supply, and there is nothing to set.
    None,
    /// The constraints have no way to quote.
    OneWord,
    AnyText,
}

#[rustfmt::skip]
const ICE40: [(&str, &str); 12] = [
    ("lp384", "lp384"), ("lp1k", "lp1k"), ("lp4k", "lp4k"), ("lp8k", "lp8k"),
    ("hx1k", "hx1k"), ("hx4k", "hx4k"), ("hx8k", "hx8k"),
    ("up3k", "up3k"), ("up5k", "up5k"), ("u1k", "u1k"), ("u2k", "u2k"), ("u4k", "u4k"),
];

/// By the name on the chip, or by nextpnr's.
#[rustfmt::skip]
const ECP5: [(&str, &str); 20] = [
    ("LFE5U-12F", "12k"), ("LFE5U-25F", "25k"), ("LFE5U-45F", "45k"), ("LFE5U-85F", "85k"),
    ("LFE5UM-25F", "um-25k"), ("LFE5UM-45F", "um-45k"), ("LFE5UM-85F", "um-85k"),
    ("LFE5UM5G-25F", "um5g-25k"), ("LFE5UM5G-45F", "um5g-45k"), ("LFE5UM5G-85F", "um5g-85k"),
    ("12k", "12k"), ("25k", "25k"), ("45k", "45k"), ("85k", "85k"),
    ("um-25k", "um-25k"), ("um-45k", "um-45k"), ("um-85k", "um-85k"),
    ("um5g-25k", "um5g-25k"), ("um5g-45k", "um5g-45k"), ("um5g-85k", "um5g-85k"),
];

static TOOLCHAINS: [Rules; 5] = [
    Rules {
        name: "icestorm",
        kind: Kind::Icestorm,
        needs: &["package"],
        standards: Standards::None,
        devices: Some(("iCE40 device", &ICE40)),
        programmers: &[Programmer::Iceprog, Programmer::OpenFpgaLoader],
        has_pull_downs: false,
    },
    Rules {
        name: "trellis",
        kind: Kind::Trellis,
        needs: &["package"],
        standards: Standards::OneWord,
        devices: Some(("ECP5 device", &ECP5)),
        programmers: &[Programmer::OpenFpgaLoader],
        has_pull_downs: true,
    },
    Rules {
        name: "apicula",
        kind: Kind::Apicula,
        needs: &["family"],
        standards: Standards::OneWord,
        devices: None,
        programmers: &[Programmer::OpenFpgaLoader],
        has_pull_downs: true,
    },
    Rules {
        name: "vivado",
        kind: Kind::Vivado,
        needs: &["io_standard"],
        standards: Standards::AnyText,
        devices: None,
        programmers: &[Programmer::OpenFpgaLoader],
        has_pull_downs: true,
    },
    Rules {
        name: "quartus",
        kind: Kind::Quartus,
        needs: &["family", "io_standard"],
        standards: Standards::AnyText,
        devices: None,
        programmers: &[Programmer::QuartusPgm],
        has_pull_downs: false,
    },
];

pub(super) fn read(source: &Source, table: &FpgaTable) -> Checked<Fpga> {
    let toolchains = TOOLCHAINS.each_ref().map(|rules| (rules.name, rules));
    let rules = choose(source, &table.toolchain, "toolchain", &toolchains)?;
    let key = |key: &str, value: &Option<Value>| match (value, rules.needs.contains(&key)) {
        (Some(value), true) => name(source, value),
        (None, false) => Ok(String::new()),
        (Some(value), false) => Err(rules.refuse(source, key, value)),
        (None, true) => {
            let message = format!("{} needs `{key}` in this table", rules.name);
            Err(source.error(table.toolchain.span(), &message, SEE_TEMPLATE))
        }
    };
    let (package, family) = (key("package", &table.package)?, key("family", &table.family)?);
    let io_standard = match &table.io_standard {
        Some(value) => Some(rules.io_standard(source, value)?),
        None => key("io_standard", &None).map(|_| None)?,
    };
    let device = match rules.devices {
        Some((kind, devices)) => choose(source, &table.device, kind, devices)?.to_owned(),
        None => name(source, &table.device)?,
    };
    Ok(Fpga { toolchain: rules, device, package, family, io_standard })
}

impl Rules {
    pub(super) fn io_standard(&self, source: &Source, value: &Value) -> Checked<String> {
        let is_word = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match self.standards {
            Standards::None => Err(self.refuse(source, "io_standard", value)),
            Standards::OneWord if !is_word(text(source, value)?) => {
                let message = format!("{} has no such I/O standard", self.name);
                Err(source.error(value.span(), &message, "write one word, such as \"LVCMOS33\""))
            }
            Standards::OneWord => Ok(name(source, value)?.to_uppercase()),
            Standards::AnyText => name(source, value),
        }
    }

    fn refuse(&self, source: &Source, key: &str, value: &Value) -> crate::Diagnostic {
        source.error(value.span(), &format!("{} takes no `{key}`", self.name), "remove it")
    }
}
