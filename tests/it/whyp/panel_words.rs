//! The words that read and write the panel.

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, Run, VirtualPanel};

use super::{assert_leaves, both_ways, design, on_panel, parse, wait};
use crate::components::models::glyph;

#[test]
fn switches_and_buttons_reach_the_program() {
    let source = ": MAIN BEGIN
        SW@ S@ AND LD!  BTN? $F000 AND  BUTTONS@ 2* 2* 2* 2* OR  BTN@ OR DIG!  AGAIN ;";
    for program in both_ways(source) {
        let mut panel = on_panel(&program);
        for buttons in 0..16_u8 {
            let switches = buttons.wrapping_mul(37);
            panel.drive(Contacts { reset: false, buttons, switches });
            wait(&mut panel, 35);
            let expected = match buttons {
                0 => "0000".to_owned(),
                _ => format!("F0{buttons:X}{}", buttons.trailing_zeros() + 1),
            };
            assert_eq!((panel.display().to_uppercase(), panel.leds()), (expected, switches));
        }
    }
}

#[test]
fn the_display_words_combine_as_the_manual_says() {
    let [a, b, c, d] = [0xA, 0xB, 0xC, 0xD].map(glyph);
    for (words, expected) in [
        ("$ABCD DIG!", [a, b, c, d]),
        ("$ABCD DIG! FLASH", [0; 4]),
        ("FLASH $ABCD DIG!", [a, b, c, d]),
        ("1 1 SEG! 2 2 SEG! $84 3 SEG! $FF08 4 SEG!", [1, 2, 0x84, 8]),
        ("$40 2 SEG!", [0, 0x40, 0, 0]),
        ("$ABCD DIG! $40 1 SEG!", [0x40, b, c, d]),
        ("$ABCD DIG! $40 2 SEG!", [a, 0x40, c, d]),
        ("$ABCD DIG! $40 3 SEG!", [a, b, 0x40, d]),
        ("$ABCD DIG! FLASH $40 4 SEG!", [a, b, c, 0x40]),
        ("$40 2 SEG! $ABCD DIG!", [a, b, c, d]),
        ("$ABCD DIG! 0 0 SEG! 0 5 SEG! 0 $101 SEG!", [a, b, c, d]),
    ] {
        for program in both_ways(&format!(": MAIN {words} $1A5 LD! ;")) {
            let mut panel = on_panel(&program);
            wait(&mut panel, 30);
            assert_eq!((panel.segments(), panel.leds()), (expected, 0xA5), "{words}");
        }
    }
}

#[test]
fn reset_clears_what_a_program_has_shown() {
    for (words, cleared) in [("$1234 DIG! FLASH", [glyph(0); 4]), ("$1234 DIG! 8 4 SEG!", [0; 4])] {
        let mut panel = on_panel(&parse(&format!(": MAIN BEGIN BTN? UNTIL $FF LD! {words} ;")));
        panel.press(1).unwrap();
        assert_eq!(panel.leds(), 0xFF);
        panel.reset().unwrap();
        assert_eq!((panel.segments(), panel.leds()), (cleared, 0), "{words}");
    }
}

#[test]
fn comp_judges_the_cells_that_are_there_now() {
    let source = ": MAIN $1248 $8421 COMP  $1248 $1111 COMP  NIP $1248 SHIFT1 SHIFT4 ;";
    assert_leaves(source, &[0x1248, 0x8421, 0x0F, 0x1248, 0x87, 0x2241]);
}

/// The cycles from LED 0 to LED 1 with `n MS` between.
fn cycles_of_ms(n: u64, hertz: u64, optimised: bool) -> u64 {
    let source = format!(": MAIN BEGIN SW@ UNTIL  1 LD! {n} MS 2 LD! ;");
    let program = &both_ways(&source)[usize::from(!optimised)];
    let design = Design::from_program("test", program, Frequency::from_hertz(hertz).unwrap());
    let mut panel = VirtualPanel::new(&design.unwrap(), 1).unwrap();
    panel.drive(Contacts { reset: false, buttons: 0, switches: 1 });
    let mut lit = 0;
    while panel.leds() != 2 {
        assert!(panel.cycle() < hertz, "it never ends");
        panel.run(1).unwrap();
        lit += u64::from(panel.leds() == 1);
    }
    lit
}

#[test]
fn each_millisecond_of_ms_is_exact_to_the_cycle() {
    for hertz in [25_000, 26_000, 27_000, 28_000, 32_768, 250_000] {
        for optimised in [true, false] {
            let overhead = cycles_of_ms(0, hertz, optimised);
            assert!(overhead <= 12, "{overhead}");
            for n in [1, 7] {
                let waited = cycles_of_ms(n, hertz, optimised) - overhead;
                assert_eq!(waited, n * hertz.div_ceil(1000), "{n} MS at {hertz} Hz");
            }
        }
    }
}

/// On the bare CPU, since the panel's power-up alone would take five million cycles.
#[test]
fn ms_is_exact_at_the_clocks_of_real_boards() {
    use gatecade::{hardware::Cpu, sim::Stepper};
    for megahertz in [27, 100, 250] {
        let clock = Frequency::from_hertz(megahertz * 1_000_000).unwrap();
        let cycles = |n: u16| {
            let rom = parse(&format!(": MAIN {n} MS BEGIN R>DROP AGAIN ;")).rom(clock).unwrap();
            let mut cpu = Stepper::clocked(Cpu::default(), |b| &mut b.clock);
            let until_fault = (0..400_000).find(|&cycle| {
                cpu.reset.next = cycle < 2;
                cpu.settle();
                let address = cpu.address.val().index();
                cpu.step();
                cpu.word.next = rom[address].into();
                cpu.fault.val().any()
            });
            until_fault.unwrap()
        };
        assert_eq!(cycles(1) - cycles(0), megahertz * 1000);
    }
}

#[test]
fn the_millisecond_counter_keeps_time_with_ms() {
    for program in both_ways(": MAIN MS@ 200 MS MS@ SWAP - ;") {
        let stack = Run::new(&program).finish().unwrap().stack;
        assert!(matches!(stack[..], [200 | 201]), "{stack:?}");
    }
}

#[test]
fn every_device_is_the_same_on_the_verilog() {
    let source = ": MAIN BEGIN
        RND@ $1248 SHIFT1 SHIFT2 SHIFT3 SHIFT4 COMP LD! XOR  MS@ + SW@ + BTN@ + BTN? + DIG!
        4 MS  200 RANDOM 2 SEG!  4 MS  FLASH 2 MS  AGAIN ;";
    let mut panel = VirtualPanel::recording(&design(&parse(source)), 1).unwrap();
    panel.press(3).unwrap();
    panel.set_switches(0x5A).unwrap();
    panel.reset().unwrap();
    panel.replay().unwrap();
}
