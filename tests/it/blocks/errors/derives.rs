use gatecade::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Numbered {
    Idle = 1,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Padded {
    _spare: Bits<4>,
}

#[derive(LogicBlock)]
struct Unnamed(Signal<In, Bit>);

fn main() {}
