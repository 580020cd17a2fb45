use gatecade::prelude::*;

macro_rules! doubled {
    ($value:expr) => {
        $value + $value
    };
}

#[derive(LogicBlock, Default)]
struct Mine {
    clock: Signal<In, Clock>,
    given: Signal<In, Bits<8>>,
    shown: Signal<Out, Bits<8>>,
    _count: u64,
}

impl Mine {
    #[hdl_gen]
    fn loops_for_as_long_as_it_takes(&mut self) {
        while self.shown.val().any() {
            self.shown.next = self.shown.val() >> 1;
        }
    }

    #[hdl_gen]
    fn keeps_state_in_rust(&mut self) {
        self._count += 1;
    }

    #[hdl_gen]
    fn waits_for_an_edge(&mut self) {
        if self.clock.pos_edge() {
            self.shown.next = self.given.val();
        }
    }

    #[hdl_gen]
    fn looks_inside_a_signal(&mut self) {
        self.shown.next = bits::<8>(0).replace_bit(0, self.given.changed);
    }

    #[hdl_gen]
    fn calls_for_an_effect(&mut self) {
        std::thread::yield_now();
    }

    #[hdl_gen]
    fn hides_a_signal_in_a_macro(&mut self) {
        self.shown.next = doubled!(self.given.val());
    }

    #[hdl_gen]
    fn makes_a_closure(&mut self) {
        let read = || self.given.val();
        self.shown.next = read();
    }

    #[hdl_gen]
    fn returns_from_a_closure(&self) -> bool {
        (0..8).any(|at| return self.given.val().get_bit(at))
    }

    #[hdl_gen]
    fn acts_in_an_assertion(&mut self) {
        assert!(self.returns_from_a_closure());
    }

    #[hdl_gen]
    fn wraps_a_signal(&mut self) {
        let _maybe = Some(self.given.val());
    }

    #[hdl_gen]
    fn loops_to_a_signal(&mut self) {
        for _ in 0..self.given.val().index() {
            self.shown.next = self.shown.val() + 1;
        }
    }
}

#[hdl_gen]
fn changes_its_argument(value: &mut Bits<8>) {
    *value = !*value;
}

impl Logic for Mine {
    fn update(&mut self) {}
}

fn main() {}
