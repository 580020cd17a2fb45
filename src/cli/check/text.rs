//! The results for a person: what went wrong with each design, and then one table.

use super::saving::Commands;
use super::{Row, lines, one_line};

pub fn report(rows: &[Row], commands: &Commands) -> String {
    let details = rows.iter().map(|row| details(row, commands, rows.len() == 1));
    details.collect::<String>() + &table(rows)
}

fn details(row: &Row, commands: &Commands, lists_all: bool) -> String {
    let item = |verdict: &str, name: &str, message: &str| {
        format!("  {verdict:<8}{name}{}\n", lines(message).replace('\n', "\n          "))
    };
    let mut text = String::from_iter(
        row.error
            .iter()
            .map(|error| item("error", "", error.strip_prefix("error: ").unwrap_or(error))),
    );
    for rule in &row.report.rules {
        let name = format!("{}: ", rule.name);
        let command =
            rule.script.as_ref().and_then(|path| commands.get(&(row.design.clone(), path.clone())));
        let again =
            command.map_or(String::new(), |command| format!("\nto see it again: {command}"));
        match (rule.passed, rule.judged) {
            (false, true) => text += &item("BROKEN", &name, &(rule.message.clone() + &again)),
            (true, _) if lists_all => text += &item("ok", &name, &rule.message),
            (false, _) if lists_all => text += &item("-", &name, &rule.message),
            _ => {}
        }
    }
    for warning in &row.report.warnings {
        text += &item("warning", &format!("{}: ", warning.name), &warning.message);
    }
    text.extend(row.feedback.iter().map(|path| item("page", "", path)));
    if text.is_empty() { text } else { format!("{}\n{text}\n", one_line(&row.design)) }
}

fn table(rows: &[Row]) -> String {
    let cells = |row: &Row| {
        let score = match row.report.rules.len() {
            0 => "-".to_owned(),
            all => format!("{}/{all}", row.rules_passed()),
        };
        let broken = Vec::from_iter(row.report.broken().map(|rule| &*rule.name)).join(" ");
        [one_line(&row.design), row.verdict(), score, broken, row.warning_names()]
    };
    let head = ["design", "verdict", "rules", "broken", "warnings"].map(str::to_owned);
    let cells = Vec::from_iter([head].into_iter().chain(rows.iter().map(cells)));
    let widest = |column: usize| cells.iter().map(|row| row[column].chars().count()).max();
    let widths = [0, 1, 2, 3, 4].map(|column| widest(column).unwrap_or(0));
    let line = |row: &[String; 5]| {
        let padded = row.iter().zip(widths).map(|(cell, width)| format!("{cell:<width$}  "));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    cells.iter().map(line).collect()
}
