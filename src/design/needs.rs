//! Which contacts a design reads and which lights it drives, and what its game calls them.

use super::Design;
use super::built_in::LIVE;
use super::ports::{BUTTONS, CONTACTS, DIGITS, LAMPS, LEDS, PanelPort, RESET, SEGMENTS, SWITCHES};
use crate::netlist::Role;

/// Some bits of one of the panel's ports, which serve one purpose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Need {
    pub port: PanelPort,
    pub bits: u8,
    /// How a sentence about it begins, if we know the game.
    pub name: Option<&'static str>,
    /// Whether there is no game without it.
    pub is_essential: bool,
}

const fn essential(name: &'static str, port: PanelPort, bits: u8) -> Need {
    Need { port, bits, name: Some(name), is_essential: true }
}

const FIFTEEN: [Need; 7] = [
    essential("the roll switch is", SWITCHES, 1),
    essential("Add is", BUTTONS, 0b0001),
    essential("Pass is", BUTTONS, 0b1000),
    Need { is_essential: false, ..essential("showing the turn count is", BUTTONS, 0b0010) },
    essential("Win is", LEDS, 0x80),
    essential("Lose is", LEDS, 0x40),
    Need { is_essential: false, ..essential("the turn count is on", LEDS, 0x3F) },
];

const CRACK_THE_CODE: [Need; 7] = [
    essential("Edit is", SWITCHES, 0x01),
    essential("Submit is", SWITCHES, 0x80),
    essential("stepping digit 1 is", BUTTONS, 0b0001),
    essential("stepping digit 2 is", BUTTONS, 0b0010),
    essential("stepping digit 3 is", BUTTONS, 0b0100),
    essential("stepping digit 4 is", BUTTONS, 0b1000),
    essential("the clues are on", LEDS, 0xFF),
];

/// Crack the Code only wants these switches down, as one that is missing always is.
const LEFT_DOWN: u8 = 0x7E;

impl Design {
    /// Each port but the clock, with the bits that are used. `None` if there is no netlist.
    pub(crate) fn used_bits(&self) -> Option<Vec<(PanelPort, u8)>> {
        let netlist = self.netlist().ok()?;
        let signals = netlist.signals.iter().zip(&netlist.values);
        let outputs = signals.filter(|(signal, _)| signal.role == Role::Output);
        let heeded = netlist.heeded(outputs.flat_map(|(_, nets)| nets).copied());
        let used = |port: PanelPort| {
            let net = *netlist.values[self.port_among(&netlist.signals, port.name)?].first()?;
            let is_contact = CONTACTS.contains(&port);
            let bits = if is_contact { heeded[net.index()] } else { netlist.graph.possible(net) };
            Some((port, bits as u8))
        };
        CONTACTS.into_iter().chain(LAMPS).map(used).collect()
    }

    /// All that it uses, or nothing if that is not known.
    pub(crate) fn needs(&self) -> Vec<Need> {
        let program = self.image().map(|_| self.name());
        let is_crack_the_code = program == Some("crack-the-code");
        let named: &[Need] = match self.variant() {
            Some(_) => &FIFTEEN,
            None if is_crack_the_code => &CRACK_THE_CODE,
            None => &[],
        };
        // These two make the best of whatever a board has.
        let is_game = !matches!(self.name(), "self-test" | LIVE);
        let mut needs = Vec::new();
        for (port, mut bits) in self.used_bits().unwrap_or_default() {
            if is_crack_the_code && port == SWITCHES {
                bits &= !LEFT_DOWN;
            }
            for need in named.iter().filter(|need| need.port == port) {
                needs.push(Need { bits: need.bits & bits, ..*need });
                bits &= !need.bits;
            }
            // Power-up is a reset too.
            needs.push(Need { port, bits, name: None, is_essential: is_game && port != RESET });
        }
        needs.retain(|need| need.bits != 0);
        needs
    }
}

/// Whether a port is one half of the display.
pub(crate) fn is_display(port: PanelPort) -> bool {
    [SEGMENTS, DIGITS].contains(&port)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::Frequency;
    use crate::whyp::Program;

    /// Reset, buttons, switches, LEDs, segments and digits.
    fn used(design: Design) -> Vec<u8> {
        design.used_bits().unwrap().into_iter().map(|(_, bits)| bits).collect()
    }

    #[test]
    fn the_built_in_games_are_known_bit_by_bit_at_any_clock() {
        for clock in [Frequency::MIN, "100 MHz".parse().unwrap()] {
            for (name, expected) in [
                ("fifteen", [1, 0b1011, 0x01, 0xFF, 0x7F, 0xF]),
                ("fifteen-mealy", [1, 0b1011, 0x01, 0xFF, 0x7F, 0xF]),
                ("crack-the-code", [1, 0xF, 0xFF, 0xFF, 0x7F, 0xF]),
                ("self-test", [1, 0xF, 0xFF, 0xFF, 0xFF, 0xF]),
            ] {
                assert_eq!(used(Design::load(name, clock).unwrap()), expected, "{name}");
            }
        }
    }

    #[test]
    fn a_program_needs_only_the_contacts_that_it_reads() {
        for (body, contacts) in
            [("5 LD!", [0, 0]), ("SW@ LD!", [0, 0xFF]), ("BUTTONS@ V ! V @ LD!", [0xF, 0])]
        {
            let text = format!("VARIABLE V : MAIN BEGIN {body} AGAIN ;");
            let program = Program::parse("p.whyp", text).unwrap();
            let design = Design::from_program("p", &program, Frequency::MIN).unwrap();
            assert_eq!(used(design)[1..3], contacts, "{body}");
        }
    }
}
