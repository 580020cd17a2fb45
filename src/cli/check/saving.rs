//! Saves the scripts that show broken rules again, and the pages of feedback.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::feedback::{self, Replay};
use super::{Args, Row, one_line};
use crate::cli::output::quoted;
use crate::cli::own;
use crate::files::{self, Checksum, Comment, Kind};
use crate::{Error, Result};

const HEADER: &str = "# Written by Gatecade's referee";
const SCRIPT: Kind =
    Kind { noun: "a referee's script", header: HEADER, checksum: Checksum::Seal(Comment::HASH) };
const LONGEST_NAME: usize = 40;

/// The command that plays each script, by the design and the script's path.
pub type Commands = BTreeMap<(String, String), String>;

/// Swaps each script's text for its path. A file that cannot be saved costs no verdict.
pub fn save(args: &Args, rows: &mut [Row]) -> (Commands, Vec<Error>) {
    let (mut commands, mut mishaps, mut taken) = (Commands::new(), Vec::new(), BTreeSet::new());
    for row in rows {
        let name = file_name(&row.design, &mut taken);
        let flags = std::mem::take(&mut row.flags);
        let command = |script: &str| {
            let words =
                [own::program(), "sim".into(), row.design.clone()].into_iter().chain(flags.clone());
            let words = words.chain(["--script".into(), script.to_owned()]);
            Vec::from_iter(words.map(|word| quoted(&one_line(&word)))).join(" ")
        };
        if args.scripts.is_empty() {
            mishaps.extend(remove_stale(&args.out, &name).err());
        }
        let (mut replays, mut rule_names) = (Vec::new(), BTreeSet::new());
        for rule in &mut row.report.rules {
            let Some(steps) = rule.script.take_if(|_| args.scripts.is_empty()) else {
                // With `--script`, a broken rule holds the path of the instructor's own.
                commands.extend(
                    rule.script
                        .iter()
                        .map(|path| ((row.design.clone(), path.clone()), command(path))),
                );
                continue;
            };
            let path =
                args.out.join(format!("{name}.{}.txt", file_name(&rule.name, &mut rule_names)));
            let shown = path.to_string_lossy().into_owned();
            let command = command(&shown);
            let says = one_line(rule.message.lines().next().unwrap_or_default());
            let text = format!(
                "{HEADER}, for the rule `{}`:\n# {says}\n# {command}\n{steps}",
                one_line(&rule.name)
            );
            match write(&path, &SCRIPT, &text) {
                Ok(()) => {
                    rule.script = Some(shown.clone());
                    commands.insert((row.design.clone(), shown), command.clone());
                }
                Err(error) => mishaps.push(error),
            }
            replays.push(Replay { rule: rule.name.clone(), steps, command });
        }
        if args.against.is_some() && !row.passed {
            let path = args.out.join(format!("{name}.html"));
            match write(&path, &feedback::PAGE, &feedback::page(row, &replays)) {
                Ok(()) => row.feedback = Some(path.to_string_lossy().into_owned()),
                Err(error) => mishaps.push(error),
            }
        }
        row.diagrams.clear();
    }
    (commands, mishaps)
}

fn write(path: &Path, kind: &Kind, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
    files::write(path, kind, text)
}

/// The end of a design's path or a rule's name, in plain letters, and unlike those `taken` in any letter case.
fn file_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let letters = Vec::from_iter(name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }));
    let end = String::from_iter(&letters[letters.len().saturating_sub(LONGEST_NAME)..]);
    let plain = Some(end.trim_matches('-')).filter(|it| !it.is_empty()).unwrap_or("design");
    let numbered = (2..).map(|number| format!("{plain}-{number}"));
    let mut names = [plain.to_owned()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// A file from an earlier run would speak of a rule that may be mended. An edited one stays.
fn remove_stale(folder: &Path, name: &str) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, file) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let is_named = file.starts_with(&format!("{name}.")) && file.ends_with(".txt");
        if is_named {
            files::discard(&path, &SCRIPT)?;
        } else if file == format!("{name}.html") {
            files::discard(&path, &feedback::PAGE)?;
        }
    }
    Ok(())
}
