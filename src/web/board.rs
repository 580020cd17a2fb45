//! Describes what a player sees of a front: its parts with their labels, the keys and the rules.

use serde_json::{Value, json};

use crate::Design;
use crate::board::Cross;
use crate::design::guide::{KEYS, Move};
use crate::sim::front::{Caption, ContactId, Front};

const PLAIN_RULES: &str = "\
The design has no board, so each input has a control, and each output a read-out.
A number may be decimal, or start with 0x or 0b.";

const BOARD_RULES: &str = "\
Each part has the board's name for it above, and the design's port below.
Those that the design does not use are dim.";

pub fn describe(design: &Design, front: &Front) -> Value {
    let guide = &design.guide;
    let keys = guide.keys().filter_map(|(key, wanted)| {
        Some(json!({ "key": key, "move": contact_move(front, wanted)? }))
    });
    let shortcuts = guide.shortcuts.iter().filter_map(|&(key, name, wanted)| {
        Some(json!({ "key": key, "name": name, "move": contact_move(front, wanted)? }))
    });
    let lamps = front.lamps.iter().map(|lamp| {
        json!({
            "label": lamp.label,
            "group": lamp.group,
            "caption": caption(front, &lamp.caption),
            "colour": front.board.as_ref().map(|_| format!("{:?}", lamp.colour).to_lowercase()),
            "isPartOfRgb": lamp.is_part_of_rgb,
        })
    });
    let displays = front.displays.iter().map(|display| {
        json!({ "label": display.label, "caption": caption(front, &display.caption), "fitted": display.fitted })
    });
    let rules = match &front.board {
        _ if guide.has_own_rules() => guide.rules.iter().map(String::as_str).collect(),
        Some(_) => Vec::from_iter(BOARD_RULES.lines()),
        None if front.is_plain => PLAIN_RULES.lines().collect(),
        None => KEYS.lines().collect(),
    };
    let kind = match front.board {
        Some(_) => "board",
        None if front.is_plain => "plain",
        None => "panel",
    };
    json!({
        "kind": kind,
        "name": front.board,
        "rules": rules,
        "keys": Value::from_iter(keys.chain(arrow_keys(front))),
        "shortcuts": Value::from_iter(shortcuts),
        "contacts": Value::from_iter((0..front.contacts.len()).map(|id| contact(design, front, ContactId(id)))),
        "lamps": Value::from_iter(lamps),
        "displays": Value::from_iter(displays),
    })
}

/// The panel's ports go without saying.
fn caption(front: &Front, caption: &Caption) -> Caption {
    let port = front.board.as_ref().map(|_| caption.port.clone()).unwrap_or_default();
    Caption { port, ..caption.clone() }
}

fn contact(design: &Design, front: &Front, id: ContactId) -> Value {
    let contact = &front.contacts[id.0];
    let is_its_own = |&(_, made): &(char, Move)| {
        matches!(made, Move::Press(_) | Move::Flip(_) | Move::Reset)
            && front.contact_for(made) == Some(id)
    };
    // A game's shortcut may have taken the key.
    let is_free = |&(key, made): &(char, Move)| {
        design.guide.keys().find(|it| it.0 == key) == Some((key, made))
    };
    json!({
        "label": contact.label,
        "group": contact.group,
        "caption": caption(front, &contact.caption),
        "isSwitch": contact.is_switch,
        "place": contact.place.map(|place| format!("{place:?}").to_lowercase()),
        "key": design.guide.keys().filter(is_its_own).find(is_free).map(|it| it.0),
    })
}

/// What a move does to the contacts, if the front has those that it needs. On a page, a key has a
/// release, so a press or a flick lasts for as long as the key is down.
pub fn contact_move(front: &Front, wanted: Move) -> Option<Value> {
    let contact = front.contact_for(wanted)?;
    Some(match wanted {
        Move::Press(_) | Move::Flick(_) | Move::Reset => {
            json!({ "kind": "hold", "contact": contact })
        }
        Move::Latch(_) | Move::Flip(_) => json!({ "kind": "toggle", "contact": contact }),
        Move::SetSwitches(setting) => {
            let among = |mask: u64| {
                Vec::from_iter((0..front.contacts.len()).filter(|id| mask >> id & 1 == 1))
            };
            let [up, down] =
                [setting, !setting].map(|bits| among(front.with_panel_switches(0, bits)));
            json!({ "kind": "set", "up": up, "down": down })
        }
    })
}

/// The arrow keys work a cross of buttons, where the design reads them, and the space bar its centre.
fn arrow_keys(front: &Front) -> impl Iterator<Item = Value> {
    let used = front.contacts.iter().enumerate().filter(|(_, contact)| contact.caption.is_used);
    used.filter_map(|(id, contact)| {
        let key = match contact.place? {
            Cross::Centre => " ".to_owned(),
            place => format!("arrow{place:?}").to_lowercase(),
        };
        Some(json!({ "key": key, "move": { "kind": "hold", "contact": id } }))
    })
}
