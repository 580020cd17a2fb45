//! Builds a design and loads it onto an attached board.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::build::{build, find_programs};
use super::folder::Folder;
use super::programmer::{Job, Target, tool};
use super::step::{Log, shell_words};
use super::usb::{self, Device};
use super::{DEFAULT_SEED, generate, recipe};
use crate::board::{Fpga, Load, Programmer, Programming};
use crate::tools::setting;
use crate::{Board, Design, Error, Result};

/// The choices of [`flash`]. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FlashOptions {
    /// The placer's seed, if not [`DEFAULT_SEED`].
    pub seed: Option<u32>,
    /// The kind of load, if not the board's first.
    pub load: Option<Load>,
    /// The programmer's name, if not the board's first that is installed.
    pub programmer: Option<String>,
    /// One of several boards: its serial or USB address, or for Quartus its cable's name.
    pub device: Option<String>,
    /// Accepts a board whose USB product name is not the expected one.
    pub force: bool,
    /// Only works out the command. It needs no programmer, and builds only if it has the tools.
    pub dry_run: bool,
}

/// What [`flash`] did, or in a dry run would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flashed {
    /// The file for the programmer.
    pub bitstream: PathBuf,
    /// Where it goes.
    pub load: Load,
    /// The programmer's command, quoted for a POSIX shell.
    pub command: String,
}

/// [Builds](build) the design in `folder`, and programs the attached board with it.
///
/// `progress` hears of each step as it begins.
pub fn flash(
    design: &Design,
    board: &Board,
    folder: &Path,
    options: &FlashOptions,
    mut progress: impl FnMut(&str),
) -> Result<Flashed> {
    let job = plan(board, options)?;
    let tool = tool(job.programmer);
    let seed = options.seed.unwrap_or(DEFAULT_SEED);
    if options.dry_run && find_programs(&recipe::steps(design.top(), board, seed)).is_err() {
        progress("the build tools are missing, so there is no bitstream; see `gatecade doctor`");
        generate(design, board, folder)?;
    } else {
        build(design, board, folder, seed, &mut progress)?;
    }

    let folder = Folder::new(folder, design.top());
    let extension = match (&board.fpga, job.load) {
        (Fpga::Quartus { .. }, Load::Persistent) => "pof",
        (fpga, _) => recipe::bitstream_extension(fpga),
    };
    let bitstream = folder.file(extension);
    let devices = usb::attached(job.programming.usb_id.as_slice());
    let (target, seen) = aim(&job, &devices, options)?;
    // The dot keeps a folder's name from being read as an option.
    let arguments = job.arguments(&target, &Path::new(".").join(&bitstream).to_string_lossy())?;
    let command = format!("{} {}", tool.name, shell_words(&arguments));
    if let (Load::Persistent, Some(note)) = (job.load, &job.programming.persistent_note) {
        progress(&format!("note: {note}"));
    }
    if !options.dry_run {
        let program = tool.find().map_err(|error| offer(&error.to_string(), &bitstream))?;
        progress(&command);
        // From within the folder, since quartus_pgm splits its file's path at `;` and `@`.
        let arguments = job.arguments(&target, &format!("{}.{extension}", design.top()))?;
        let mut programmer = Command::new(program);
        programmer.args(arguments).current_dir(folder.path);
        let log = Log::capture(&mut programmer, folder.file(&format!("{}.log", tool.name)))?;
        let meaning = job.diagnose(&log.text, seen, std::env::consts::OS);
        // A known complaint counts even from a programmer that then exits with success.
        if meaning.is_some() || !log.status.success() {
            let meaning = meaning.unwrap_or(format!("`{}` failed ({})", tool.name, log.status));
            let message = log.explain(&format!("{meaning}\n`{}` said:{}", tool.name, log.tail()));
            return Err(offer(&message, &bitstream));
        }
    }
    Ok(Flashed { bitstream, load: job.load, command })
}

/// An error that still leaves the user a bitstream to load in some other way.
fn offer(message: &str, bitstream: &Path) -> Error {
    Error::Tool(format!(
        "{message}\nfor another loader, the bitstream is `{}`",
        bitstream.display()
    ))
}

fn plan<'a>(board: &'a Board, options: &FlashOptions) -> Result<Job<'a>> {
    let name = board.name();
    let programming = board.programming.as_ref().ok_or_else(|| {
        Error::Request(format!(
            "the board `{name}` names no programmer\n\
             add a [programmer] table, as in `gatecade list --show template`"
        ))
    })?;
    let load = options.load.unwrap_or(programming.loads[0]);
    if !programming.loads.contains(&load) {
        let kind = if load == Load::Volatile { "volatile" } else { "persistent" };
        let message = format!("the board `{name}` has no {kind} load\nleave out --{kind}");
        return Err(Error::Request(message));
    }
    let programmer = choose_programmer(programming, options.programmer.as_deref())?;
    Ok(Job { programmer, programming, fpga: &board.fpga, load })
}

fn choose_programmer(programming: &Programming, wanted: Option<&str>) -> Result<Programmer> {
    let mut tools = programming.tools.iter().copied();
    let Some(wanted) = wanted else {
        // One that its variable names is meant, even if that turns out to be mistyped.
        let is_named = |it| setting(&tool(it).variable()).is_some();
        let usable = tools.find(|&it| is_named(it) || tool(it).find().is_ok());
        return Ok(usable.unwrap_or(programming.tools[0]));
    };
    let names: Vec<_> = tools.clone().map(|it| tool(it).name).collect();
    let found = tools.find(|&it| tool(it).name.eq_ignore_ascii_case(wanted));
    found.ok_or_else(|| Error::unknown("programmer", wanted, &names, ""))
}

/// Which of the listed `devices` to program, and how to name it to the programmer.
fn aim<'a>(
    job: &Job<'_>,
    devices: &'a [Device],
    options: &FlashOptions,
) -> Result<(Target, Option<&'a Device>)> {
    let wanted = options.device.as_deref();
    let is_quartus = job.programmer == Programmer::QuartusPgm;
    // Quartus has its own names for cables, which the USB does not show.
    match (is_quartus, wanted, devices) {
        (true, Some(cable), _) => return Ok((Target::Named(cable.to_owned()), None)),
        (true, None, [first, _, ..]) => return Ok((Target::At(first.address.clone()), None)),
        _ => {}
    }
    let Some(device) = usb::choose(devices, wanted)? else {
        return Ok((wanted.map_or(Target::Any, |serial| Target::Named(serial.to_owned())), None));
    };
    if let Some(expected) = job.programming.usb_product.as_ref().filter(|_| !options.force) {
        usb::check_product(device, expected)?;
    }
    Ok((Target::of(device, devices), Some(device)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::usb::tests::device;

    fn target(board: &str, devices: &[Device], options: FlashOptions) -> Result<Target> {
        let board = Board::load(board)?;
        Ok(aim(&plan(&board, &options)?, devices, &options)?.0)
    }

    #[test]
    fn a_cu_v1_bitstream_reaches_a_v2_only_by_force() {
        let v2 = [device("Alchitry Cu V2", "B", "001/005")];
        let refusal = target("alchitry-cu", &v2, FlashOptions::default()).unwrap_err();
        assert!(refusal.to_string().contains("--force"), "{refusal}");
        let force = FlashOptions { force: true, ..Default::default() };
        assert_eq!(target("alchitry-cu", &v2, force).unwrap(), Target::Any);
        assert_eq!(target("alchitry-cu-v2", &v2, FlashOptions::default()).unwrap(), Target::Any);
    }

    #[test]
    fn the_picked_board_is_the_one_that_is_checked() {
        let both =
            [device("Alchitry Cu", "A", "001/004"), device("Alchitry Cu V2", "B", "001/005")];
        let pick = |name: &str| FlashOptions { device: Some(name.into()), ..Default::default() };
        assert!(target("alchitry-cu", &both, FlashOptions::default()).is_err());
        assert!(target("alchitry-cu", &both, pick("B")).is_err());
        let a = Target::Named("A".into());
        assert_eq!(target("alchitry-cu", &both, pick("001/004")).unwrap(), a);
        let cable = "USB-Blaster [1-2]";
        assert_eq!(target("de2", &both, pick(cable)).unwrap(), Target::Named(cable.into()));
        assert!(matches!(target("de2", &both, FlashOptions::default()), Ok(Target::At(_))));
    }
}
