//! Notices when a source file is saved.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use crate::files;

const INTERVAL: Duration = Duration::from_millis(100);

/// Each file that has been read, with its time and size if it is there.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Looks at the files by their paths, so it follows an editor that saves by renaming.
pub struct Watch {
    loaded: Stamps,
    last_seen: Stamps,
    looked_at: Instant,
}

fn stamps() -> Stamps {
    let stamp = |path: &PathBuf| path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    files::inputs().into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

impl Watch {
    /// Watches every file that has been read so far.
    pub fn new() -> Self {
        let loaded = stamps();
        Self { last_seen: loaded.clone(), loaded, looked_at: Instant::now() }
    }

    /// Whether a file has changed and has since been still, as a save may take several writes.
    pub fn is_due(&mut self) -> bool {
        if self.looked_at.elapsed() < INTERVAL {
            return false;
        }
        self.looked_at = Instant::now();
        let before = std::mem::replace(&mut self.last_seen, stamps());
        let has_changed = self.loaded.iter().any(|stamp| !self.last_seen.contains(stamp));
        before == self.last_seen && has_changed
    }

    /// Takes the files as they were last seen to be loaded, and adds any that loading has read.
    pub fn loaded(&mut self) {
        let is_new = |stamp: &(PathBuf, _)| self.last_seen.iter().all(|seen| seen.0 != stamp.0);
        self.loaded =
            self.last_seen.iter().cloned().chain(stamps().into_iter().filter(is_new)).collect();
    }
}
