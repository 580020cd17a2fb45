//! What a design uses and a board lacks.

use std::fmt;

use super::Board;
use super::{Pin, Role};
use crate::Design;
use crate::design::needs::{Need, is_display};
use crate::design::ports::{BUTTONS, CONTACTS, DIGITS, LEDS, PanelPort, RESET, SEGMENTS, SWITCHES};

/// A contact or a light that a design uses and a board lacks. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    text: String,
    is_essential: bool,
}

impl Shortfall {
    /// Whether the game cannot be played without it.
    pub fn is_essential(&self) -> bool {
        self.is_essential
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Board {
    /// What `design` uses and this board lacks. For a design without a netlist, it is empty.
    ///
    /// ```
    /// use gatecade::{Board, Design};
    ///
    /// let board = Board::load("tang-nano-9k")?;
    /// let lacks = board.shortfalls(&Design::load("fifteen", board.clock())?);
    /// assert!(lacks.iter().any(|it| it.to_string() == "Pass is button 4, and this board has two"));
    /// # Ok::<(), gatecade::Error>(())
    /// ```
    pub fn shortfalls(&self, design: &Design) -> Vec<Shortfall> {
        self.lacks(design.name(), &design.needs())
    }

    pub(crate) fn lacks(&self, design: &str, needs: &[Need]) -> Vec<Shortfall> {
        let shortfall = |need: &Need| {
            let text = self.describe(design, need)?;
            Some(Shortfall { text, is_essential: need.is_essential })
        };
        let mut shortfalls = Vec::from_iter(needs.iter().filter_map(shortfall));
        // Both halves of a missing display give the same sentence.
        shortfalls.dedup();
        shortfalls
    }

    fn describe(&self, design: &str, need: &Need) -> Option<String> {
        let (port, fitted) = (need.port, self.fitted(need.port));
        let lacking = Some(need.bits & !fitted).filter(|&bits| bits != 0)?;
        let verb = if CONTACTS.contains(&port) { "reads" } else { "drives" };
        let wanted = match need.name {
            Some(name) => format!("{name} {}", parts(port, need.bits)),
            None if is_display(port) && fitted == 0 => format!("`{design}` drives the display"),
            None => format!("`{design}` {verb} {}", parts(port, lacking)),
        };
        let is_a_row = fitted.count_ones() == fitted.trailing_ones();
        let has = match fitted.count_ones() as usize {
            count if count == 0 || (is_a_row && port != SEGMENTS) => {
                ["none", "one", "two", "three", "four", "five", "six", "seven"][count].to_owned()
            }
            _ => format!("only {}", parts(port, fitted)),
        };
        Some(format!("{wanted}, and this board has {has}"))
    }

    /// The bits of one of the panel's ports that have a pin.
    pub(crate) fn fitted(&self, port: PanelPort) -> u8 {
        let static_digits = self.ports.iter().filter_map(|it| match it.role {
            Role::Hex(digit) => Some((1 << digit, carried(it.pins.iter()))),
            _ => None,
        });
        match static_digits.reduce(|a, b| (a.0 | b.0, a.1 & b.1)) {
            Some((digits, _)) if port == DIGITS => digits,
            Some((_, segments)) if port == SEGMENTS => segments,
            _ => carried(self.pins_of(port)),
        }
    }

    /// The buttons whose work a switch does.
    pub(crate) fn stand_ins(&self) -> u8 {
        carried(self.pins_of(BUTTONS).filter(|pin| pin.is_stand_in))
    }

    fn pins_of(&self, port: PanelPort) -> impl Iterator<Item = &Pin> {
        self.ports.iter().filter(move |it| it.role.name() == port.name).flat_map(|it| &it.pins)
    }
}

fn carried<'a>(pins: impl Iterator<Item = &'a Pin>) -> u8 {
    pins.fold(0, |bits, pin| bits | 1 << pin.carries)
}

/// As in "button 4", "LEDs 0 to 5" or "segments a, b and the point".
pub(crate) fn parts(port: PanelPort, bits: u8) -> String {
    // Each bit's label, in the order in which they are said.
    let (one, many, labels) = match port {
        RESET => return "a reset contact".to_owned(),
        SEGMENTS if bits == 0x80 => return "the decimal point".to_owned(),
        BUTTONS => ("button", "buttons", "1,2,3,4"),
        SWITCHES => ("switch", "switches", "0,1,2,3,4,5,6,7"),
        LEDS => ("LED", "LEDs", "0,1,2,3,4,5,6,7"),
        SEGMENTS => ("segment", "segments", "a,b,c,d,e,f,g,the point"),
        _ => ("digit", "digits", "1,2,3,4"),
    };
    // Players count digits from the left.
    let bits = if port == DIGITS { bits.reverse_bits() >> 4 } else { bits };
    let chosen = labels.split(',').enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
    let is_a_run = bits.count_ones() + bits.leading_zeros() + bits.trailing_zeros() == u8::BITS;
    match &Vec::from_iter(chosen.map(|(_, label)| label))[..] {
        [] => format!("no {many}"),
        [only] => format!("{one} {only}"),
        [first, _, .., last] if is_a_run => format!("{many} {first} to {last}"),
        [others @ .., last] => format!("{many} {} and {last}", others.join(", ")),
    }
}
