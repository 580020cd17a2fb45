//! Designs with ports of their own: how they bind to boards, and what the virtual board shows.

mod bare;
mod bindings;
mod games;
mod parts;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

/// A user's folder, with the design's files in `mine`.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(project.0.path().join("mine")).unwrap();
        files.iter().for_each(|(name, text)| project.write(&format!("mine/{name}"), text));
        project
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn run(&self, arguments: &str) -> Assert {
        cargo_bin_cmd!("gatecade")
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .assert()
    }

    /// Plays `steps`, which `;` parts, on `mine`.
    fn sim(&self, flags: &str, steps: &str) -> Assert {
        self.write("steps.txt", &steps.replace(';', "\n"));
        self.run(&format!("sim mine --script steps.txt {flags}"))
    }
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

/// Checks what a command has written to standard error.
#[track_caller]
fn says(run: Assert, parts: &[&str]) {
    has(&String::from_utf8_lossy(&run.get_output().stderr), parts);
}
