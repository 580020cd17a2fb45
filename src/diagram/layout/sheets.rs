//! Keeps a large machine readable, as a schematic does: on sheets, with tags for far arrows.

use super::layers::{self, Edge, Node};
use super::{Arrow, Bubble, Diagram, GAP, LINE, Label, Layout, Point, height, page, width};

/// More arrows than this cannot be followed by eye, so each state has a sheet of its own.
const MOST_ARROWS: usize = 130;
const MOST_SHEETS: usize = 8;
const BETWEEN_SHEETS: f64 = 50.0;

pub struct Machine<'a> {
    diagram: &'a Diagram,
    bubbles: &'a [Bubble],
    arrows: &'a [Arrow],
    start: &'a [String],
    /// The fewest steps from reset to each state.
    depths: Vec<usize>,
    /// The states that an arrow comes back to by a tag.
    hubs: Vec<usize>,
}

/// Some states, and their layout.
type Sheet = (Vec<usize>, Layout);

impl<'a> Machine<'a> {
    /// A state that more than `most_returns` arrows come back to is a hub.
    pub fn new(
        diagram: &'a Diagram,
        bubbles: &'a [Bubble],
        arrows: &'a [Arrow],
        start: &'a [String],
        most_returns: usize,
    ) -> Self {
        let count = bubbles.len();
        let mut depths = vec![count; count];
        depths[0] = 0;
        for arrow in (0..count).flat_map(|_| arrows) {
            depths[arrow.to] = depths[arrow.to].min(depths[arrow.from] + 1);
        }
        let is_hub = |&state: &usize| {
            let returns =
                arrows.iter().filter(|it| it.to == state && depths[it.from] > depths[state]);
            returns.count() > most_returns
        };
        let hubs = (0..count).filter(is_hub).collect();
        Self { diagram, bubbles, arrows, start, depths, hubs }
    }

    fn goes_to_a_hub(&self, arrow: &Arrow) -> bool {
        self.hubs.contains(&arrow.to) && self.depths[arrow.from] >= self.depths[arrow.to]
    }

    /// The arrows that are drawn from one state to another, if both are on one sheet.
    fn links(&self) -> impl Iterator<Item = &Arrow> {
        self.arrows.iter().filter(|it| it.from != it.to && !self.goes_to_a_hub(it))
    }

    /// All on one sheet, unless that would be a tangle.
    pub fn whole(&self) -> Option<Layout> {
        let states = Vec::from_iter(0..self.bubbles.len());
        (self.links().count() <= MOST_ARROWS)
            .then(|| self.pack(&[(states.clone(), self.sheet(&states, false))]))
    }

    /// On ever more sheets, and at last with one for each state.
    pub fn folded(&self) -> impl Iterator<Item = Layout> {
        let count = self.bubbles.len();
        let most = if self.links().count() <= MOST_ARROWS { MOST_SHEETS.min(count / 2) } else { 0 };
        let orders = [Vec::from_iter(0..count), self.depth_first()];
        let mut partitions = Vec::from_iter((2..=most).filter_map(|sheets| {
            let cuts = orders.iter().map(|order| self.cut(order, sheets));
            cuts.min_by_key(|parts| self.crossings(parts))
        }));
        partitions.push((0..count).map(|state| vec![state]).collect());
        partitions.into_iter().map(move |parts| {
            let entries = parts.len() < count;
            let sheet = |states: Vec<usize>| (states.clone(), self.sheet(&states, entries));
            self.pack(&Vec::from_iter(parts.into_iter().map(sheet)))
        })
    }

    /// The states in an order that keeps each chain of them together.
    fn depth_first(&self) -> Vec<usize> {
        let (mut order, mut waiting) = (Vec::new(), Vec::from_iter((0..self.bubbles.len()).rev()));
        while let Some(state) = waiting.pop() {
            if !order.contains(&state) {
                order.push(state);
                waiting
                    .extend(self.arrows.iter().rev().filter(|it| it.from == state).map(|it| it.to));
            }
        }
        order
    }

    /// The links that lead from one of `parts` to another.
    fn crossings(&self, parts: &[Vec<usize>]) -> usize {
        let part = |state: usize| parts.iter().position(|it| it.contains(&state));
        self.links().filter(|arrow| part(arrow.from) != part(arrow.to)).count()
    }

    /// Cuts `order` into parts of about one height, at places that few arrows pass.
    fn cut(&self, order: &[usize], parts: usize) -> Vec<Vec<usize>> {
        let tall = |&state: &usize| {
            let leaving = self.arrows.iter().filter(|it| it.from == state);
            self.bubbles[state].size.1
                + 3.0 * LINE
                + leaving.map(|it| height(&it.lines)).fold(0.0, f64::max)
        };
        let (mut rest, mut cut) = (order, Vec::new());
        for left in (2..=parts).rev() {
            let share = rest.iter().map(tall).sum::<f64>() / left as f64;
            let cost = |&at: &usize| {
                let imbalance = (rest[..at].iter().map(tall).sum::<f64>() / share - 1.0).abs();
                let (first, second) = rest.split_at(at);
                (100.0 * imbalance) as usize
                    + 8 * self.crossings(&[first.to_vec(), second.to_vec()])
            };
            let (first, second) =
                rest.split_at((1..=rest.len() + 1 - left).min_by_key(cost).unwrap_or(1));
            cut.push(first.to_vec());
            rest = second;
        }
        cut.push(rest.to_vec());
        cut
    }

    /// Sets `sheets` side by side in rows, of the width that suits a page best.
    fn pack(&self, sheets: &[Sheet]) -> Layout {
        let sizes = Vec::from_iter(sheets.iter().map(|(_, sheet)| sheet.size()));
        let widths = sizes.iter().scan(0.0, |right, size| {
            *right += size.0 + BETWEEN_SHEETS;
            Some(*right)
        });
        let rows = widths.map(|width| in_rows(&sizes, width));
        let best = rows.max_by(|a, b| page::scale(a.1).total_cmp(&page::scale(b.1)));
        let mut all = Layout { states: self.bubbles.to_vec(), ..Layout::default() };
        for ((states, sheet), (left, top)) in sheets.iter().zip(best.unwrap_or_default().0) {
            let (mut sheet, [low, _]) = (sheet.clone(), sheet.bounds());
            sheet.shift((left - low.0, top - low.1));
            states.iter().zip(sheet.states).for_each(|(&state, it)| all.states[state] = it);
            all.tags.extend(sheet.tags);
            all.routes.extend(sheet.routes);
            all.labels.extend(sheet.labels);
        }
        all
    }

    /// Lays out `states`. With `entries`, tags also show where arrows from other sheets come in.
    fn sheet(&self, states: &[usize], entries: bool) -> Layout {
        let mut nodes = Vec::from_iter(states.iter().map(|&it| Node::State(self.bubbles[it])));
        let place = |state| states.iter().position(|&it| it == state);
        let mut add = |node| {
            nodes.push(node);
            nodes.len() - 1
        };
        let tag = |state: usize, arrow: &Arrow| {
            let name = vec![self.diagram.states[state].name.clone()];
            let size = (width(&name) + 3.0 * GAP, LINE + GAP);
            let bubble = Bubble { centre: (0.0, 0.0), size, corner: GAP };
            Node::Tag(bubble, Label::around(arrow.ends(), (0.0, 0.0), &name))
        };
        let mut edges = Vec::new();
        if let Some(to) = place(0) {
            let from = add(Node::Text(Label::around(None, (0.0, 0.0), self.start)));
            edges.push(Edge { from, to, ends: None, arrow: None });
        }
        for arrow in self.arrows {
            let is_far = arrow.from != arrow.to && self.goes_to_a_hub(arrow);
            let (from, to, labelled) = match (place(arrow.from), place(arrow.to)) {
                (Some(from), Some(to)) if !is_far => (from, to, Some(arrow)),
                (Some(from), _) => (from, add(tag(arrow.to, arrow)), Some(arrow)),
                (None, Some(to)) if entries && !is_far => (add(tag(arrow.from, arrow)), to, None),
                (None, _) => continue,
            };
            edges.push(Edge { from, to, ends: arrow.ends(), arrow: labelled });
        }
        // With the tags first, `dagre` hangs them all on the right.
        edges.sort_by_key(|edge| edge.to < states.len() && edge.ends.is_some());
        layers::layout(nodes, &edges)
    }
}

/// The top left corner of each of `sizes` in rows of up to `width`, and the size of the whole.
fn in_rows(sizes: &[Point], width: f64) -> (Vec<Point>, Point) {
    let (mut corners, (mut left, mut top), mut whole) = (Vec::new(), (0.0, 0.0), (0.0, 0.0));
    for size in sizes {
        if left > 0.0 && left + size.0 > width {
            (left, top) = (0.0, whole.1 + BETWEEN_SHEETS);
        }
        corners.push((left, top));
        whole = (f64::max(whole.0, left + size.0), f64::max(whole.1, top + size.1));
        left += size.0 + BETWEEN_SHEETS;
    }
    (corners, whole)
}

impl Layout {
    fn shift(&mut self, (dx, dy): (f64, f64)) {
        let (bubbles, names): (Vec<_>, Vec<_>) = self.tags.iter_mut().map(|(a, b)| (a, b)).unzip();
        let centres = self.states.iter_mut().chain(bubbles).map(|bubble| &mut bubble.centre);
        let points = centres.chain(self.routes.iter_mut().flat_map(|route| &mut route.points));
        let labels = self.labels.iter_mut().chain(names).map(|it| (&mut it.left, &mut it.top));
        for (x, y) in points.map(|(x, y)| (x, y)).chain(labels) {
            (*x, *y) = (*x + dx, *y + dy);
        }
    }
}
