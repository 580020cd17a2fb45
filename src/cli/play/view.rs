//! Arranges the screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::machine::Mode;
use super::theme::Theme;
use super::{App, board, controls, devices, inspector};

pub const COLUMNS: u16 = 80;
pub const ROWS: u16 = 24;
/// Spare columns go to the inspector's source line, up to this width of the whole.
const MOST_COLUMNS: u16 = 120;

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
    let has_devices = !app.machine.design().device_pins().is_empty();
    // Beside the devices the rules wrap, and the console has a use for any height.
    let least = if has_devices { 16 } else { 6 };
    let rules_height = app.controls.guide.rules.len().clamp(least, 40) as u16 + 2;
    let height = board::HEIGHT + 2 + rules_height + 1;
    let area = screen.centered(Constraint::Max(MOST_COLUMNS), Constraint::Max(height));
    let [top, rules, footer] = area.layout(&Layout::vertical([
        Constraint::Length(board::HEIGHT + 2),
        Constraint::Fill(1),
        Constraint::Length(1),
    ]));
    let [left, right] = top
        .layout(&Layout::horizontal([Constraint::Length(board::WIDTH + 2), Constraint::Fill(1)]));

    let pane = |title: &str| {
        let title = Span::styled(format!(" {title} "), Style::reset().bold());
        Block::bordered().border_type(BorderType::Rounded).border_style(theme.faint).title(title)
    };
    let padded = |title| pane(title).padding(Padding::horizontal(1));

    let title = app.controls.fitted.title(app.machine.design().name());
    let board = pane(&title).title_bottom(activity(app));
    frame.render_widget(Paragraph::new(board::lines(app)).block(board), left);

    let cycle = Line::from(format!(" cycle {} ", app.machine.panel().cycle())).right_aligned();
    let inside = inspector::lines(app, usize::from(right.width) - 4);
    frame.render_widget(Paragraph::new(inside).block(padded("inside").title_bottom(cycle)), right);

    let side = if has_devices { right.width } else { 0 };
    let [rules, side] =
        rules.layout(&Layout::horizontal([Constraint::Fill(1), Constraint::Length(side)]));
    if has_devices {
        let (panel, room) =
            (app.machine.panel(), (usize::from(side.width) - 4, usize::from(side.height) - 2));
        let block = pane(&devices::title(panel, app.controls.entry.as_ref()))
            .padding(Padding::horizontal(1));
        frame.render_widget(Paragraph::new(devices::lines(panel, theme, room)).block(block), side);
    }

    let (title, text) = advice(app);
    let warning = warning(app).map(|text| Line::styled(format!(" {text} "), theme.alert));
    let block = padded(title).title_bottom(warning.unwrap_or_default());
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: false }).block(block), rules);
    frame.render_widget(with_keys(keys(app), theme), footer);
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
        let rules = app.controls.guide.rules.iter();
        ("how to play", rules.map(|line| with_keys(line, &app.theme)).collect())
    }
}

fn warning(app: &App) -> Option<String> {
    let slow = app.pace.shortfall().filter(|_| !app.machine.is_paused());
    let slow = slow.map(|percent| format!("cannot keep up: running at {percent}% of real time"));
    // They were printed in full, but behind this screen.
    let compiler =
        app.machine.design().warnings().first().map(|first| {
            format!("quit to read the compiler's warning about line {}", first.line())
        });
    app.controls.complaint.clone().or(slow).or(compiler)
}

fn keys(app: &App) -> &'static str {
    match (&app.controls.prompt, app.machine.design().image()) {
        (Some(_), _) => " `enter` set, or clear if empty   `tab` complete   `esc` cancel",
        (_, Some(_)) => {
            " `q` quit   `r` reset   `p` pause/run   `.` one cycle   `,` next line   `b` breakpoint"
        }
        _ if app.machine.states().is_empty() => {
            " `q` quit   `r` reset   `p` pause/run   `.` one cycle"
        }
        _ => " `q` quit   `r` reset   `p` pause/run   `.` one cycle   `,` next state",
    }
}

/// Highlights what stands in backquotes.
fn with_keys(text: &str, theme: &Theme) -> Line<'static> {
    let styles = [Style::new(), theme.key].into_iter().cycle();
    text.split('`').zip(styles).map(|(part, style)| Span::styled(part.to_owned(), style)).collect()
}
