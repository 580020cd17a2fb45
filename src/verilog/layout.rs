//! Comments, indentation and the breaking of long lines.

use std::sync::LazyLock;

use regex::Regex;

/// A line is broken if it is longer than this, before it is indented.
pub const LINE: usize = 96;

/// Tools take a comment that starts with one of these for an order.
const DIRECTIVES: [&str; 8] =
    ["verilator", "synthesis", "synopsys", "pragma", "altera", "cadence", "ambit", "exemplar"];

/// A doc comment as plain text, without the targets of its links.
fn prose(doc: &str) -> String {
    static LINK: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\[(`[^`]*`)\](\([^)]*\))?").ok());
    let text = doc.replace(char::is_control, " ").replace("**", "");
    LINK.as_ref().map_or(text.clone(), |link| link.replace_all(&text, "$1").into_owned())
}

/// `// text`, as something that no tool acts on.
fn remark(text: &str) -> String {
    let is_directive =
        DIRECTIVES.iter().any(|word| text.to_lowercase().trim_start().starts_with(word));
    format!("// {}{text}", if is_directive { "- " } else { "" })
}

/// A doc comment as lines of their own. An empty one gives none.
pub fn comment(doc: &str) -> Vec<String> {
    fill(prose(doc).split_whitespace(), LINE - "// ".len())
        .iter()
        .map(|line| remark(line))
        .collect()
}

/// `code` with a doc comment after it, or above it if that would be too long.
pub fn commented(code: String, doc: &str) -> Vec<String> {
    match &comment(doc)[..] {
        [only] if code.len() + only.len() < LINE + 20 => vec![format!("{code} {only}")],
        lines => [lines, &[code]].concat(),
    }
}

/// As many of `words` on each line as fit in `width`.
pub fn fill(words: impl IntoIterator<Item = impl AsRef<str>>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match (lines.last_mut(), word.as_ref()) {
            (Some(line), word) if line.len() + word.len() < width => line.extend([" ", word]),
            (_, word) => lines.push(word.to_owned()),
        }
    }
    lines
}

/// One statement, on as many lines as it needs.
pub fn wrapped(statement: &str) -> Vec<String> {
    let mut lines = fill(statement.split(' '), LINE).into_iter();
    lines.next().into_iter().chain(indented(lines)).collect()
}

pub fn indented(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    lines
        .into_iter()
        .map(|line| if line.is_empty() { line } else { format!("    {line}") })
        .collect()
}

/// `body` between `head` and `tail`, and indented.
pub fn enclosed(head: &str, body: impl IntoIterator<Item = String>, tail: &str) -> Vec<String> {
    [wrapped(head), indented(body), vec![tail.to_owned()]].concat()
}

/// An instance of `module`, with each port and what is connected to it.
pub fn instance<T: AsRef<str>>(
    module: &str,
    name: &str,
    wiring: impl IntoIterator<Item = (T, T)>,
) -> Vec<String> {
    let connect = |(port, net): (T, T)| format!(".{}({}),", port.as_ref(), net.as_ref());
    let mut wiring: Vec<String> = wiring.into_iter().map(connect).collect();
    wiring.last_mut().map(String::pop);
    match format!("{module} {name} ({});", wiring.join(" ")) {
        line if line.len() <= LINE => vec![line],
        _ => enclosed(&format!("{module} {name} ("), fill(wiring, LINE - 4), ");"),
    }
}
