//! Crack the Code's rules, at the pins.

use std::collections::BTreeSet;
use std::time::Duration;

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, VirtualPanel};

type Digits = [u8; 4];

fn design() -> Design {
    Design::load("crack-the-code", Frequency::MIN).unwrap()
}

fn text(digits: Digits) -> String {
    digits.map(|digit| digit.to_string()).concat()
}

fn shown(panel: &VirtualPanel) -> Digits {
    std::array::from_fn(|k| panel.display().as_bytes()[k] - b'0')
}

fn clues(code: Digits, guess: Digits) -> u8 {
    let clue = |k: usize| match guess[k] {
        digit if digit == code[k] => 0x80 >> k,
        digit if code.contains(&digit) => 0x08 >> k,
        _ => 0,
    };
    (0..4).map(clue).sum()
}

fn submit(panel: &mut VirtualPanel, guess: Digits) -> u8 {
    panel.set_switches(0x01).unwrap();
    for (k, digit) in guess.into_iter().enumerate() {
        for _ in 0..3 {
            if shown(panel)[k] != digit {
                panel.press(k as u8 + 1).unwrap();
            }
        }
    }
    assert_eq!(panel.display(), text(guess));
    panel.set_switches(0x81).unwrap();
    panel.press(3).unwrap();
    panel.leds()
}

/// Finds the code in at most three tries. A digit that was never right is an 8.
fn find_code(panel: &mut VirtualPanel) -> Digits {
    let mut code = [8; 4];
    for digit in [1, 2, 4] {
        let leds = submit(panel, [digit; 4]);
        (0..4).filter(|k| leds & 0x80 >> k != 0).for_each(|k| code[k] = digit);
        if leds == 0xF0 {
            break;
        }
    }
    code
}

/// What the display shows in turn over 1.9 s, each with its milliseconds, without the cut-off ends.
fn flashing(panel: &mut VirtualPanel) -> Vec<(String, usize)> {
    let looks = (0..95).map(|_| {
        panel.wait(Duration::from_millis(20)).unwrap();
        panel.display()
    });
    let looks = Vec::from_iter(looks);
    let runs = looks.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
    let steps = Vec::from_iter(runs.map(|run| (run[0].clone(), 20 * run.len())));
    steps[1..steps.len() - 1].to_vec()
}

fn assert_flashes(panel: &mut VirtualPanel, first: Digits, second: Digits) {
    let steps = flashing(panel);
    assert!(
        steps.len() >= 4 && steps.iter().all(|step| (220..=580).contains(&step.1)),
        "{steps:?}"
    );
    let cycle = ["    ".to_owned(), text(second), "    ".to_owned(), text(first)];
    assert!(
        steps.iter().zip(cycle.iter().cycle()).all(|(step, text)| step.0 == *text),
        "{steps:?}"
    );
}

#[test]
fn a_win_on_the_eighth_guess_and_a_loss_hold_on_the_verilog() {
    let mut panel = VirtualPanel::recording(&design(), 3).unwrap();
    for wins in [true, false] {
        assert_eq!((panel.display(), panel.leds()), ("0000".into(), 0));
        panel.press(2).unwrap();
        assert_eq!((panel.display(), panel.leds()), ("1111".into(), 0));
        let code = find_code(&mut panel);
        let mut wrong = code;
        wrong[0] = code[0] * 2 % 15;
        for left in [4, 3, 2, 1] {
            assert_eq!(submit(&mut panel, wrong), clues(code, wrong));
            assert_eq!(panel.display(), format!("000{left}"));
        }
        let last = if wins { code } else { wrong };
        assert_eq!(submit(&mut panel, last), if wins { 0xF0 } else { 0 });
        assert_flashes(&mut panel, code, last);
        panel.set_switches(0x00).unwrap();
    }
    assert_eq!((panel.display(), panel.leds()), ("0000".into(), 0));
    panel.replay().unwrap();
}

#[test]
fn buttons_do_nothing_under_other_settings_and_are_not_saved_up() {
    let mut panel = VirtualPanel::new(&design(), 5).unwrap();
    let ignored = |panel: &mut VirtualPanel, settings: &[u8], display: &str| {
        for &setting in settings {
            panel.set_switches(setting).unwrap();
            panel.press(1).unwrap();
            assert_eq!(panel.display(), display, "switches {setting:02X}");
        }
    };
    ignored(&mut panel, &[0x01, 0x81, 0x10], "0000");
    ignored(&mut panel, &[0x00, 0x00, 0x80, 0x03, 0xC1], "1111");
    ignored(&mut panel, &[0x81, 0x81, 0x00, 0x80], "0007");
    let leds = panel.leds();
    panel.hold(2).unwrap();
    panel.set_switches(0x01).unwrap();
    assert_eq!((panel.display(), panel.leds()), ("1111".into(), leds));
}

#[test]
fn overlapping_presses_count_once_each() {
    let mut panel = VirtualPanel::new(&design(), 5).unwrap();
    panel.press(4).unwrap();
    panel.set_switches(0x01).unwrap();
    panel.hold(1).unwrap();
    for digit in ["2211", "2411", "2811", "2111"] {
        panel.press(2).unwrap();
        assert_eq!(panel.display(), digit);
    }
    panel.drive(Contacts { reset: false, buttons: 0b1101, switches: 0x01 });
    panel.wait(Duration::from_secs(1)).unwrap();
    assert_eq!(panel.display(), "2122");
}

#[test]
fn a_button_that_is_down_when_reset_ends_is_no_press() {
    let mut panel = VirtualPanel::new(&design(), 5).unwrap();
    for phase in 0..20 {
        panel.drive(Contacts { reset: true, ..Contacts::default() });
        panel.run(1000 + 5 * phase).unwrap();
        // It goes down in reset's last cycle, and bounces for 5 ms beyond it.
        for cycle in 0..125 {
            panel.drive(Contacts {
                reset: cycle == 0,
                buttons: u8::from(cycle % 9 < 4),
                switches: 0,
            });
            panel.run(1).unwrap();
        }
        panel.drive(Contacts { buttons: 1, ..Contacts::default() });
        panel.run(1000).unwrap();
        panel.release(1).unwrap();
        assert_eq!(panel.display(), "0000");
        panel.press(1).unwrap();
        assert_eq!(panel.display(), "1111");
    }
}

#[test]
fn the_switches_end_the_flashing_at_any_moment() {
    let design = design();
    for delay in (0..700).step_by(61) {
        let mut panel = VirtualPanel::new(&design, 2).unwrap();
        panel.press(1).unwrap();
        for _ in 0..8 {
            submit(&mut panel, [1; 4]);
        }
        panel.wait(Duration::from_millis(delay)).unwrap();
        panel.set_switches(0x00).unwrap();
        assert_eq!((panel.display(), panel.leds()), ("0000".into(), 0), "after {delay} ms");
    }
}

#[test]
fn presses_a_cycle_apart_draw_all_256_codes() {
    // The game's own words, up to the draw, and then the code in place of the game.
    let game = include_str!("../../programs/crack_the_code.whyp");
    let source = format!("{game} : MAIN  BEGIN IDLE INITIAL CODE @ DIG! 60 MS AGAIN ;");
    let program = gatecade::whyp::Program::parse("draw", source).unwrap();
    let design = Design::from_program("draw", &program, Frequency::MIN).unwrap();
    let draw = |panel: &mut VirtualPanel, delay: u64| {
        panel.run(delay).unwrap();
        panel.drive(Contacts { buttons: 0b0100, ..Contacts::default() });
        panel.run(1000).unwrap();
        let code = panel.display();
        panel.drive(Contacts::default());
        panel.run(1300).unwrap();
        code
    };
    let mut codes = [BTreeSet::new(), BTreeSet::new()];
    for delay in 0..256 {
        let mut panel = VirtualPanel::new(&design, 0).unwrap();
        codes[0].insert(draw(&mut panel, delay));
        codes[1].insert(draw(&mut panel, 0));
    }
    for game in codes {
        assert_eq!(game.len(), 256);
        assert!(game.iter().all(|code| code.chars().all(|digit| "1248".contains(digit))));
    }
}
