//! The page that tells a student what is wrong with a design. It has nothing of the reference
//! but its ports, and their values in the cycles that it shows.

use quick_xml::escape::escape;

use super::{Row, lines, one_line};
use crate::files::{Checksum, Comment, Kind};
use crate::referee::Verdict;

pub const PAGE: Kind = Kind {
    noun: "a page of feedback",
    header: r"<!doctype html>\s+<!-- Feedback from Gatecade\b",
    checksum: Checksum::Seal(Comment::MARKUP),
};

const STYLE: &str = "body { font: 16px/1.5 system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere }
h2 { font-size: 1.15em; margin-top: 1.6em }
.wrong { color: #b3261e }
pre { background: #f3f5f7; padding: .7em 1em; overflow: auto; max-height: 24em }
figure { margin: 1em 0; overflow-x: auto }";

/// A broken rule's script, and the command that plays it.
pub struct Replay {
    pub rule: String,
    pub steps: String,
    pub command: String,
}

pub fn page(row: &Row, replays: &[Replay]) -> String {
    let title = text(&format!("{}: {}", one_line(&row.design), row.verdict()));
    let mut body = String::from_iter(row.error.iter().map(|error| block(error)));
    for rule in row.report.broken() {
        body += &section(row, rule, replays.iter().find(|it| it.rule == rule.name));
    }
    let others = row.report.rules.iter().filter(|rule| rule.passed);
    let others = String::from_iter(
        others.map(|it| format!("<li>{}</li>\n", prose(&format!("`{}`: {}", it.name, it.message)))),
    );
    if !others.is_empty() {
        body += &format!("<h2>The other outputs</h2>\n<ul>\n{others}</ul>\n");
    }
    if !row.report.warnings.is_empty() {
        body += "<h2>Warnings</h2>\n";
        body.extend(row.report.warnings.iter().map(|warning| block(&warning.message)));
    }
    format!(
        "<!doctype html>\n<!-- Feedback from Gatecade -->\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n\
         <style>\n{STYLE}\n</style>\n<h1>{title}</h1>\n{body}</html>\n"
    )
}

fn section(row: &Row, rule: &Verdict, replay: Option<&Replay>) -> String {
    let mut html = format!(
        "<h2 class=\"wrong\">{}</h2>\n<p>It {}.</p>\n",
        text(&rule.name),
        prose(&rule.message)
    );
    html.extend(row.diagrams.get(&rule.name).map(|svg| format!("<figure>\n{svg}</figure>\n")));
    if let Some(Replay { steps, command, .. }) = replay {
        html += &format!(
            "<p>This script shows it. Add <code>--vcd bug.vcd</code> to the command for a waveform of your own signals.</p>\n{}{}",
            block(steps),
            block(command)
        );
    }
    html
}

fn text(text: &str) -> String {
    escape(lines(text)).into_owned()
}

fn block(content: &str) -> String {
    format!("<pre>{}</pre>\n", text(content))
}

/// With what stands between backticks set as code.
fn prose(message: &str) -> String {
    let parts = message.split('`').zip([false, true].into_iter().cycle());
    parts
        .map(
            |(part, is_code)| {
                if is_code { format!("<code>{}</code>", text(part)) } else { text(part) }
            },
        )
        .collect()
}
