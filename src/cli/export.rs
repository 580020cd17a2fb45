//! `gatecade export`: a design as one web page.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::arguments::DesignFlags;
use super::bench::{Bench, BenchFlags, BenchSource};
use super::output::{note, print};
use super::{ambiguity, own};
use crate::design::guide::Guide;
use crate::diagram::Diagram;
use crate::files::{self, Kind};
use crate::hardware::{Frequency, Variant};
use crate::sim::front::Front;
use crate::source::{SAVE_AS_UTF_8, Source};
use crate::web::{self, Page};
use crate::{Design, games};

/// Slower than in the terminal, since nothing leaps in a browser and a phone must keep up.
pub const PROGRAM_HERTZ: u64 = 1_000_000;
/// A page should be small enough to send to anybody.
const MOST_BYTES: usize = 200_000;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in design, a WHYP file, or a file or folder of Verilog or VHDL
    design: String,
    #[command(flatten)]
    flags: DesignFlags,
    #[command(flatten)]
    bench: BenchFlags,
    /// The serial terminal's rate [default: the one that the design seems to have, or else the board's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(300..))]
    baud: Option<u32>,
    /// The file to write [default: the design's name, with .html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The rules and labels to show: `fifteen`, `crack-the-code` or a text file [default: the design's own]
    #[arg(long, value_name = "GAME|FILE")]
    rules: Option<String>,
    /// The state register to draw, or several with the highest bits first [default: the likeliest]
    #[arg(long, value_name = "REGISTER", value_delimiter = ',', conflicts_with = "no_inside")]
    state: Vec<String>,
    /// The design's clock [default: 1MHz for a program; or else its board's, unless it is a game; or else 25kHz]
    #[arg(long)]
    clock: Option<Frequency>,
    /// Leave out the state diagram and the source, so as not to give a lab's answer away
    #[arg(long)]
    no_inside: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = BenchSource {
        design: args.design,
        flags: args.flags,
        bench: args.bench,
        clock: args.clock,
        program_clock: Some(Frequency::from_hertz(PROGRAM_HERTZ)?),
        // A whole game has its variant built in, and the flags then change only the rules.
        is_lenient: args.rules.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("fifteen")),
        is_bare: false,
    };
    let Bench { mut design, board, .. } = source.load_aloud()?;
    if design.image().is_none() && design.device_set().is_some() {
        note("warning: nothing can send `live` a program on a page; export the program itself");
    }
    if let Some(rules) = &args.rules {
        // What the design needs of a board stays, or `sim` might bind it otherwise.
        let Guide { needs, urgency, .. } = design.guide;
        design.guide =
            Guide { needs, urgency, ..guide(rules, source.flags.variant().unwrap_or_default())? };
    }
    // A program may have such bytes in its comments and still run, but the page shows those too.
    let files = design.image().into_iter().flat_map(|image| image.own_files());
    let shown = files.filter(|_| !args.no_inside || args.rules.is_none());
    for (file, at) in shown.filter_map(|file| Some((file, file.undecodable()?))) {
        note(file.warning(at, "the page cannot show bytes that are not UTF-8", SAVE_AS_UTF_8));
    }
    let out = args.out.unwrap_or_else(|| format!("{}.html", design.name()).into());
    files::check(&out, &Kind::PAGE)?;

    let (front, design) = Front::new(&design, board.as_ref())?;
    let page = Page {
        front: &front,
        design: &design,
        baud: args.baud,
        replay: without_folders(source, &design).sim_command(own::program_anywhere()),
        shows_inside: !args.no_inside,
        diagram: if args.no_inside { None } else { diagram(&design, &front, &args.state)? },
        edition: None,
    };
    let html = page.html()?;
    files::write(&out, &Kind::PAGE, &html)?;

    let kilobytes = html.len().div_ceil(1000);
    if html.len() >= MOST_BYTES {
        let remedy = if args.no_inside { "" } else { "; `--no-inside` makes it smaller" };
        note(format_args!("warning: at {kilobytes} KB, this is a large page{remedy}"));
    }
    note(format_args!("wrote {kilobytes} KB; open it in a browser"));
    print(out.to_string_lossy());
    Ok(())
}

/// The same bench, as named from a folder that holds the design and any other file of the flags.
/// The page goes to strangers, who have no business with the author's folders.
fn without_folders(mut source: BenchSource, design: &Design) -> BenchSource {
    let last_name = |path: &str| PathBuf::from(Path::new(path).file_name().unwrap_or(".".as_ref()));
    let (folder, name) = (Path::new(&source.design).canonicalize().ok(), last_name(&source.design));
    for path in [&mut source.flags.pins, &mut source.bench.board].into_iter().flatten() {
        let whole = Path::new(path).canonicalize().ok().filter(|it| it.is_file());
        let inside = whole
            .zip(folder.as_ref())
            .and_then(|(it, folder)| Some(name.join(it.strip_prefix(folder).ok()?)));
        *path = inside.unwrap_or_else(|| last_name(path)).to_string_lossy().into_owned();
    }
    let flags =
        if design.variant().is_some() { source.flags } else { source.flags.without_variant() };
    BenchSource { design: name.to_string_lossy().into_owned(), flags, ..source }
}

/// A design still plays without its diagram, so only one that was asked for is worth failing over.
pub fn diagram(
    design: &Design,
    front: &Front,
    state: &[String],
) -> anyhow::Result<Option<Diagram>> {
    if design.image().is_some() && !state.is_empty() {
        bail!(
            "`{}` is a program, so its page shows its source\nleave out `--state`",
            design.name()
        );
    }
    // The page stops its module at each change of state, which a moving picture has no time for.
    if front.video.is_some() && state.is_empty() {
        return Ok(None);
    }
    match web::diagram(design, state) {
        Err(reason) if state.is_empty() => {
            note(format_args!("note: the page has no state diagram: {reason}"));
            Ok(None)
        }
        found => Ok(found?),
    }
}

fn guide(rules: &str, variant: Variant) -> anyhow::Result<Guide> {
    let guide = match rules.to_lowercase().as_str() {
        "fifteen" => games::fifteen::guide(variant),
        "crack-the-code" => games::crack_the_code::guide(),
        _ => {
            let advice = "`--rules` takes `fifteen`, `crack-the-code` or a text file";
            let file = Source::read(Path::new(rules)).map_err(|error| anyhow!("{error}\n{advice}"));
            return Ok(Guide::default().with_rules(file?.all_text()?));
        }
    };
    ambiguity::refuse_if(Path::new(rules).is_file(), "game", rules)?;
    Ok(guide)
}
