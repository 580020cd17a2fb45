//! A named game at a clock rate: the one thing that simulation and boards take.

mod built_in;
pub(crate) mod ports;
mod probes;

use std::fmt;
use std::sync::Arc;

pub(crate) use built_in::{BUILT_IN, find_program};
use ports::PanelPort;
pub(crate) use probes::{Probe, read_probes};

use crate::hardware::fifteen::{FifteenMealy, FifteenMoore};
use crate::hardware::{Frequency, Game};
use crate::source::stem;
use crate::whyp::{Image, Program};
use crate::{Diagnostic, Result, verilog};

#[derive(Clone)]
enum Kind {
    Moore,
    Mealy,
    Program(Arc<Image>),
    Custom(Arc<dyn Fn(Frequency) -> Box<dyn Game> + Send + Sync>),
}

/// A game behind the panel, at one clock rate.
#[derive(Clone)]
pub struct Design {
    name: String,
    top: String,
    clock: Frequency,
    kind: Kind,
    warnings: Vec<Diagnostic>,
}

impl Design {
    /// A built-in design by its name, or a WHYP program by its path.
    pub fn load(name_or_path: &str, clock: Frequency) -> Result<Self> {
        match name_or_path {
            "fifteen" => Ok(Self::new(name_or_path, clock, Kind::Moore)),
            "fifteen-mealy" => Ok(Self::new(name_or_path, clock, Kind::Mealy)),
            _ => Self::from_program(&stem(name_or_path), &find_program(name_or_path)?, clock),
        }
    }

    /// A program on a CPU that is cut down to it.
    pub fn from_program(name: &str, program: &Program, clock: Frequency) -> Result<Self> {
        let design = Self::new(name, clock, Kind::Program(Arc::new(program.image(clock)?)));
        Ok(Self { warnings: program.warnings().to_vec(), ..design })
    }

    /// Your own block, which `make` builds for a clock rate. See `examples/counter.rs`.
    pub fn custom<G: Game>(
        name: &str,
        clock: Frequency,
        make: impl Fn(Frequency) -> G + Send + Sync + 'static,
    ) -> Result<Self> {
        let kind = Kind::Custom(Arc::new(move |clock| Box::new(make(clock))));
        let design = Self::new(name, clock, kind);
        design.core_verilog().map(|_| design)
    }

    fn new(name: &str, clock: Frequency, kind: Kind) -> Self {
        let (name, top) = (name.to_owned(), verilog::identifier(name));
        Self { name, top, clock, kind, warnings: Vec::new() }
    }

    /// The name that it was given, or its file's stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its top module and of its generated files.
    pub fn top(&self) -> &str {
        &self.top
    }

    /// The clock that it is timed for.
    pub fn clock(&self) -> Frequency {
        self.clock
    }

    /// The compiler's warnings, if it is a program.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// A self-contained Verilog file whose top module has the plain panel ports.
    pub fn verilog(&self) -> Result<String> {
        let top = &self.top;
        let (ports, links): (Vec<_>, Vec<_>) = ports::all()
            .map(|(direction, PanelPort { name, width })| {
                let port = format!("    {direction} wire {}{name}", verilog::range(width));
                (port, format!("        .pins${name}({name})"))
            })
            .unzip();
        let (ports, links) = (ports.join(",\n"), links.join(",\n"));
        let body = format!(
            "module {top}(\n{ports}\n);\n    {top}$core core(\n{links}\n    );\nendmodule\n{}",
            self.core_verilog()?
        );
        Ok(verilog::file(&format!("{top} for a clock of {}", self.clock), &body))
    }

    /// The rust-hdl modules alone. The outermost is `TOP$core`, with ports such as `pins$clock`.
    pub(crate) fn core_verilog(&self) -> Result<String> {
        let mut game = self.instantiate();
        game.connect_all();
        verilog::connected_modules(&*game, &format!("{}$core", self.top))
    }

    /// The rust-hdl block itself, for a testbench that does without the virtual panel.
    pub fn instantiate(&self) -> Box<dyn Game> {
        match &self.kind {
            Kind::Moore => Box::new(FifteenMoore::new(self.clock)),
            Kind::Mealy => Box::new(FifteenMealy::new(self.clock)),
            Kind::Program(image) => Box::new(image.computer()),
            Kind::Custom(make) => make(self.clock),
        }
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        let Kind::Program(image) = &self.kind else { return None };
        Some(image)
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Design({} at {})", self.name, self.clock)
    }
}
