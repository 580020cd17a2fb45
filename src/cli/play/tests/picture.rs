//! Keeps `docs/images/play.svg` a true picture of the screen.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use super::{App, view};

const CELL_WIDTH: usize = 10;
const CELL_HEIGHT: usize = 20;
const PAPER: &str = "#1c1f26";
const INK: &str = "#dde1e6";

#[test]
fn the_picture_in_the_docs_is_current() {
    let mut app = App::built_in("crack-the-code", 3);
    app.act("1e233444t1e");
    app.act("bSHIFT\n");
    app.machine.run(500).unwrap();
    app.shows("at the breakpoint");
    let picture = svg(&app.buffer(view::COLUMNS, view::ROWS));

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/play.svg");
    if std::env::var_os("UPDATE_PICTURES").is_some() {
        std::fs::write(path, &picture).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(saved == picture, "{path} is out of date; run `UPDATE_PICTURES=1 cargo test picture`");
}

fn svg(buffer: &Buffer) -> String {
    let columns = usize::from(buffer.area.width);
    let (w, h) = ((columns + 2) * CELL_WIDTH, usize::from(buffer.area.height + 1) * CELL_HEIGHT);
    let mut parts = vec![format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}" viewBox="0 0 {w} {h}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="16.6">
<title>gatecade play crack-the-code</title>
<rect width="{w}" height="{h}" rx="8" fill="{PAPER}"/>"#
    )];
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let (mut x, y) = (CELL_WIDTH, row * CELL_HEIGHT + CELL_HEIGHT / 2);
        let is_plain = |cell: &Cell| cell.symbol().is_ascii() && cell.symbol() != " ";
        // Each word is placed by itself, so that a viewer's font cannot shift the columns.
        for run in
            cells.chunk_by(|a, b| a == b || a.style() == b.style() && is_plain(a) && is_plain(b))
        {
            parts.extend(shapes(run, x, y));
            x += run.len() * CELL_WIDTH;
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

/// Blocks and borders are drawn as shapes, because fonts leave gaps between them.
fn shapes(run: &[Cell], x: usize, y: usize) -> impl Iterator<Item = String> {
    let (cell, w, h) = (&run[0], run.len() * CELL_WIDTH, CELL_HEIGHT);
    let (mut ink, mut paper) = (colour(cell.fg, INK), colour(cell.bg, PAPER));
    if cell.modifier.contains(Modifier::REVERSED) {
        std::mem::swap(&mut ink, &mut paper);
    }
    let block = |y: usize, h: usize, fill: &str| {
        format!(r#"<path d="M{x} {y}h{w}v{h}h-{w}z" fill="{fill}" shape-rendering="crispEdges"/>"#)
    };
    let stroke = |d: String| format!(r#"<path d="{d}" fill="none" stroke="{ink}"/>"#);
    let (centre, middle) = (x + CELL_WIDTH / 2, y + h / 2);
    let corner =
        |x: usize, y: usize| stroke(format!("M{x} {middle}Q{centre} {middle} {centre} {y}"));
    let front = match cell.symbol() {
        " " => None,
        "█" => Some(block(y, h, &ink)),
        "▀" => Some(block(y, h / 2, &ink)),
        "▄" => Some(block(middle, h / 2, &ink)),
        "─" => Some(stroke(format!("M{x} {middle}h{w}"))),
        "│" => Some(stroke(
            (0..run.len()).map(|n| format!("M{} {y}v{h}", centre + n * CELL_WIDTH)).collect(),
        )),
        "╭" => Some(corner(x + w, y + h)),
        "╮" => Some(corner(x, y + h)),
        "╰" => Some(corner(x + w, y)),
        "╯" => Some(corner(x, y)),
        _ => {
            let text: String = run.iter().map(Cell::symbol).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let bold =
                if cell.modifier.contains(Modifier::BOLD) { r#" font-weight="bold""# } else { "" };
            Some(format!(r#"<text x="{x}" y="{}" fill="{ink}"{bold}>{text}</text>"#, y + h * 3 / 4))
        }
    };
    (paper != PAPER).then(|| block(y, h, &paper)).into_iter().chain(front)
}

/// A colour of xterm's palette.
fn colour(colour: Color, default: &str) -> String {
    let [red, green, blue] = match colour {
        Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Indexed(cube @ 16..) => [36, 6, 1]
            .map(|weight| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / weight % 6)]),
        _ => return default.to_owned(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
