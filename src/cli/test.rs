//! `gatecade test`

use anyhow::ensure;

use super::output::{print, report};
use super::run::Args;
use crate::error::counted;

pub fn run(args: Args) -> anyhow::Result<()> {
    let results = args.prepare(&args.program.load()?).test()?;
    ensure!(!results.is_empty(), "there are no test cases; write one as `T{{ 1 2 + -> 3 }}T`");
    let failed = results
        .iter()
        .filter_map(|result| result.as_ref().err())
        .inspect(|error| report(error))
        .count();
    let passed = results.len() - failed;
    if args.json {
        print(serde_json::json!({ "passed": passed, "failed": failed }).to_string());
    } else {
        print(format!("{passed} passed, {failed} failed"));
    }
    ensure!(failed == 0, "{failed} of {} failed", counted(results.len(), "case"));
    Ok(())
}
