use rust_hdl::prelude::*;

use super::datapath::Datapath;
use super::{MealyController, MooreController};
use crate::hardware::{Frequency, Game, Pins};

// A macro, because rust-hdl reaches ports as fields, which a type parameter cannot offer.
macro_rules! fifteen {
    ($game:ident, $controller:ty) => {
        /// The whole game around one of the two controllers.
        ///
        /// Its only ports are the [`Pins`], and its latency and reset are the [`Datapath`]'s.
        #[derive(LogicBlock)]
        pub struct $game {
            pins: Pins,
            pub controller: $controller,
            pub datapath: Datapath,
        }

        impl $game {
            pub fn new(clock: Frequency) -> Self {
                Self {
                    pins: Default::default(),
                    controller: Default::default(),
                    datapath: Datapath::new(clock),
                }
            }
        }

        impl Game for $game {
            fn pins(&mut self) -> &mut Pins {
                &mut self.pins
            }
        }

        impl Logic for $game {
            #[hdl_gen]
            fn update(&mut self) {
                Pins::link(&mut self.pins, &mut self.datapath.pins);
                self.controller.clock.next = self.pins.clock.val();
                self.controller.reset.next = self.datapath.reset.val();
                self.controller.roll.next = self.datapath.roll.val();
                self.controller.add.next = self.datapath.add.val();
                self.controller.pass.next = self.datapath.pass.val();
                self.controller.six.next = self.datapath.six.val();
                self.controller.fifteen.next = self.datapath.fifteen.val();
                self.controller.over.next = self.datapath.over.val();
                self.datapath.spin.next = self.controller.spin.val();
                self.datapath.count.next = self.controller.count.val();
                self.datapath.score.next = self.controller.score.val();
                self.datapath.win.next = self.controller.win.val();
                self.datapath.lose.next = self.controller.lose.val();
            }
        }
    };
}

fifteen!(FifteenMoore, MooreController);
fifteen!(FifteenMealy, MealyController);
