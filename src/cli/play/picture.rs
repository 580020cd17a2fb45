//! Draws the monitor's picture, reduced to two pixels in each of the terminal's cells.

use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::theme::Theme;
use crate::sim::{Frame, VirtualPanel};

/// Every so many pixels are looked at, which is enough to catch a ball or a line of a wall.
const STRIDE: usize = 2;

/// As large as fits in `columns` and `rows`, or else why there is no picture.
pub fn lines(
    panel: &VirtualPanel,
    (columns, rows): (usize, usize),
    theme: &Theme,
) -> Vec<Line<'static>> {
    let frame = match panel.picture() {
        Ok(frame) => frame,
        Err(reason) => return vec![Line::styled(format!("No picture: {reason}."), theme.alert)],
    };
    let (width, height) = frame.size();
    let block = width.div_ceil(columns.max(1)).max(height.div_ceil(2 * rows.max(1)));
    let cell = |column: usize, row: usize| {
        let [upper, lower] =
            [0, 1].map(|half| brightest(frame, block * column, block * (2 * row + half), block));
        match theme.has_colour() {
            true => Span::styled(
                "▀",
                Style::new().fg(Color::from_u32(upper)).bg(Color::from_u32(lower)),
            ),
            false => [" ", "▀", "▄", "█"]
                [usize::from(is_bright(upper)) + 2 * usize::from(is_bright(lower))]
            .into(),
        }
    };
    let line = |row| {
        Line::from_iter((0..width.div_ceil(block)).map(|column| cell(column, row))).centered()
    };
    (0..height.div_ceil(2 * block)).map(line).collect()
}

fn brightness(colour: u32) -> u32 {
    colour.to_le_bytes().into_iter().map(u32::from).sum()
}

fn is_bright(colour: u32) -> bool {
    brightness(colour) > 0xFF
}

/// Of the square with this corner and `size`. A mean would lose whatever is thin.
fn brightest(frame: &Frame, left: usize, top: usize, size: usize) -> u32 {
    let row = |y| (left..left + size).step_by(STRIDE).filter_map(move |x| frame.pixel(x, y));
    (top..top + size)
        .step_by(STRIDE)
        .flat_map(row)
        .max_by_key(|&colour| brightness(colour))
        .unwrap_or(0)
}
