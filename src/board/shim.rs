//! The panel's table of ports, derived from a board's parts.

use super::Board;
use super::parts::{PartKind, PinId, Pull};
use crate::design::ports::{self, PanelPort};
use crate::hardware::devices::Direction;

/// What a port of the top module is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Clock,
    Reset,
    Buttons,
    Switches,
    Leds,
    Segments,
    Digits,
    /// One digit of a static display; 0 is the rightmost.
    Hex(usize),
    HeldLow,
    HeldHigh,
    /// Pins of a program's device.
    Group(Direction),
}

impl Role {
    fn port(self) -> PanelPort {
        // Held pins have no signal, and so no limit.
        let held = |name| PanelPort { name, width: usize::MAX };
        match self {
            Self::Clock => ports::CLOCK,
            Self::Reset => ports::RESET,
            Self::Buttons => ports::BUTTONS,
            Self::Switches => ports::SWITCHES,
            Self::Leds => ports::LEDS,
            Self::Segments => ports::SEGMENTS,
            Self::Digits => ports::DIGITS,
            Self::Hex(digit) => {
                PanelPort { name: ["hex0", "hex1", "hex2", "hex3"][digit], ..ports::SEGMENTS }
            }
            Self::HeldLow => held("held_low"),
            Self::HeldHigh => held("held_high"),
            Self::Group(_) => PanelPort { name: "a group", width: 16 },
        }
    }

    /// The port's name.
    pub fn name(self) -> &'static str {
        self.port().name
    }

    /// The bits of the panel's signal.
    pub fn width(self) -> usize {
        self.port().width
    }

    /// Whether it comes from a button, a switch or some other source that keeps no time.
    pub fn is_contact(self) -> bool {
        matches!(self, Self::Reset | Self::Buttons | Self::Switches | Self::Group(Direction::Input))
    }
}

/// A port of the top module. It has one bit for each pin, so none is ever unconstrained.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Port {
    pub role: Role,
    /// Its role's, unless it is a group.
    pub name: String,
    /// Never empty.
    pub pins: Vec<Pin>,
    pub pull: Pull,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pin {
    /// The package's name for it.
    pub location: String,
    /// The bit of the panel's signal that it carries.
    pub carries: usize,
    pub active_low: bool,
    /// Always given for the vendors' toolchains, and never for the iCE40's.
    pub io_standard: Option<String>,
    /// A switch that does a button's work.
    pub is_stand_in: bool,
}

impl Port {
    /// Each pin, with its name in Verilog and in the constraints.
    pub fn bits(&self) -> impl Iterator<Item = (String, &Pin)> {
        let name = &self.name;
        // The tools disagree on what to call the bit of a one-bit vector, so there are none.
        let scalar = self.pins.len() == 1;
        let named =
            move |(bit, pin)| (if scalar { name.into() } else { format!("{name}[{bit}]") }, pin);
        self.pins.iter().enumerate().map(named)
    }
}

/// Fills in `ports` and `groups`.
pub(super) fn derive(board: &mut Board) {
    let port = |role: Role, name: &str, ids: &[Option<PinId>]| {
        let pin = |(carries, id): (usize, &Option<PinId>)| {
            let pin = board.pin((*id)?);
            let is_switch = |id| board.parts.iter().any(|it| it.kind == PartKind::Switch(id));
            Some(Pin {
                location: pin.location.clone(),
                carries,
                active_low: pin.active_low,
                io_standard: pin.io_standard.clone(),
                is_stand_in: role == Role::Buttons && is_switch((*id)?),
            })
        };
        let pins = Vec::from_iter(ids.iter().take(role.width()).enumerate().filter_map(pin));
        let pull = board.pin(ids[pins.first()?.carries]?).pull;
        Some(Port { role, name: name.to_owned(), pins, pull })
    };
    let panel = [Role::Clock, Role::Reset, Role::Buttons, Role::Switches, Role::Leds];
    let panel = panel.into_iter().chain([Role::Segments, Role::Digits]);
    let panel = Vec::from_iter(panel.chain((0..4).map(Role::Hex)));
    let (mut ports, mut taken) = (Vec::new(), Vec::new());
    for &role in &panel {
        let Some(named) = board.named.iter().find(|it| it.name == role.name()) else { continue };
        let free =
            named.pins.iter().take(role.width()).map(|id| id.filter(|_| !taken.contains(id)));
        let free = Vec::from_iter(free);
        ports.extend(port(role, role.name(), &free));
        taken.extend(free);
    }
    for (role, held) in [Role::HeldLow, Role::HeldHigh].into_iter().zip(&board.held) {
        ports.extend(port(role, role.name(), &Vec::from_iter(held.iter().copied().map(Some))));
    }
    let further = board.named.iter().filter(|it| panel.iter().all(|role| role.name() != it.name));
    let groups = further.filter_map(|named| {
        let direction = if named.is_input { Direction::Input } else { Direction::Output };
        port(Role::Group(direction), &named.name, &named.pins)
    });
    (board.groups, board.ports) = (groups.collect(), ports);
}
