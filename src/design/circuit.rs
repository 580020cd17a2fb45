//! A design's hardware in each form that a tool takes: a Rust block, a netlist, and Verilog.

use super::top::TopModule;
use super::{Design, Kind, panel};
use crate::hardware::Game;
use crate::hardware::cpu::Live;
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::{Netlist, Role, Signal, rust};
use crate::{Error, Result, verilog};

/// A design's own modules, without a top module around them.
pub(super) struct Core {
    /// The name of the outermost.
    pub module: String,
    pub text: String,
    /// Each one's `verilog_path` starts inside that module, and is empty if it has no net.
    pub signals: Vec<Signal>,
}

impl Design {
    /// A self-contained Verilog file, whose top module has the design's ports.
    pub fn verilog(&self) -> Result<String> {
        let text = TopModule::plain(self).verilog(self, &self.core(false)?)?;
        Ok(verilog::file(&format!("{} for a clock of {}", self.top, self.clock), &text))
    }

    /// The rust-hdl block of a game in Rust or WHYP, for a testbench that does without the virtual
    /// panel. Any other design is an error.
    pub fn instantiate(&self) -> Result<Box<dyn Game>> {
        self.game_block().filter(|_| self.imported.is_none()).ok_or_else(|| {
            let what = format!("`{}` is not a game in Rust or WHYP", self.name);
            Error::refused(what, "run it on the compiled engine, or in a `Testbench`")
        })
    }

    fn game_block(&self) -> Option<Box<dyn Game>> {
        match &self.kind {
            Kind::Program(_, image) => Some(Box::new(image.computer())),
            Kind::Live(device_set, words) => {
                Some(Box::new(Live::new(self.clock, device_set, *words)))
            }
            Kind::Game(make) => Some(make(self.clock)),
            Kind::Block(_) | Kind::Hdl(_) | Kind::Text(_) => None,
        }
    }

    /// Its Rust blocks. Verilog and VHDL have none.
    pub(super) fn hierarchy(&self) -> Hierarchy {
        match (&self.kind, self.game_block()) {
            (Kind::Block(make), _) => make(self.clock),
            (_, Some(game)) => Hierarchy::named(&*game, game.type_name()),
            _ => Hierarchy::default(),
        }
    }

    /// The design's netlist, if it does all that the design does.
    pub(crate) fn netlist(&self) -> Result<Netlist> {
        self.own_netlist().cloned()
    }

    pub(super) fn own_netlist(&self) -> Result<&Netlist> {
        match (&self.kind, self.cache.netlist.get()) {
            (Kind::Hdl(module), _) => Ok(&module.netlist),
            (Kind::Text(_), _) => {
                Err(Error::refused("Verilog text has no netlist", "run it on Icarus or Verilator"))
            }
            (_, Some(netlist)) => Ok(netlist),
            (_, None) => {
                let imported = self.imported.as_ref().map(|it| it.netlist());
                let netlist = rust::netlist_around(&self.hierarchy(), &self.top, imported)?;
                Ok(self.cache.netlist.get_or_init(|| netlist))
            }
        }
    }

    /// With `has_probes`, every signal gets a net, for a simulator to show it.
    pub(super) fn core(&self, has_probes: bool) -> Result<Core> {
        let module = format!("{}_core", self.top);
        Ok(match &self.kind {
            Kind::Hdl(hdl) => {
                // The Verilog is written from the netlist, and keeps only the ports' names.
                let ports = hdl.netlist.signals.iter().filter(|it| it.role != Role::Inner);
                Core { text: hdl.verilog(&module), module, signals: ports.cloned().collect() }
            }
            Kind::Text(text) => {
                Core { text: text.to_string(), module: self.top.clone(), signals: panel::signals() }
            }
            _ => {
                let hierarchy = self.hierarchy();
                let style =
                    verilog::Style { has_probes, ..verilog::Style::new(&module, &self.top) };
                let verilog::Modules { text, paths } = verilog::modules(&hierarchy, style)?;
                let mut signals = hierarchy.signals;
                paths.into_iter().for_each(|(signal, path)| signals[signal].verilog_path = path);
                Core { module, text, signals }
            }
        })
    }

    /// The modules of the design inside `top`, as the body of a file.
    pub(crate) fn verilog_inside(&self, top: &TopModule) -> Result<String> {
        top.verilog(self, &self.core(false)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::Frequency;

    #[test]
    fn a_netlist_is_read_once_and_never_serves_other_hardware() {
        let design = Design::load("live", Frequency::MIN).unwrap();
        let words = |design: &Design| {
            design.netlist().unwrap().memories.iter().map(|it| it.cells.len()).sum::<usize>()
        };
        let whole = words(&design);
        assert!(design.clone().cache.netlist.get().is_some());
        assert!(words(&design.for_board(9600, 512)) < whole);
        assert!(design.at(Frequency::MAX).unwrap().cache.netlist.get().is_none());
    }
}
