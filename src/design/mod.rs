//! A named game at a clock rate: the one thing that simulation and boards take.

mod agreement;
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
use crate::netlist::{Netlist, Role};
use crate::source::stem;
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
    /// The field that holds its [`Pins`](crate::hardware::Pins), as the Verilog spells it.
    pins: String,
    /// Set for a controller that has been given Fifteen's datapath, and for nothing else.
    variant: Option<Variant>,
    /// How to play it, in its author's words.
    rules: Option<String>,
    inside: highlights::Inside,
    /// The Verilog or VHDL that one of its blocks stands for.
    guest: Option<Arc<guest::Guest>>,
    /// Where a user's Rust and its netlist first differ, once that has been looked for.
    disagreement: Arc<OnceLock<Option<String>>>,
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
            // The tests hold our own Rust against its netlist, so no user need wait for that.
            let disagreement = Arc::new(OnceLock::from(None));
            return Ok(Self { disagreement, ..recipe.design_with(clock, options)? });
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
            disagreement: Arc::default(),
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
        let top = &self.top;
        let (mut ports, mut links): (Vec<_>, Vec<_>) = ports::all()
            .map(|(role, PanelPort { name, width })| {
                let port = format!("    {}", ports::declaration(role, width, name));
                (port, format!("        .{}({name})", self.core_port(name)))
            })
            .unzip();
        for PlacedPins { group, .. } in self.device_pins() {
            let role = if group.direction == Direction::Input { Role::Input } else { Role::Output };
            let name = self.device_port(&group);
            ports.push(format!("    {}", ports::declaration(role, group.width, &name)));
        }
        let (wires, further) = self.device_wiring(|group| self.device_port(group));
        links.extend(further.iter().map(|(port, net)| format!("        .{port}({net})")));
        let wires: String = wires.iter().map(|line| format!("    {line}\n")).collect();
        let (ports, links) = (ports.join(",\n"), links.join(",\n"));
        let (module, instance) = (self.core_module(), self.core_instance());
        let text = format!(
            "module {top}(\n{ports}\n);\n{wires}    {module} {instance}(\n{links}\n    );\nendmodule\n"
        );
        let body = verilog::top_module(top, text) + &self.core_verilog()?;
        Ok(verilog::file(&format!("{top} for a clock of {}", self.clock), &body))
    }

    /// The design's own modules, without a top module around them.
    pub(crate) fn core_verilog(&self) -> Result<String> {
        let mut game = self.instantiate();
        game.connect_all();
        let verilog = verilog::connected_modules(&*game, &self.core_module())?;
        self.check_agreement().map(|()| verilog)
    }

    /// The outermost of the design's own modules.
    pub(crate) fn core_module(&self) -> String {
        format!("{}$core", self.top)
    }

    /// What a top module calls its instance of that. Icarus would confuse it with a module of its name.
    pub(crate) fn core_instance(&self) -> &'static str {
        if self.top == "core" { "inner_core" } else { "core" }
    }

    /// What that module calls one of the panel's ports.
    pub(crate) fn core_port(&self, port: &str) -> String {
        format!("{}${port}", self.pins)
    }

    /// The rust-hdl block itself, for a testbench that does without the virtual panel.
    pub fn instantiate(&self) -> Box<dyn Game> {
        match &self.kind {
            Kind::Program(_, image) => Box::new(image.computer()),
            Kind::Live(fitting, words) => Box::new(Live::new(self.clock, fitting, *words)),
            Kind::Custom(make) => make(self.clock),
        }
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
