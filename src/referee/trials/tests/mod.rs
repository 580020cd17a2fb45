//! Each trial finds the bug that it is there for, and says how.
//!
//! A design holds all of its bugs, so that it is compiled only once. `bug(NAME)` in its Verilog is
//! true once a test has chosen that one. The snapshots are what a student would read.

mod code;
mod fifteen;

use std::fmt::Write;

use regex::{Captures, Regex};

use super::first_look;
use crate::hardware::Frequency;
use crate::referee::tester::{Position, Tester};
use crate::referee::{Rules, rule};
use crate::sim::{Contacts, Moment, VirtualPanel};
use crate::{Design, Result};

struct Bench {
    design: Design,
    rules: Rules,
    bugs: Vec<String>,
    panel: VirtualPanel,
    powered: Moment,
    findings: String,
}

impl Bench {
    fn new(rules: Rules, game: &str) -> Self {
        let (text, mut bugs) = (include_str!("panel.v").replace("// The game.", game), Vec::new());
        let text = Regex::new(r"bug\((\w+)\)").unwrap().replace_all(&text, |found: &Captures| {
            bugs.push(found[1].to_owned());
            format!("(chosen == {})", 1 + bugs.iter().position(|it| *it == found[1]).unwrap())
        });
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("buggy.v");
        std::fs::write(&path, &*text).unwrap();
        let design = Design::load(path.to_str().unwrap(), Frequency::MIN).unwrap();
        let panel = Tester::new(&design, None, rules, Vec::new()).unwrap().panel;
        let powered = panel.moment().unwrap();
        Self { design, rules, bugs, panel, powered, findings: String::new() }
    }

    /// The whole referee, until it finds something.
    fn run(&mut self, bug: &str) {
        self.note(bug, rule::all(self.rules), super::run);
    }

    /// Some of its trials, from just after reset.
    fn trial(&mut self, bug: &str, trial: impl FnOnce(&mut Tester, &Position) -> Result<()>) {
        self.note(bug, &[], |tester| {
            let start = tester.steer(&tester.position()?, first_look)?.unwrap();
            trial(tester, &start)
        });
    }

    fn note(
        &mut self,
        bug: &str,
        last: &[rule::Rule],
        work: impl FnOnce(&mut Tester) -> Result<()>,
    ) {
        let switches = 1 + self.bugs.iter().position(|it| it == bug).unwrap() as u8;
        self.panel.rewind(&self.powered);
        self.panel.drive(Contacts { reset: true, buttons: 15, switches });
        self.panel.run(1).unwrap();
        self.panel.drive(Contacts::default());
        self.panel.run(1000).unwrap();
        let mut tester = Tester::new(&self.design, None, self.rules, last.to_vec()).unwrap();
        std::mem::swap(&mut tester.panel, &mut self.panel);
        work(&mut tester).unwrap();
        std::mem::swap(&mut tester.panel, &mut self.panel);

        assert!(rule::all(self.rules).iter().any(|&it| tester.is_broken(it)), "{bug} is not found");
        for verdict in rule::all(self.rules).iter().map(|&it| tester.verdict(it)) {
            let Some(script) = verdict.script else { continue };
            let moves = script.lines().map(|line| line.split('#').next().unwrap().trim());
            let (moves, said) =
                (Vec::from_iter(moves), verdict.message.split_once('\n').unwrap().1);
            let end = moves[moves.len().saturating_sub(7).max(2)..].join("; ");
            writeln!(self.findings, "{bug} breaks {}\n{said}\nends:   {end}", verdict.name)
                .unwrap();
        }
        let verdicts = rule::all(self.rules).iter().map(|&it| tester.verdict(it));
        let held = Vec::from_iter(verdicts.filter(|it| it.passed).map(|it| it.name));
        writeln!(self.findings, "held:   [{}]\n", held.join(", ")).unwrap();
    }
}
