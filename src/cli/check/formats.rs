//! The results for a spreadsheet and for a CI server.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;
use regex::Regex;

use super::{Row, lines, one_line};
use crate::files::{Checksum, Comment, Kind};
use crate::referee::Verdict;

pub const CSV: Kind = Kind {
    noun: "a table of verdicts",
    header: "design,passed,error,rules_passed,rules_total,",
    checksum: Checksum::Receipt,
};
pub const JUNIT: Kind = Kind {
    noun: "a JUnit report",
    header: r#"<\?xml [^>]*>\n<testsuites name="gatecade check""#,
    checksum: Checksum::Seal(Comment::MARKUP),
};

pub fn csv(rows: &[Row], has_proofs: bool) -> anyhow::Result<String> {
    // A spreadsheet takes these for the start of a formula, and in many lands `;` starts a cell.
    let formula = Regex::new(r#"(^|;)([\s"]*[=+\-@])"#)?;
    let text = |text: &str| formula.replace_all(&one_line(text), "$1'$2").into_owned();
    let mut names: Vec<&str> = Vec::new();
    for rule in rows.iter().flat_map(|row| &row.report.rules) {
        if !names.contains(&&*rule.name) {
            names.push(&rule.name);
        }
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    let head = ["design", "passed", "error", "rules_passed", "rules_total"];
    let tail = if has_proofs { &["warnings", "proved"][..] } else { &["warnings"] };
    // An output may well be called `error`.
    let column = |name: &&str| match head.contains(name) || tail.contains(name) {
        true => format!("rule {name}"),
        false => text(name),
    };
    let fixed = |names: &[&str]| Vec::from_iter(names.iter().map(|&it| it.to_owned()));
    table.write_record([fixed(&head), names.iter().map(column).collect(), fixed(tail)].concat())?;
    for row in rows {
        let error = row.error.as_deref().unwrap_or_default();
        let error = Vec::from_iter(error.split_whitespace()).join(" ");
        let mut cells = vec![text(&row.design), row.passed.to_string(), text(&error)];
        cells.extend([row.rules_passed(), row.report.rules.len()].map(|it| it.to_string()));
        cells.extend(names.iter().map(|name| {
            let rule = row.report.rules.iter().find(|rule| rule.name == *name && rule.judged);
            rule.map_or(String::new(), |rule| rule.passed.to_string())
        }));
        cells.push(row.warning_names());
        cells.extend(has_proofs.then(|| row.proved.to_string()));
        table.write_record(cells)?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

/// A suite for each design, and a case for each rule.
pub fn junit(rows: &[Row]) -> anyhow::Result<String> {
    let declaration = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec();
    let mut xml = Writer::new_with_indent(declaration, ' ', 2);
    xml.create_element("testsuites")
        .with_attribute(("name", "gatecade check"))
        .with_attributes(counts(rows).iter().map(|(key, count)| (*key, count.as_str())))
        .write_inner_content(|xml| rows.iter().try_for_each(|row| suite(xml, row)))?;
    Ok(String::from_utf8(xml.into_inner())? + "\n")
}

fn counts(rows: &[Row]) -> [(&'static str, String); 4] {
    let rules = || rows.iter().flat_map(|row| &row.report.rules);
    let errors = rows.iter().filter(|row| row.error.is_some()).count();
    let failures = rows.iter().flat_map(|row| row.report.broken()).count();
    let skipped = rules().filter(|rule| !rule.judged).count();
    let tests = rules().count() + errors;
    [("tests", tests), ("failures", failures), ("errors", errors), ("skipped", skipped)]
        .map(|(key, count)| (key, count.to_string()))
}

fn suite(xml: &mut Writer<Vec<u8>>, row: &Row) -> io::Result<()> {
    let design = one_line(&row.design);
    let counts = counts(std::slice::from_ref(row));
    let cases = |xml: &mut Writer<Vec<u8>>| {
        if let Some(error) = &row.error {
            case(xml, &design, "runs", Some(("error", error.clone())))?;
        }
        for rule in &row.report.rules {
            case(xml, &design, &one_line(&rule.name), outcome(rule))?;
        }
        let warnings = row.report.warnings.iter();
        let warnings =
            String::from_iter(warnings.map(|it| format!("{}: {}\n", it.name, it.message)));
        if !warnings.is_empty() {
            xml.create_element("system-err")
                .write_text_content(BytesText::new(&lines(&warnings)))?;
        }
        Ok(())
    };
    xml.create_element("testsuite")
        .with_attribute(("name", design.as_str()))
        .with_attributes(counts.iter().map(|(key, count)| (*key, count.as_str())))
        .write_inner_content(cases)
        .map(drop)
}

/// The element that says why a rule did not pass, and its text.
fn outcome(rule: &Verdict) -> Option<(&'static str, String)> {
    let script = rule.script.as_ref().map_or(String::new(), |path| format!("\nscript: {path}"));
    let tag = if rule.judged { "failure" } else { "skipped" };
    (!rule.passed).then(|| (tag, rule.message.clone() + &script))
}

fn case(
    xml: &mut Writer<Vec<u8>>,
    design: &str,
    name: &str,
    outcome: Option<(&str, String)>,
) -> io::Result<()> {
    let case =
        xml.create_element("testcase").with_attributes([("classname", design), ("name", name)]);
    let Some((tag, text)) = outcome else { return case.write_empty().map(drop) };
    let text = lines(&text);
    let message = ("message", text.lines().next().unwrap_or_default());
    case.write_inner_content(|xml| {
        let element = xml.create_element(tag).with_attribute(message);
        element.write_text_content(BytesText::new(&text)).map(drop)
    })
    .map(drop)
}
