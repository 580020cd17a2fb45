//! Arranges the screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::machine::Mode;
use super::theme::Theme;
use super::{App, board, controls, devices, inspector, panel, picture};

pub const COLUMNS: u16 = 80;
pub const ROWS: u16 = 24;
/// Spare columns go to the inspector's source line, up to this width of the whole.
const MOST_COLUMNS: u16 = 120;
/// The least height of the panes under a board.
const LOWER_ROWS: u16 = 5;

pub fn draw(frame: &mut Frame, app: &App) {
    let (screen, theme) = (frame.area(), &app.theme);
    if screen.width < COLUMNS || screen.height < ROWS {
        let (width, height) = (screen.width, screen.height);
        let text = format!(
            "The board needs {COLUMNS}×{ROWS}, and this terminal is {width}×{height}. \
             Enlarge it, or press q to quit."
        );
        return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), screen);
    }
    let front = app.machine.panel().front();
    let footer = match front.board.is_none() && !front.is_plain {
        true => draw_panel(frame, app),
        false => draw_board(frame, app),
    };
    frame.render_widget(with_keys(&keys(app), theme), footer);
}

/// A game on the panel, beside the inspector and above its rules. Returns the place of the footer.
fn draw_panel(frame: &mut Frame, app: &App) -> Rect {
    let has_devices = devices::are_any(app.machine.panel());
    // Beside the devices the rules wrap, and the console has a use for any height.
    let least = if has_devices { 16 } else { 6 };
    let rules_height = app.machine.design().guide.rules.len().clamp(least, 40) as u16 + 2;
    let height = panel::HEIGHT + 2 + rules_height + 1;
    let area = frame.area().centered(Constraint::Max(MOST_COLUMNS), Constraint::Max(height));
    let [top, rules, footer] = area.layout(&Layout::vertical([
        Constraint::Length(panel::HEIGHT + 2),
        Constraint::Fill(1),
        Constraint::Length(1),
    ]));
    let [left, right] = top
        .layout(&Layout::horizontal([Constraint::Length(panel::WIDTH + 2), Constraint::Fill(1)]));

    let block = pane(app.machine.design().name(), app).title_bottom(activity(app));
    frame.render_widget(Paragraph::new(panel::lines(app)).block(block), left);
    draw_inspector(frame, app, right);
    let side = if has_devices { right.width } else { 0 };
    let [rules, side] =
        rules.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(side)]));
    if has_devices {
        draw_devices(frame, app, side);
    }
    draw_advice(frame, app, rules);
    footer
}

/// A board over the whole width, under its monitor. The other panes share what is left below.
fn draw_board(frame: &mut Frame, app: &App) -> Rect {
    let (panel, design) = (app.machine.panel(), app.machine.design());
    let (has_monitor, has_devices) = (panel.front().video.is_some(), devices::are_any(panel));
    let has_advice =
        app.controls.prompt.is_some() || app.stale.is_some() || panel.fault().is_some();
    let has_rules = has_advice || design.guide.has_own_rules();
    let most_columns = if has_monitor { u16::MAX } else { MOST_COLUMNS };
    let area = frame.area().centered_horizontally(Constraint::Max(most_columns));
    let [area, footer] =
        area.layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]));

    let width = usize::from(area.width) - 2;
    let mut parts = board::lines(app, width, has_monitor);
    if parts.len() + 2 + usize::from(LOWER_ROWS) > area.height.into() {
        parts = board::lines(app, width, true);
    }
    let lower = match has_monitor {
        true if has_advice || has_devices => Constraint::Length(LOWER_ROWS),
        true => Constraint::Length(0),
        false => Constraint::Fill(1),
    };
    let upper =
        if has_monitor { Constraint::Fill(1) } else { Constraint::Length(parts.len() as u16 + 2) };
    let [upper, lower] = area.layout(&Layout::vertical([upper, lower]));

    let title = panel
        .front()
        .board
        .as_ref()
        .map_or(design.name().to_owned(), |board| format!("{} on {board}", design.name()));
    let block =
        pane(&title, app).title_bottom(activity(app)).title_top(warning(app).right_aligned());
    let inner = block.inner(upper);
    frame.render_widget(block, upper);
    let [monitor, below] = inner
        .layout(&Layout::vertical([Constraint::Fill(1), Constraint::Length(parts.len() as u16)]));
    if has_monitor {
        let picture =
            picture::lines(panel, (monitor.width.into(), monitor.height.into()), &app.theme);
        frame.render_widget(Paragraph::new(picture).wrap(Wrap { trim: false }), monitor);
    }
    frame.render_widget(Paragraph::new(parts), below);

    type Pane = fn(&mut Frame, &App, Rect);
    let panes: [(bool, Pane); 3] = [
        (has_devices, draw_devices),
        (has_advice || has_rules && !has_monitor, draw_advice),
        (!(has_monitor || has_devices && has_rules), draw_inspector),
    ];
    let panes = Vec::from_iter(
        panes.into_iter().filter(|pane| pane.0 && lower.height > 2).map(|pane| pane.1),
    );
    let places = Layout::horizontal(vec![Constraint::Fill(1); panes.len()]).split(lower);
    panes.into_iter().zip(places.iter()).for_each(|(draw, &place)| draw(frame, app, place));
    footer
}

fn pane(title: &str, app: &App) -> Block<'static> {
    let title = Span::styled(format!(" {title} "), Style::reset().bold());
    Block::bordered().border_type(BorderType::Rounded).border_style(app.theme.faint).title(title)
}

fn padded(title: &str, app: &App) -> Block<'static> {
    pane(title, app).padding(Padding::horizontal(1))
}

fn draw_inspector(frame: &mut Frame, app: &App, place: Rect) {
    let cycle = Line::from(format!(" cycle {} ", app.machine.panel().cycle())).right_aligned();
    let inside = inspector::lines(app, usize::from(place.width) - 4);
    frame.render_widget(
        Paragraph::new(inside).block(padded("inside", app).title_bottom(cycle)),
        place,
    );
}

fn draw_devices(frame: &mut Frame, app: &App, place: Rect) {
    let block = padded(&devices::title(app.machine.panel(), app.controls.entry.as_ref()), app);
    let room = block.inner(place);
    frame.render_widget(
        Paragraph::new(devices::lines(app, (room.width.into(), room.height.into()))).block(block),
        place,
    );
}

fn draw_advice(frame: &mut Frame, app: &App, place: Rect) {
    let ((title, text), front) = (advice(app), app.machine.panel().front());
    // A board has the warning in its own frame.
    let warning =
        if front.board.is_none() && !front.is_plain { warning(app) } else { Line::default() };
    frame.render_widget(
        Paragraph::new(text)
            .wrap(Wrap { trim: false })
            .block(padded(title, app).title_bottom(warning)),
        place,
    );
}

fn activity(app: &App) -> Line<'static> {
    let (machine, theme) = (&app.machine, &app.theme);
    let mut text = match machine.mode {
        Mode::Running => format!(" running at {}", machine.design().clock()),
        Mode::Leaving(_) => " running to the next".to_owned(),
        Mode::Paused => " paused".to_owned(),
        Mode::AtBreakpoint => " at the breakpoint".to_owned(),
    };
    if machine.is_recording() {
        text += ", recording";
    }
    if machine.backlog() > 0 {
        text += &format!(", {} to do", machine.backlog());
    }
    Line::styled(text + " ", if machine.is_paused() { theme.alert } else { theme.faint })
}

/// The lower pane: the rules, unless something is more pressing.
fn advice(app: &App) -> (&'static str, Vec<Line<'static>>) {
    if let Some(typed) = &app.controls.prompt {
        let words = controls::completions(&app.machine, typed).join("  ");
        let question = Line::styled(format!("Pause at the word: {typed}▏"), app.theme.alert);
        ("breakpoint", vec![question, Line::default(), words.into()])
    } else if let Some(error) = &app.stale {
        (
            "the saved file has an error; the old game plays on",
            error.lines().map(|line| line.to_owned().into()).collect(),
        )
    } else if let Some(fault) = app.machine.panel().fault() {
        let lines = fault.to_string().lines().map(|line| line.to_owned().into()).collect();
        ("the program has stopped; r resets it", lines)
    } else {
        let rules = app.machine.design().guide.rules.iter();
        ("how to play", rules.map(|line| with_keys(line, &app.theme)).collect())
    }
}

fn warning(app: &App) -> Line<'static> {
    let slow = app.pace.shortfall().filter(|_| !app.machine.is_paused());
    let slow = slow.map(|percent| format!("cannot keep up: running at {percent}% of real time"));
    // They were printed in full, but behind this screen.
    let compiler =
        app.machine.design().warnings().first().map(|first| {
            format!("quit to read the compiler's warning about line {}", first.line())
        });
    let text = app.controls.complaint.clone().or(slow).or(compiler);
    text.map(|text| Line::styled(format!(" {text} "), app.theme.alert)).unwrap_or_default()
}

fn keys(app: &App) -> String {
    if app.controls.prompt.is_some() {
        return " `enter` set, or clear if empty   `tab` complete   `esc` cancel".to_owned();
    }
    let (front, is_program) = (app.machine.panel().front(), app.machine.design().image().is_some());
    let can_select = front.board.is_some() || front.is_plain;
    let keys = [
        (true, "`q` quit"),
        (can_select, "`←` `→` choose   `enter` use"),
        (!can_select, "`r` reset"),
        (true, "`p` pause/run"),
        (true, "`.` one cycle"),
        (is_program, "`,` next line   `b` breakpoint"),
        (!is_program && !app.machine.states().is_empty(), "`,` next state"),
    ];
    format!(
        " {}",
        Vec::from_iter(keys.into_iter().filter(|key| key.0).map(|key| key.1)).join("   ")
    )
}

/// Highlights what stands in backquotes.
fn with_keys(text: &str, theme: &Theme) -> Line<'static> {
    let styles = [Style::new(), theme.key].into_iter().cycle();
    text.split('`').zip(styles).map(|(part, style)| Span::styled(part.to_owned(), style)).collect()
}
