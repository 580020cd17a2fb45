use rust_hdl::prelude::*;

use super::cut::Devices;
use super::instruction::{Port, fault};

/// What the CPU has put on the panel.
///
/// A fault outranks every write: the LEDs go out, and the display shows `E00n`.
///
/// **Latency:** a device takes T in the cycle after `port` names it, and shows it in the next.
/// **Reset:** synchronous; it clears the LEDs, the number and the shapes.
#[derive(LogicBlock)]
pub struct Outputs {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The device to write.
    pub port: Signal<In, Port>,
    /// T: the value, or for a shape its digit.
    pub top: Signal<In, Bits<16>>,
    /// N: a shape's segments.
    pub second: Signal<In, Bits<16>>,
    /// The CPU's.
    pub fault: Signal<In, Bits<3>>,
    /// This and the four below are for the [`Panel`](crate::hardware::Panel).
    pub leds: Signal<Out, Bits<8>>,
    pub number: Signal<Out, Bits<16>>,
    pub shaped: Signal<Out, Bits<4>>,
    pub shapes: [Signal<Out, Bits<8>>; 4],
    pub dark: Signal<Out, Bit>,
    writing: DFF<Port>,
    lamps: DFF<Bits<8>>,
    hex: DFF<Bits<16>>,
    /// The digits that show `hex`. Zero, as at power-up, leaves every digit a blank shape.
    plain: DFF<Bits<4>>,
    drawn: [DFF<Bits<8>>; 4],
    darkened: DFF<Bit>,
    chosen: Signal<Local, Bits<4>>,
    fitted: Constant<Devices>,
    fault_sign: Constant<Bits<16>>,
}

impl Outputs {
    pub fn new(fitted: Devices) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            port: Default::default(),
            top: Default::default(),
            second: Default::default(),
            fault: Default::default(),
            leds: Default::default(),
            number: Default::default(),
            shaped: Default::default(),
            shapes: Default::default(),
            dark: Default::default(),
            writing: Default::default(),
            lamps: Default::default(),
            hex: Default::default(),
            plain: Default::default(),
            drawn: Default::default(),
            darkened: Default::default(),
            chosen: Default::default(),
            fitted: Constant::new(fitted),
            fault_sign: Constant::new(fault::SIGN.to_bits()),
        }
    }
}

impl Logic for Outputs {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, writing, lamps, hex, plain, darkened);
        self.writing.d.next = self.port.val();
        self.leds.next = self.lamps.q.val();
        self.number.next = self.hex.q.val();
        self.dark.next = self.fitted.val().dark && self.darkened.q.val();
        self.shaped.next = 0.into();
        if self.fitted.val().shapes {
            self.shaped.next = !self.plain.q.val();
        }

        self.chosen.next = 0.into();
        match self.writing.q.val() {
            Port::Leds => self.lamps.d.next = bit_cast::<8, 16>(self.top.val()),
            Port::Number => {
                self.hex.d.next = self.top.val();
                self.plain.d.next = 0b1111.into();
                self.darkened.d.next = false;
            }
            Port::Dark => self.darkened.d.next = true,
            Port::Shape => {
                // A program counts digits from 1 at the left, and the panel from bit 0 at the right.
                match self.top.val().index() {
                    1 => self.chosen.next = 0b1000.into(),
                    2 => self.chosen.next = 0b0100.into(),
                    3 => self.chosen.next = 0b0010.into(),
                    4 => self.chosen.next = 0b0001.into(),
                    _ => {}
                }
                self.plain.d.next = self.plain.q.val() & !self.chosen.val();
                self.darkened.d.next = false;
            }
            _ => {}
        }
        for i in 0..4 {
            self.shapes[i].next = self.drawn[i].q.val();
            self.drawn[i].clock.next = self.clock.val();
            self.drawn[i].d.next = self.drawn[i].q.val();
            if self.reset.val() {
                self.drawn[i].d.next = 0.into();
            } else if self.chosen.val().get_bit(i) {
                self.drawn[i].d.next = bit_cast::<8, 16>(self.second.val());
            }
        }

        if self.fault.val().any() {
            self.lamps.d.next = 0.into();
            self.hex.d.next = bit_cast::<16, 3>(self.fault.val()) | self.fault_sign.val();
            self.plain.d.next = 0b1111.into();
            self.darkened.d.next = false;
        }
        if self.reset.val() {
            self.lamps.d.next = 0.into();
            self.hex.d.next = 0.into();
            self.plain.d.next = 0.into();
            self.darkened.d.next = false;
        }
    }
}
