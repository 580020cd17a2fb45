//! `gatecade check`

mod against;
mod batch;
mod feedback;
mod formats;
mod gradescope;
mod links;
mod row;
mod saving;
mod scripts;
mod text;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use self::row::Row;
use super::ambiguity;
use super::arguments::{self, DesignFlags};
use super::output::{misuse, print, report};
use crate::error::counted;
use crate::files::{self, Kind};
use crate::hardware::Frequency;
use crate::referee::{Referee, Rules};
use crate::tools::Scratch;
use crate::{Board, Design, Error, LoadOptions};

/// The file in which the reference is handed to each design's process.
const REFERENCE: &str = "reference.json";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Game {
    Fifteen,
    CrackTheCode,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true))]
pub struct Args {
    /// Built-in designs, WHYP files, or Verilog or VHDL files or folders: one for each submission
    #[arg(required = true, value_name = "DESIGN")]
    designs: Vec<OsString>,
    /// Prove each equal to this design, or show where it differs
    #[arg(long, value_name = "REFERENCE", group = "task")]
    against: Option<String>,
    /// Play this script on each; it may be given several times
    #[arg(long = "script", value_name = "FILE", group = "task")]
    scripts: Vec<String>,
    /// Referee each by the rules of this game
    #[arg(long, value_enum, ignore_case = true, group = "task")]
    rules: Option<Game>,
    #[command(flatten)]
    flags: DesignFlags,
    /// Judge them on this board, in whose own ports they may be written
    #[arg(long, conflicts_with = "against")]
    board: Option<String>,
    /// The clock that they were written for [default: 25kHz, or the board's for its own ports]
    #[arg(long)]
    clock: Option<Frequency>,
    /// Fail a design for the finer points too, such as glitches and ghosting
    #[arg(long, conflicts_with_all = ["against", "scripts"])]
    strict: bool,
    /// A file or folder that every submission may include, besides its own
    #[arg(long, value_name = "PATH")]
    allow: Vec<PathBuf>,
    /// The folder for the scripts that show broken rules again, and for the pages of feedback
    #[arg(long, value_name = "DIR", default_value = "build/check")]
    out: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write the table as CSV too
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the one design's result as Gradescope's results.json too
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// The points in that file, which the rules share [default: one for each]
    #[arg(long, value_name = "N", requires = "gradescope", value_parser = points)]
    points: Option<f64>,
    /// Stop a design after this much processor time [default: 60, and 60 more for each MHz of the clock]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<NonZeroU32>,
    /// Stop a design that needs more memory than this
    #[arg(long, value_name = "MB", default_value = "2048")]
    memory_limit: NonZeroU32,
    /// How many designs to judge at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Judge the one design in this process, and leave its row in this new file
    #[arg(long, value_name = "FILE", hide = true)]
    row: Option<PathBuf>,
    #[command(flatten)]
    comparison: against::Flags,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.001..=1e6).contains(it)).ok_or("give a number above 0")
}

impl Args {
    fn clock(&self) -> Frequency {
        self.clock.unwrap_or(Frequency::MIN)
    }

    fn board(&self) -> crate::Result<Option<Board>> {
        self.board.as_deref().map(|name| arguments::board(name, None)).transpose()
    }

    /// One check judges designs of every kind, so an option that is of no use to one is passed over.
    fn options(&self) -> LoadOptions {
        LoadOptions { lenient: true, ..self.flags.options() }
    }

    /// The flags that tell a design's own process what to judge it by. They may name files in `scratch`.
    fn task(&self, scratch: &Scratch) -> anyhow::Result<Vec<OsString>> {
        let flag = |name: &str, value: &OsStr| OsString::from_iter([name.as_ref(), value]);
        let mut task = Vec::from_iter(self.strict.then(|| "--strict".into()));
        task.extend(self.board.iter().map(|board| flag("--board=", board.as_ref())));
        if let Some(game) = self.rules.and_then(|it| it.to_possible_value()) {
            task.push(flag("--rules=", game.get_name().as_ref()));
        }
        scripts::load(self)?;
        task.extend(self.scripts.iter().map(|path| flag("--script=", path.as_ref())));
        if let Some(reference) = &self.against {
            scratch.write(REFERENCE, &against::prepare(self, reference)?)?;
            task.push(flag("--against=", scratch.path().join(REFERENCE).as_os_str()));
        }
        Ok(task)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.rules == Some(Game::CrackTheCode) && args.flags.variant().is_some() {
        misuse("`--target` and `--forced` vary Fifteen, and not Crack the Code");
    }
    if let Some(path) = &args.row {
        return batch::serve(&args, path);
    }
    if args.gradescope.is_some() && args.designs.len() > 1 {
        misuse("`--gradescope` takes one design, as an autograder runs once for each submission");
    }
    let outputs = [
        (&args.csv, formats::CSV),
        (&args.junit, formats::JUNIT),
        (&args.gradescope, gradescope::RESULTS),
    ];
    let paths = Vec::from_iter(outputs.iter().filter_map(|(path, _)| path.as_ref()));
    if BTreeSet::from_iter(&paths).len() < paths.len() {
        misuse("`--csv`, `--junit` and `--gradescope` need a file each");
    }
    for path in &args.allow {
        path.metadata().map_err(Error::file("read", path))?;
    }
    args.designs.iter().for_each(|design| files::note_input(Path::new(design)));
    args.board()?;
    let scratch = Scratch::new()?;
    let task = args.task(&scratch)?;
    for (path, kind) in &outputs {
        path.iter().try_for_each(|path| check_output(path, kind))?;
    }

    let mut rows = batch::judge_all(&args, &task)?;
    let results = gradescope::results(&rows[0], args.points, args.scripts.is_empty())?;
    let (commands, mut mishaps) = saving::save(&args, &mut rows);
    print(if args.json { serde_json::to_string(&rows)? } else { text::report(&rows, &commands) });
    let texts = [formats::csv(&rows, args.against.is_some())?, formats::junit(&rows)?, results];
    for ((path, kind), text) in outputs.iter().zip(texts) {
        mishaps.extend(path.iter().filter_map(|path| files::write(path, kind, &text).err()));
    }
    mishaps.iter().for_each(report);
    anyhow::ensure!(mishaps.is_empty(), "{} not written", counted(mishaps.len(), "file"));
    let failed = rows.iter().filter(|row| !row.passed).count();
    anyhow::ensure!(failed == 0, "{failed} of {} did not pass", counted(rows.len(), "design"));
    Ok(())
}

/// Finds out before the long work whether a table can be written.
fn check_output(path: &Path, kind: &Kind) -> crate::Result<()> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.map(Path::metadata).transpose().map_err(Error::file("write", path))?;
    files::check(path, kind)
}

/// Loads and judges one design, with no limits of its own. The process can then read no other.
fn judge(args: &Args, name: &str) -> crate::Result<Row> {
    ambiguity::check_submission(name)?;
    // The scripts are read first, so that no submission can include one.
    let (scripts, own) = (scripts::load(args)?, Path::new(name));
    if own.exists() {
        let named =
            args.board.iter().chain(&args.flags.pins).map(Path::new).filter(|it| it.is_file());
        files::read_only_within(args.allow.iter().map(PathBuf::as_path).chain(named).chain([own]))?;
    }
    match (args.rules, &args.against) {
        (Some(game), _) => referee(args, name, game),
        (_, Some(prepared)) => against::row(args, name, Path::new(prepared)),
        _ => scripts::row(args, name, &scripts),
    }
}

fn referee(args: &Args, name: &str, game: Game) -> crate::Result<Row> {
    let (mut design, board) =
        (arguments::design(name, args.clock(), &args.options())?, args.board()?);
    if let Some(board) = board.as_ref().filter(|_| args.clock.is_none() && !design.is_game()) {
        design = design.at(board.clock())?;
    }
    let rules = match game {
        Game::Fifteen => {
            Rules::Fifteen(args.flags.variant().or(design.variant()).unwrap_or_default())
        }
        Game::CrackTheCode => Rules::CrackTheCode,
    };
    let referee = Referee::new(rules).strict(args.strict);
    let report =
        board.map_or_else(|| referee.check(&design), |it| referee.check_on(&design, &it))?;
    Ok(Row::new(name, report, flags_for_sim(args, &design)))
}

/// Those of the flags that `design` takes.
fn flags_for_sim(args: &Args, design: &Design) -> Vec<String> {
    let is_taken = |flag: &&[String]| match flag[0].as_str() {
        "--top" | "--param" => design.is_hdl(),
        "--pins" => true,
        _ => design.variant().is_some(),
    };
    let board = args.board.iter().flat_map(|board| ["--board".to_owned(), board.clone()]);
    // The referee's own scripts name their clock.
    let clock = args.clock.filter(|_| args.rules.is_none());
    let clock =
        clock.into_iter().flat_map(|clock| ["--clock".to_owned(), clock.hertz().to_string()]);
    args.flags
        .words()
        .chunks(2)
        .filter(is_taken)
        .flatten()
        .cloned()
        .chain(board)
        .chain(clock)
        .collect()
}

/// A stranger's text, with nothing in it that a terminal, a comment or XML would trip on.
fn one_line(text: &str) -> String {
    static ODD: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\x{FFFE}\x{FFFF}]").expect("a valid pattern")
    });
    ODD.replace_all(&text.replace('\t', " "), "?").into_owned()
}

/// Likewise, for a message of several lines.
fn lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(one_line)).join("\n")
}
