//! Places states, arrows and labels so that every label has space of its own.
//!
//! A small machine stands in one [`column`]. Any other is set in [`layers`], and on
//! several [`sheets`] if that fits a [`page`] better.

mod column;
mod layers;
mod page;
mod sheets;
#[cfg(test)]
mod tests;

pub use self::page::Detail;
use super::{Arrow, Diagram};

/// The size of a label's font, which is monospaced so that its extent is known.
pub const FONT: f64 = 14.0;
pub const LINE: f64 = 18.0;
const CHARACTER: f64 = 0.61 * FONT;
/// Between a label and anything else.
const GAP: f64 = 7.0;
const RADIUS: f64 = 46.0;
const LOOP_REACH: f64 = 40.0;
const LOOP_HEIGHT: f64 = 36.0;
const LEFT: f64 = -1.0;
const RIGHT: f64 = 1.0;
/// A longer line on an arrow is broken.
const ARROW_LETTERS: usize = 36;

/// Across, and down.
pub type Point = (f64, f64);
/// The states that an arrow leaves and enters. Reset's arrow has none.
pub type Ends = Option<(usize, usize)>;

#[derive(Clone, Default)]
pub struct Layout {
    pub detail: Detail,
    pub states: Vec<Bubble>,
    /// What is written under the name of each state.
    pub outputs: Vec<Vec<String>>,
    /// Names that stand for a state, where the arrow to the state itself would be too long.
    pub tags: Vec<(Bubble, Label)>,
    pub routes: Vec<Route>,
    pub labels: Vec<Label>,
}

/// A box with round corners, which may be a circle.
#[derive(Clone, Copy)]
pub struct Bubble {
    pub centre: Point,
    pub size: Point,
    pub corner: f64,
}

#[derive(Clone)]
pub struct Route {
    pub ends: Ends,
    /// From tail to head.
    pub points: Vec<Point>,
    /// It passes upright through each point. Otherwise the points are its corners.
    pub is_flowing: bool,
}

#[derive(Clone)]
pub struct Label {
    pub ends: Ends,
    pub left: f64,
    pub top: f64,
    pub lines: Vec<String>,
}

impl Layout {
    /// The top left and bottom right of all that is drawn.
    pub fn bounds(&self) -> [Point; 2] {
        let bubbles = self.states.iter().chain(self.tags.iter().map(|tag| &tag.0));
        let points = (bubbles.flat_map(Bubble::corners))
            .chain(self.labels.iter().flat_map(Label::corners))
            .chain(self.routes.iter().flat_map(|route| route.points.clone()));
        points.fold([(f64::MAX, f64::MAX), (f64::MIN, f64::MIN)], |[low, high], (x, y)| {
            [(x.min(low.0), y.min(low.1)), (x.max(high.0), y.max(high.1))]
        })
    }

    fn size(&self) -> Point {
        let [low, high] = self.bounds();
        (high.0 - low.0, high.1 - low.1)
    }

    fn add_route(&mut self, ends: Ends, points: Vec<Point>) {
        self.routes.push(Route { ends, points, is_flowing: false });
    }

    /// An arrow from a state to itself, `offset` below its centre.
    fn add_loop(&mut self, arrow: &Arrow, bubble: Bubble, side: f64, offset: f64) {
        let tall = LOOP_HEIGHT.min(bubble.size.1 / 2.0);
        let [tail, head] = [-0.5, 0.5].map(|half| bubble.rim(side, offset + half * tall));
        let (x, y) = bubble.centre;
        let turn = x + side * (bubble.size.0 / 2.0 + LOOP_REACH);
        self.add_route(arrow.ends(), vec![tail, (turn, tail.1), (turn, head.1), head]);
        self.labels.push(arrow.label((turn + side * GAP, y + offset), side));
    }
}

impl Bubble {
    fn circle(centre: Point, radius: f64) -> Self {
        Self { centre, size: (2.0 * radius, 2.0 * radius), corner: radius }
    }

    /// A circle, if a state's `name` and `outputs` fit into one. Otherwise only its width is set.
    fn of(name: &str, outputs: &[String]) -> Self {
        let (text, circle) = (text_width(name, outputs), Self::circle((0.0, 0.0), RADIUS));
        match text < 2.0 * circle.reach_across(LINE + GAP) && outputs.len() < 2 {
            true => circle,
            false => Self { size: (text + 2.0 * LINE, 0.0), ..circle },
        }
    }

    /// A box of this `width`, as tall as a name and `outputs` need.
    fn boxed(width: f64, outputs: &[String]) -> Self {
        let tall = if outputs.is_empty() { 2.0 * LINE } else { height(outputs) + 2.5 * LINE };
        Self { centre: (0.0, 0.0), size: (width, tall), corner: f64::min(1.25 * LINE, tall / 2.0) }
    }

    fn is_circle(&self) -> bool {
        self.size == (2.0 * self.corner, 2.0 * self.corner)
    }

    fn corners(&self) -> [Point; 2] {
        let ((x, y), (w, h)) = (self.centre, self.size);
        [(x - w / 2.0, y - h / 2.0), (x + w / 2.0, y + h / 2.0)]
    }

    /// From the middle to the side, at `offset` below the centre.
    pub fn reach_across(&self, offset: f64) -> f64 {
        let into_corner = (offset.abs() + self.corner - self.size.1 / 2.0).max(0.0);
        self.size.0 / 2.0 - self.corner
            + (self.corner.powi(2) - into_corner.powi(2)).max(0.0).sqrt()
    }

    /// From the middle to the top or the bottom, at `offset` beside the centre.
    fn reach_down(&self, offset: f64) -> f64 {
        Self { size: (self.size.1, self.size.0), ..*self }.reach_across(offset)
    }

    fn rim(&self, side: f64, offset: f64) -> Point {
        (self.centre.0 + side * self.reach_across(offset), self.centre.1 + offset)
    }
}

impl Arrow {
    fn ends(&self) -> Ends {
        Some((self.from, self.to))
    }

    fn label(&self, place: Point, side: f64) -> Label {
        Label::beside(self.ends(), place, side, &self.lines)
    }

    /// With its long lines broken, and at most `most` conditions.
    fn fitted(self, most: usize) -> Self {
        let broken = |line: &String| match line.split_once(" / ") {
            _ if line.chars().count() <= ARROW_LETTERS => vec![line.clone()],
            None | Some((_, "-")) => wrap(line, " & ", ARROW_LETTERS),
            Some((inputs, outputs)) => {
                let outputs = wrap(outputs, ", ", ARROW_LETTERS - 4);
                let outputs = outputs.iter().map(|line| format!("  / {}", line.trim_start()));
                wrap(inputs, " & ", ARROW_LETTERS).into_iter().chain(outputs).collect()
            }
        };
        let mut lines = Vec::from_iter(self.lines.iter().take(most).flat_map(broken));
        if let more @ 1.. = self.lines.len().saturating_sub(most) {
            lines.push(format!("and {more} more, in the table"));
        }
        Self { lines, ..self }
    }
}

impl Label {
    /// A label that reaches from `x` towards `side`, with its middle at the height `y`.
    fn beside(ends: Ends, (x, y): Point, side: f64, lines: &[String]) -> Self {
        let left = if side == LEFT { x - width(lines) } else { x };
        Self { ends, left, top: y - height(lines) / 2.0, lines: lines.to_vec() }
    }

    fn around(ends: Ends, (x, y): Point, lines: &[String]) -> Self {
        Self::beside(ends, (x - width(lines) / 2.0, y), RIGHT, lines)
    }

    pub fn corners(&self) -> [Point; 2] {
        [(self.left, self.top), (self.left + width(&self.lines), self.top + height(&self.lines))]
    }
}

/// The width of what is written in a state.
fn text_width(name: &str, outputs: &[String]) -> f64 {
    // Bold Helvetica, near enough.
    let letter = |c: char| match c {
        'i' | 'l' | 'j' | 'I' | 't' | 'f' | 'r' => 5.5,
        'm' | 'w' | 'M' | 'W' => 13.5,
        'a'..='z' | '0'..='9' | '_' => 9.0,
        'A'..='Z' => 10.8,
        _ => 15.0,
    };
    width(outputs).max(name.chars().map(letter).sum())
}

/// Breaks `text` after a `joint` where it would be longer than `letters`, and indents the rest.
pub fn wrap(text: &str, joint: &str, letters: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for part in text.split_inclusive(joint) {
        let last = lines.len() - 1;
        match lines[last].chars().count() {
            used @ 1.. if used + part.chars().count() > letters => lines.push(format!("  {part}")),
            _ => lines[last] += part,
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

pub fn width(lines: &[String]) -> f64 {
    lines.iter().map(|line| line.chars().count()).fold(0, usize::max) as f64 * CHARACTER
}

fn height(lines: &[String]) -> f64 {
    lines.len() as f64 * LINE
}
