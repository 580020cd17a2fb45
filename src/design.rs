//! A named game at a clock rate: the one thing that simulation and boards take.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rust_hdl::prelude::{Synth, TypeKind};

use crate::hardware::cpu::Computer;
use crate::hardware::fifteen::{FifteenMealy, FifteenMoore};
use crate::hardware::{Frequency, Game, MealyState, MooreState};
use crate::whyp::{Image, Program};
use crate::{Diagnostic, Error, Result, verilog};

/// The built-in designs, each with a summary.
pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    ("fifteen", "the die game, with a Moore controller"),
    ("fifteen-mealy", "the die game, with a Mealy controller"),
    ("crack-the-code", "guess a four-digit code; a WHYP program on the stack CPU"),
    ("self-test", "walks every light and echoes every contact, to confirm a board file"),
];

/// The panel's ports, as declared in Verilog.
pub(crate) const PORTS: [(&str, &str); 7] = [
    ("input wire", "clock"),
    ("input wire", "reset"),
    ("input wire [3:0]", "buttons"),
    ("input wire [7:0]", "switches"),
    ("output wire [7:0]", "leds"),
    ("output wire [7:0]", "segments"),
    ("output wire [3:0]", "digits"),
];

/// An inner signal that waveforms and debuggers show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub name: &'static str,
    /// Its Verilog name under the design's core.
    pub path: &'static str,
    pub width: u32,
}

const FIFTEEN_PROBES: [Probe; 4] = [
    Probe { name: "state", path: "controller.state", width: 3 },
    Probe { name: "face", path: "datapath.face.q", width: 3 },
    Probe { name: "score", path: "datapath.total.points", width: 5 },
    Probe { name: "turns", path: "datapath.counter.turns", width: 6 },
];

const CPU_PROBES: [Probe; 4] = [
    Probe { name: "position", path: "cpu.position", width: 11 },
    Probe { name: "fault", path: "cpu.fault", width: 3 },
    Probe { name: "t", path: "cpu.top", width: 16 },
    Probe { name: "n", path: "cpu.second", width: 16 },
];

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
            _ => {
                let stem = Path::new(name_or_path).file_stem().unwrap_or_default();
                Self::from_program(&stem.to_string_lossy(), &find_program(name_or_path)?, clock)
            }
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
        let ports = PORTS.map(|(kind, name)| format!("    {kind} {name}")).join(",\n");
        let links = PORTS.map(|(_, name)| format!("        .pins${name}({name})")).join(",\n");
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

    pub(crate) fn probes(&self) -> &'static [Probe] {
        match self.kind {
            Kind::Moore | Kind::Mealy => &FIFTEEN_PROBES,
            Kind::Program(_) => &CPU_PROBES,
            Kind::Custom(_) => &[],
        }
    }

    /// What a value of the first probe means: a controller's state, or the word that is running.
    pub(crate) fn state_name(&self, value: u16) -> Option<String> {
        let states = match &self.kind {
            Kind::Moore => MooreState::descriptor().kind,
            Kind::Mealy => MealyState::descriptor().kind,
            Kind::Program(image) => return Some(image.word_at(value).to_owned()),
            Kind::Custom(_) => return None,
        };
        let TypeKind::Enum(names) = states else { return None };
        Some(names.get(usize::from(value))?.rsplit("::").next()?.to_owned())
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Design({} at {})", self.name, self.clock)
    }
}

/// The values of [`Design::probes`] in a running game.
pub(crate) fn read_probes(game: &dyn Any) -> [u16; 4] {
    if let Some(Computer { cpu, .. }) = game.downcast_ref() {
        let (position, fault) = (cpu.position.val().to_u16(), cpu.fault.val().to_u16());
        return [position, fault, cpu.top.val().to_u16(), cpu.second.val().to_u16()];
    }
    let (state, datapath) = match (game.downcast_ref(), game.downcast_ref()) {
        (Some(FifteenMoore { controller, datapath, .. }), _) => {
            (controller.state.val() as u16, datapath)
        }
        (_, Some(FifteenMealy { controller, datapath, .. })) => {
            (controller.state.val() as u16, datapath)
        }
        _ => return [0; 4],
    };
    let (face, score) = (datapath.face.q.val().to_u16(), datapath.total.points.val().to_u16());
    [state, face, score, datapath.counter.turns.val().to_u16()]
}

/// A built-in program by its design's name, or any program by its path.
pub(crate) fn find_program(name_or_path: &str) -> Result<Program> {
    let path = Path::new(name_or_path);
    match name_or_path {
        "crack-the-code" => {
            Program::parse("crack_the_code.whyp", include_str!("../programs/crack_the_code.whyp"))
        }
        "self-test" => Program::parse("self_test.whyp", include_str!("../programs/self_test.whyp")),
        "fifteen" | "fifteen-mealy" => Err(Error::Request(format!(
            "`{name_or_path}` has no CPU and no program\nuse `gatecade play` or `gatecade sim`"
        ))),
        _ if path.is_file() || path.extension().is_some() => Program::load(path),
        _ => {
            let otherwise = ", or the path of a .whyp program";
            Err(Error::unknown("design", name_or_path, &BUILT_IN.map(|entry| entry.0), otherwise))
        }
    }
}
