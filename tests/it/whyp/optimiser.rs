//! A lost optimisation still gives right answers, so only the ROM and the cycles show it.

use gatecade::hardware::Frequency;
use gatecade::sim::Run;
use gatecade::whyp::Program;

use super::{design, listing_of, parse};

fn rom(source: &str) -> Vec<u64> {
    parse(source).rom(Frequency::MIN).unwrap()
}

#[test]
fn what_does_not_depend_on_the_run_is_worked_out() {
    for (phrase, folded) in [
        ("3 DUP +", "6"),
        ("3 4 DROP 1+", "4"),
        ("3 4 SWAP -", "1"),
        ("3 4 OVER + +", "10"),
        ("-8 2/", "-4"),
        ("6 3 AND", "2"),
        ("0 0=", "-1"),
        ("3 4 <", "-1"),
        ("0 IF 1 THEN 2", "2"),
        ("SW@ 3 + 4 + 2 -", "SW@ 5 +"),
        ("SW@ 3 + 0 OR 4 +", "SW@ 7 +"),
        ("SW@ >R R>", "SW@"),
        ("SW@ 0= 0= 0=", "SW@ 0="),
        ("SW@ 0= 0= IF 1 LD! THEN", "SW@ IF 1 LD! THEN"),
        ("1 0 IF 2 THEN 3 +", "4"),
        ("3 4 LESS", "2"),
    ] {
        let source = |words| format!(": LESS < IF 2 ELSE 3 THEN ; : MAIN {words} ;");
        let [phrase, folded] = [phrase, folded].map(source);
        assert_eq!(rom(&phrase), rom(&folded), "{phrase}");
    }
}

#[test]
fn a_call_rides_on_the_instruction_before_it() {
    let far = ": FAR FLASH FLASH FLASH FLASH FLASH FLASH FLASH ;";
    for phrase in ["1+", "R>DROP 0= 1 >R SWAP 0=", "DUP >R 0= FAR R>DROP 0="] {
        let source = format!("{far} : MAIN FAR SW@ SW@ 1 >R FAR {phrase} FAR 2/ R>DROP ;");
        let listing = listing_of(&source);
        let last_call =
            listing.lines().rfind(|line| line.contains("call") && line.contains("test"));
        assert!(last_call.unwrap().contains("T = "), "{listing}");
    }
}

#[test]
fn the_cpu_is_cut_to_what_the_program_needs() {
    for (source, needs) in [
        ("VARIABLE V : MAIN 1 V ! ;", "0 cells of memory, data stack 2 deep, return stack 1 deep"),
        ("VARIABLE V : MAIN V @ ;", "1 cell of memory, data stack 3 deep, return stack 1 deep"),
        (": MAIN 1 2 SW@ MS ;", "0 cells of memory, data stack 4 deep, return stack 2 deep"),
        (": MAIN SW@ ?DUP ;", "0 cells of memory, data stack guarded, return stack 1 deep"),
        (": MAIN SW@ IF RECURSE THEN ;", "data stack guarded, return stack guarded"),
    ] {
        let listing = listing_of(source);
        assert!(listing.trim_end().ends_with(needs), "{listing}");
    }
}

#[test]
fn the_rom_is_the_smallest_that_holds_the_program() {
    for (instructions, words) in [(10, 256), (300, 512), (600, 1024), (1100, 2048)] {
        let program = parse(&format!(": MAIN {};", "FLASH ".repeat(instructions)));
        let verilog = design(&program).verilog().unwrap();
        let rom = verilog.lines().find(|line| line.contains("rom_style")).unwrap();
        assert!(rom.contains(&format!("[0:{}];", words - 1)), "{rom}");
    }
}

#[test]
fn the_benchmarks_keep_their_cycles_and_sizes() {
    let manual = include_str!("../../../docs/benchmarks.md").replace(',', "");
    for (name, result, words) in [("fib", 610, 14), ("gcd", 906, 25), ("sieve", 54, 49)] {
        let program = Program::load(format!("benches/programs/{name}.whyp")).unwrap();
        let outcome = Run::new(&program).finish().unwrap();
        assert_eq!((outcome.stack, outcome.rom_words), (vec![result], words));
        assert!(manual.contains(&format!("| `{name}` | {} |", outcome.cycles)), "{name}");
    }
    let game = Program::load("programs/crack_the_code.whyp").unwrap();
    let listing = game.listing("100MHz".parse().unwrap()).unwrap();
    assert_eq!(
        listing.lines().last(),
        Some("187 ROM words, 4 cells of memory, data stack 6 deep, return stack 3 deep")
    );
}
