//! Cycles for three small programs, beside J1a's.

use gatecade::sim::Run;
use gatecade::whyp::Program;

use crate::Outcome;

/// Each program, its result, and J1a's cycles with small words inlined and with hand-fused code.
const PROGRAMS: [(&str, u16, u64, u64); 3] =
    [("fib", 610, 21_702, 17_756), ("gcd", 906, 33_723, 23_499), ("sieve", 54, 14_537, 14_429)];

pub fn report() -> Outcome {
    println!("| program | Gatecade | J1a, inlined | J1a, hand-fused | over hand-fused |");
    println!("|---|---|---|---|---|");
    let mut product = 1.0;
    for (name, result, inlined, fused) in PROGRAMS {
        let outcome =
            Run::new(&Program::load(format!("benches/programs/{name}.whyp"))?).finish()?;
        assert_eq!(outcome.stack, [result]);
        let ratio = outcome.cycles as f64 / fused as f64;
        product *= ratio;
        println!("| {name} | {} | {inlined} | {fused} | {ratio:.2} |", outcome.cycles);
    }
    println!("| geometric mean | | | | {:.2} |", f64::cbrt(product));
    Ok(())
}
