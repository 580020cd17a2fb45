//! What was written against the release keeps working, and what users stored opens unchanged.

mod commands;
// With the upgrade step of `CHANGELOG.md` taken, and nothing else changed.
#[allow(dead_code, reason = "its own tests call all that its `main` does")]
#[path = "../../released/counter.rs"]
mod counter;
mod library;
