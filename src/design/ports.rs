//! The panel's ports, for all that writes them into a file. They mirror [`Pins`](crate::hardware::Pins).

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PanelPort {
    pub name: &'static str,
    pub width: usize,
}

pub(crate) const CLOCK: PanelPort = PanelPort { name: "clock", width: 1 };
pub(crate) const RESET: PanelPort = PanelPort { name: "reset", width: 1 };
pub(crate) const BUTTONS: PanelPort = PanelPort { name: "buttons", width: 4 };
pub(crate) const SWITCHES: PanelPort = PanelPort { name: "switches", width: 8 };
pub(crate) const LEDS: PanelPort = PanelPort { name: "leds", width: 8 };
pub(crate) const SEGMENTS: PanelPort = PanelPort { name: "segments", width: 8 };
pub(crate) const DIGITS: PanelPort = PanelPort { name: "digits", width: 4 };

/// The inputs other than the clock.
pub(crate) const CONTACTS: [PanelPort; 3] = [RESET, BUTTONS, SWITCHES];
/// The outputs.
pub(crate) const LAMPS: [PanelPort; 3] = [LEDS, SEGMENTS, DIGITS];

/// Each port, after its direction in Verilog.
pub(super) fn all() -> impl Iterator<Item = (&'static str, PanelPort)> {
    let inputs = [CLOCK].into_iter().chain(CONTACTS).map(|port| ("input", port));
    inputs.chain(LAMPS.map(|port| ("output", port)))
}
