//! The output side of the panel, and the time base that drives it.

use gatecade::hardware::{Frequency, Panel, Scanner, StaticDisplay, TimeBase};
use rand::RngExt;
use rust_hdl::prelude::ToBits;

use super::models::{digits, glyph};
use super::{bench, chance, holds_on_verilog};

/// Checks three ticks. Some rates put a millisecond at or next to a power of two.
fn check_time_base(hertz: u64) -> gatecade::sim::Stepper<TimeBase> {
    let mut time = bench(TimeBase::new(Frequency::from_hertz(hertz).unwrap()), |b| &mut b.clock);
    let (period, mut ticks, mut warned) = (hertz.div_ceil(1000), Vec::new(), 0);
    for cycle in 1..=4 * period {
        time.step();
        if time.tick.val() {
            assert!(warned * 1_000_000 >= 20 * hertz, "{warned} cycles' warning at {hertz} Hz");
            assert!(warned * 10 <= period, "the display is dark for too long at {hertz} Hz");
            ticks.push(cycle);
        }
        warned = if time.tick_soon.val() { warned + 1 } else { 0 };
    }
    assert!(ticks.len() >= 3 && ticks[0] <= 2 * period, "{ticks:?} at {hertz} Hz");
    assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] == period), "{ticks:?} at {hertz} Hz");
    time
}

#[test]
fn the_time_base_ticks_every_millisecond_and_warns_before() {
    for hertz in [25_000, 32_000, 32_768, 33_000, 34_000, 1_025_000] {
        holds_on_verilog(check_time_base(hertz));
    }
}

#[test]
fn the_time_base_counts_the_fastest_clock() {
    check_time_base(Frequency::MAX.hertz());
}

#[test]
fn the_scanner_shows_each_digit_in_turn_and_changes_segments_only_in_the_dark() {
    let (mut scanner, mut chance) = (bench(Scanner::default(), |b| &mut b.clock), chance());
    for frame in 0..120 {
        let number = if frame < 16 { frame * 0x1111 } else { chance.random() };
        let shaped: u8 = if frame < 16 { 0 } else { chance.random_range(0..16) };
        let (shapes, dark): ([u8; 4], _) = (chance.random(), frame % 20 == 19);
        (scanner.number.next, scanner.shaped.next) = (number.to_bits(), shaped.to_bits());
        scanner.dark.next = dark;
        for (port, shape) in scanner.shapes.iter_mut().zip(shapes) {
            port.next = shape.to_bits();
        }
        for (place, digit) in digits(number).into_iter().rev().enumerate() {
            let wanted = if shaped >> place & 1 == 1 { shapes[place] } else { glyph(digit) };
            for cycle in 0..6 {
                (scanner.tick.next, scanner.tick_soon.next) = (cycle == 0, cycle == 5);
                scanner.settle();
                assert_eq!(scanner.frame.val(), cycle == 0 && place == 3);
                scanner.step();
                assert_eq!(scanner.segments.val().to_u8(), if dark { 0 } else { wanted });
                let is_lit = (1..5).contains(&cycle);
                assert_eq!(scanner.digits.val().to_u8(), u8::from(is_lit) << place);
            }
        }
    }
    holds_on_verilog(scanner);
}

#[test]
fn a_static_display_keeps_what_each_digit_last_showed() {
    let (mut display, mut chance) = (bench(StaticDisplay::default(), |b| &mut b.clock), chance());
    let mut expected = [0_u8; 4];
    for _ in 0..300 {
        let (segments, place): (u8, usize) = (chance.random(), chance.random_range(0..6));
        display.segments.next = segments.to_bits();
        display.digits.next = (1_u8 << place & 0xF).to_bits();
        display.step();
        if let Some(digit) = expected.get_mut(place) {
            *digit = segments;
        }
        assert_eq!(display.hex.each_ref().map(|hex| hex.val().to_u8()), expected);
    }
    holds_on_verilog(display);
}

#[test]
fn the_panel_lights_its_digits_evenly_often_and_without_ghosts() {
    for hertz in [25_000, 400_000] {
        let mut panel =
            bench(Panel::new(Frequency::from_hertz(hertz).unwrap()), |b| &mut b.pins.clock);
        (panel.number.next, panel.leds.next) = (0x12AB.into(), 0x5A.into());
        panel.run(hertz * 3 / 1000);
        let (mut lit_for, mut dark_for) = ([0; 4], 0);
        for _ in 0..hertz * 8 / 1000 {
            let before = panel.pins.segments.val().to_u8();
            panel.step();
            let (segments, lit) =
                (panel.pins.segments.val().to_u8(), panel.pins.digits.val().to_u8());
            if segments != before {
                assert!(lit == 0 && dark_for * 100_000 >= hertz, "a ghost at {hertz} Hz");
            }
            dark_for = if lit == 0 { dark_for + 1 } else { 0 };
            if lit != 0 {
                assert!(lit.is_power_of_two());
                let k = 3 - lit.ilog2() as usize;
                assert_eq!(segments, glyph(digits(0x12AB)[k]));
                lit_for[k] += 1;
            }
        }
        assert!(lit_for[0] > hertz / 1000 && lit_for == [lit_for[0]; 4], "{lit_for:?}");
        assert_eq!(panel.pins.leds.val(), 0x5A);
        holds_on_verilog(panel);
    }
}
