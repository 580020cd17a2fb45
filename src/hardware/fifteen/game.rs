/// Wires a controller to the [`Datapath`](super::Datapath), and gives the function that builds
/// the whole game for a clock rate and a variant. [`fifteen!`] is its public face.
///
/// It is a macro because rust-hdl reaches ports as fields, which a type parameter cannot offer.
#[doc(hidden)]
#[macro_export]
macro_rules! fifteen_around {
    ($controller:ty) => {{
        // Named out here, where the names that come in below cannot hide it.
        type TheController = $controller;
        {
            use $crate::hardware::{Datapath, Frequency, Game, Pins, Variant};
            use $crate::rust_hdl::prelude::*;

            /// Fifteen: a controller, and the datapath that it runs.
            #[derive(LogicBlock)]
            struct Fifteen {
                pins: Pins,
                controller: TheController,
                datapath: Datapath,
            }

            impl Game for Fifteen {
                fn pins(&mut self) -> &mut Pins {
                    &mut self.pins
                }
            }

            impl Logic for Fifteen {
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

            |clock: Frequency, variant: Variant| Fifteen {
                pins: Pins::default(),
                controller: TheController::default(),
                datapath: Datapath::new(clock, variant),
            }
        }
    }};
}
