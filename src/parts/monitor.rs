//! A VGA monitor. It knows nothing but its three inputs, and finds the mode from the syncs.
//!
//! Like a real one, it divides each line into the mode's pixels, whatever the design's own clock,
//! and it moves a picture that would lose an edge to a porch of unusual length.

use gatecade::prelude::hdl_gen;

use super::part;
use crate::hardware::Frequency;

/// A video mode, in pixels and lines. Each start counts from the leading edge of its sync pulse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub width: u64,
    pub height: u64,
    pub frames_a_second: u64,
    pub lines_a_second: u64,
    pub whole_line: u64,
    pub whole_frame: u64,
    pub first_column: u64,
    pub first_row: u64,
}

const fn mode([width, height, frames_a_second]: [u64; 3], timing: [u64; 5]) -> Mode {
    let [lines_a_second, whole_line, whole_frame, first_column, first_row] = timing;
    Mode {
        width,
        height,
        frames_a_second,
        lines_a_second,
        whole_line,
        whole_frame,
        first_column,
        first_row,
    }
}

/// VESA's timings, CEA's 720p, and the frame of 521 lines that Digilent's manuals teach.
pub const MODES: [Mode; 16] = [
    mode([640, 480, 60], [31_469, 800, 525, 144, 35]),
    mode([640, 480, 60], [31_250, 800, 521, 144, 31]),
    mode([640, 400, 70], [31_469, 800, 449, 144, 37]),
    mode([640, 480, 72], [37_861, 832, 520, 168, 31]),
    mode([640, 480, 75], [37_500, 840, 500, 184, 19]),
    mode([800, 600, 56], [35_156, 1024, 625, 200, 24]),
    mode([800, 600, 60], [37_879, 1056, 628, 216, 27]),
    mode([800, 600, 72], [48_077, 1040, 666, 184, 29]),
    mode([800, 600, 75], [46_875, 1056, 625, 240, 24]),
    mode([1024, 768, 60], [48_363, 1344, 806, 296, 35]),
    mode([1024, 768, 70], [56_476, 1328, 806, 280, 35]),
    mode([1024, 768, 75], [60_023, 1312, 800, 272, 31]),
    mode([1280, 720, 60], [45_000, 1650, 750, 260, 25]),
    mode([1280, 800, 60], [49_702, 1680, 831, 328, 28]),
    mode([1280, 960, 60], [60_000, 1800, 1000, 424, 39]),
    mode([1280, 1024, 60], [63_981, 1688, 1066, 360, 41]),
];

/// A monitor locks if the line rate and the lines of a frame are each off by less than this.
const TOLERANCE_PER_MILLE: u64 = 35;
/// More than any column or row.
const NOWHERE: u64 = 0xFFFF;

/// How far a signal is from a mode, in thousandths: the worse of the two errors, and their sum.
/// An error in the lines counts double in the sum, since a design's clock is the less exact.
#[hdl_gen]
fn error_of(line_rate: u64, lines: u64, own_line_rate: u64, own_lines: u64) -> (u64, u64) {
    let of_rate = line_rate.abs_diff(own_line_rate) * 1000 / own_line_rate;
    let of_lines = lines.abs_diff(own_lines) * 1000 / own_lines;
    (of_rate.max(of_lines), of_rate + 2 * of_lines)
}

/// The start nearest to `start` from which `size` pixels hold all from `first_lit` up to `end_lit`.
#[hdl_gen]
fn adjusted(start: u64, size: u64, first_lit: u64, end_lit: u64) -> u64 {
    if first_lit >= end_lit || end_lit - first_lit > size {
        start
    } else if first_lit < start {
        first_lit
    } else if end_lit > start + size {
        end_lit - size
    } else {
        start
    }
}

part! {
    /// Turns changes of the syncs and the colour into spans of pixels.
    pub struct Monitor {
        pub now,
        pub hsync,
        pub vsync,
        /// As `0xRRGGBB`.
        pub colour,
        /// The result of this step: paint `span_colour` from the pixel `span_start` of the frame up
        /// to `span_end`, counting row by row.
        pub span_start,
        pub span_end,
        pub span_colour,
        /// 1 if a whole frame ends with that span. The next may have another size.
        pub ends_frame,
        /// The size of the frame that is being painted, or 0 while there is no lock.
        pub width,
        pub height,
        /// What it has measured: the cycles of a line, the lines of a frame, and the frame's cycles.
        pub line_period,
        pub frame_lines,
        pub frame_period,
        /// The index of the nearest of the [`MODES`], once it has measured a frame.
        pub nearest_mode,
        /// When each sync last changed.
        pub hsync_changed_at,
        pub vsync_changed_at,
        clock_hertz,
        last_hsync,
        last_vsync,
        last_colour,
        /// For how long each sync had its level before the present one. The pulse is the shorter.
        hsync_lasted,
        vsync_lasted,
        /// The leading edges of the last pulses, and how many vsync has had.
        line_start,
        frame_start,
        vsync_pulses,
        /// The beam's place, from those edges.
        column,
        row,
        whole_line,
        first_column,
        first_row,
        /// The box around all that this frame has lit, in the beam's columns and rows.
        lit_left,
        lit_right,
        lit_top,
        lit_bottom,
    }
    fn step() {
        (span_start, span_end, span_colour, ends_frame) = (0, 0, last_colour, 0);
        if width != 0 {
            // A pixel has the colour that is there in its middle.
            let reached = ((now - line_start) * whole_line + (line_period - 1) / 2) / line_period;
            let reached = reached.min(whole_line);
            if row >= first_row && row < first_row + height {
                let row_start = (row - first_row) * width;
                span_start = row_start + column.saturating_sub(first_column).min(width);
                span_end = row_start + reached.saturating_sub(first_column).min(width);
            }
            if last_colour != 0 && reached > column {
                (lit_left, lit_right) = (lit_left.min(column), lit_right.max(reached));
                (lit_top, lit_bottom) = (lit_top.min(row), lit_bottom.max(row + 1));
            }
            column = reached;
        }
        last_colour = colour;

        if vsync != last_vsync {
            let lasted = now - vsync_changed_at;
            if lasted > vsync_lasted && line_period != 0 {
                ends_frame = if width != 0 { 1 } else { 0 };
                // The time before the first pulse is no frame.
                frame_period = if vsync_pulses != 0 { now - frame_start } else { 0 };
                frame_lines = (frame_period + line_period / 2) / line_period;
                let line_rate = clock_hertz / line_period;
                let (last_mode, was_locked) = (nearest_mode, width != 0);
                let mut least_error = u64::MAX;
                let mut usual_start = (0_u64, 0_u64);
                for (index, mode) in MODES.iter().enumerate() {
                    let (worse, error) =
                        error_of(line_rate, frame_lines, mode.lines_a_second, mode.whole_frame);
                    if error < least_error {
                        let is_locked = worse < TOLERANCE_PER_MILLE;
                        (least_error, nearest_mode) = (error, index as u64);
                        width = if is_locked { mode.width } else { 0 };
                        height = if is_locked { mode.height } else { 0 };
                        whole_line = mode.whole_line;
                        usual_start = (mode.first_column, mode.first_row);
                    }
                }
                if was_locked && nearest_mode == last_mode {
                    first_column = adjusted(first_column, width, lit_left, lit_right);
                    first_row = adjusted(first_row, height, lit_top, lit_bottom);
                } else {
                    (first_column, first_row) = usual_start;
                }
                (lit_left, lit_right, lit_top, lit_bottom) = (NOWHERE, 0, NOWHERE, 0);
                (frame_start, row, vsync_pulses) = (now, 0, vsync_pulses + 1);
            }
            (last_vsync, vsync_changed_at, vsync_lasted) = (vsync, now, lasted);
        }

        if hsync != last_hsync {
            let lasted = now - hsync_changed_at;
            if lasted > hsync_lasted {
                // A pulse that comes with vsync, or just after it, starts the frame's line 0.
                if 16 * (now - frame_start) >= line_period {
                    row += 1;
                }
                (line_period, line_start, column) = (now - line_start, now, 0);
            }
            (last_hsync, hsync_changed_at, hsync_lasted) = (hsync, now, lasted);
        }
    }
}

impl Monitor {
    pub fn new(clock: Frequency) -> Self {
        Self { clock_hertz: clock.hertz(), ..Self::default() }
    }
}
