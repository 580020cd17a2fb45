//! The timing of a VGA picture of 640 by 480, at 60 frames a second.

use std::ops::Range;

use gatecade::hardware::Frequency;
use gatecade::prelude::*;

pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 480;

const PIXEL_HERTZ: u64 = 25_000_000;
const HSYNC: Range<usize> = 656..752;
const VSYNC: Range<usize> = 490..492;
const LAST_COLUMN: usize = 799;
const LAST_ROW: usize = 524;

/// Sweeps the screen and its margins, from the top left.
#[derive(LogicBlock)]
pub struct Beam {
    pub clock: Signal<In, Clock>,
    pub x: Signal<Out, Bits<10>>,
    pub y: Signal<Out, Bits<10>>,
    /// Low during their pulses.
    pub hsync: Signal<Out, Bit>,
    pub vsync: Signal<Out, Bit>,
    /// High for one cycle, once the picture has been painted.
    pub frame: Signal<Out, Bit>,
    divider: DFF<Bits<4>>,
    column: DFF<Bits<10>>,
    row: DFF<Bits<10>>,
    _cycles_per_pixel: usize,
}

impl Beam {
    /// For a clock that is a multiple of 25 MHz.
    pub fn new(clock: Frequency) -> Self {
        let (x, y, hsync, vsync, frame, divider, column, row) = Default::default();
        let _cycles_per_pixel = (clock.hertz() / PIXEL_HERTZ).max(1) as usize;
        Self {
            clock: Signal::default(),
            x,
            y,
            hsync,
            vsync,
            frame,
            divider,
            column,
            row,
            _cycles_per_pixel,
        }
    }
}

/// The count after `count`, which is zero after `last`.
#[hdl_gen]
fn next<const N: usize>(count: Bits<N>, last: usize) -> Bits<N> {
    if last == 0 || count.index() == last { 0.into() } else { count + 1 }
}

impl Logic for Beam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, divider, column, row);
        let (column, row) = (self.column.q.val(), self.row.q.val());
        let ends_pixel = self.divider.q.val().index() == self._cycles_per_pixel - 1;
        let ends_line = ends_pixel && column.index() == LAST_COLUMN;

        self.divider.d.next = next(self.divider.q.val(), self._cycles_per_pixel - 1);
        if ends_pixel {
            self.column.d.next = next(column, LAST_COLUMN);
        }
        if ends_line {
            self.row.d.next = next(row, LAST_ROW);
        }
        self.x.next = column;
        self.y.next = row;
        self.hsync.next = !HSYNC.contains(&column.index());
        self.vsync.next = !VSYNC.contains(&row.index());
        self.frame.next = ends_line && row.index() == HEIGHT;
    }
}
