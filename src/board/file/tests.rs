use std::fs;

use crate::Board;
use crate::board::BUILT_IN;
use crate::board::parts::{PartKind, PinId};

/// The labels of the parts under one of Gatecade's port names, with `-` for a gap.
fn labels(board: &Board, name: &str) -> String {
    let label = |pin: &Option<PinId>| {
        let part =
            board.parts.iter().find(|it| pin.is_some_and(|pin| it.kind.pins().contains(&pin)));
        part.map_or("-", |part| &part.label)
    };
    let named = board.named.iter().find(|it| it.name == name).unwrap();
    Vec::from_iter(named.pins.iter().map(label)).join(" ")
}

#[test]
fn ports_go_on_through_the_rest_of_the_board() {
    for (board, port, expected) in [
        ("basys3", "buttons", "BTNL BTNU BTND BTNR BTNC"),
        ("de10-lite", "buttons", "KEY1 SW8 SW6 KEY0"),
        ("de10-lite", "switches", "SW0 SW1 SW2 SW3 SW4 SW5 SW6 SW7 SW8 SW9"),
        ("de2", "hex7", "HEX7 HEX7 HEX7 HEX7 HEX7 HEX7 HEX7"),
        ("icebreaker", "buttons", "BTN1 BTN2 BTN3 - UBUTTON"),
        ("icebreaker", "leds", "LED1 LED2 LED3 LED4 LED5 - LEDR LEDG"),
        ("ulx3s-85f", "tone", "AUDIO"),
    ] {
        assert_eq!(labels(&Board::load(board).unwrap(), port), expected);
    }
}

#[test]
fn version_1_keeps_its_wiring_and_its_programmer() {
    for (name, _) in BUILT_IN {
        let file = fs::read(format!("tests/it/flow/version_1/{name}.toml")).unwrap();
        let (old, new) = (Board::parse(name, file).unwrap(), Board::load(name).unwrap());
        assert_eq!((&old.fpga, &old.programming), (&new.fpga, &new.programming));
        for port in &old.named {
            let same =
                new.named.iter().find(|it| (&it.name, it.is_input) == (&port.name, port.is_input));
            for (bit, id) in
                port.pins.iter().enumerate().filter_map(|(bit, id)| Some((bit, (*id)?)))
            {
                let mut pin = new.pin(same.unwrap().pins[bit].unwrap()).clone();
                pin.names.clear();
                assert_eq!(old.pin(id), &pin, "{name}: {}[{bit}]", port.name);
            }
        }
        assert!(new.named.iter().any(|it| it.name == "tone"), "{name}");
    }
}

#[test]
fn a_switch_that_stands_in_for_a_button_migrates_as_a_switch() {
    let board = Board::load("tests/it/flow/version_1/de10-lite.toml").unwrap();
    let is_switch = |label| {
        board.parts.iter().any(|it| it.label == label && matches!(it.kind, PartKind::Switch(_)))
    };
    assert_eq!(["BTN1", "BTN2", "BTN3", "BTN4"].map(is_switch), [false, true, true, false]);
    assert_eq!(labels(&board, "switches"), "SW0 SW1 SW2 SW3 SW4 SW5 - SW7");
}
