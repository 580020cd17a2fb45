//! A named game at a clock rate: the one thing that simulation and boards take.

mod built_in;
mod devices;
mod guest;
mod hdl;
mod highlights;
pub(crate) mod needs;
mod options;
pub(crate) mod ports;
mod recipe;
pub(crate) mod simulation;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use built_in::{BUILT_IN, find_program};
pub(crate) use highlights::{FAULT, POSITION};
pub use options::LoadOptions;
use ports::PanelPort;
pub use recipe::Recipe;

use crate::hardware::cpu::Live;
use crate::hardware::cpu::instruction::ROM_WORDS;
use crate::hardware::devices::{Direction, Fitting, PlacedPins};
use crate::hardware::{Frequency, Game, Variant};
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::{Netlist, Role};
use crate::source::stem;
use crate::verilog::layout;
use crate::whyp::{Image, Program};
use crate::{Diagnostic, Result, verilog};

#[derive(Clone)]
enum Kind {
    Program(Program, Arc<Image>),
    /// With the size of its program memory.
    Live(Fitting, usize),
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
    /// The field that holds its [`Pins`](crate::hardware::Pins), as rust-hdl spells it.
    pins: String,
    /// Set for a controller that has been given Fifteen's datapath, and for nothing else.
    variant: Option<Variant>,
    /// How to play it, in its author's words.
    rules: Option<String>,
    inside: highlights::Inside,
    /// The Verilog or VHDL that one of its blocks stands for.
    guest: Option<Arc<guest::Guest>>,
    /// Its netlist, once that has been read. A copy with other hardware must start without it.
    netlist: Arc<OnceLock<Netlist>>,
}

impl Design {
    /// A built-in design by its name, or by its path a WHYP program, or Verilog or VHDL as a file
    /// or a folder.
    pub fn load(name_or_path: &str, clock: Frequency) -> Result<Self> {
        Self::load_with(name_or_path, clock, &LoadOptions::default())
    }

    /// As [`load`](Self::load), with a top module or a variant.
    pub fn load_with(name_or_path: &str, clock: Frequency, options: &LoadOptions) -> Result<Self> {
        if let Some(recipe) = built_in::find_recipe(name_or_path) {
            return recipe.design_with(clock, options);
        }
        if name_or_path == built_in::LIVE {
            options.refuse_top(name_or_path)?;
            options.refuse_variant(name_or_path)?;
            let live = Self::new(name_or_path, clock, Kind::Live(Fitting::built_in(), ROM_WORDS));
            return Ok(Self { rules: Some(built_in::LIVE_RULES.to_owned()), ..live });
        }
        let is_built_in = BUILT_IN.iter().any(|design| design.0 == name_or_path);
        if !is_built_in && crate::hdl::is_hdl(name_or_path.as_ref()) {
            return Self::from_hdl(name_or_path, clock, options);
        }
        let program = find_program(name_or_path)?;
        options.refuse_top(name_or_path)?;
        options.refuse_variant(name_or_path)?;
        Self::from_program(&stem(name_or_path), &program, clock)
    }

    /// A program on a CPU that is cut down to it.
    pub fn from_program(name: &str, program: &Program, clock: Frequency) -> Result<Self> {
        let design =
            Self::new(name, clock, Kind::Program(program.clone(), Arc::new(program.image(clock)?)));
        Ok(Self { warnings: program.warnings().to_vec(), ..design })
    }

    /// Your own block, which `make` builds for a clock rate. See `examples/counter.rs`.
    pub fn custom<G: Game>(
        name: &str,
        clock: Frequency,
        make: impl Fn(Frequency) -> G + Send + Sync + 'static,
    ) -> Result<Self> {
        Recipe::game(name, make).design(clock)
    }

    fn new(name: &str, clock: Frequency, kind: Kind) -> Self {
        let (name, top) = (name.to_owned(), ports::top_name(name));
        Self {
            name,
            top,
            clock,
            kind,
            warnings: Vec::new(),
            pins: ports::FIELD.to_owned(),
            variant: None,
            rules: None,
            inside: highlights::Inside::default(),
            guest: None,
            netlist: Arc::default(),
        }
    }

    /// The same design for another clock.
    pub(crate) fn at(&self, clock: Frequency) -> Result<Self> {
        match &self.kind {
            Kind::Program(program, _) => Self::from_program(&self.name, program, clock),
            _ => Ok(Self { clock, netlist: Arc::default(), ..self.clone() }),
        }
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

    /// Its datapath's variant, if it is a controller of Fifteen.
    pub fn variant(&self) -> Option<Variant> {
        self.variant
    }

    pub(crate) fn rules(&self) -> Option<&str> {
        self.rules.as_deref()
    }

    /// The compiler's warnings for a program, or the latches and loose nets of Verilog or VHDL.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// A self-contained Verilog file whose top module has the plain panel ports,
    /// and one for each group of pins that a program uses.
    pub fn verilog(&self) -> Result<String> {
        Ok(self.verilog_around(&self.core_modules(false)?))
    }

    fn verilog_around(&self, core: &verilog::Modules) -> String {
        let top = &self.top;
        let (mut ports, mut links): (Vec<_>, Vec<_>) = ports::all()
            .map(|(role, PanelPort { name, width })| {
                (ports::declaration(role, width, name), (self.core_port(name), name.to_owned()))
            })
            .unzip();
        for PlacedPins { group, .. } in self.device_pins() {
            let role = if group.direction == Direction::Input { Role::Input } else { Role::Output };
            ports.push(ports::declaration(role, group.width, &self.device_port(&group)));
        }
        let (mut lines, further) = self.device_wiring(|group| self.device_port(group));
        links.extend(further);
        lines.extend(layout::instance(&self.core_module(), self.core_instance(), links));
        let (ports, lines) = (ports.join(",\n    "), layout::indented(lines).join("\n"));
        let text = format!("module {top} (\n    {ports}\n);\n{lines}\nendmodule\n");
        let body = format!("{}\n{}", verilog::top_module(top, text), core.text);
        verilog::file(&format!("{top} for a clock of {}", self.clock), &body)
    }

    /// The design's own modules, without a top module around them.
    pub(crate) fn core_modules(&self, has_probes: bool) -> Result<verilog::Modules> {
        let name = self.core_module();
        let style = verilog::Style { has_probes, ..verilog::Style::new(&name, &self.top) };
        verilog::modules(&self.hierarchy(), style)
    }

    /// The outermost of the design's own modules.
    pub(crate) fn core_module(&self) -> String {
        format!("{}_core", self.top)
    }

    /// What a top module calls its instance of that. Icarus would confuse it with a module of its
    /// name.
    pub(crate) fn core_instance(&self) -> &'static str {
        if self.top == "core" { "inner_core" } else { "core" }
    }

    /// What that module calls one of the panel's ports.
    pub(crate) fn core_port(&self, port: &str) -> String {
        verilog::plain(&format!("{}${port}", self.pins))
    }

    /// The rust-hdl block itself, for a testbench that does without the virtual panel.
    pub fn instantiate(&self) -> Box<dyn Game> {
        match &self.kind {
            Kind::Program(_, image) => Box::new(image.computer()),
            Kind::Live(fitting, words) => Box::new(Live::new(self.clock, fitting, *words)),
            Kind::Custom(make) => make(self.clock),
        }
    }

    fn hierarchy(&self) -> Hierarchy {
        let game = self.instantiate();
        Hierarchy::named(&*game, game.type_name())
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        let Kind::Program(_, image) = &self.kind else { return None };
        Some(image)
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Design({} at {})", self.name, self.clock)
    }
}
