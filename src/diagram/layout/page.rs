//! Chooses the layout that prints best on one page.
//!
//! A machine that fits as it is stays so. Any other gets smaller states, and is folded onto
//! several sheets. If its text would still be too small to read, it loses detail.

use super::sheets::Machine;
use super::{Arrow, Bubble, Diagram, LINE, Layout, Point, column, text_width, wrap};

/// A4 within margins of 10 mm, in pixels. It may be turned either way.
const PAGE: Point = (718.0, 1047.0);
/// What the title, the legend and the margins add to a layout.
const FRAME: Point = (48.0, 190.0);
/// Scales at which a label prints at 6.3 and at 4.7 points.
const COMFORTABLE: f64 = 0.6;
const LEGIBLE: f64 = 0.45;
/// A picture that prints smaller than `LARGE` is a strip, if one side is this many times the other.
const STRIP: f64 = 2.2;
const LARGE: f64 = 0.8;
/// A layout with a tag for every arrow must print larger by this share, to be as good as one with none.
const COST_OF_TAGS: f64 = 0.3;
/// A state that more arrows than this come back to gets tags: at first, and where room is short.
const MOST_RETURNS: [usize; 2] = [10, 2];
/// A longer line in a state is broken.
const STATE_LETTERS: usize = 18;

/// How much of the machine is written in the picture.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    pub has_outputs_on_arrows: bool,
    pub has_outputs_in_states: bool,
    /// On one arrow.
    most_conditions: usize,
}

const DETAILS: [Detail; 3] = [
    Detail { has_outputs_on_arrows: true, has_outputs_in_states: true, most_conditions: 8 },
    Detail { has_outputs_on_arrows: false, has_outputs_in_states: true, most_conditions: 8 },
    Detail { has_outputs_on_arrows: false, has_outputs_in_states: false, most_conditions: 2 },
];

/// The scale at which a layout of this size fills a page.
pub fn scale((width, height): Point) -> f64 {
    let (width, height) = (width + FRAME.0, height + FRAME.1);
    f64::max(f64::min(PAGE.0 / width, PAGE.1 / height), f64::min(PAGE.1 / width, PAGE.0 / height))
}

impl Layout {
    pub fn new(diagram: &Diagram) -> Self {
        let [first, others @ ..] = DETAILS;
        others.into_iter().fold(Content::new(diagram, first).best(), |best, detail| {
            if best.scale() >= LEGIBLE {
                return best;
            }
            // Detail is not given up for a slight gain.
            Some(Content::new(diagram, detail).best())
                .filter(|it| it.scale() > 1.1 * best.scale())
                .unwrap_or(best)
        })
    }

    fn scale(&self) -> f64 {
        scale(self.size())
    }

    fn prints_well(&self) -> bool {
        let (width, height) = self.size();
        let shape = (width + FRAME.0) / (height + FRAME.1);
        self.scale() >= if shape.max(1.0 / shape) > STRIP { LARGE } else { COMFORTABLE }
    }

    fn merit(&self) -> f64 {
        let tagged = self.tags.len() as f64 / self.labels.len() as f64;
        self.scale().min(LARGE) / (1.0 + COST_OF_TAGS * tagged)
    }
}

/// The text of a picture.
struct Content<'a> {
    diagram: &'a Diagram,
    detail: Detail,
    arrows: Vec<Arrow>,
    /// The label of the arrow into the first state.
    start: Vec<String>,
    /// The lines under each state's name.
    outputs: Vec<Vec<String>>,
}

impl<'a> Content<'a> {
    fn new(diagram: &'a Diagram, detail: Detail) -> Self {
        let arrows = if detail.has_outputs_on_arrows {
            diagram.arrows()
        } else {
            diagram.arrows_without_outputs()
        };
        let arrows = arrows.into_iter().map(|arrow| arrow.fitted(detail.most_conditions)).collect();
        let start = match diagram.start().strip_suffix(" any state") {
            Some(first) => {
                let letters = first.chars().count();
                vec![first.to_owned(), format!("{:^letters$}", "any state").trim_end().to_owned()]
            }
            None => vec![diagram.start()],
        };
        let lines = |state: usize| {
            let outputs = diagram.outputs_in(state).filter(|_| detail.has_outputs_in_states);
            let lines = outputs.map_or(Vec::new(), |it| wrap(&it.join(", "), ", ", STATE_LETTERS));
            lines.iter().map(|line| line.trim_matches([' ', ',']).to_owned()).collect()
        };
        Self {
            diagram,
            detail,
            arrows,
            start,
            outputs: (0..diagram.states.len()).map(lines).collect(),
        }
    }

    fn best(mut self) -> Layout {
        let layout = self.roomy().filter(Layout::prints_well).unwrap_or_else(|| self.compact());
        Layout { detail: self.detail, outputs: self.outputs, ..layout }
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.diagram
            .states
            .iter()
            .zip(&self.outputs)
            .map(|(state, lines)| (&*state.name, &lines[..]))
    }

    fn machine<'b>(&'b self, bubbles: &'b [Bubble], most_returns: usize) -> Machine<'b> {
        Machine::new(self.diagram, bubbles, &self.arrows, &self.start, most_returns)
    }

    /// In one piece, with circles or with boxes that are all of one width.
    fn roomy(&self) -> Option<Layout> {
        let mut bubbles = Vec::from_iter(self.texts().map(|(name, lines)| Bubble::of(name, lines)));
        if !bubbles.iter().all(Bubble::is_circle) {
            let widest = bubbles.iter().map(|it| it.size.0).fold(0.0, f64::max);
            bubbles = self.outputs.iter().map(|lines| Bubble::boxed(widest, lines)).collect();
        } else if let Some(column) = column::layout(bubbles.len(), &self.arrows, &self.start) {
            return Some(column);
        }
        self.machine(&bubbles, MOST_RETURNS[0]).whole()
    }

    /// With boxes no larger than their text, and on as many sheets as pays.
    fn compact(&mut self) -> Layout {
        self.outputs.iter_mut().for_each(|lines| lines.retain(|line| line != "-"));
        let width = |name, lines| f64::max(text_width(name, lines) + 2.0 * LINE, 4.0 * LINE);
        let bubbles = Vec::from_iter(
            self.texts().map(|(name, lines)| Bubble::boxed(width(name, lines), lines)),
        );
        let machines = MOST_RETURNS.map(|most| self.machine(&bubbles, most));
        let mut best: Option<Layout> = None;
        for layout in machines.iter().filter_map(Machine::whole).chain(machines[1].folded()) {
            best = best.filter(|best| best.merit() >= layout.merit()).or(Some(layout));
            if best.as_ref().is_some_and(Layout::prints_well) {
                break;
            }
        }
        best.expect("there is always the layout with a sheet for each state")
    }
}
