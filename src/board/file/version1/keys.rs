//! The keys of a version 1 board file. Those that every version has are only checked here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::board::file::format::{FpgaTable, ProgrammerTable, Several, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    _version: Value,
    #[serde(rename = "description")]
    _description: Option<Value>,
    pub support_crate: Option<Value>,
    #[serde(rename = "fpga")]
    _fpga: FpgaTable,
    pub clock: Option<ClockTable>,
    pub reset: Option<ResetTable>,
    pub buttons: Option<PinsTable>,
    pub switches: Option<PinsTable>,
    pub leds: Option<PinsTable>,
    pub segments: Option<PinsTable>,
    pub digits: Option<PinsTable>,
    pub hex0: Option<PinsTable>,
    pub hex1: Option<PinsTable>,
    pub hex2: Option<PinsTable>,
    pub hex3: Option<PinsTable>,
    pub serial: Option<SerialTable>,
    #[serde(default)]
    pub inputs: BTreeMap<String, PinsTable>,
    #[serde(default)]
    pub outputs: BTreeMap<String, PinsTable>,
    #[serde(default)]
    pub held: HeldTable,
    #[serde(default, rename = "settings")]
    _settings: BTreeMap<String, IgnoredAny>,
    #[serde(rename = "programmer")]
    _programmer: Option<ProgrammerTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `pin` and `rate`")]
pub struct ClockTable {
    pub pin: Value,
    pub rate: Value,
    pub io_standard: Option<Spanned<Several>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `pin`")]
pub struct ResetTable {
    pub pin: Value,
    pub active: Option<Spanned<Several>>,
    pub pull: Option<Value>,
    pub io_standard: Option<Spanned<Several>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `pins`")]
pub struct PinsTable {
    pub pins: Spanned<Vec<Value>>,
    pub active: Option<Spanned<Several>>,
    pub pull: Option<Value>,
    pub io_standard: Option<Spanned<Several>>,
    pub kind: Option<Spanned<Several>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `rx` and `tx`")]
pub struct SerialTable {
    pub rx: Value,
    pub tx: Value,
    pub baud: Option<Value>,
    pub io_standard: Option<Spanned<Several>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `low` or `high`")]
pub struct HeldTable {
    pub low: Vec<Value>,
    pub high: Vec<Value>,
}
