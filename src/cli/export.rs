//! `gatecade export`: a design as one web page.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::arguments::{self, DesignFlags};
use super::output::{note, print, warn};
use super::{ambiguity, own};
use crate::design::guide::Guide;
use crate::diagram::Diagram;
use crate::files::{self, Kind};
use crate::hardware::{Frequency, Variant};
use crate::source::{SAVE_AS_UTF_8, Source};
use crate::web::{self, Page};
use crate::{Design, LoadOptions};

/// Slower than in `play`, since nothing leaps in a browser and a phone must keep up.
const PROGRAM_HERTZ: u64 = 1_000_000;
/// A page should be small enough to send to anybody.
const MOST_BYTES: usize = 200_000;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in design, a WHYP file, or a file or folder of Verilog or VHDL
    design: String,
    #[command(flatten)]
    flags: DesignFlags,
    /// The file to write [default: the design's name, with .html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The rules and labels to show: `fifteen`, `crack-the-code` or a text file [default: the design's own]
    #[arg(long, value_name = "GAME|FILE")]
    rules: Option<String>,
    /// The state register to draw, or several with the highest bits first [default: the likeliest]
    #[arg(long, value_name = "REGISTER", value_delimiter = ',', conflicts_with = "no_inside")]
    state: Vec<String>,
    /// The design's clock [default: 1MHz for a program, or else 25kHz]
    #[arg(long)]
    clock: Option<Frequency>,
    /// Leave out the state diagram and the source, so as not to give a lab's answer away
    #[arg(long)]
    no_inside: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // A whole game has its variant built in, and the flags then change only the rules.
    let is_fifteen = args.rules.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("fifteen"));
    let options = LoadOptions { lenient: is_fifteen, ..args.flags.options() };
    let design = design(&args.design, args.clock, &options)?;
    let guide = match &args.rules {
        Some(rules) => guide(rules, options.variant.unwrap_or_default())?,
        None => design.guide.clone(),
    };
    // A program may have such bytes in its comments and still run, but the page shows those too.
    let files = design.image().into_iter().flat_map(|image| image.own_files());
    let shown = files.filter(|_| !args.no_inside || args.rules.is_none());
    for (file, at) in shown.filter_map(|file| Some((file, file.undecodable()?))) {
        note(file.warning(at, "the page cannot show bytes that are not UTF-8", SAVE_AS_UTF_8));
    }
    let flags = if design.variant().is_some() { args.flags } else { args.flags.without_variant() };
    let out = args.out.unwrap_or_else(|| format!("{}.html", design.name()).into());
    files::check(&out, &Kind::PAGE)?;

    // The page goes to strangers, who have no business with the author's folders.
    let file_name = Path::new(&args.design).file_name().and_then(|name| name.to_str());
    let replay = super::bench::BenchSource {
        design: file_name.unwrap_or(".").to_owned(),
        flags,
        ..Default::default()
    }
    .sim_command(own::program_anywhere());
    let diagram = if args.no_inside { None } else { diagram(&design, &args.state)? };
    let page = Page { design: &design, guide, replay, shows_inside: !args.no_inside, diagram };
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

fn design(name: &str, clock: Option<Frequency>, options: &LoadOptions) -> anyhow::Result<Design> {
    let design = arguments::design(name, clock.unwrap_or(Frequency::MIN), options)?;
    warn(design.warnings());
    match design.image() {
        Some(_) if clock.is_none() => return Ok(design.at(Frequency::from_hertz(PROGRAM_HERTZ)?)?),
        None if design.fitting().is_some() => {
            note("warning: nothing can send `live` a program on a page; export the program itself");
        }
        _ => {}
    }
    Ok(design)
}

/// A game still plays without its diagram, so only one that was asked for is worth failing over.
fn diagram(design: &Design, state: &[String]) -> anyhow::Result<Option<Diagram>> {
    if design.image().is_some() && !state.is_empty() {
        bail!(
            "`{}` is a program, so its page shows its source\nleave out `--state`",
            design.name()
        );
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
        "fifteen" => crate::games::fifteen::guide(variant),
        "crack-the-code" => crate::games::crack_the_code::guide(),
        _ => {
            let advice = "`--rules` takes `fifteen`, `crack-the-code` or a text file";
            let file = Source::read(Path::new(rules)).map_err(|error| anyhow!("{error}\n{advice}"));
            return Ok(Guide::default().with_rules(file?.all_text()?));
        }
    };
    ambiguity::refuse_if(Path::new(rules).is_file(), "game", rules)?;
    Ok(guide)
}
