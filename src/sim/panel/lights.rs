//! Reads a panel's digits, LEDs and monitor.

use super::VirtualPanel;
use crate::parts::{Ghost, shapes};
use crate::sim::Frame;
use crate::sim::screen::NoPicture;
use crate::{Error, Result};

impl VirtualPanel {
    /// The digits as text, four on the panel. A dark digit is a space, a shape with no name is `?`,
    /// and a lit point is a `.` after its digit.
    pub fn display(&self) -> String {
        self.all_segments().into_iter().map(shapes::read).collect()
    }

    /// The segments that each of the rightmost four digits seems to show, leftmost first.
    pub fn segments(&self) -> [u8; 4] {
        let mut four = [0; 4];
        let shapes = self.outside.peripherals.shapes(&self.front, self.outside.now);
        four.iter_mut().rev().zip(shapes).for_each(|(digit, shape)| *digit = shape);
        four
    }

    /// The same for every digit of a board.
    pub fn all_segments(&self) -> Vec<u8> {
        let mut shapes =
            Vec::from_iter(self.outside.peripherals.shapes(&self.front, self.outside.now));
        shapes.reverse();
        shapes
    }

    /// The rightmost eight LEDs; bit 0 is the rightmost.
    pub fn leds(&self) -> u8 {
        self.all_leds() as u8
    }

    /// The same for every LED of a board.
    pub fn all_leds(&self) -> u64 {
        let is_lit = |lamp: &Option<usize>| lamp.is_some_and(|lamp| self.is_lit(lamp));
        self.front.leds.iter().rfold(0, |bits, lamp| bits << 1 | u64::from(is_lit(lamp)))
    }

    /// A bit for each LED, as a script writes it.
    pub(crate) fn spell_leds(&self, leds: u64) -> String {
        format!("{leds:0digits$X}", digits = self.front.leds.len().div_ceil(4).max(2))
    }

    /// Whether current flows in one of the front's lamps.
    pub(crate) fn is_lit(&self, lamp: usize) -> bool {
        self.outside.peripherals.lit.unbounded_shr(lamp as u32) & 1 == 1
    }

    /// How bright that lamp seems, up to [`FULL_BRIGHTNESS`](crate::parts::FULL_BRIGHTNESS).
    pub(crate) fn brightness(&self, lamp: usize) -> u64 {
        self.outside.peripherals.brightness(lamp, self.outside.now)
    }

    /// Why a real display would have ghosted at some time so far, if it would.
    pub fn ghosting(&self) -> Option<&'static str> {
        self.ghost().map(Ghost::describe)
    }

    pub(crate) fn ghost(&self) -> Option<Ghost> {
        self.outside.peripherals.ghost
    }

    /// Has ghosting only noted, whatever the design.
    pub(crate) fn forgive_ghosting(&mut self) {
        self.forgives_ghosting = true;
    }

    /// The last whole frame on the VGA monitor. With no picture, the error says why.
    pub fn frame(&self) -> Result<&Frame> {
        self.picture().map_err(|reason| {
            let help = match reason {
                NoPicture::NoMonitor => "put the syncs on the board's VGA pins, or call them `vga_hsync` and `vga_vsync`",
                NoPicture::DacUndriven(_) => "give the DAC the pixel clock, and hold its blank input high while the picture is visible",
                NoPicture::Waiting => "wait first: it takes two frames to lock, and one more to paint",
                _ => "check the counters of the syncs, and that the design gets the clock that it counts on",
            };
            Error::refused(format!("there is no picture: {reason}"), help)
        })
    }

    pub(crate) fn picture(&self) -> Result<&Frame, NoPicture> {
        if let Some(pin) = self.front.video.as_ref().and_then(|video| video.undriven.clone()) {
            return Err(NoPicture::DacUndriven(pin));
        }
        self.outside
            .peripherals
            .screen
            .as_ref()
            .ok_or(NoPicture::NoMonitor)?
            .picture(self.outside.now)
    }

    /// How many whole frames the monitor has shown.
    pub fn frames(&self) -> u64 {
        self.outside.peripherals.screen.as_ref().map_or(0, |screen| screen.frames)
    }
}
