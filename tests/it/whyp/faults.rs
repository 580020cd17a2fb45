//! Stack faults: named by the simulator, and shown on the panel until reset.

use gatecade::sim::{Engine, Run, VirtualPanel};

use super::meanings::PURE_WORDS;
use super::{both_ways, design, on_panel, parse, wait};

/// The fault's number and name, and a word that causes it after the panel has been written.
const FAULTS: [(u8, &str, &str); 6] = [
    (1, "data stack underflow", ": BAD SW@ IF 5 THEN DIG! ;"),
    (1, "data stack underflow", ": BAD 1 SW@ IF 5 THEN + LD! ;"),
    (2, "data stack overflow", ": BAD BEGIN SW@ AGAIN ;"),
    (3, "return stack underflow", ": BAD BEGIN R>DROP AGAIN ;"),
    (4, "return stack overflow", ": BAD BEGIN 1 >R AGAIN ;"),
    (4, "return stack overflow", ": BAD RECURSE ;"),
];

#[test]
fn the_simulator_names_the_fault_the_word_and_the_line() {
    for (_, name, word) in FAULTS {
        for program in both_ways(&format!("\\ one\n{word}\n: MAIN BAD ;")) {
            let error = Run::new(&program).finish().unwrap_err().to_string();
            assert!(error.contains(&format!("{name} in `BAD`")), "{error}");
            assert!(error.contains("test.whyp:2:"), "{error}");
        }
    }
}

#[test]
fn a_fault_inside_a_library_word_points_at_the_user() {
    for (phrase, name) in [("*", "underflow"), ("2SWAP", "underflow"), ("MS", "underflow")] {
        for program in both_ways(&format!(": BAD\nSW@ IF 5 THEN {phrase} ;\n: MAIN BAD ;")) {
            let error = Run::new(&program).finish().unwrap_err().to_string();
            assert!(error.contains(&format!("{name} in `BAD`")), "{error}");
            assert!(error.contains("test.whyp:2:"), "{error}");
        }
    }
}

#[test]
fn every_word_faults_when_it_lacks_a_cell() {
    let words = PURE_WORDS.iter().flat_map(|group| group.2.split(' ').map(|word| (group.0, word)));
    let phrases = [(1, "0 +"), (1, "0 OR"), (1, ">R R>"), (1, "1+ 1-"), (2, "SWAP SWAP"), (1, "@")];
    let others = [(2, "!"), (2, "+!"), (2, "SEG!"), (1, "RANDOM"), (1, "IF THEN"), (1, "5 <")];
    for (taken, phrase) in words.chain(phrases).chain(others).filter(|word| word.1 != "CELLS") {
        let too_few = "1 ".repeat(taken - 1);
        for program in both_ways(&format!(": MAIN SW@ IF 1 THEN {too_few} {phrase} ;")) {
            let error = Run::new(&program).finish().expect_err(phrase).to_string();
            assert!(error.contains("data stack underflow"), "{phrase}: {error}");
        }
    }
}

#[test]
fn an_operation_that_changes_nothing_still_needs_its_cell() {
    for program in both_ways(": MAIN SW@ 0= IF 0 + THEN ;") {
        let error = Run::new(&program).finish().unwrap_err().to_string();
        assert!(error.contains("data stack underflow"), "{error}");
    }
}

/// Only the Rust engine knows which of the user's instructions ran last.
#[test]
fn a_fault_in_the_start_up_code_shows_no_line_of_the_library() {
    let restarts = design(&parse("VARIABLE V 5 V ! : MAIN V @ 0 >R ;"));
    let mut panel = VirtualPanel::on(&restarts, Engine::Icarus, 1).unwrap();
    wait(&mut panel, 50);
    let error = panel.fault().unwrap().to_string();
    assert!(error.starts_with("data stack overflow in `(start-up)`\n"), "{error}");
}

#[test]
fn the_panel_shows_the_fault_until_reset() {
    for (number, _, word) in FAULTS {
        let main = "$1234 DIG! $FF LD! BEGIN BTN? UNTIL  $40 2 SEG! FLASH BAD  $5678 DIG!";
        for program in both_ways(&format!("{word} : MAIN {main} ;")) {
            let mut panel = on_panel(&program);
            panel.press(1).unwrap();
            panel.set_switches(0xFF).unwrap();
            panel.press(2).unwrap();
            assert_eq!((panel.display(), panel.leds()), (format!("E00{number}"), 0), "{word}");
            panel.reset().unwrap();
            assert_eq!((panel.display(), panel.leds()), ("1234".to_owned(), 0xFF), "{word}");
        }
    }
}

#[test]
fn a_fault_replaces_every_shape() {
    let shapes = "1 1 SEG! 1 2 SEG! 1 3 SEG! 1 4 SEG!";
    let mut panel = on_panel(&parse(&format!(": MAIN {shapes} BEGIN 1 AGAIN ;")));
    wait(&mut panel, 10);
    assert_eq!(panel.display(), "E002");
}

#[test]
fn no_wrong_value_reaches_the_leds_even_for_a_cycle() {
    for phrase in
        ["LD!", "INVERT LD!", "$FF OR LD!", "DROP $FF LD!", "1 SWAP DROP LD!", "IF THEN 9 LD!"]
    {
        let source = format!(": MAIN $FF DROP 30 MS  SW@ IF 5 THEN {phrase} ;");
        for program in both_ways(&source) {
            let mut panel = on_panel(&program);
            for _ in 0..1000 {
                panel.run(1).unwrap();
                assert_eq!(panel.leds(), 0, "{phrase}");
            }
            wait(&mut panel, 10);
            assert_eq!(panel.display(), "E001", "{phrase}");
        }
    }
}

#[test]
fn a_fault_is_the_same_on_the_verilog() {
    for (number, _, word) in FAULTS {
        let design = design(&parse(&format!("{word} : MAIN $FF LD! BAD ;")));
        let mut panel = VirtualPanel::recording(&design, 1).unwrap();
        wait(&mut panel, 20);
        assert_eq!(panel.display(), format!("E00{number}"));
        panel.replay().unwrap();
    }
}
