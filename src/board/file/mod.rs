//! Checks a board file and makes a [`Board`] of it.

pub(super) mod format;
mod layout;
#[cfg(test)]
mod tests;
mod version1;
mod version2;

use std::collections::HashSet;

use format::{
    Checked, Common, ProgrammerTable, SEE_TEMPLATE, Value, Version, choose, name, optional_text,
    text, values,
};
use toml::Spanned;

use super::parts::PartKind;
use super::{Board, Fpga, Load, Programmer, Programming, UsbId, fpga};
use crate::hardware::devices::BAUD;
use crate::source::{SAVE_AS_UTF_8, Source, UNDECODABLE};

pub(super) fn read(name: &str, source: &Source) -> Checked<Board> {
    let old = match format::version(source)? {
        Version::One => Some(format::deserialize(source)?),
        Version::Two => None,
    };
    let file: Common = format::deserialize(source)?;
    let fpga = fpga::read(source, &file.fpga)?;
    let (clock, layout) = match &old {
        Some(old) => version1::migrate(source, old, &fpga)?,
        None => version2::read(source, &fpga)?,
    };
    let baud = layout.parts.iter().find_map(|part| match part.kind {
        PartKind::Serial { baud, .. } => Some(baud),
        _ => None,
    });
    let programmer = file.programmer.as_ref();
    Ok(Board {
        name: name.to_owned(),
        description: optional_text(source, &file.description)?.unwrap_or_else(|| name.to_owned()),
        clock,
        pins: layout.pins,
        parts: layout.parts,
        named: layout.named,
        held: layout.held,
        baud: baud.unwrap_or(BAUD),
        note: optional_text(source, &file.fpga.note)?,
        settings: settings(source)?,
        programming: programmer.map(|table| programming(source, table, &fpga)).transpose()?,
        fpga,
    })
}

fn settings(source: &Source) -> Checked<Vec<(String, String)>> {
    let mut names = HashSet::new();
    let check = |(key, value): (Spanned<String>, Value)| {
        let name = key.get_ref();
        let legal = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(legal) {
            let help = "begin with a letter, and use only letters, digits, `_`, `-` and `.`";
            return Err(source.error(key.span(), "this is not the name of a setting", help));
        }
        if !names.insert(name.clone()) {
            return Err(source.error(key.span(), &format!("`{name}` is set twice"), "remove one"));
        }
        if value.get_ref().0.contains(UNDECODABLE) {
            let message = "this value holds bytes that are not UTF-8";
            return Err(source.error(value.span(), message, SAVE_AS_UTF_8));
        }
        Ok((name.clone(), text(source, &value)?.to_owned()))
    };
    format::settings(source)?.into_iter().map(check).collect()
}

fn programming(source: &Source, table: &ProgrammerTable, fpga: &Fpga) -> Checked<Programming> {
    let programmers = Vec::from_iter(fpga.toolchain.programmers.iter().map(|&it| (it.name(), it)));
    let kind = format!("{} programmer", fpga.toolchain.name);
    let tools = choose_some(source, &table.tools, &kind, &programmers)?;
    let loader_board = table.openfpgaloader_board.as_ref();
    if tools.contains(&Programmer::OpenFpgaLoader) && loader_board.is_none() {
        let message = "openFPGALoader needs `openfpgaloader_board` in this table";
        let help = "take a name from `openFPGALoader --list-boards`";
        return Err(source.error(table.tools.span(), message, help));
    }
    if let (Some(product), None) = (&table.usb_product, &table.usb_id) {
        let help = "add the numbers, as in `usb_id = \"0403:6010\"`";
        return Err(source.error(product.span(), "`usb_product` needs `usb_id`", help));
    }
    let loads = [("persistent", Load::Persistent), ("volatile", Load::Volatile)];
    let products = table.usb_product.iter().flat_map(values);
    let ids = table.usb_id.iter().flat_map(values);
    let position = table.jtag_position.as_ref();
    Ok(Programming {
        tools,
        loads: choose_some(source, &table.loads, "kind of load", &loads)?,
        openfpgaloader_board: loader_board.map(|value| name(source, value)).transpose()?,
        usb_ids: ids.map(|value| usb_id(source, &value)).collect::<Checked<_>>()?,
        usb_products: products
            .map(|it| text(source, &it).map(str::to_owned))
            .collect::<Checked<_>>()?,
        jtag_position: position.map(|value| jtag_position(source, value)).transpose()?,
        persistent_note: optional_text(source, &table.persistent_note)?,
    })
}

fn choose_some<T: Copy>(
    source: &Source,
    list: &Spanned<Vec<Value>>,
    kind: &str,
    choices: &[(&str, T)],
) -> Checked<Vec<T>> {
    if list.get_ref().is_empty() {
        return Err(source.error(list.span(), &format!("name at least one {kind}"), SEE_TEMPLATE));
    }
    list.get_ref().iter().map(|value| choose(source, value, kind, choices)).collect()
}

fn jtag_position(source: &Source, value: &Value) -> Checked<u8> {
    text(source, value)?.parse().ok().filter(|&position| position > 0).ok_or_else(|| {
        let help = "count the chain's devices from 1, as in `jtag_position = 2`";
        source.error(value.span(), "this is not a place in a JTAG chain", help)
    })
}

fn usb_id(source: &Source, value: &Value) -> Checked<UsbId> {
    let hex = |digits: &str| u16::from_str_radix(digits.trim_start_matches("0x"), 16).ok();
    let halves = text(source, value)?.split_once(':');
    let id = halves
        .and_then(|(vendor, product)| Some(UsbId { vendor: hex(vendor)?, product: hex(product)? }));
    id.ok_or_else(|| {
        let help = "write the vendor and product numbers in hex, as in \"0403:6010\"";
        source.error(value.span(), "this is not a USB id", help)
    })
}
