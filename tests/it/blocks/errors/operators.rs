use gatecade::prelude::*;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Point {
    x: Bits<4>,
    y: Bits<4>,
}

impl std::ops::Not for Point {
    type Output = bool;

    fn not(self) -> bool {
        self.x == 0
    }
}

impl From<Bits<4>> for Point {
    fn from(x: Bits<4>) -> Self {
        Self { x, y: x }
    }
}

#[hdl_gen]
fn with_an_operator_of_its_own(point: Point) -> bool {
    !point
}

#[hdl_gen]
fn in_order(first: Point, second: Point) -> bool {
    first < second
}

#[hdl_gen]
fn converted(x: Bits<4>) -> Point {
    x.into()
}

#[hdl_gen]
fn as_text(_: bool) -> char {
    'x'
}

fn main() {}
