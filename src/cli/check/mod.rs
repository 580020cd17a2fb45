//! `gatecade check`

mod batch;
mod formats;
mod links;
mod scripts;
mod text;

use std::ffi::{OsStr, OsString};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::ambiguity;
use super::arguments::{self, DesignFlags};
use super::output::{misuse, print, report};
use crate::error::counted;
use crate::files::{self, Kind};
use crate::hardware::Frequency;
use crate::referee::{Referee, Report, Rules};
use crate::{Error, LoadOptions};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Game {
    Fifteen,
    CrackTheCode,
}

#[derive(clap::Args)]
pub struct Args {
    /// Built-in designs, WHYP files, or Verilog or VHDL files or folders: one for each submission
    #[arg(required = true, value_name = "DESIGN")]
    designs: Vec<OsString>,
    /// The game that they should be
    #[arg(long, value_enum, ignore_case = true)]
    rules: Game,
    #[command(flatten)]
    flags: DesignFlags,
    /// The clock that they were written for
    #[arg(long, default_value = "25kHz")]
    clock: Frequency,
    /// Fail a design for the finer points too, such as glitches and ghosting
    #[arg(long)]
    strict: bool,
    /// A file or folder that every submission may include, besides its own
    #[arg(long, value_name = "PATH")]
    allow: Vec<PathBuf>,
    /// The folder for the scripts that show broken rules again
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
    /// Stop a design after this much processor time [default: 60, and 60 more for each MHz of the clock]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<NonZeroU32>,
    /// Stop a design that needs more memory than this
    #[arg(long, value_name = "MB", default_value = "2048")]
    memory_limit: NonZeroU32,
    /// How many designs to referee at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Referee the one design in this process, and leave its row in this new file
    #[arg(long, value_name = "FILE", hide = true)]
    row: Option<PathBuf>,
}

/// One design's result. Once the scripts are saved, each rule holds its script's path.
#[derive(Default, Serialize, Deserialize)]
struct Row {
    design: String,
    passed: bool,
    error: Option<String>,
    #[serde(flatten)]
    report: Report,
    /// The flags that `sim` needs for this design. It would refuse any others. Saving takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flags: Vec<String>,
}

impl Row {
    fn unread(design: &OsStr, error: &Error) -> Self {
        let design = design.to_string_lossy().into_owned();
        Self { design, error: Some(error.to_string()), ..Self::default() }
    }

    fn verdict(&self) -> &'static str {
        match (&self.error, self.passed) {
            (Some(_), _) => "error",
            (None, true) if self.report.will_not_build() => "passed, but will not build",
            (None, true) => "passed",
            (None, false) => "failed",
        }
    }

    fn warning_names(&self) -> String {
        let mut names = Vec::from_iter(self.report.warnings.iter().map(|it| it.name.as_str()));
        names.dedup();
        names.join(" ")
    }

    fn rules_passed(&self) -> usize {
        self.report.rules.iter().filter(|rule| rule.passed).count()
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.rules != Game::Fifteen && args.flags.variant().is_some() {
        misuse("`--target` and `--forced` vary Fifteen, and not Crack the Code");
    }
    if let Some(path) = &args.row {
        return batch::serve(&args, path);
    }
    if args.csv.is_some() && args.csv == args.junit {
        misuse("`--csv` and `--junit` need a file each");
    }
    for path in &args.allow {
        path.metadata().map_err(Error::file("read", path))?;
    }
    args.designs.iter().for_each(|design| files::note_input(Path::new(design)));
    type Format = fn(&[Row]) -> anyhow::Result<String>;
    let tables: [(_, _, Format); 2] =
        [(&args.csv, formats::CSV, formats::csv), (&args.junit, formats::JUNIT, formats::junit)];
    for (path, kind, _) in &tables {
        path.iter().try_for_each(|path| check_output(path, kind))?;
    }

    let mut rows = batch::referee_all(&args)?;
    let (commands, mut mishaps) = scripts::save(&args, &mut rows);
    print(if args.json { serde_json::to_string(&rows)? } else { text::report(&rows, &commands) });
    for (path, kind, format) in tables {
        if let Some(path) = path {
            mishaps.extend(files::write(path, &kind, &format(&rows)?).err());
        }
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

/// Loads and referees one design, with no limits of its own. The process can then read no other.
fn referee(args: &Args, name: &str) -> crate::Result<Row> {
    ambiguity::check_submission(name)?;
    let own = Path::new(name);
    if own.exists() {
        files::read_only_within(args.allow.iter().map(PathBuf::as_path).chain([own]))?;
    }
    let options = LoadOptions { lenient: true, ..args.flags.options() };
    let design = arguments::design(name, args.clock, &options)?;
    let rules = match args.rules {
        Game::Fifteen => {
            Rules::Fifteen(args.flags.variant().or(design.variant()).unwrap_or_default())
        }
        Game::CrackTheCode => Rules::CrackTheCode,
    };
    let report = Referee::new(rules).strict(args.strict).check(&design)?;
    let is_taken = |flag: &&[String]| match flag[0].as_str() {
        "--top" => design.is_hdl(),
        _ => design.variant().is_some(),
    };
    let flags = args.flags.words().chunks(2).filter(is_taken).flatten().cloned().collect();
    Ok(Row { design: name.to_owned(), passed: report.passed(), error: None, report, flags })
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
