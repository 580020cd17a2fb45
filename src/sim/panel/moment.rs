//! Takes a panel back in time, so that two moves can be tried from the very same state.

use super::{Contacts, Eye, Hand, VirtualPanel};
use crate::engine::Saved;
use crate::sim::wires::Wires;
use crate::{Error, Result};

/// All that a panel was between two moves.
#[derive(Clone)]
pub struct Moment {
    pub(super) design: Saved,
    hand: Hand,
    eye: Eye,
    contacts: Contacts,
    driven: Option<(Contacts, u32)>,
    wires: Wires,
    cycle: u64,
}

impl VirtualPanel {
    pub(crate) fn moment(&self) -> Result<Moment> {
        let refusal = "only the compiled engine can go back to an earlier state\n\
                       use `--engine compiled`, with a design that it takes";
        Ok(Moment {
            design: self.simulator.save().ok_or_else(|| Error::Request(refusal.to_owned()))?,
            hand: self.hand.clone(),
            eye: self.eye.clone(),
            contacts: self.contacts,
            driven: self.driven,
            wires: self.wires.clone(),
            cycle: self.cycle,
        })
    }

    /// Goes back to one of this panel's moments. Cycles count on, as a waveform needs.
    pub(crate) fn rewind(&mut self, moment: &Moment) {
        let Moment { design, mut hand, mut eye, contacts, driven, mut wires, cycle } =
            moment.clone();
        let passed = self.cycle - cycle;
        self.simulator.restore(&design);
        hand.free_at += passed;
        hand.flips.iter_mut().for_each(|flip| flip.0 += passed);
        eye.postpone(passed);
        wires.postpone(passed);
        self.wires = wires;
        (self.hand, self.eye, self.contacts, self.driven) = (hand, eye, contacts, driven);
    }
}
