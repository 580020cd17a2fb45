//! Seeded random bodies, compiled by rustc: their Rust against Icarus, the engine and Verilator's
//! lint.

use std::fs;
use std::ops::Range;
use std::process::Command;

use super::{generator, lint, rustc};

/// A failure leaves its folder behind, with the Rust and the Verilog of every seed.
fn hold(seeds: Range<u64>) {
    let folder = tempfile::tempdir().unwrap().keep();
    let modules: String = seeds.clone().map(generator::module).collect();
    let checks: String = (seeds.clone())
        .map(|seed| {
            format!(
                "if let Err(error) = seed_{seed}::check({seed}, \"{seed}.v\") {{ println!(\"seed {seed}: {{error}}\") }}\n"
            )
        })
        .collect();
    let program = format!("{}{modules}fn main() {{\n{checks}}}\n", include_str!("frame.rs"));
    fs::write(folder.join("random.rs"), program).unwrap();

    let mut rustc = rustc();
    // Integers wrap in hardware, as they do in a release build.
    rustc.args(["-Coverflow-checks=off", "random.rs"]);
    for mut command in [rustc, Command::new(folder.join("random"))] {
        let done = command.current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        assert!(done.status.success() && said.is_empty(), "in {}:\n{said}", folder.display());
    }
    for seed in seeds {
        let verilog = fs::read_to_string(folder.join(format!("{seed}.v"))).unwrap();
        assert_eq!(lint(&verilog), "", "seed {seed}, in {}", folder.display());
    }
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn random_bodies_mean_the_same_in_rust_verilog_and_the_netlist() {
    hold(0..8);
}

#[test]
#[ignore = "long"]
fn long_many_more_random_bodies() {
    (1..=12).for_each(|batch| hold(batch * 25..(batch + 1) * 25));
}
