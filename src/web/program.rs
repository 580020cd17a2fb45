//! Describes the inside of a program: its source, its stacks and its variables.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::engine::Standalone;
use crate::hardware::cpu::instruction::fault_name;
use crate::sim::debugger;
use crate::source::Source;
use crate::whyp::Image;

/// The CPU's `fault` has three bits.
const FAULTS: u16 = 8;

pub fn describe(image: &Image, chip: &mut Standalone) -> Option<Value> {
    let files = Vec::from_iter(image.own_files());
    let file = |source: &&Source| {
        let name = Path::new(&source.name).file_name().unwrap_or_default().to_string_lossy();
        json!({ "name": name, "text": source.text })
    };
    let addresses = (0..image.rom_words() as u16).map(|address| {
        let has_ended = address == image.exit() || image.halt_at(address).is_some();
        let failure = debugger::failure_at(image, address).map(|(what, _)| what.replace('`', ""));
        json!({
            "word": image.word_at(address),
            "token": token(image, &files, address),
            "ending": failure.or(has_ended.then(|| "the program has ended".to_owned())),
        })
    });
    let [action, result, top, depth, used_bits] = debugger::DATA_SIGNALS.map(|it| chip.show(it));
    let [writes, saves] = debugger::stack_lines(chip.signals())?;
    Some(json!({
        "kind": "program",
        "files": Value::from_iter(files.iter().map(file)),
        "addresses": Value::from_iter(addresses),
        "position": chip.show(debugger::POSITION)?,
        "noted": chip.noted()?,
        "fault": chip.show(debugger::FAULT)?,
        "faults": Vec::from_iter((0..FAULTS).map(fault_name)),
        "memory": debugger::MEMORY,
        "variables": image.variables(),
        "data": {
            "cells": debugger::DATA_STACK,
            "start": debugger::DATA_STACK_START,
            "action": action?,
            "writes": writes,
            "saves": saves,
            "result": result?,
            "top": top?,
            "depth": depth?,
            "usedBits": used_bits?,
        },
        "returns": {
            "cells": debugger::RETURN_STACK,
            "depth": chip.show(debugger::RETURN_DEPTH)?,
            "calls": calls(image),
        },
    }))
}

/// Where in the user's files the instruction at `address` was written, if it was.
fn token(image: &Image, files: &[&Source], address: u16) -> Option<Value> {
    let at = image.locate(address)?;
    let line = files[at.file?].line_of(at.offset as usize) - 1;
    // JavaScript counts UTF-16 units.
    let [start, length, _] = at.line.map(|part| part.encode_utf16().count());
    Some(json!({ "file": at.file, "line": line, "start": start, "end": start + length }))
}

/// [`Image::calls_from`] each address that can be entered.
fn calls(image: &Image) -> Map<String, Value> {
    let (mut calls, mut entries) = (Map::new(), vec![0]);
    while let Some(entry) = entries.pop() {
        calls.entry(entry.to_string()).or_insert_with(|| {
            let made = image.calls_from(entry);
            entries.extend(made.keys().map(|cell| cell - 1));
            json!(made)
        });
    }
    calls
}
