//! What bounds a property test: its seed, its cases, and caps on its time and memory.

use std::process::Command;

use proptest::test_runner::{Config, RngSeed};

const INSIDE: &str = "GATECADE_TEST_CAPPED";
const MEMORY_MIB: u64 = 1024;

/// The same `cases` on every run.
pub fn seeded(seed: u64, cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// `piece` over and over, to just under the largest file that is read.
pub fn fill(piece: &str) -> String {
    piece.repeat(1_000_000 / piece.len())
}

/// Runs the calling test again in a process of its own, which does `work` under the caps.
///
/// The time is the processor's, so a busy machine does not count against it. Give several
/// times what the work takes: this is to stop a runaway, and speed is the benchmarks' concern.
pub fn capped(seconds: u64, work: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return work();
    }
    let limits = format!("ulimit -t {seconds} && ulimit -d {} && exec \"$@\"", MEMORY_MIB << 10);
    let output = Command::new("sh")
        .args(["-c", &limits, "sh"])
        .arg(std::env::current_exe().unwrap())
        .args(["--include-ignored", "--exact", std::thread::current().name().unwrap()])
        .env(INSIDE, "1")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(said.contains("test result: ok. 1 passed"), "{}\n{said}", output.status);
}

/// Runs work that the caps must stop, and returns the complaint.
fn stopped(work: fn()) -> String {
    *std::panic::catch_unwind(|| capped(1, work)).unwrap_err().downcast().unwrap()
}

#[test]
fn an_endless_loop_is_stopped() {
    assert!(stopped(|| while std::hint::black_box(true) {}).starts_with("signal"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_greedy_allocation_is_stopped() {
    let greedy = || drop(std::hint::black_box(vec![0_u8; (MEMORY_MIB as usize) << 20]));
    assert!(stopped(greedy).contains("memory allocation of"));
}
