//! Runs the rust-hdl blocks themselves behind the virtual panel.

use std::any::Any;

use rust_hdl::prelude::ToBits;

use super::Stepper;
use super::backend::{Backend, Contacts, Lights, Observer, Sample, Stretch};
use super::fault::Blame;
use crate::design::read_probes;
use crate::hardware::Game;
use crate::hardware::cpu::Computer;
use crate::{Design, Result};

pub struct RustBackend {
    design: Design,
    stepper: Stepper<dyn Game>,
    contacts: Contacts,
    blame: Blame,
}

impl RustBackend {
    pub fn new(design: &Design, recording: bool) -> Self {
        let stepper = Stepper::boxed(design.instantiate(), Some(|game| &mut game.pins().clock));
        let stepper = if recording { stepper.recording() } else { stepper };
        Self {
            design: design.clone(),
            stepper,
            contacts: Contacts::default(),
            blame: Blame::default(),
        }
    }
}

impl Backend for RustBackend {
    fn run(&mut self, stretch: Stretch, observe: Observer<'_>) -> Result<()> {
        if std::mem::replace(&mut self.contacts, stretch.contacts) != stretch.contacts {
            let pins = self.stepper.pins();
            pins.reset.next = stretch.contacts.reset;
            pins.buttons.next = stretch.contacts.buttons.to_bits();
            pins.switches.next = stretch.contacts.switches.to_bits();
        }
        let mut last = None;
        for cycle in 1..=stretch.cycles {
            self.stepper.step();
            let pins = self.stepper.peek().pins();
            let (leds, segments) = (pins.leds.val().to_u8(), pins.segments.val().to_u8());
            let lights = Lights { leds, segments, digits: pins.digits.val().to_u8() };
            let probes = read_probes(&*self.stepper);
            if let Some(image) = self.design.image() {
                self.blame.follow(image, probes[0]);
            }
            if last.replace(lights) != Some(lights)
                || stretch.watch_probes
                || cycle == stretch.cycles
            {
                observe(cycle, Sample { lights, probes })?;
            }
        }
        Ok(())
    }

    fn stacks(&self) -> Option<[Vec<u16>; 2]> {
        let Computer { cpu, .. } = (&*self.stepper as &dyn Any).downcast_ref()?;
        Some([cpu.data_stack(), cpu.return_stack()])
    }

    fn blame(&self) -> Blame {
        self.blame
    }

    fn replay(&self) -> Result<()> {
        self.stepper.replay()
    }
}
