//! The `.csv` that Quartus's Pin Planner or Assignment Editor exports, and that makers hand out.

use super::collector::Collector;
use super::{Checked, quartus};
use crate::source::Source;

/// The row that names the columns.
pub(super) struct Heading {
    /// Where its line starts.
    start: usize,
    delimiter: u8,
    /// In lower case.
    columns: Vec<String>,
}

impl Heading {
    /// The first line that has a column of ports and one of pins. Notes may stand above it.
    pub fn find(text: &str) -> Option<Self> {
        let mut start = 0;
        text.split_inclusive('\n').find_map(|line| {
            // A spreadsheet saves with a semicolon where the comma is the decimal mark.
            let delimiter = *[b',', b';', b'\t']
                .iter()
                .find(|it| line.as_bytes().contains(it))
                .unwrap_or(&b',');
            let cells = line.split(char::from(delimiter));
            let columns = cells.map(|cell| cell.trim().trim_matches('"').to_lowercase()).collect();
            let heading = Self { start, delimiter, columns };
            start += line.len();
            let has_pins = heading.column(&["location", "assignment name"]).is_some();
            (has_pins && heading.column(&PORT).is_some()).then_some(heading)
        })
    }

    fn column(&self, names: &[&str]) -> Option<usize> {
        self.columns.iter().position(|column| names.contains(&&**column))
    }
}

/// What the column of ports may be called.
const PORT: [&str; 2] = ["to", "node name"];

pub(super) fn read(source: &Source, pins: &mut Collector<'_>) -> Checked<()> {
    let heading = Heading::find(&source.text).ok_or_else(|| {
        let help = "export it from Quartus's Pin Planner, or begin it with the line `To,Location`";
        source.error(0..0, "this list has no columns `To` and `Location`", help)
    })?;
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(heading.delimiter)
        .comment(Some(b'#'))
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(&source.text.as_bytes()[heading.start..]);
    let mut row = csv::StringRecord::new();
    loop {
        let outcome = rows.read_record(&mut row);
        let end = heading.start + rows.position().byte() as usize;
        let at = source.line_around(end.saturating_sub(1));
        if !outcome.map_err(|it| source.error(at.clone(), &it.to_string(), "export it again"))? {
            return Ok(());
        }
        let cell = |names: &[&str]| row.get(heading.column(names)?).filter(|it| !it.is_empty());
        let is_disabled = cell(&["enabled"]).is_some_and(|it| it.eq_ignore_ascii_case("no"));
        let Some(port) = cell(&PORT).filter(|_| !is_disabled) else { continue };
        // The Pin Planner has a column for each assignment, and the Assignment Editor a row.
        let columns = ["location", "i/o standard", "weak pull-up resistor"];
        let in_columns = columns.into_iter().filter_map(|name| Some((name, cell(&[name])?)));
        for (name, value) in in_columns.chain(cell(&["assignment name"]).zip(cell(&["value"]))) {
            quartus::assign(pins, port, name, value, at.clone())?;
        }
    }
}
