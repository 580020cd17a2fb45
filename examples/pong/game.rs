//! The whole design: the beam, the court's register, and the pins.

use gatecade::Recipe;
use gatecade::hardware::{Frequency, Synchronizer};
use gatecade::prelude::*;

use crate::beam::Beam;
use crate::court::{Court, colour_at, played};

const RULES: &str = "\
Keep the ball from passing your paddle, which is on the left.
button 1: Up
button 4: Down";

#[derive(LogicBlock)]
pub struct Pong {
    pub clock: Signal<In, Clock>,
    pub buttons: Signal<In, Bits<4>>,
    pub vga_red: Signal<Out, Bits<4>>,
    pub vga_green: Signal<Out, Bits<4>>,
    pub vga_blue: Signal<Out, Bits<4>>,
    pub vga_hsync: Signal<Out, Bit>,
    pub vga_vsync: Signal<Out, Bit>,
    beam: Beam,
    contacts: Synchronizer<4>,
    court: DFF<Court>,
    /// The pins are registered together, so that the picture has no glitch and is not shifted.
    colour: DFF<Bits<12>>,
    hsync: DFF<Bit>,
    vsync: DFF<Bit>,
}

impl Pong {
    pub fn new(rate: Frequency) -> Self {
        let (clock, buttons, vga_red, vga_green, vga_blue, vga_hsync, vga_vsync) =
            Default::default();
        let (beam, (contacts, court, colour, hsync, vsync)) = (Beam::new(rate), Default::default());
        Self {
            clock,
            buttons,
            vga_red,
            vga_green,
            vga_blue,
            vga_hsync,
            vga_vsync,
            beam,
            contacts,
            court,
            colour,
            hsync,
            vsync,
        }
    }
}

impl Logic for Pong {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, court, colour, hsync, vsync);
        clock!(self, clock, beam, contacts);
        self.contacts.raw.next = self.buttons.val();

        let (court, held) = (self.court.q.val(), self.contacts.synced.val());
        if self.beam.frame.val() {
            self.court.d.next = played(court, held.get_bit(0), held.get_bit(3));
        }
        self.colour.d.next =
            colour_at(court, self.beam.x.val().index(), self.beam.y.val().index()).to_bits();
        self.hsync.d.next = self.beam.hsync.val();
        self.vsync.d.next = self.beam.vsync.val();

        let colour = self.colour.q.val();
        self.vga_red.next = colour.get_bits(8);
        self.vga_green.next = colour.get_bits(4);
        self.vga_blue.next = colour.get_bits(0);
        self.vga_hsync.next = self.hsync.q.val();
        self.vga_vsync.next = self.vsync.q.val();
    }
}

pub fn pong() -> Recipe {
    Recipe::block("pong", Pong::new).with_rules(RULES)
}
