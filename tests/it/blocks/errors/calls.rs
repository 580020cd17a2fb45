use gatecade::prelude::*;

fn bits_reversed(value: Bits<8>) -> Bits<8> {
    value.to_u8().reverse_bits().to_bits()
}

#[derive(LogicBlock, Default)]
struct Mine {
    given: Signal<In, Bits<8>>,
    shown: Signal<Out, Bits<8>>,
}

impl Mine {
    fn peek(&self) -> Bits<8> {
        self.given.val()
    }

    fn halved(value: Bits<8>) -> Bits<8> {
        value >> 1
    }
}

impl Logic for Mine {
    #[hdl_gen]
    fn update(&mut self) {
        self.shown.next = bits_reversed(self.given.val());
        self.shown.next = self.peek();
        self.shown.next = Self::halved(self.given.val());
        self.shown.next = self.given.val().index().isqrt().to_bits();
    }
}

#[derive(LogicBlock)]
struct Outer {
    is_idle: Signal<Out, Bit>,
    inner: Mine,
}

impl Mine {
    fn is_empty(&self) -> bool {
        self.given.val() == 0
    }

    fn from(value: Bits<8>) -> Bits<8> {
        !value
    }
}

impl Logic for Outer {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_idle.next = self.inner.is_empty();
        self.inner.given.next = Mine::from(self.inner.shown.val());
    }
}

trait Limited {
    fn max(self, other: Self) -> Self;
}

impl Limited for Signed<8> {
    #[hdl_gen]
    fn max(self, _: Self) -> Self {
        self
    }
}

#[hdl_gen]
fn larger(a: Signed<8>, b: Signed<8>) -> Signed<8> {
    a.max(b)
}

fn main() {}
