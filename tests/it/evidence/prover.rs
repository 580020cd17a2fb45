//! Runs the properties in `synth/proofs/` on emitted Verilog, whole or broken.

use std::fs;
use std::path::{Path, PathBuf};

use super::tools::Folder;

/// No proof needs a longer induction, and no broken design a longer trace.
const MOST_STEPS: usize = 60;

/// One file of properties, and the design that it is about.
pub struct Proof {
    properties: &'static str,
    verilog: String,
    defines: String,
}

/// A deliberate bug: the property that must catch it, the end of a module's name,
/// some of that module's text, and what stands in its place.
pub type Bug = (&'static str, &'static str, &'static str, &'static str);

impl Proof {
    pub fn new(properties: &'static str, verilog: String) -> Self {
        Self { properties, verilog, defines: String::new() }
    }

    pub fn define(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.defines += &format!(" -D{name}={value}");
        self
    }

    /// Proves every property for all time, by temporal induction.
    #[track_caller]
    pub fn holds(&self) {
        let log = self.solve(&self.verilog, "select -assert-min 1 t:$assert; sat -tempinduct");
        let ending = &log[log.floor_char_boundary(log.len().saturating_sub(6000))..];
        assert!(log.contains("Induction step proven: SUCCESS!"), "{}:\n{ending}", self.properties);
    }

    /// Checks that there is a bug for every property, and that the property alone catches it.
    #[track_caller]
    pub fn catches(&self, bugs: &[Bug]) {
        let text = fs::read_to_string(source(self.properties)).unwrap();
        for (name, _) in text.lines().filter_map(|line| line.trim().split_once(": assert")) {
            let tried = name.starts_with("lemma_") || bugs.iter().any(|bug| bug.0 == name);
            assert!(tried, "nothing shows that {name} can fail");
        }
        for &(property, module, right, wrong) in bugs {
            self.fails(property, &edited(&self.verilog, module, right, wrong));
        }
    }

    /// Checks that a real trace of `broken` violates `property`. A failed induction step is not
    /// enough.
    #[track_caller]
    pub fn fails(&self, property: &str, broken: &str) {
        let only = format!("delete t:$assert c:{property} %d; opt_clean");
        let log = self.solve(broken, &format!("{only}; sat -tempinduct-baseonly"));
        assert!(log.contains("model found for base case: FAIL!"), "{property} missed its bug");
    }

    fn solve(&self, verilog: &str, sat: &str) -> String {
        let folder = Folder::new();
        folder.write("design.v", verilog);
        for file in [self.properties, "prepare.ys"] {
            folder.write(file, fs::read(source(file)).unwrap());
        }
        folder.yosys(&format!(
            "read_verilog design.v; read_verilog -formal{} {}; script prepare.ys; \
             {sat} -prove-asserts -set-assumes -maxsteps {MOST_STEPS}",
            self.defines, self.properties
        ))
    }
}

fn source(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("synth/proofs").join(file)
}

/// Puts `new` in the place of `old`, in the first module whose name ends in `module`.
pub fn edited(verilog: &str, module: &str, old: &str, new: &str) -> String {
    let is_it = |text: &&str| {
        text.lines().any(|it| it.starts_with("module ") && it.ends_with(&format!("{module} (")))
    };
    let text =
        verilog.split("endmodule").find(is_it).unwrap_or_else(|| panic!("no module {module}"));
    assert!(text.contains(old), "no `{old}` in{text}");
    verilog.replacen(text, &text.replacen(old, new, 1), 1)
}
