//! Sets of a front's contacts, each a bit of a mask, and the actions that move them.

use super::{ContactId, Front};
use crate::design::guide::Move;
use crate::sim::{Action, Button};

/// The panel's switches, and its buttons.
const PANEL_SWITCHES: u64 = 0xFF;
const PANEL_BUTTONS: u64 = 0xF;

/// Those of `contacts` whose bits are set in `bits`.
pub fn mask_of(contacts: &[Option<ContactId>], bits: u64) -> u64 {
    let chosen = contacts.iter().enumerate().filter(|it| bits >> it.0 & 1 == 1);
    chosen.filter_map(|it| *it.1).fold(0, |mask, id| mask | id.mask())
}

impl Front {
    /// What `set buttons` lets go of: the numbered buttons, and on a board any other.
    pub fn push_buttons(&self) -> u64 {
        let others = self.contacts.iter().rfold(0, |bits, it| bits << 1 | u64::from(!it.is_switch));
        mask_of(&self.buttons, u64::MAX) | if self.board.is_some() { others } else { 0 }
    }

    /// A bit for each switch, from the rightmost, that is among the `closed` contacts.
    pub fn switch_setting(&self, closed: u64) -> u64 {
        let is_up = |id: &Option<ContactId>| id.is_some_and(|id| closed & id.mask() != 0);
        self.switches.iter().rfold(0, |bits, id| bits << 1 | u64::from(is_up(id)))
    }

    /// The `closed` contacts, with the panel's eight switches at `setting`. A switch that does the
    /// work of reset or of a button is left as it is.
    pub fn with_panel_switches(&self, closed: u64, setting: u8) -> u64 {
        let stand_ins = mask_of(&self.buttons, PANEL_BUTTONS) | mask_of(&[self.reset], 1);
        let own = mask_of(&self.switches, PANEL_SWITCHES) & !stand_ins;
        closed & !own | mask_of(&self.switches, setting.into()) & own
    }

    /// The contact that a key's move works, or one of them, if the front has all that it needs.
    pub fn contact_for(&self, wanted: Move) -> Option<ContactId> {
        let at = |contacts: &[Option<ContactId>], index: u8| {
            contacts.get(usize::from(index)).copied().flatten()
        };
        match wanted {
            Move::Press(button) | Move::Latch(button) => at(&self.buttons, button - 1),
            Move::Flip(switch) | Move::Flick(switch) => at(&self.switches, switch),
            Move::SetSwitches(setting) => {
                let mut raised = (0..8).filter(|switch| setting >> switch & 1 == 1);
                at(&self.switches, 0)
                    .filter(|_| raised.all(|switch| at(&self.switches, switch).is_some()))
            }
            Move::Reset => self.reset,
        }
    }

    /// What a script calls a contact: its number on the panel, and its label on a board.
    pub fn name_of(&self, id: ContactId) -> Button {
        let label =
            String::from_iter(self.contacts[id.0].label.chars().filter(char::is_ascii_graphic));
        let number = self.buttons.iter().position(|&it| it == Some(id));
        match number.filter(|_| !label.starts_with(|c: char| c.is_ascii_alphabetic())) {
            Some(index) => Button::Number(index as u8 + 1),
            None => Button::Named(label.into()),
        }
    }

    /// The action that puts `id`, and all contacts of its kind, where `closed` has them.
    pub fn clean_move(&self, closed: u64, id: ContactId) -> Action {
        if self.switches.contains(&Some(id)) {
            Action::SetSwitches(self.switch_setting(closed))
        } else if self.push_buttons() & id.mask() == 0 {
            Action::SetReset(closed & id.mask() != 0)
        } else {
            let down = (0..self.contacts.len())
                .map(ContactId)
                .filter(|it| closed & self.push_buttons() & it.mask() != 0);
            Action::SetButtons(down.map(|it| self.name_of(it)).collect())
        }
    }
}
