//! Draws a layout as SVG.

use super::Diagram;
use super::layout::{self, Bubble, FONT, LINE, Label, Layout, Point, Route, width};
use super::text::visible;

const MARGIN: f64 = 24.0;
/// The most that a corner of an arrow is rounded by.
const BEND: f64 = 18.0;
/// About the width of a letter of the title.
const TITLE_LETTER: f64 = 11.5;
/// The letters in a line under the picture.
const NOTE_LETTERS: usize = 72;
const INK: &str = "#1f2933";
const OUTPUT_INK: &str = "#b3261e";
const STATE_FILL: &str = "#eef3f9";
const MONOSPACE: &str = "'DejaVu Sans Mono', Menlo, Consolas, monospace";
const SANS: &str = "Helvetica, Arial, sans-serif";

impl Diagram {
    /// A finished picture, on white, that needs no other program.
    ///
    /// Each state is a group with `data-state` and `data-code`, and each arrow is a group with
    /// `data-from` and `data-to`.
    pub fn svg(&self) -> String {
        let layout = Layout::new(self);
        let (title, legend) = (self.title(), self.legend(&layout));
        let [(left, top), (right, bottom)] = layout.bounds();
        let middle = (left + right) / 2.0;
        let text_width = width(&legend).max(title.chars().count() as f64 * TITLE_LETTER);
        let w = (right - left).max(text_width) + 2.0 * MARGIN;
        let (x, y) = (middle - w / 2.0, top - 3.0 * MARGIN);
        let legend = Label { left: x + MARGIN, top: bottom + MARGIN, lines: legend, ends: None };
        let h = legend.corners()[1].1 + MARGIN - y;
        let title = escape(&title);

        let mut parts = vec![format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{w:.0}" height="{h:.0}" viewBox="{x:.0} {y:.0} {w:.0} {h:.0}" font-family="{MONOSPACE}" font-size="{FONT}" fill="{INK}">
<title>{title}</title>
<defs><marker id="head" viewBox="0 0 10 8" refX="9.5" refY="4" markerWidth="8" markerHeight="6.4" orient="auto"><path d="M0 0L10 4L0 8z" fill="{INK}"/></marker></defs>
<rect x="{x:.0}" y="{y:.0}" width="{w:.0}" height="{h:.0}" fill="white"/>
<text x="{middle:.1}" y="{:.1}" text-anchor="middle" font-family="{SANS}" font-size="20" font-weight="bold">{title}</text>"#,
            y + 1.6 * MARGIN
        )];
        parts.extend(
            layout
                .states
                .iter()
                .enumerate()
                .map(|(state, it)| self.bubble(state, it, &layout.outputs[state])),
        );
        let arrows = self.arrows().into_iter().map(|arrow| Some((arrow.from, arrow.to)));
        for ends in [None].into_iter().chain(arrows) {
            let name = |state: usize| escape(&self.states[state].name);
            parts.push(match ends {
                Some((from, to)) => {
                    format!(r#"<g data-from="{}" data-to="{}">"#, name(from), name(to))
                }
                None => format!(r#"<g data-reset="{}">"#, name(0)),
            });
            parts.extend(layout.routes.iter().filter(|it| it.ends == ends).map(arrow));
            parts.extend(layout.tags.iter().filter(|it| it.1.ends == ends).map(tag));
            parts.extend(layout.labels.iter().filter(|it| it.ends == ends).flat_map(text));
            parts.push("</g>".to_owned());
        }
        parts.extend(text(&legend));
        parts.join("\n") + "\n</svg>\n"
    }

    fn legend(&self, layout: &Layout) -> Vec<String> {
        let outputs =
            if self.outputs.iter().all(|it| it.is_flag()) { "high outputs" } else { "outputs" };
        let mut reading = "Arrows: inputs".to_owned();
        if !self.is_moore() && layout.detail.has_outputs_on_arrows {
            reading += &format!(" / {outputs}");
        }
        if layout.outputs.iter().any(|lines| !lines.is_empty()) {
            reading += &format!(". Under a state's name: its {outputs}.");
        }
        let signs = "! not   & and   - none   two lines: either one".to_owned();
        let tags = (!layout.tags.is_empty())
            .then(|| "A dashed tag stands for the state of that name.".to_owned());
        let notes = self.notes().into_iter().flat_map(|it| layout::wrap(&it, ", ", NOTE_LETTERS));
        let omits = !self.is_moore() && !layout.detail.has_outputs_on_arrows
            || self.outputs_in(0).is_some() && !layout.detail.has_outputs_in_states;
        let omitted = omits.then(|| {
            "Some outputs are left out, to fit a page. The table has them all.".to_owned()
        });
        [reading, signs].into_iter().chain(tags).chain(omitted).chain(notes).collect()
    }

    fn bubble(&self, state: usize, bubble: &Bubble, outputs: &[String]) -> String {
        let ((x, y), code) = (bubble.centre, self.states[state].code);
        let name = escape(&self.states[state].name);
        // The rule between the name and the outputs.
        let rule = y - (outputs.len() as f64 - 1.0) * LINE / 2.0;
        let name_y = if outputs.is_empty() { y + 5.0 } else { rule - 8.0 };
        let mut parts = vec![
            format!(r#"<g data-state="{name}" data-code="{code}">"#),
            outline(bubble, &format!(r#"fill="{STATE_FILL}" stroke-width="1.5""#)),
            format!(
                r#"<text x="{x:.1}" y="{name_y:.1}" text-anchor="middle" font-family="{SANS}" font-size="15" font-weight="bold">{name}</text>"#
            ),
        ];
        if !outputs.is_empty() {
            let reach = bubble.reach_across(rule - y);
            let (left, length) = (x - reach, 2.0 * reach);
            parts.push(format!(
                r#"<path d="M{left:.1} {rule:.1}h{length:.1}" stroke="{INK}" stroke-width="0.75"/>"#
            ));
        }
        parts.extend(outputs.iter().zip(0..).map(|(line, row)| {
            let (y, line) = (rule + 20.0 + f64::from(row) * LINE, escape(line));
            format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="middle" fill="{OUTPUT_INK}">{line}</text>"#)
        }));
        parts.join("\n") + "\n</g>"
    }
}

/// `text` as the content of an element, or as a value in double quotes.
pub fn escape(text: &str) -> String {
    let text = visible(text).replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

fn outline(bubble: &Bubble, style: &str) -> String {
    let &Bubble { centre: (x, y), size: (w, h), corner } = bubble;
    if w == h && corner == w / 2.0 {
        return format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{corner:.1}" stroke="{INK}" {style}/>"#
        );
    }
    let (x, y) = (x - w / 2.0, y - h / 2.0);
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{w:.1}" height="{h:.1}" rx="{corner:.1}" stroke="{INK}" {style}/>"#
    )
}

fn tag((bubble, label): &(Bubble, Label)) -> String {
    let outline = outline(bubble, r#"fill="white" stroke-dasharray="4 3""#);
    Vec::from_iter([outline].into_iter().chain(text(label))).join("\n")
}

fn arrow(route: &Route) -> String {
    let points = &route.points;
    let at = |(x, y): Point| format!("{x:.1} {y:.1}");
    let towards = |from: Point, to: Point| {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let part = (BEND / dx.hypot(dy)).min(0.5);
        at((from.0 + dx * part, from.1 + dy * part))
    };
    let bend =
        |p: &[Point]| format!("L{}Q{} {}", towards(p[1], p[0]), at(p[1]), towards(p[1], p[2]));
    let swerve = |p: &[Point]| {
        let halfway = p[0].1.midpoint(p[1].1);
        match p[0].0 == p[1].0 {
            true => format!("L{}", at(p[1])),
            false => format!("C{} {} {}", at((p[0].0, halfway)), at((p[1].0, halfway)), at(p[1])),
        }
    };
    let rest = match route.is_flowing {
        true => points.windows(2).map(swerve).collect(),
        false => {
            String::from_iter(points.windows(3).map(bend)) + "L" + &at(points[points.len() - 1])
        }
    };
    format!(
        r#"<path d="M{}{rest}" fill="none" stroke="{INK}" stroke-width="1.5" marker-end="url(#head)"/>"#,
        at(points[0]),
    )
}

fn text(label: &Label) -> impl Iterator<Item = String> {
    label.lines.iter().zip(0..).map(|(line, row)| {
        let line = escape(line);
        let line = match line.split_once(" / ") {
            Some((inputs, rest)) => {
                // In the legend, a sentence follows.
                let (outputs, rest) = rest.split_at(rest.find(". ").unwrap_or(rest.len()));
                format!(r#"{inputs} / <tspan fill="{OUTPUT_INK}">{outputs}</tspan>{rest}"#)
            }
            None => line,
        };
        let baseline = label.top + f64::from(row) * LINE + FONT;
        format!(
            r#"<text x="{:.1}" y="{baseline:.1}" xml:space="preserve">{line}</text>"#,
            label.left
        )
    })
}
