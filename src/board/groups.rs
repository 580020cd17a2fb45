//! The pins beyond the panel's: `[serial]`, `[inputs.NAME]` and `[outputs.NAME]`. A top module
//! has only those that its design uses.

use super::{Board, Port, Role};
use crate::hardware::devices::{Direction, PinGroup, console};
use crate::{Design, Error, Result};

impl Board {
    /// The board with a port for each group of pins that `design` uses.
    pub(crate) fn fitted_to(&self, design: &Design) -> Result<Self> {
        let mut board = self.clone();
        for wanted in design.device_pins().into_iter().map(|pins| pins.group) {
            let Some(port) = self.group_for(&wanted, design)? else { continue };
            // Only held pins can stand in a group too.
            for held in &mut board.ports {
                held.pins.retain(|pin| port.pins.iter().all(|it| it.location != pin.location));
            }
            board.ports.push(port);
        }
        board.ports.retain(|port| !port.pins.is_empty());
        Ok(board)
    }

    fn group_for(&self, wanted: &PinGroup, design: &Design) -> Result<Option<Port>> {
        let PinGroup { name, direction, width, .. } = wanted;
        let role = Role::Group(*direction);
        let port = self.groups.iter().find(|port| port.name == *name && port.role == role);
        if let Some(port) = port {
            let pins = port.pins.iter().filter(|pin| pin.carries < *width).cloned().collect();
            return Ok(Some(Port { name: design.device_port(wanted), pins, ..port.clone() }));
        }
        let (lacked, table) = match direction {
            _ if wanted.is_optional => return Ok(None),
            _ if [console::RX, console::TX].contains(&&**name) => {
                ("serial port".to_owned(), "[serial] with `rx` and `tx`".to_owned())
            }
            Direction::Input => {
                (format!("inputs `{name}`"), format!("[inputs.{name}] with `pins`"))
            }
            Direction::Output => {
                (format!("outputs `{name}`"), format!("[outputs.{name}] with `pins`"))
            }
        };
        Err(Error::Request(format!(
            "the board `{}` has no {lacked}, which `{}` uses\n\
             add {table} to its file; `gatecade list --show BOARD` prints a built-in one",
            self.name,
            design.name()
        )))
    }
}
