//! Chooses a design's constraints, and matches their lines with its ports.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{direct, fault};
use crate::board::Board;
use crate::board::find::fit;
use crate::constraints::{self, Assignment, Constraints};
use crate::design::{Design, PortBit};
use crate::{Error, Result};

/// A design's constraints, and the bit of its ports that each assignment names, if there is one.
pub(in crate::board) struct Pinout {
    pub files: Vec<PathBuf>,
    pub constraints: Constraints,
    pub bits: Vec<Option<PortBit>>,
}

impl Pinout {
    /// The constraints of `design`. Of several that fit it alike, `board` may choose.
    pub fn of(design: &Design, board: Option<&Board>) -> Result<Option<Self>> {
        let mut choices = Self::choices(design)?;
        if let Some(board) = board.filter(|_| choices.len() > 1) {
            let best = choices.iter().map(|it| fit(design, it, board)).max();
            choices.retain(|it| Some(fit(design, it, board)) == best);
        }
        if choices.len() > 1 {
            let flags = choices.iter().map(|it| format!("`--pins {}`", it.files[0].display()));
            let what = format!("several files put `{}` on different pins", design.name());
            return Err(Error::refused(
                what,
                format!("choose one: {}", Vec::from_iter(flags).join(", ")),
            ));
        }
        Ok(choices.pop())
    }

    /// The file that was named, or the project's, or else those in the design's folder that place
    /// the most bits, and differ. A game has only one that was named.
    pub fn choices(design: &Design) -> Result<Vec<Self>> {
        if let Some(path) = &design.pins_file {
            return Ok(vec![Self::read(design, path, &[])?]);
        }
        let Some(project) = design.project.as_ref().filter(|_| !design.is_game()) else {
            return Ok(Vec::new());
        };
        if let [first, others @ ..] = &project.own_pins[..] {
            let own = Self::read(design, first, others)?;
            if own.placed().next().is_some() {
                return Ok(vec![own]);
            }
        }
        let (mut choices, mut first_error) = (Vec::<Self>::new(), None);
        for path in &project.all_pins {
            match Self::read(design, path, &[]) {
                Ok(it) if choices.iter().any(|other| other.places() == it.places()) => {}
                Ok(it) => choices.push(it),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let most = choices.iter().map(|it| it.placed().count()).max().unwrap_or(0);
        choices.retain(|it| it.placed().count() == most);
        first_error.filter(|_| most == 0).map_or(Ok(choices), Err)
    }

    fn read(design: &Design, first: &Path, others: &[PathBuf]) -> Result<Self> {
        let (constraints, names) =
            (constraints::read_all(first, others)?, direct::BitNames::of(design));
        let bits = constraints.assignments.iter().map(|it| names.find(&it.name())).collect();
        Ok(Self { files: [&[first.to_owned()], others].concat(), constraints, bits })
    }

    /// Each bit's pin.
    fn places(&self) -> BTreeMap<PortBit, &str> {
        self.placed().map(|(bit, it)| (bit, it.location.as_str())).collect()
    }

    /// The assignments that name a bit of the design.
    pub fn placed(&self) -> impl Iterator<Item = (PortBit, &Assignment)> {
        self.bits
            .iter()
            .zip(&self.constraints.assignments)
            .filter_map(|(bit, it)| Some(((*bit)?, it)))
    }

    /// One warning for all the lines that name no port, since a maker's file has hundreds.
    pub fn stale_lines(&self, design: &Design) -> Option<String> {
        let lines = self.bits.iter().zip(&self.constraints.assignments);
        let stale = Vec::from_iter(lines.filter(|it| it.0.is_none()).map(|it| it.1));
        let mut others = Vec::from_iter(stale.iter().skip(1).map(|it| it.port.as_str()));
        others.dedup();
        let help = match others.len() {
            0 => "the line is passed over".to_owned(),
            _ => {
                format!("the line is passed over, and so are those for {}", fault::listed(&others))
            }
        };
        let message = format!("`{}` has no port `{}`", design.name(), stale.first()?.name());
        Some(stale[0].warning(&message, &help).to_string())
    }
}
