use gatecade::prelude::*;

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
    fitted: Constant<Devices>,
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
            fitted: Constant::new(fitted),
        }
    }

    /// Puts `number` on all four digits, and lights them.
    #[hdl_gen]
    fn show(&mut self, number: Bits<16>) {
        self.hex.d.next = number;
        self.plain.d.next = 0b1111.into();
        self.darkened.d.next = false;
    }
}

impl Logic for Outputs {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, writing, lamps, hex, plain, darkened);
        let (top, fault, fitted) = (self.top.val(), self.fault.val(), self.fitted.val());
        self.writing.d.next = self.port.val();
        self.leds.next = self.lamps.q.val();
        self.number.next = self.hex.q.val();
        self.dark.next = fitted.dark && self.darkened.q.val();
        self.shaped.next = if fitted.shapes { !self.plain.q.val() } else { 0.into() };

        let mut chosen = bits::<4>(0);
        match self.writing.q.val() {
            Port::Leds => self.lamps.d.next = bit_cast(top),
            Port::Number => self.show(top),
            Port::Dark => self.darkened.d.next = true,
            Port::Shape => {
                // A program counts digits from 1 at the left, and the panel from bit 0 at the
                // right.
                chosen = match top.index() {
                    1 => 0b1000,
                    2 => 0b0100,
                    3 => 0b0010,
                    4 => 0b0001,
                    _ => 0,
                }
                .into();
                self.plain.d.next = self.plain.q.val() & !chosen;
                self.darkened.d.next = false;
            }
            _ => {}
        }
        for (digit, (drawn, shape)) in self.drawn.iter_mut().zip(&mut self.shapes).enumerate() {
            shape.next = drawn.q.val();
            drawn.clock.next = self.clock.val();
            drawn.d.next = if self.reset.val() {
                0.into()
            } else if chosen.get_bit(digit) {
                bit_cast(self.second.val())
            } else {
                drawn.q.val()
            };
        }

        if fault.any() {
            self.lamps.d.next = 0.into();
            self.show(bit_cast::<16, 3>(fault) | fault::SIGN.to_bits::<16>());
        }
        if self.reset.val() {
            self.lamps.d.next = 0.into();
            self.hex.d.next = 0.into();
            self.plain.d.next = 0.into();
            self.darkened.d.next = false;
        }
    }
}
