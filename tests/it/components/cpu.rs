//! The CPU alone, wired to a ROM as another project would.

use gatecade::hardware::{Cpu, Frequency, Instruction};
use gatecade::sim::Stepper;
use gatecade::whyp::Program;

use super::{bench, holds_on_verilog};

/// Resets the CPU, and runs `source` from a ROM with one cycle of latency.
/// Returns the address of the word that was in the first stage when it faulted, if it did.
fn run(cpu: &mut Stepper<Cpu>, source: &str, cycles: u64) -> Option<usize> {
    let rom = Program::parse("test.whyp", source).unwrap().rom(Frequency::MIN).unwrap();
    let (mut running, mut culprit) = (0, None);
    for cycle in 0..cycles {
        cpu.reset.next = cycle < 2;
        cpu.settle();
        let address = cpu.address.val().index();
        cpu.step();
        cpu.word.next = rom[address].into();
        culprit = culprit.or(cpu.fault.val().any().then_some(running));
        running = address;
    }
    culprit
}

#[test]
fn the_cpu_runs_from_an_outside_rom_and_recovers_from_each_fault() {
    let mut cpu = bench(Cpu::default(), |b| &mut b.clock);
    let sum = "VARIABLE SUM : MAIN 11 1 DO I SUM +! LOOP  SUM @ DUP 3 * ;";
    for (source, fault) in [
        (": MAIN 1 BEGIN DROP AGAIN ;", 1),
        (": MAIN BEGIN 1 AGAIN ;", 2),
        (": MAIN BEGIN R>DROP AGAIN ;", 3),
        (": MAIN RECURSE ;", 4),
    ] {
        let culprit = run(&mut cpu, source, 400);
        assert_eq!(Some(cpu.position.val().index()), culprit, "{source}");
        assert_eq!(cpu.fault.val(), fault, "{source}");
        assert_eq!(cpu.address.val(), 0);

        run(&mut cpu, sum, 400);
        assert_eq!(cpu.fault.val(), 0);
        assert_eq!((cpu.second.val().to_u16(), cpu.top.val().to_u16()), (55, 165));
    }
    holds_on_verilog(cpu);
}

#[test]
fn decoding_is_the_inverse_of_encoding() {
    for word in (0..52).map(|bit| 1 << bit).chain((0..16).map(|port| port << 27)) {
        assert_eq!(Instruction::from(word).encode(), word);
    }
}
