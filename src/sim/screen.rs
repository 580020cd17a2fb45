//! A VGA monitor's picture: the frame that is being painted, and the last whole one.

use std::time::Duration;

use crate::hardware::Frequency;
use crate::parts::{MODES, Monitor};

/// A monitor gives up on a sync that has stood still for this long.
pub const PATIENCE: Duration = Duration::from_millis(100);

/// One whole picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
}

impl Frame {
    /// Its width and its height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The colour `x` pixels from the left and `y` from the top, as `0xRRGGBB`.
    pub fn pixel(&self, x: usize, y: usize) -> Option<u32> {
        (x < self.width && y < self.height).then(|| self.pixels[y * self.width + x])
    }

    /// Every colour, row by row from the top.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }
}

/// Why a monitor shows nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoPicture {
    #[error("no monitor is wired to the design")]
    NoMonitor,
    #[error("nothing drives `{0}`, so the board's video DAC stays dark")]
    DacUndriven(String),
    #[error("hsync has no pulses")]
    NoHsync,
    #[error("vsync has no pulses; hsync has {:.2} kHz", .0 / 1e3)]
    NoVsync(f64),
    #[error("the monitor has not yet had a whole frame")]
    Waiting,
    #[error(
        "no mode has lines at {:.2} kHz and frames of {lines} lines at {frame_rate:.1} Hz; the nearest is \
         {}×{} at {} Hz, with lines at {:.2} kHz and frames of {} lines",
        line_rate / 1e3, MODES[*nearest].width, MODES[*nearest].height, MODES[*nearest].frames_a_second,
        MODES[*nearest].lines_a_second as f64 / 1e3, MODES[*nearest].whole_frame
    )]
    OutOfRange { line_rate: f64, frame_rate: f64, lines: u64, nearest: usize },
}

#[derive(Clone)]
pub struct Screen {
    /// How many whole frames there have been.
    pub frames: u64,
    monitor: Monitor,
    clock: Frequency,
    painting: Frame,
    whole: Frame,
}

impl Screen {
    pub fn new(clock: Frequency) -> Self {
        Self {
            frames: 0,
            monitor: Monitor::new(clock),
            clock,
            painting: Frame::default(),
            whole: Frame::default(),
        }
    }

    /// Notes the levels of hsync, vsync and the colour, which have stood still since the last call.
    pub fn observe(&mut self, now: u64, levels: [u64; 3]) {
        let monitor = &mut self.monitor;
        if levels == [monitor.hsync, monitor.vsync, monitor.colour] {
            return;
        }
        (monitor.now, [monitor.hsync, monitor.vsync, monitor.colour]) = (now, levels);
        monitor.step();
        self.painting.pixels[monitor.span_start as usize..monitor.span_end as usize]
            .fill(monitor.span_colour as u32);
        if monitor.ends_frame != 0 {
            std::mem::swap(&mut self.painting, &mut self.whole);
            self.frames += 1;
        }
        let (width, height) = (monitor.width as usize, monitor.height as usize);
        if monitor.ends_frame != 0 || self.painting.size() != (width, height) {
            self.painting = Frame { width, height, pixels: vec![0; width * height] };
        }
    }

    pub fn picture(&self, now: u64) -> Result<&Frame, NoPicture> {
        let Monitor { line_period, frame_period, frame_lines, .. } = self.monitor;
        let rate = |period: u64| self.clock.hertz() as f64 / period as f64;
        let patience = self.clock.cycles(PATIENCE);
        // Power-up takes less than that, and a dead sync should not pass for a slow one until then.
        let is_dead = |changed_at: u64| {
            now - changed_at > patience || 3 * changed_at < now && 3 * now > patience
        };
        match (is_dead(self.monitor.hsync_changed_at), is_dead(self.monitor.vsync_changed_at)) {
            (true, _) => Err(NoPicture::NoHsync),
            (_, true) => Err(NoPicture::NoVsync(rate(line_period))),
            _ if self.monitor.width == 0 && frame_period != 0 => Err(NoPicture::OutOfRange {
                line_rate: rate(line_period),
                frame_rate: rate(frame_period),
                lines: frame_lines,
                nearest: self.monitor.nearest_mode as usize,
            }),
            _ if self.frames == 0 => Err(NoPicture::Waiting),
            _ => Ok(&self.whole),
        }
    }
}
