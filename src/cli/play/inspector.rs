//! Shows what is inside the design: its state and registers, or the CPU's stacks and source line.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::App;
use super::theme::Theme;
use crate::engine::Simulator;
use crate::netlist::{Shape, Signal};
use crate::sim::debugger;
use crate::whyp::Image;

const ROWS: usize = super::panel::HEIGHT as usize;
const NAME_COLUMNS: usize = 6;
/// Variables take up to half of these.
const STACK_ROWS: usize = 6;

pub fn lines(app: &App, width: usize) -> Vec<Line<'_>> {
    match app.machine.design().image() {
        Some(image) => cpu(app, image, width),
        None => machine(app, width),
    }
}

fn field(name: &str, value: String, theme: &Theme) -> Line<'static> {
    Line::from(vec![Span::styled(format!("{name:7}"), theme.faint), value.into()])
}

/// The states, as many around the present one as there is room for, and then the registers.
fn machine(app: &App, width: usize) -> Vec<Line<'_>> {
    let (machine, theme) = (&app.machine, &app.theme);
    let states = machine.states();
    let named = machine.design().registers().filter(|it| it.0 != "state" || states.is_empty());
    let register = |(name, path)| {
        let value = value(machine.panel().simulator(), path)?;
        let name = tail(name, width.saturating_sub(value.len() + 1).max(NAME_COLUMNS));
        Some(field(&format!("{name} "), value, theme))
    };
    let registers: Vec<Line> = named.take(ROWS).filter_map(register).collect();

    let now = machine.probe("state").map(u64::from);
    let room = ROWS.saturating_sub(registers.len() + 1).max(ROWS / 2);
    let present = states.iter().position(|it| Some(it.0) == now).unwrap_or(0);
    let first = present.saturating_sub(room / 2).min(states.len().saturating_sub(room));
    let state = |(code, name): &(u64, String)| match now == Some(*code) {
        true => Line::styled(format!("▶ {name}"), theme.alert),
        false => Line::styled(format!("  {name}"), theme.faint),
    };
    let mut lines: Vec<Line> = states.iter().skip(first).take(room).map(state).collect();
    if !lines.is_empty() {
        lines.push(Line::default());
    }
    lines.extend(registers);
    lines
}

/// A signal as its author thinks of it: by a variant's name, or as a number.
fn value(simulator: &dyn Simulator, path: &str) -> Option<String> {
    let index = Signal::find(simulator.signals(), path)?;
    let kind = &simulator.signals()[index].kind;
    let spare = 64 - kind.width.clamp(1, 64);
    Some(match *simulator.read(&[index]) {
        [word] if kind.shape == Shape::Signed => {
            ((word << spare).cast_signed() >> spare).to_string()
        }
        [word] => kind.name_of(word).map_or_else(|| word.to_string(), str::to_owned),
        ref words => {
            words.iter().rev().fold("0x".to_owned(), |text, it| format!("{text}{it:016X}"))
        }
    })
}

fn cpu<'a>(app: &'a App, image: &'a Image, width: usize) -> Vec<Line<'a>> {
    let (machine, theme) = (&app.machine, &app.theme);
    let address = machine.probe("position").unwrap_or_default();
    let word = if address == image.exit() { "(MAIN has returned)" } else { image.word_at(address) };
    let mut lines = vec![field("word", word.to_owned(), theme)];
    if let Some(at) = image.locate(address) {
        lines.push(field("at", tail(&at.place, width.saturating_sub(7)), theme));
        lines.push(source_line(at.line, width, theme));
        lines.push(Line::styled(format!("{address:03X} {}", at.instruction), theme.faint));
    }
    let variables = variables(app, image, width);
    lines.resize(if variables.is_empty() { 5 } else { 4 }, Line::default());
    let rows = STACK_ROWS + 5 - lines.len() - variables.len();
    lines.extend(variables);

    let [data, returns] = machine.stacks();
    let heading = format!("{:15}return ({})", format!("data ({})", data.len()), returns.len());
    lines.push(Line::styled(heading, theme.faint));
    let callers = image.callers(&returns);
    lines.extend((0..rows).map(|depth| {
        let cell = |stack: &[u16]| stack.iter().rev().nth(depth).copied();
        let data = cell(&data).map(|cell| format!("{cell:04X} {:6}", cell.cast_signed()));
        let caller = callers.iter().rev().nth(depth).copied().flatten().unwrap_or_default();
        let returns = cell(&returns).map(|cell| format!("{cell:04X} {caller}"));
        Line::from(format!("{:15}{}", data.unwrap_or_default(), returns.unwrap_or_default()))
    }));
    let word = machine.breakpoint.as_ref().map_or("none", |breakpoint| &breakpoint.word);
    lines.push(field("break", word.to_owned(), theme));
    lines
}

/// As many as fit, in order of definition, with an ellipsis for the rest.
fn variables(app: &App, image: &Image, width: usize) -> Vec<Line<'static>> {
    let cells =
        debugger::cells(app.machine.panel().simulator(), debugger::MEMORY).unwrap_or_default();
    let mut lines: Vec<Line> = Vec::new();
    for (name, address) in image.variables() {
        let Some(cell) = cells.get(usize::from(address)) else { continue };
        let item =
            [Span::styled(format!("{name} "), app.theme.faint), format!("{cell:04X} ").into()];
        let room = item[0].width() + item[1].width();
        let is_full = lines.len() > STACK_ROWS / 2;
        match lines.last_mut() {
            Some(line) if line.width() + room <= width => line.extend(item),
            Some(line) if is_full => {
                line.push_span("…");
                break;
            }
            _ => lines.push(Line::from_iter(item)),
        }
    }
    lines
}

/// The line, scrolled so that the running token is in sight.
fn source_line(parts: [&str; 3], width: usize, theme: &Theme) -> Line<'static> {
    let [before, token, after] = parts.map(|part| part.replace('\t', " "));
    let kept_after = after.trim_end().chars().count().min(width / 3);
    let before =
        tail(before.trim_start(), width.saturating_sub(token.chars().count() + kept_after));
    Line::from(vec![before.into(), Span::styled(token, theme.alert).reversed(), after.into()])
}

/// The last `width` characters.
fn tail(text: &str, width: usize) -> String {
    match text.chars().count().saturating_sub(width) {
        0 => text.to_owned(),
        extra => ['…'].into_iter().chain(text.chars().skip(extra + 1)).collect(),
    }
}
