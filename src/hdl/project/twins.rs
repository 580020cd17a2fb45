//! Chooses among modules of one name, as a folder has when it keeps old versions or several labs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Project;
use crate::hdl::sources::Sources;
use crate::hdl::top::Unit;

/// Words in the name of a file or a folder that is kept only for the record.
const OUT_OF_USE: [&str; 8] =
    ["old", "archive", "archived", "backup", "bak", "copy", "unused", "deprecated"];

impl Project {
    /// Leaves out each file that defines a module which `top` needs, and of which another file has
    /// a better one. Where neither is better, both stay. Returns whether any was left out.
    pub(in crate::hdl) fn leave_out_twins(
        &self,
        top: &Unit,
        units: &[Unit],
        sources: &mut Sources,
    ) -> bool {
        let path = |unit: &Unit| sources.files[unit.file].path.as_path();
        let (mut kept, mut outranked) = (HashSet::new(), Vec::new());
        let (mut pending, mut seen) = (vec![(top.name.as_str(), None::<&Unit>)], HashSet::new());
        let mut home = PathBuf::new();
        while let Some((name, user)) = pending.pop() {
            let is_called = |unit: &&Unit| {
                let is_vhdl = unit.is_vhdl || user.is_some_and(|it| it.is_vhdl);
                unit.name == name || is_vhdl && unit.name.eq_ignore_ascii_case(name)
            };
            let twins = Vec::from_iter(units.iter().filter(is_called));
            let Some(first) = twins.first() else { continue };
            let common = twins.iter().map(|it| shared_parts(path(it), path(first))).min();
            // The best is listed, fits the pins, is not called old, and lies nearest to the top.
            let rank = |unit: &Unit| {
                let is_listed = self.listed.iter().any(|it| it == path(unit));
                let fits = user.is_none() && self.fit(unit).is_whole;
                let own_parts = PathBuf::from_iter(path(unit).iter().skip(common.unwrap_or(0)));
                (is_listed, fits, !is_out_of_use(&own_parts), shared_parts(&home, path(unit)))
            };
            let best = twins.iter().copied().max_by_key(|it| rank(it)).unwrap_or(first);
            let (winners, losers): (Vec<&Unit>, Vec<&Unit>) =
                twins.iter().partition(|it| rank(it) == rank(best));
            outranked.extend(losers.into_iter().map(|it| (it.file, best)));
            if user.is_none() {
                home = path(best).with_file_name("");
            }
            for unit in winners {
                kept.insert(unit.file);
                let unseen = unit.instances.iter().filter(|it| seen.insert(it.as_str()));
                pending.extend(unseen.map(|it| (it.as_str(), Some(unit))));
            }
        }
        outranked.retain(|(file, _)| kept.insert(*file));
        for &(file, better) in &outranked {
            let (own, other) = (&sources.files[file].source, &sources.files[better.file]);
            if !self.listed.contains(&other.path) && own.text != other.source.text {
                let message =
                    format!("passed over: `{}` is taken from `{}`", better.name, other.source.name);
                let warning = own.warning(0..0, &message, "if this one is meant, remove the other");
                sources.passed_over.push(warning);
            }
            sources.files[file].language = "txt";
        }
        !outranked.is_empty()
    }
}

/// How many folders two paths begin with alike.
fn shared_parts(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn is_out_of_use(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    path.split(|c: char| !c.is_alphabetic()).any(|word| OUT_OF_USE.contains(&word))
}
