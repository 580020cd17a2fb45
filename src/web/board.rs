//! Describes what a player meets: the panel, its timing, the rules and the labels.

use serde_json::{Value, json};

use crate::Design;
use crate::design::guide::Guide;
use crate::design::panel::{BUTTONS, LAMPS, LEDS, PanelPort, SWITCHES};
use crate::engine::Standalone;
use crate::hardware::devices::{Direction, PlacedPins, console, cycles_per_bit};
use crate::parts;
use crate::sim::front::Front;
use crate::sim::{ANSWER, pitch_path, power_up_cycles};

/// The times are the virtual panel's, so that `sim` replays a saved game cycle for cycle.
pub fn panel(design: &Design, front: &Front, chip: &mut Standalone) -> Value {
    let (clock, pins) = (design.clock(), design.fitting().map(|it| it.pins()).unwrap_or_default());
    let watched = Vec::from_iter(chip.watched());
    let pitch = design.image().and_then(pitch_path).and_then(|path| chip.show(&path));

    let mask = |name: &str| pins.iter().find(|it| it.group.name == name).map(PlacedPins::mask);
    let serial = design.fitting().zip(mask(console::TX)).map(|(fitting, tx)| {
        json!({ "rx": mask(console::RX), "tx": tx, "bit": cycles_per_bit(clock, fitting.baud) })
    });
    let plain = pins.iter().filter(|it| it.is_plain()).map(|PlacedPins { group, offset }| {
        let is_input = group.direction == Direction::Input;
        json!({ "name": group.name, "width": group.width, "offset": offset, "isInput": is_input })
    });
    json!({
        "hertz": clock.hertz(),
        "powerUp": power_up_cycles(design, front, clock),
        "answer": clock.cycles(ANSWER),
        "persistence": clock.cycles(parts::PERSISTENCE),
        "darkGap": clock.cycles(parts::DARK_GAP),
        "shapes": Vec::from_iter((0..=u8::MAX).map(parts::shapes::read)),
        "inputs": Vec::from_iter(chip.inputs()),
        "lamps": watched[..LAMPS.len()],
        "drive": (!pins.is_empty()).then(|| watched[LAMPS.len()]),
        "pitch": pitch,
        "serial": serial,
        "pins": Value::from_iter(plain),
    })
}

pub fn guide(design: &Design, guide: &Guide) -> Value {
    let row = |port: PanelPort| {
        let bits =
            design.find_port(port.name).and_then(|it| design.used_bits(it)).unwrap_or(u64::MAX);
        let labels = || guide.labels.iter().filter(|label| label.port == port);
        Value::from_iter((0..port.width).map(|bit| {
            let label = labels().find(|label| label.bits >> bit & 1 == 1);
            let is_used = label.is_some() || bits >> bit & 1 == 1;
            json!({ "label": label.map_or("", |it| &it.text), "isUsed": is_used })
        }))
    };
    let shortcuts =
        guide.shortcuts.iter().map(|it| json!({ "key": it.0, "name": it.1, "move": it.2 }));
    json!({
        "rules": guide.rules,
        "keys": Value::from_iter(guide.keys().map(|it| json!({ "key": it.0, "move": it.1 }))),
        "shortcuts": Value::from_iter(shortcuts),
        "buttons": row(BUTTONS),
        "switches": row(SWITCHES),
        "leds": row(LEDS),
    })
}
