//! Draws a board: its digits, and a row for each group of its LEDs, switches and buttons, with the
//! names that are printed on it and the design's ports.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::controls::Control;
use super::theme::Theme;
use super::{App, digits};
use crate::design::guide::Move;
use crate::parts::FULL_BRIGHTNESS;
use crate::sim::front::{Caption, ContactId};

/// The columns before each row's parts, for the name of its group.
const MARGIN: usize = 6;

/// One part: what is printed beside it, its picture, and what the design has on it.
struct Cell<'a> {
    group: &'a str,
    label: &'a str,
    picture: Vec<Span<'static>>,
    caption: &'a Caption,
    is_selected: bool,
}

/// With `is_brief`, groups that the design does not use are left out.
pub fn lines(app: &App, width: usize, is_brief: bool) -> Vec<Line<'static>> {
    let (panel, theme) = (app.machine.panel(), &app.theme);
    let front = panel.front();
    let mut lines = Vec::new();
    let mut ports = Vec::from_iter(
        front
            .displays
            .iter()
            .rev()
            .filter(|it| it.caption.is_used)
            .map(|it| it.caption.port.as_str()),
    );
    if !is_brief || !ports.is_empty() {
        lines = digits::lines(panel, digits::SMALL, width, theme);
        ports.dedup();
        // The ports stand beside the digits, where there is room.
        lines
            .iter_mut()
            .zip(ports.chunks(2))
            .for_each(|(line, ports)| line.push_span(Span::styled(ports.join(" "), theme.faint)));
    }
    let lamps = front.lamps.iter().enumerate().rev().map(|(index, it)| Cell {
        group: &it.group,
        label: &it.label,
        picture: vec![lamp(app, index)],
        caption: &it.caption,
        is_selected: false,
    });
    let contacts = |is_switch: bool| {
        let own = front.contacts.iter().enumerate().filter(move |it| it.1.is_switch == is_switch);
        own.map(|(index, it)| Cell {
            group: &it.group,
            label: &it.label,
            picture: contact(app, ContactId(index)),
            caption: &it.caption,
            is_selected: app.controls.selected == Some(Control::Contact(ContactId(index))),
        })
    };
    for cells in [Vec::from_iter(lamps), contacts(true).rev().collect(), contacts(false).collect()]
    {
        let groups = cells.chunk_by(|a, b| {
            a.group == b.group || !a.label.ends_with(|c: char| c.is_ascii_digit())
        });
        for group in
            groups.filter(|group| !is_brief || group.iter().any(|cell| cell.caption.is_used))
        {
            lines.extend(rows(group, width, theme));
        }
    }
    lines
}

/// An LED, as bright as it seems. During a pause it shows its level.
pub fn lamp(app: &App, index: usize) -> Span<'static> {
    let (panel, theme) = (app.machine.panel(), &app.theme);
    let level = FULL_BRIGHTNESS * u64::from(panel.is_lit(index));
    let brightness = if app.machine.is_paused() { level } else { panel.brightness(index) };
    let style = theme.led(panel.front().lamps[index].colour);
    match 4 * brightness / (FULL_BRIGHTNESS + 1) {
        _ if brightness == 0 => Span::styled("○", theme.faint),
        quarter => Span::styled(["◔", "◑", "◕", "●"][quarter as usize], style),
    }
}

pub fn lever(is_up: bool, theme: &Theme) -> Span<'static> {
    if is_up { Span::styled("▲", theme.alert) } else { Span::styled("▽", theme.faint) }
}

pub fn button(key: &str, is_down: bool, theme: &Theme) -> Vec<Span<'static>> {
    match is_down {
        true => vec![Span::styled(format!("▐█{key:1}█▌"), theme.alert)],
        false => vec!["( ".into(), Span::styled(format!("{key:1}"), theme.key), " )".into()],
    }
}

/// With the key that works it.
fn contact(app: &App, id: ContactId) -> Vec<Span<'static>> {
    let (panel, theme) = (app.machine.panel(), &app.theme);
    let is_its_own = |&(_, made): &(char, Move)| {
        matches!(made, Move::Press(_) | Move::Flip(_) | Move::Reset)
            && panel.front().contact_for(made) == Some(id)
    };
    let key = app
        .machine
        .design()
        .guide
        .keys()
        .find(is_its_own)
        .map(|it| it.0.to_string())
        .unwrap_or_default();
    match panel.front().contacts[id.0].is_switch {
        true => {
            vec![lever(panel.is_closed(id), theme), Span::styled(format!("{key:1}"), theme.key)]
        }
        false => button(&key, panel.is_closed(id), theme),
    }
}

/// The labels, the pictures under them, and then the ports.
fn rows(cells: &[Cell<'_>], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    // In a long row the name stands once, and each part has only its number.
    let stem = cells[0].label.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = cells.len() > 5 && cells.iter().all(|cell| cell.label.starts_with(stem));
    let stem = if is_numbered { stem } else { "" };
    let picture_width = |cell: &Cell<'_>| cell.picture.iter().map(Span::width).sum::<usize>();
    let column = cells
        .iter()
        .map(|cell| picture_width(cell).max(cell.label.len() - stem.len()))
        .max()
        .unwrap_or(0)
        + 1;

    let mut lines = Vec::new();
    for cells in cells.chunks((width.saturating_sub(MARGIN) / column).max(1)) {
        let mut labels = Line::from(Span::styled(format!("{stem:>MARGIN$.MARGIN$}"), theme.faint));
        let mut pictures = Line::from(" ".repeat(MARGIN));
        for cell in cells {
            let label = Span::styled(cell.label[stem.len()..].to_owned(), theme.faint);
            let gap = " ".repeat(column - 1 - label.width().min(column - 1));
            labels.extend([
                " ".into(),
                if cell.is_selected { label.reversed() } else { label },
                gap.into(),
            ]);
            pictures.extend(
                [" ".into()]
                    .into_iter()
                    .chain(cell.picture.clone())
                    .chain([" ".repeat(column - 1 - picture_width(cell)).into()]),
            );
        }
        lines.extend([labels, pictures]);
    }
    let mut legend = String::new();
    for entry in legend_of(cells) {
        let last = legend.lines().last().unwrap_or_default().chars().count();
        let is_full = legend.is_empty() || last + entry.chars().count() + 3 > width;
        legend +=
            &if is_full { format!("\n{:MARGIN$} {entry}", "") } else { format!("   {entry}") };
    }
    lines.extend(legend.lines().skip(1).map(|line| Line::from(line.to_owned())));
    lines
}

/// As in `SW3-SW0 count[3:0]`, for each run of parts that one port is on, bit after bit.
fn legend_of(cells: &[Cell<'_>]) -> Vec<String> {
    let split = |cell: &Cell<'_>| {
        let (name, index) = cell.caption.port.strip_suffix(']')?.rsplit_once('[')?;
        Some((name.to_owned(), index.parse::<i64>().ok()?))
    };
    let follows = |a: &Cell<'_>, b: &Cell<'_>| {
        let is_next =
            split(a).zip(split(b)).is_some_and(|(a, b)| a.0 == b.0 && a.1.abs_diff(b.1) == 1);
        is_next && a.caption.work == b.caption.work
    };
    let entry = |run: &[Cell<'_>]| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let port = match split(first).zip(split(last)) {
            _ if !first.caption.work.is_empty() => first.caption.work.clone(),
            Some(((name, left), (_, right))) if left != right => format!("{name}[{left}:{right}]"),
            _ => first.caption.port.clone(),
        };
        let labels = if first.label == last.label {
            first.label.to_owned()
        } else {
            format!("{}-{}", first.label, last.label)
        };
        format!("{labels}: {port}")
    };
    cells.chunk_by(follows).filter(|run| !run[0].caption.port.is_empty()).map(entry).collect()
}
