//! `gatecade play --web`: the page of `export`, served on this computer and made anew at each save.

use std::hash::{BuildHasher, RandomState};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;

use super::bench::BenchSource;
use super::output::{failure_text, note, print, quoted};
use super::watch::Watch;
use super::{export, own};
use crate::hardware::Frequency;
use crate::sim::front::Front;
use crate::web::{Latest, Page, Server};

/// The time between two looks at the sources.
const NAP: Duration = Duration::from_millis(50);

/// It runs until it is interrupted.
pub fn run(source: BenchSource, baud: Option<u32>, port: Option<u16>) -> anyhow::Result<()> {
    let program_clock = Some(Frequency::from_hertz(export::PROGRAM_HERTZ)?);
    let source = BenchSource { program_clock, ..source };
    let first = load(&source, baud)?;
    let mut watch = Watch::new();
    let server = Server::start(port.unwrap_or(0), first).map_err(|cause| {
        anyhow!("cannot serve the page: {cause}\nchoose another port with `--port`")
    })?;
    note("open this in a browser; the page follows each save, until Ctrl-C");
    print(server.url());
    loop {
        thread::sleep(NAP);
        if !watch.is_due() {
            continue;
        }
        match load(&source, baud) {
            Ok(latest) => {
                *server.latest() = latest;
                note("reloaded");
            }
            Err(error) => {
                note(failure_text(&error));
                server.latest().error = Some(failure_text(&error));
            }
        }
        watch.loaded();
    }
}

fn load(source: &BenchSource, baud: Option<u32>) -> anyhow::Result<Latest> {
    let bench = source.load_aloud()?;
    let (front, design) = Front::new(&bench.design, bench.board.as_ref())?;
    // It is drawn by chance, so that a page from an earlier run on this port reloads too.
    let edition = RandomState::new().hash_one(()) as u32;
    let page = Page {
        front: &front,
        design: &design,
        baud,
        replay: source.sim_command(&quoted(&own::program())),
        shows_inside: true,
        diagram: export::diagram(&design, &front, &[])?,
        edition: Some(edition),
    };
    Ok(Latest { html: page.html()?, edition, error: None })
}
