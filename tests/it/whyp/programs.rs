//! Plays the reaction timer and the self-test at their pins.

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, Run, VirtualPanel};
use gatecade::whyp::Program;

use super::{design, wait};
use crate::components::models::glyph;

const DASH: u8 = 0x40;
const POINT: u8 = 0x80;

fn program(name: &str) -> Program {
    Program::load(format!("{}/programs/{name}.whyp", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_programs_draw_no_warning_and_pass_their_own_cases() {
    for name in ["crack_the_code", "self_test", "reaction"] {
        assert_eq!(program(name).warnings(), [], "{name}");
    }
    let cases = Run::new(&program("reaction")).test().unwrap();
    assert!(!cases.is_empty() && cases.iter().all(Result::is_ok), "{cases:?}");
}

/// Starts a round, and returns the milliseconds until the LEDs light.
fn start_round(panel: &mut VirtualPanel) -> u64 {
    panel.press(1).unwrap();
    assert_eq!((panel.segments(), panel.leds()), ([0; 4], 0));
    let lit = (0..3200).find(|_| {
        wait(panel, 1);
        panel.leds() == 0xFF
    });
    lit.expect("the LEDs never lit")
}

/// The time on the display, and whether it is marked as a record.
fn shown_time(panel: &VirtualPanel) -> (u64, bool) {
    let numeral = |segments: u8| (0..10).find(|&digit| glyph(digit) == segments & !POINT).unwrap();
    let shown = panel.segments();
    let time = shown.into_iter().fold(0, |time, segments| time * 10 + u64::from(numeral(segments)));
    (time, shown.iter().all(|segments| segments & POINT != 0))
}

#[test]
fn the_reaction_timer_measures_and_marks_records() {
    let mut panel = VirtualPanel::new(&design(&program("reaction")), 7).unwrap();
    assert_eq!(panel.segments(), [DASH; 4]);
    let mut waits = Vec::new();
    for (reaction, is_record) in [(300, true), (1234, false), (180, true)] {
        waits.push(start_round(&mut panel));
        wait(&mut panel, reaction);
        for buttons in [0b10, 0] {
            panel.drive(Contacts { reset: false, buttons, switches: 0 });
            wait(&mut panel, 50);
        }
        let (time, marked) = shown_time(&panel);
        // Debouncing adds up to 16 ms, and the program is slow at this clock.
        assert!((reaction..reaction + 20).contains(&time), "{time} for {reaction}");
        assert_eq!((marked, panel.leds()), (is_record, 0));
    }
    assert!(waits.iter().all(|&wait| wait > 900) && waits[0] != waits[1], "{waits:?}");

    panel.reset().unwrap();
    assert_eq!(panel.segments(), [DASH; 4]);
    start_round(&mut panel);
    wait(&mut panel, 500);
    panel.press(4).unwrap();
    assert!(shown_time(&panel).1, "reset forgets the record");
}

#[test]
fn the_reaction_timer_calls_a_foul_also_on_the_verilog() {
    let mut panel = VirtualPanel::recording(&design(&program("reaction")), 7).unwrap();
    panel.press(1).unwrap();
    panel.press(3).unwrap();
    assert_eq!((panel.segments(), panel.leds()), ([glyph(0xF), glyph(0), 0x3E, 0x38], 0));
    panel.press(1).unwrap();
    assert_eq!(panel.segments(), [0; 4]);
    panel.replay().unwrap();
}

#[test]
fn the_self_test_walks_segments_digits_and_leds_in_order() {
    let mut panel =
        VirtualPanel::new(&Design::load("self-test", Frequency::MIN).unwrap(), 1).unwrap();
    let numeral =
        |k: usize| std::array::from_fn(|at| if at == k { glyph(k as u16 + 1) } else { 0 });
    let segments = (0..8).map(|bit| ([1 << bit; 4], 0));
    let walk =
        segments.chain((0..4).map(|k| (numeral(k), 0))).chain((0..8).map(|bit| ([0; 4], 1 << bit)));
    wait(&mut panel, 100);
    for (step, expected) in walk.cycle().take(21).enumerate() {
        assert_eq!((panel.segments(), panel.leds()), expected, "step {step}");
        wait(&mut panel, 510);
    }
}

#[test]
fn the_self_test_echoes_each_contact_and_then_starts_again() {
    let design = Design::load("self-test", Frequency::MIN).unwrap();
    let mut panel = VirtualPanel::recording(&design, 1).unwrap();
    for switch in 0..8 {
        panel.set_switches(1 << switch).unwrap();
        assert_eq!((panel.segments(), panel.leds()), ([DASH; 4], 1 << switch));
    }
    for button in 1..=4 {
        panel.drive(Contacts { reset: false, buttons: 1 << (button - 1), switches: 0 });
        wait(&mut panel, 40);
        let expected = [1, 2, 3, 4].map(|k| if k == button { glyph(k) } else { DASH });
        assert_eq!((panel.segments(), panel.leds()), (expected, 0));
    }
    panel.drive(Contacts { reset: false, buttons: 0, switches: 0 });
    wait(&mut panel, 60);
    assert_eq!(panel.segments(), [1; 4]);
    panel.replay().unwrap();
}
