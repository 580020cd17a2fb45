//! Keeps an instance of a component that has no entity, for the reader of Verilog to fill in.

use super::circuit::{Foreign, Role};
use super::dump::{Cell, Module, identifiers};
use super::instance::Instance;
use super::logic::ONE;
use crate::Result;
use crate::hdl::ip::Setting;
use crate::hdl::vhdl::source::{COMPONENT, GENERIC};

impl Instance<'_, '_> {
    /// Adds the instance `cell` of the component `module`.
    pub(super) fn keep_foreign(&mut self, cell: &Cell, module: &Module) -> Result<()> {
        let (place, name) = (self.place_of(cell), |it: &str| identifiers(it).join("_"));
        let unit = name(cell.kind);
        let made = unit.strip_prefix(COMPONENT).and_then(|it| it.split_once('_'));
        let unit = made.map_or(&*unit, |it| it.1).to_owned();
        let path = self.path_of(cell.name).unwrap_or_else(|| self.path.clone() + "instance");
        let path = self.design.circuit.unique(&path);
        let mut foreign = Foreign { path, unit, place, generics: Vec::new(), ports: Vec::new() };
        for (port, net) in module.inputs.iter().zip(&cell.inputs) {
            let (port, Some(net)) = (name(port), *net) else { continue };
            let Some((letter, generic)) =
                port.strip_prefix(GENERIC).and_then(|it| it.split_once('_'))
            else {
                let signal = self.signal(None, place, Role::InnerPort, net.width)?;
                self.connections.push((signal, net));
                foreign.ports.push((port, signal));
                continue;
            };
            let digits =
                self.value(net)?.into_iter().rev().map(|it| if it == ONE { '1' } else { '0' });
            let bits = Setting::Bits(digits.collect());
            let number = bits.number().unwrap_or_default();
            let value = match (letter, foreign.generics.last_mut()) {
                ("m", Some((_, Setting::Real(whole)))) => {
                    *whole += number / 1e6;
                    continue;
                }
                ("r", _) => Setting::Real(number),
                ("s", _) => Setting::Text(bits.text()),
                ("t", _) => Setting::Text(if number == 0.0 { "FALSE" } else { "TRUE" }.to_owned()),
                _ => bits,
            };
            foreign.generics.push((generic.to_owned(), value));
        }
        for (port, &net) in module.outputs.iter().zip(&cell.outputs) {
            if self.resolved(net).is_some() {
                let message =
                    format!("the port `{}` shares its signal with another driver", name(port));
                let help = "between languages, a tri-state bus may have one driver; give each its own signal";
                return Err(self.design.source.error(place, &message, help).into());
            }
            let signal = self.signal(None, place, Role::ForeignOutput, net.width)?;
            self.values.insert(net, self.design.circuit.signals[signal].bits.clone());
            foreign.ports.push((name(port), signal));
        }
        self.design.circuit.foreign.push(foreign);
        Ok(())
    }
}
