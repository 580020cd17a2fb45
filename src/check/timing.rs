//! Draws a small timing diagram in SVG.

use super::value::Value;
use crate::diagram::escape;

/// In pixels.
const LETTER: usize = 8;
const NARROWEST_COLUMN: usize = 44;
const ROW: usize = 32;
const WAVE: usize = 20;
/// A longer value loses its middle. The words beside the diagram have all of it.
const LONGEST_TEXT: usize = 20;

/// One moment.
pub struct Column {
    /// It is written where it is not that of the column before.
    pub heading: String,
    /// The last two lanes are marked here.
    pub is_wrong: bool,
}

/// One signal, with a value for each column.
pub struct Lane {
    pub label: String,
    pub values: Vec<Value>,
}

pub fn svg(columns: &[Column], lanes: &[Lane]) -> String {
    let labels = lanes.iter().map(|lane| lane.label.chars().count()).max().unwrap_or(0);
    let mut edges = vec![LETTER * (labels.max(5) + 2)];
    for column in 0..columns.len() {
        let changes =
            lanes.iter().filter(|it| column == 0 || it.values[column] != it.values[column - 1]);
        let letters = changes.map(|lane| text_of(&lane.values[column]).chars().count()).max();
        edges.push(edges[column] + NARROWEST_COLUMN.max(LETTER * (letters.unwrap_or(0) + 2)));
    }
    let (width, height) = (edges[columns.len()] + LETTER, ROW * (lanes.len() + 1));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"A timing diagram\" \
         font-family=\"monospace\" font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    for (index, column) in columns.iter().enumerate() {
        let (left, right) = (edges[index], edges[index + 1]);
        if column.is_wrong {
            let (top, width, height) = (height - 2 * ROW, right - left, 2 * ROW);
            svg += &format!(
                "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"#fcc\"/>\n"
            );
        }
        if !column.heading.is_empty()
            && (index == 0 || column.heading != columns[index - 1].heading)
        {
            svg += &format!(
                "<path d=\"M{left} 8V{height}\" stroke=\"#bbb\" stroke-dasharray=\"2 3\"/>\n"
            );
            svg += &text(left + 3, WAVE, "start", &column.heading);
        }
    }
    if columns.iter().any(|column| !column.heading.is_empty()) {
        svg += &text(edges[0] - LETTER, WAVE, "end", "cycle");
    }
    for (lane, row) in lanes.iter().zip(1..) {
        let top = row * ROW + (ROW - WAVE) / 2;
        svg += &text(edges[0] - LETTER, top + WAVE - 5, "end", &lane.label);
        svg += &wave(&lane.values, &edges, top);
    }
    svg + "</svg>\n"
}

/// A line for a single bit, and a band with its value in it for a bus or an unknown bit.
fn wave(values: &[Value], edges: &[usize], top: usize) -> String {
    let (middle, bottom) = (top + WAVE / 2, top + WAVE);
    let (mut svg, mut line, mut start, mut joins) = (String::new(), String::new(), 0, false);
    for run in values.chunk_by(|a, b| a == b) {
        let (value, left, right) = (&run[0], edges[start], edges[start + run.len()]);
        start += run.len();
        let is_line = value.0.len() == 1 && !value.has_unknown();
        if is_line {
            let level = if value.0[0].level { top } else { bottom };
            line += &format!("{}{left} {level}H{right}", if joins { 'L' } else { 'M' });
        } else {
            let (first, last) = (left + 3, right - 3);
            let fill = if value.has_unknown() { "#0002" } else { "none" };
            svg += &format!(
                "<path d=\"M{left} {middle}L{first} {top}H{last}L{right} {middle}L{last} {bottom}H{first}Z\" \
                 fill=\"{fill}\" stroke=\"#000\"/>\n"
            );
            svg += &text((left + right) / 2, bottom - 5, "middle", &text_of(value));
        }
        joins = is_line;
    }
    if !line.is_empty() {
        svg +=
            &format!("<path d=\"{line}\" fill=\"none\" stroke=\"#000\" stroke-width=\"1.5\"/>\n");
    }
    svg
}

fn text_of(value: &Value) -> String {
    match value.short() {
        text if text.len() <= LONGEST_TEXT => text,
        text => {
            format!("{}…{}", &text[..LONGEST_TEXT / 2], &text[text.len() + 1 - LONGEST_TEXT / 2..])
        }
    }
}

fn text(x: usize, y: usize, anchor: &str, text: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{}</text>\n", escape(text))
}
