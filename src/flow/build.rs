//! Runs a toolchain, with further seeds if need be.

use std::path::{Path, PathBuf};

use super::DEFAULT_SEED;
use super::sources::{log_of, write_sources};
use crate::board::Load;
use crate::files::Folder;
use crate::toolchain::{self, BITSTREAMS, Figures, Flaw, Seeding, Shortage, Step, Toolchain};
use crate::tools::{Call, Scratch};
use crate::{Board, Design, Error, Result};

/// The last seed that is tried unasked.
const LAST_SEED: u32 = 10;
/// Seeds move the speed by about a tenth, so below this share of the clock none will do.
const HOPELESS: f64 = 0.8;

/// A finished build. A figure is `None` if the toolchain did not give it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The file to load onto the board.
    pub bitstream: PathBuf,
    /// Logic cells on an iCE40, logic elements or ALMs in Quartus, and otherwise LUTs.
    pub logic_cells: Option<u32>,
    /// Blocks of RAM, in the family's own size.
    pub block_rams: Option<u32>,
    /// The fastest clock that the routed design can take.
    pub fmax_mhz: Option<f64>,
    /// The placer's seed, if it has one.
    pub seed: Option<u32>,
}

/// [Generates](super::generate) the design into `folder`, and builds its bitstream there.
///
/// `seed` starts the placer; Vivado has none. `progress` hears of each step as it begins.
/// A missing tool, a tool's error, a latch, an undriven signal or missed timing is an error,
/// and leaves the logs but no bitstream.
pub fn build(
    design: &Design,
    board: &Board,
    folder: &Path,
    seed: u32,
    mut progress: impl FnMut(&str),
) -> Result<Report> {
    let folder = Folder::open(folder, design.top(), &mut progress)?;
    build_in(&folder, design, board, Some(seed), &mut progress)
}

/// The same in a folder that is already locked. Without a seed, it looks for one that closes.
pub(crate) fn build_in(
    folder: &Folder,
    design: &Design,
    board: &Board,
    seed: Option<u32>,
    progress: &mut dyn FnMut(&str),
) -> Result<Report> {
    let toolchain = toolchain::of(board, design.top());
    let mut build = Build { folder, design, board, toolchain, programs: Vec::new(), progress };
    build.prepare(seed.unwrap_or(DEFAULT_SEED)).and_then(|()| build.run(seed)).or_else(|error| {
        folder.discard(&BITSTREAMS)?;
        Err(match (error, &board.note) {
            (Error::Tool(message), Some(note)) => Error::Tool(format!("{message}\nnote: {note}")),
            (error, _) => error,
        })
    })
}

/// Every step's program, or an error that names all that are missing.
pub(super) fn find_programs(steps: &[Step]) -> Result<Vec<PathBuf>> {
    let (mut programs, mut missing) = (Vec::new(), Vec::new());
    for step in steps {
        match step.tool.find() {
            Ok(program) => programs.push(program),
            Err(error) => missing.push(error.to_string()),
        }
    }
    if missing.is_empty() { Ok(programs) } else { Err(Error::Tool(missing.join("\n"))) }
}

struct Build<'a> {
    folder: &'a Folder,
    design: &'a Design,
    board: &'a Board,
    toolchain: Box<dyn Toolchain + 'a>,
    /// One for each step.
    programs: Vec<PathBuf>,
    progress: &'a mut dyn FnMut(&str),
}

/// A flaw of the design, and the lines that end its message.
struct Rejection(Flaw, String);

impl Build<'_> {
    /// Finds whatever would stop the build before any tool runs, and clears the last one away.
    fn prepare(&mut self, seed: u32) -> Result<()> {
        let steps = self.toolchain.steps(seed);
        let logs = Vec::from_iter(steps.iter().map(|step| log_of(step.tool)));
        let mut products: Vec<&str> = steps.iter().flat_map(Step::products).collect();
        products.extend(logs.iter().map(String::as_str));
        self.folder.check(&products)?;
        write_sources(self.folder, self.design, self.board, seed)?;
        self.folder.discard(&[&BITSTREAMS, &products[..]].concat())?;
        self.programs = find_programs(&steps)?;
        Ok(())
    }

    fn run(&mut self, chosen_seed: Option<u32>) -> Result<Report> {
        let (mut seed, mut first_step) = (chosen_seed.unwrap_or(DEFAULT_SEED), 0);
        let (seeding, clock) = (self.toolchain.seeding(), self.board.clock());
        loop {
            let rejection = match self.attempt(seed, first_step)? {
                Ok(figures) => return Ok(self.report(figures, seed)),
                Err(rejection) => rejection,
            };
            let (None, Flaw::Slow(_, Some(reached)), Seeding::FromStep(placer)) =
                (chosen_seed, &rejection.0, seeding)
            else {
                let seed_may_help = seeding != Seeding::None;
                return Err(self.explain(rejection, seed_may_help.then_some("try another --seed")));
            };
            if *reached < HOPELESS * clock.megahertz() {
                return Err(self.explain(rejection, None));
            }
            if seed == LAST_SEED {
                let advice = format!("no seed up to {seed} closes it; try a higher --seed");
                return Err(self.explain(rejection, Some(&advice)));
            }
            (self.progress)(&format!("seed {seed} reaches only {reached} MHz; trying the next"));
            (seed, first_step) = (seed + 1, placer);
            // So that `TOP.sh` always repeats the last attempt.
            write_sources(self.folder, self.design, self.board, seed)?;
        }
    }

    fn attempt(&mut self, seed: u32, first_step: usize) -> Result<Result<Figures, Rejection>> {
        let (steps, folder) = (self.toolchain.steps(seed), self.folder);
        let scratch = Scratch::new()?;
        for (index, (step, program)) in
            steps.iter().zip(&self.programs).enumerate().skip(first_step)
        {
            let (name, purpose) = (step.tool.name, step.tool.purpose);
            (self.progress)(&format!("[{}/{}] {name}: {purpose}", index + 1, steps.len()));
            let call = Call::new(name, program).arguments(&step.arguments).in_folder(folder.path());
            let log = log_of(step.tool);
            let said = folder.produce(&log, &step.products(), step.edits, |file, path| {
                call.temporary_files_in(&scratch).log_to(file, path).run()
            })?;
            let confirm = |result: &&str| said.confirm_file(&folder.file(result));
            let Err(error) = step.results.iter().try_for_each(confirm) else { continue };
            if let Some(flaw) = self.toolchain.flaw(&said, folder) {
                return Ok(Err(Rejection(flaw, said.explain(""))));
            }
            let advice = step.tool.outdated(program).map(|advice| format!("\nnote: {advice}"));
            return Err(Error::Tool(format!("{error}{}", advice.unwrap_or_default())));
        }
        Ok(self.toolchain.figures(folder)?.map_err(|flaw| Rejection(flaw, String::new())))
    }

    fn report(&self, figures: Figures, seed: u32) -> Report {
        let Figures { logic_cells, block_rams, fmax_mhz } = figures;
        let bitstream = self.folder.file(self.toolchain.bitstream(Load::Volatile));
        let seed = (self.toolchain.seeding() != Seeding::None).then_some(seed);
        Report { bitstream, logic_cells, block_rams, fmax_mhz, seed }
    }

    fn explain(&self, Rejection(flaw, ending): Rejection, seed_advice: Option<&str>) -> Error {
        let message = match flaw {
            Flaw::Latch(quote) => format!(
                "the design has a latch{quote}\n\
                 assign each signal a default before any `if` or `match`"
            ),
            Flaw::LooseNet(quote) => format!(
                "the design reads a signal that nothing drives{quote}\n\
                 declare and assign it; in a block, put a Rust `const` in a `Constant` field"
            ),
            Flaw::Slow(quote, _) => format!(
                "the design misses timing at {}{quote}\n{}shorten the critical path",
                self.board.clock(),
                seed_advice.map_or(String::new(), |advice| format!("{advice}, or "))
            ),
            Flaw::TooBig(shortages) => {
                let line = |Shortage { of, needed, available }| {
                    format!("\n    it needs {needed} {of}, and there are {available}")
                };
                format!(
                    "`{}` is too big for the {} of `{}`{}\n\
                     make it smaller, or use a board with a larger FPGA",
                    self.design.name(),
                    self.board.fpga.device,
                    self.board.name(),
                    String::from_iter(shortages.into_iter().map(line)),
                )
            }
        };
        Error::Design(message + &ending)
    }
}
