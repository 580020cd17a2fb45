//! From a command's arguments to the programs, designs, boards and folders that they name.

use std::path::{Path, PathBuf};

use super::output::{note, quoted, warn};
use super::{ambiguity, own};
use crate::files::Folder;
use crate::hardware::{Frequency, Variant, VariantError};
use crate::hdl::Parameter;
use crate::source::stem;
use crate::toolchain::{self, BITSTREAMS, Seeding};
use crate::whyp::Program;
use crate::{Board, Design, LoadOptions, Shortfall};

/// The options of every command that takes a design.
#[derive(clap::Args, Clone, Default)]
pub struct DesignFlags {
    /// The top module or entity of Verilog or VHDL, where that is not plain
    #[arg(long, value_name = "NAME")]
    pub top: Option<String>,
    /// Set a parameter of the top module, or a generic of the top entity
    #[arg(long = "param", value_name = "NAME=VALUE")]
    parameters: Vec<Parameter>,
    /// The score that wins Fifteen, 7 to 26 [default: 15]
    #[arg(long, value_name = "N", value_parser = target, allow_negative_numbers = true)]
    target: Option<u8>,
    /// The face of Fifteen's die that is added without asking [default: 6]
    #[arg(long, value_name = "FACE", value_parser = forced, allow_negative_numbers = true)]
    forced: Option<u8>,
}

pub fn target(text: &str) -> Result<u8, VariantError> {
    let target = text.trim().parse().map_err(|_| VariantError::Target)?;
    Variant::new(target, Variant::default().forced()).map(Variant::target)
}

pub fn forced(text: &str) -> Result<u8, VariantError> {
    let forced = text.trim().parse().map_err(|_| VariantError::Forced)?;
    Variant::new(Variant::default().target(), forced).map(Variant::forced)
}

impl DesignFlags {
    /// The design, after its warnings. A flag that cannot change it is an error.
    pub fn load(&self, name: &str, clock: Frequency) -> anyhow::Result<Design> {
        Ok(design(name, clock, &self.options()).inspect(|design| warn(design.warnings()))?)
    }

    /// The variant, if either of its flags was given.
    pub fn variant(&self) -> Option<Variant> {
        let usual = Variant::default();
        let (target, forced) =
            (self.target.unwrap_or(usual.target()), self.forced.unwrap_or(usual.forced()));
        self.target.or(self.forced).and(Variant::new(target, forced).ok())
    }

    /// For [`design`]. A referee sets `lenient` in them, as the variant is its own too.
    pub fn options(&self) -> LoadOptions {
        let (top, parameters) = (self.top.clone(), self.parameters.clone());
        LoadOptions { top, parameters, variant: self.variant(), ..LoadOptions::default() }
    }

    /// The flags as they were typed, for another command on the same design.
    pub fn words(&self) -> Vec<String> {
        let number = |value: Option<u8>| value.map(|it| it.to_string());
        let flags = [
            ("--top", self.top.clone()),
            ("--target", number(self.target)),
            ("--forced", number(self.forced)),
        ];
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let parameters = self.parameters.iter().map(|it| ["--param".to_owned(), it.to_string()]);
        given.chain(parameters).flatten().collect()
    }

    /// The start of the command that plays a script on the same design.
    pub fn sim_command(&self, program: &str, design: &str) -> String {
        let words = [design.to_owned()].into_iter().chain(self.words()).map(|word| quoted(&word));
        format!("{program} sim {}", Vec::from_iter(words).join(" "))
    }

    /// The flags that a whole game takes.
    pub fn without_variant(self) -> Self {
        Self { target: None, forced: None, ..self }
    }
}

/// One of the running crate's own designs, or any that the library can load. It prints nothing.
pub fn design(name: &str, clock: Frequency, options: &LoadOptions) -> crate::Result<Design> {
    ambiguity::check_design(name)?;
    design_by_name_first(name, clock, options)
}

/// The same for a name that the user did not type, which no file of that name can be meant by.
pub fn design_by_name_first(
    name: &str,
    clock: Frequency,
    options: &LoadOptions,
) -> crate::Result<Design> {
    match own::find(name)? {
        Some(recipe) => recipe.design_with(clock, options),
        None => Design::load_with(name, clock, options),
    }
}

/// A program, after its warnings and what it prints as it is compiled.
pub fn program(name: &str) -> anyhow::Result<Program> {
    ambiguity::check_program(name)?;
    if let Ok(Some(_)) = own::find(name) {
        anyhow::bail!("`{name}` has no CPU and no program\nuse `play` or `sim`");
    }
    let program = crate::design::find_program(name)?;
    warn(program.warnings());
    if !program.printed().is_empty() {
        note(program.printed().trim_end_matches('\n'));
    }
    Ok(program)
}

/// The arguments of every command that takes a program.
#[derive(clap::Args)]
pub struct ProgramArgs {
    /// A WHYP file, or the name of a built-in program
    pub program: String,
    /// Inline, fold and fuse nothing, so that every word runs on the CPU
    #[arg(long)]
    no_optimize: bool,
}

impl ProgramArgs {
    pub fn load(&self) -> anyhow::Result<Program> {
        let program = program(&self.program)?;
        Ok(if self.no_optimize { program.unoptimized() } else { program })
    }
}

/// The arguments of every command that builds.
#[derive(clap::Args)]
pub struct TargetArgs {
    /// A design from `gatecade list`, a WHYP file, or a file or folder of Verilog or VHDL
    design: String,
    #[command(flatten)]
    flags: DesignFlags,
    /// A built-in board, or the path of a board file
    #[arg(long)]
    board: String,
    /// The folder to build in [default: one under build/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The placer's seed [default: 1, and with the open tools further ones until timing closes]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(i32::MAX)))]
    pub seed: Option<u32>,
}

impl TargetArgs {
    /// The design, the board, and the folder to build in.
    pub fn load(&self, clock: Option<Frequency>) -> anyhow::Result<(Design, Board, PathBuf)> {
        let out = self.out.clone().unwrap_or_else(|| default_folder(&[&self.design, &self.board]));
        let load = || {
            let board = board(&self.board, clock)?;
            anyhow::Ok((self.flags.load(&self.design, board.clock())?, board))
        };
        // A program that no longer compiles must not leave its last bitstream looking current.
        let (design, board) = load().inspect_err(|_| {
            if let Err(error) = self.discard_bitstreams(&out) {
                note(format_args!("warning: an earlier bitstream may be left: {error}"));
            }
        })?;
        warn_of_shortfalls(&design, &board);
        if self.seed.is_some() && toolchain::of(&board, design.top()).seeding() == Seeding::None {
            note("note: Vivado has no seed, so --seed changes nothing");
        }
        Ok((design, board, out))
    }

    fn discard_bitstreams(&self, out: &Path) -> crate::Result<()> {
        let top = crate::design::ports::top_name(&stem(&self.design));
        if out.is_dir() { folder(out, &top)?.discard(&BITSTREAMS) } else { Ok(()) }
    }
}

/// A board, with `clock` in place of its own if one is given.
pub fn board(name: &str, clock: Option<Frequency>) -> crate::Result<Board> {
    ambiguity::check_board(name)?;
    let board = Board::load(name)?;
    let Some(clock) = clock.filter(|&clock| clock != board.clock()) else { return Ok(board) };
    note(format_args!(
        "note: timed for {clock}, so it will not keep time on the board's own {}",
        board.clock()
    ));
    Ok(board.with_clock(clock))
}

/// Names each contact and light that the design uses and the board lacks.
pub fn warn_of_shortfalls(design: &Design, board: &Board) {
    let shortfalls = board.shortfalls(design);
    shortfalls.iter().for_each(|shortfall| note(format_args!("warning: {shortfall}")));
    // Only of a game that we list do we know what it cannot do without.
    if ambiguity::is_listed(design.name()) && shortfalls.iter().any(Shortfall::is_essential) {
        note(format_args!(
            "warning: `{}` cannot be played on `{}`; `gatecade list` shows where it can",
            design.name(),
            board.name()
        ));
    }
}

/// Locks a folder for the files `TOP.*`, and says so if that means waiting.
pub fn folder(path: &Path, top: &str) -> crate::Result<Folder> {
    Folder::open(path, top, &mut |waiting| note(waiting))
}

/// The folder under `build/` for a design and a board, each a name or a path.
pub fn default_folder(names: &[&str]) -> PathBuf {
    Path::new("build").join(names.iter().map(|name| stem(name)).collect::<Vec<_>>().join("-"))
}
