use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::super::{State, Transition};
use super::*;

/// Returns the scale at which it fits a page.
fn assert_clear(diagram: &Diagram) -> f64 {
    let layout = Layout::new(diagram);
    assert_eq!(layout.labels.len(), diagram.arrows().len() + 1);
    let bubbles = Vec::from_iter(layout.states.iter().chain(layout.tags.iter().map(|tag| &tag.0)));
    // A swerve stays within the box between its ends, so that box must be clear.
    let legs =
        layout.routes.iter().flat_map(|route| route.points.windows(2).map(move |it| (route, it)));
    let boxes = legs.flat_map(|(route, leg)| {
        let ((x, y), (dx, dy)) = (leg[0], (leg[1].0 - leg[0].0, leg[1].1 - leg[0].1));
        let parts = if route.is_flowing || dx == 0.0 || dy == 0.0 { 1 } else { 100 };
        let at = move |part: i32| f64::from(part) / f64::from(parts);
        (0..parts).map(move |part| {
            let [a, b] = [part, part + 1].map(|it| (x + dx * at(it), y + dy * at(it)));
            [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
        })
    });
    let boxes = Vec::from_iter(boxes);
    for (index, label) in layout.labels.iter().enumerate() {
        let ([(left, top), (right, bottom)], text) = (label.corners(), &label.lines);
        let apart = |[start, end]: [Point; 2]| {
            end.0 < left || right < start.0 || end.1 < top || bottom < start.1
        };
        assert!(
            layout.labels[..index].iter().map(Label::corners).all(apart),
            "{text:?} on a label"
        );
        assert!(boxes.iter().copied().all(apart), "{text:?} touches an arrow");
        let is_clear = |bubble: &&Bubble| {
            let (x, y) = bubble.centre;
            let distance = (x - x.clamp(left, right)).hypot(y - y.clamp(top, bottom));
            apart(bubble.corners()) || (bubble.is_circle() && distance > bubble.corner)
        };
        assert!(bubbles.iter().all(is_clear), "{text:?} touches a state");
    }
    page::scale(layout.size())
}

#[test]
fn nothing_touches_a_label_of_either_controller() {
    assert_clear(&Diagram::moore());
    assert_clear(&Diagram::mealy());
}

#[test]
fn a_random_machine_fits_a_page_and_nothing_touches_a_label() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let model = Diagram { outputs: Vec::new(), ..Diagram::moore() };
    // The states, and the chance of an arrow besides those that chain them.
    let small = (0..60).map(|round| (1 + round % 10, 0.25));
    for (count, chance) in small.chain([(16, 0.08), (30, 0.01), (64, 0.0), (16, 0.9)]) {
        let mut transitions = Vec::new();
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            if to == (from + 1) % count || (to == 0 && count > 20) || random.random_bool(chance) {
                let lines = 0..random.random_range(1..3);
                let terms = lines.map(|_| "x".repeat(random.random_range(1..30))).collect();
                transitions.push(Transition { from, to, terms, outputs: Vec::new() });
            }
        }
        let name = "s".repeat(random.random_range(1..12));
        let states = vec![State { name, code: 0 }; count];
        let conditions =
            transitions.iter().map(|it| ((it.from, it.to), it.terms.clone())).collect();
        let scale = assert_clear(&Diagram { states, transitions, conditions, ..model.clone() });
        assert!(
            scale > if count > 16 || chance > 0.5 { 0.2 } else { 0.4 },
            "{count} states at {scale}"
        );
    }
}
