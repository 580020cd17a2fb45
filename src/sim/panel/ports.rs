//! Drives and reads a design's ports by their names, whatever parts are on them.

use num_bigint::BigUint;

use super::VirtualPanel;
use crate::design::{PortBit, PortId};
use crate::hardware::devices::pin_name;
use crate::netlist::{Direction, Signal};
use crate::sim::Action;
use crate::sim::front::Wire;
use crate::{Error, Result};

/// Inputs, each with the level that it is to get.
type Levels = Vec<(Wire, bool)>;

impl VirtualPanel {
    /// Drives an input, or one bit of it such as `sw[3]`. It takes no time.
    pub fn set_port(&mut self, name: &str, value: u64) -> Result<()> {
        self.perform(&Action::SetPort(name.into(), BigUint::from(value).into()))
    }

    /// The lowest 64 bits of a port, or one bit of it.
    pub fn port(&self, name: &str) -> Result<u64> {
        Ok(self.value_of(&self.bits_named(name)?).iter_u64_digits().next().unwrap_or(0))
    }

    /// Sets a program's group of input pins, with no bounce, and waits 40 ms.
    pub fn set_pins(&mut self, name: &str, levels: u16) -> Result<()> {
        self.perform(&Action::Pins(name.into(), levels))
    }

    /// The levels of a group of pins; bit 0 is its first pin.
    pub fn pins(&self, name: &str) -> Result<u16> {
        let group = self.group(name)?;
        let levels = self.port_value(group).iter_u64_digits().next().unwrap_or(0);
        Ok((levels ^ self.resting_levels(group)) as u16)
    }

    pub(crate) fn port_value(&self, port: PortId) -> BigUint {
        self.value_of(&Vec::from_iter(self.design.bits_of(port)))
    }

    /// The bits of a port, or the one that `name` picks.
    pub(in crate::sim) fn bits_named(&self, name: &str) -> Result<Vec<PortBit>> {
        let design = &self.design;
        let whole = design.find_port(name).map(|port| design.bits_of(port).collect());
        let one =
            || design.port_bits().find(|&bit| design.bit_name(bit).eq_ignore_ascii_case(name));
        whole.or_else(|| one().map(|bit| vec![bit])).ok_or_else(|| {
            Error::unknown(
                "port",
                name,
                &Vec::from_iter(design.ports().iter().map(|it| it.name.as_str())),
                "",
            )
        })
    }

    /// The value of some bits of one port, which are given lowest first.
    pub(in crate::sim) fn value_of(&self, bits: &[PortBit]) -> BigUint {
        let (port, view) = (self.design.port(bits[0].port), &self.front.ports[bits[0].port.0]);
        let signal = Signal::find(self.simulator.signals(), &port.path)
            .filter(|_| port.direction != Direction::Input);
        let words = signal.map(|signal| self.simulator.read(&[signal])).unwrap_or_default();
        let mut value = BigUint::ZERO;
        for (at, &PortBit { bit, .. }) in (0..).zip(bits) {
            let (word, within) = ((port.offset + bit) / u64::BITS, (port.offset + bit) % u64::BITS);
            let level = match words.get(word as usize) {
                Some(word) => (word >> within & 1 == 1) != port.is_inverted,
                None => {
                    view.inputs[bit as usize].is_some_and(|wire| wire.get(&self.outside.inputs))
                }
            };
            value.set_bit(at, level);
        }
        value
    }

    pub(super) fn put(&mut self, levels: &Levels) {
        levels.iter().for_each(|&(wire, level)| wire.set(&mut self.outside.inputs, level));
    }

    pub(super) fn port_to_set(&self, name: &str, value: &BigUint) -> Result<Levels> {
        let bits = self.bits_named(name)?;
        let port = self.design.port(bits[0].port);
        if port.direction == Direction::Output {
            return Err(Error::refused(
                format!("`{name}` is an output, which the design sets"),
                "check it with `expect port`",
            ));
        }
        check_fits(name, bits.len(), value)?;
        let levels = self.levels(&bits, value);
        if levels.is_empty() {
            let help = match port.is_clock {
                true => "from Rust, make the panel from `Script::prepare`",
                false => "give it a pin, or leave out `--board`",
            };
            return Err(Error::refused(
                format!("`{name}` cannot be driven on {}", self.front.name()),
                help,
            ));
        }
        Ok(levels)
    }

    pub(super) fn pins_to_set(&self, name: &str, levels: u16) -> Result<Levels> {
        let group = self.group(name)?;
        let port = self.design.port(group);
        if port.direction == Direction::Output {
            return Err(Error::refused(
                format!("`{name}` are outputs, which the program sets"),
                "check them with `expect pins`",
            ));
        }
        if u64::from(levels).unbounded_shr(port.width) != 0 {
            let most = (1_u32 << port.width) - 1;
            return Err(Error::refused(
                format!("{levels:X} does not fit `{name}`"),
                format!("the most is {most:X}"),
            ));
        }
        let levels = u64::from(levels) ^ self.resting_levels(group);
        Ok(self.levels(&Vec::from_iter(self.design.bits_of(group)), &levels.into()))
    }

    fn levels(&self, bits: &[PortBit], value: &BigUint) -> Levels {
        let wire = |bit: &PortBit| self.front.ports[bit.port.0].inputs[bit.bit as usize];
        (0..).zip(bits).filter_map(|(at, bit)| Some((wire(bit)?, value.bit(at)))).collect()
    }

    /// A group's levels count from those at which it rests.
    fn resting_levels(&self, group: PortId) -> u64 {
        let port = self.design.port(group);
        if port.is_inverted { crate::netlist::mask(port.width) } else { 0 }
    }

    fn group(&self, name: &str) -> Result<PortId> {
        let groups =
            self.design.device_set().map(|device_set| device_set.pins()).unwrap_or_default();
        let names = Vec::from_iter(groups.iter().map(|it| it.group.name.as_str()));
        let found = names
            .iter()
            .find(|it| **it == pin_name(name))
            .and_then(|name| self.design.find_port(name));
        found.ok_or_else(|| super::devices::unknown("group of pins", name, &names))
    }
}

/// Fails if `value` is too large for the port `name`, which has `width` bits.
pub(in crate::sim) fn check_fits(name: &str, width: usize, value: &BigUint) -> Result<()> {
    if value.bits() <= width as u64 {
        return Ok(());
    }
    let most = (BigUint::from(1_u8) << width) - 1_u8;
    let what =
        format!("{value} does not fit `{name}`, which has {}", crate::error::counted(width, "bit"));
    Err(Error::refused(what, format!("the most is {most}, or {most:#x}")))
}
