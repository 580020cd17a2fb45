//! Makes random designs that a simulator runs without an error: every value is known, every index
//! is in range, and no divisor is zero.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Case, case};

const PROCESSES: usize = 3;

/// A signal or a variable.
#[derive(Clone)]
struct Object {
    name: String,
    kind: Kind,
    /// `<=` or `:=`.
    assignment: &'static str,
}

#[derive(Clone, Copy)]
enum Kind {
    Vector {
        signed: bool,
        width: usize,
    },
    Integer {
        low: i32,
        high: i32,
    },
    /// Of unsigned words.
    Array {
        low: i32,
        length: i32,
        width: usize,
    },
}

struct Generator {
    random: Xoshiro256PlusPlus,
    /// What an expression may read.
    visible: Vec<Object>,
    count: usize,
}

pub fn design(seed: u64) -> Case {
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut generator = Generator { random, visible: Vec::new(), count: 0 };
    let (mut declarations, mut statements) = (String::new(), String::new());
    for _ in 0..PROCESSES {
        let signals = [(); 2].map(|()| generator.object("<=", &mut declarations));
        statements += &generator.process(&signals);
    }
    let mut shown = Vec::new();
    for (index, object) in generator.visible.clone().iter().enumerate() {
        let bits = generator.bits_of(object);
        shown.push(format!("rotate_left(fold({bits}), {})", index % 8));
    }
    let architecture = format!(
        "function fold(v : unsigned) return unsigned is
           variable wide : unsigned(15 downto 0) := resize(v, 16);
         begin return wide(15 downto 8) xor wide(7 downto 0); end;
{declarations}begin\n{statements}leds <= std_logic_vector({});",
        shown.join("\n xor ")
    );
    case(&format!("seed {seed}"), "numeric_std", "", &architecture)
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn literal(&mut self, width: usize) -> String {
        format!("\"{}\"", String::from_iter((0..width).map(|_| self.pick(&['0', '1']))))
    }

    fn constant(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Vector { width, .. } => self.literal(width),
            Kind::Integer { low, high } => self.random.random_range(low..=high).to_string(),
            Kind::Array { length, width, .. } => {
                format!("({})", Vec::from_iter((0..length).map(|_| self.literal(width))).join(", "))
            }
        }
    }

    /// Declares a new signal or variable.
    fn object(&mut self, assignment: &'static str, declarations: &mut String) -> Object {
        self.count += 1;
        let (name, width) = (format!("o{}", self.count), 2 + self.below(8));
        let (low, length) = (self.random.random_range(-6..4), self.random.random_range(2..7));
        let range = |ascends, low: i32, high: i32| match ascends {
            true => format!("{low} to {high}"),
            false => format!("{high} downto {low}"),
        };
        let ascends = self.below(2) == 0;
        let (kind, subtype) = match self.below(6) {
            0 => {
                let high = low + 5 * length;
                (
                    Kind::Integer { low, high },
                    format!("integer range {}", range(ascends, low, high)),
                )
            }
            1 | 2 => {
                let indices = range(ascends, low, low + length - 1);
                *declarations += &format!(
                    "type {name}_t is array ({indices}) of unsigned({} downto 0);\n",
                    width - 1
                );
                (Kind::Array { low, length, width }, format!("{name}_t"))
            }
            choice => {
                let signed = choice == 3;
                (
                    Kind::Vector { signed, width },
                    format!("{}({} downto 0)", mark(signed), width - 1),
                )
            }
        };
        let class = if assignment == "<=" { "signal" } else { "variable" };
        let start = match kind {
            Kind::Integer { .. } if self.below(2) == 0 => String::new(),
            _ => format!(" := {}", self.constant(kind)),
        };
        *declarations += &format!("{class} {name} : {subtype}{start};\n");
        Object { name, kind, assignment }
    }

    /// A process that drives `signals`, which later processes may then read.
    fn process(&mut self, signals: &[Object]) -> String {
        let (mut declarations, before) = (String::new(), self.visible.len());
        let variable = self.object(":=", &mut declarations);
        let targets = [signals, std::slice::from_ref(&variable)].concat();
        let text = if self.below(4) == 0 {
            let defaults = String::from_iter(targets.iter().map(|it| self.assign_whole(it)));
            self.visible.push(variable);
            format!(
                "process (all)\n{declarations}begin\n{defaults}{}",
                self.statements(&targets, 2)
            )
        } else {
            self.visible.extend(targets.iter().cloned());
            let edge = self.pick(&[
                "rising_edge(clock)",
                "clock'event and clock = '1'",
                "falling_edge(clock)",
            ]);
            let (body, reset) = (self.statements(&targets, 2), self.pick(&targets));
            let reset =
                format!("{} {} {};", reset.name, reset.assignment, self.constant(reset.kind));
            let text = match self.below(4) {
                0 => format!("if reset = '1' then {reset} elsif {edge} then\n{body}end if;\n"),
                1 => {
                    format!("if {edge} then\n{body}end if;\nif reset = '1' then {reset} end if;\n")
                }
                2 => format!("if {edge} then\n{body}if reset = '1' then {reset} end if; end if;\n"),
                _ => format!("if {edge} and buttons(3) = '0' then\n{body}end if;\n"),
            };
            format!("process (clock, reset)\n{declarations}begin\n{text}")
        };
        self.visible.truncate(before);
        self.visible.extend(signals.iter().cloned());
        text + "end process;\n"
    }

    fn statements(&mut self, targets: &[Object], depth: usize) -> String {
        (0..depth.max(1)).map(|_| self.statement(targets, depth)).collect()
    }

    fn statement(&mut self, targets: &[Object], depth: usize) -> String {
        let inner = |this: &mut Self| this.statements(targets, depth - 1);
        match self.below(if depth == 0 { 1 } else { 7 }) {
            1 => format!("if {} then\n{}end if;\n", self.condition(1), inner(self)),
            2 => format!(
                "if {} then\n{}else\n{}end if;\n",
                self.condition(1),
                inner(self),
                inner(self)
            ),
            3 => {
                let (subject, first) = (self.integer(0, 4), inner(self));
                format!(
                    "case {subject} is\nwhen 0 | 3 =>\n{first}when 1 to 2 =>\n{}when others => null;\nend case;\n",
                    inner(self)
                )
            }
            4 => format!(
                "for i in 0 to 1 loop\nexit when switches(i) = '1';\n{}end loop;\n",
                self.statements(targets, 0)
            ),
            _ => {
                let target = self.pick(targets);
                self.assign(&target)
            }
        }
    }

    fn assign_whole(&mut self, Object { name, kind, assignment }: &Object) -> String {
        let value = match *kind {
            // Only signals get constants: GHDL 2 cannot work out every operator on one.
            _ if *assignment == "<=" && self.below(3) == 0 => self.constant(*kind),
            Kind::Vector { signed, width } => self.vector(signed, width, 2),
            Kind::Integer { low, high } => self.integer(low, high),
            Kind::Array { width, .. } => format!("(others => {})", self.vector(false, width, 1)),
        };
        format!("{name} {assignment} {value};\n")
    }

    fn assign(&mut self, target: &Object) -> String {
        let (mut name, signed, width) = match target.kind {
            Kind::Integer { .. } => return self.assign_whole(target),
            Kind::Vector { signed, width } => (target.name.clone(), signed, width),
            Kind::Array { width, .. } => (self.element(target), false, width),
        };
        let value = match self.below(6) {
            0 => {
                name += &format!("({})", self.integer(0, width as i32 - 1));
                format!("switches({})", self.below(8))
            }
            1 => {
                let low = self.below(width);
                let high = low + self.below(width - low);
                name += &format!("({high} downto {low})");
                self.vector(signed, high - low + 1, 1)
            }
            _ => self.vector(signed, width, 2),
        };
        format!("{name} {} {value};\n", target.assignment)
    }

    /// A word of `array`.
    fn element(&mut self, array: &Object) -> String {
        let Kind::Array { low, length, .. } = array.kind else { unreachable!() };
        let index = match self.below(8) {
            0 => self.constant(Kind::Integer { low, high: low + length - 1 }),
            _ => {
                // A sum of switches reaches every word, and goes no further.
                let switch = |at| format!("to_integer(unsigned(switches({at} downto {at})))");
                let terms = Vec::from_iter((1..length).map(|_| switch(self.below(8))));
                format!("{} + ({low})", terms.join(" + "))
            }
        };
        format!("{}({index})", array.name)
    }

    /// An `unsigned` that shows `object`, or a word of it.
    fn bits_of(&mut self, object: &Object) -> String {
        match object.kind {
            Kind::Vector { .. } => format!("unsigned({})", object.name),
            Kind::Integer { .. } => format!("unsigned(to_signed({}, 7))", object.name),
            Kind::Array { .. } => self.element(object),
        }
    }

    /// An integer within the bounds.
    fn integer(&mut self, low: i32, high: i32) -> String {
        let (signed, width) = (self.below(2) == 0, 2 + self.below(4));
        let operand = format!("to_integer({})", self.vector(signed, width, 0));
        let operator = self.pick(&["+", "-", "*", "/", "rem", "+"]);
        format!(
            "({operand} {operator} ({})) mod {} + ({low})",
            self.pick(&[-3, 1, 2, 5]),
            high - low + 1
        )
    }

    fn condition(&mut self, depth: usize) -> String {
        let relation = self.pick(&["=", "/=", "<", "<=", ">", ">="]);
        let (signed, width, other) = (self.below(2) == 0, 2 + self.below(4), 2 + self.below(4));
        let left = self.vector(signed, width, depth);
        match self.below(5) {
            0 => format!("buttons({}) = '{}'", self.below(4), self.below(2)),
            1 => format!("{left} {relation} {}", self.vector(signed, other, depth)),
            2 => format!(
                "{left} {relation} ({})",
                self.below(24) as i32 - if signed { 12 } else { 0 }
            ),
            3 => format!("to_integer({}) {relation} {left}", self.vector(false, other, 0)),
            _ if depth == 0 => format!("{left} {relation} 1"),
            _ => format!(
                "({}) {} ({})",
                self.condition(0),
                self.pick(&["and", "or", "xor", "nand"]),
                self.condition(0)
            ),
        }
    }

    /// A vector of exactly `width` bits.
    fn vector(&mut self, signed: bool, width: usize, depth: usize) -> String {
        let mark = mark(signed);
        if depth == 0 {
            let bits = match self.below(3) {
                0 | 1 if !self.visible.is_empty() => {
                    let object = self.pick(&self.visible.clone());
                    self.bits_of(&object)
                }
                _ => format!("switches(7 downto {})", self.below(6)),
            };
            return format!("resize({mark}({bits}), {width})");
        }
        let (a_width, b_width) = (2 + self.below(7), 2 + self.below(4));
        let (a, b) =
            (self.vector(signed, a_width, depth - 1), self.vector(signed, b_width, depth - 1));
        let (small, amount) = (1 + self.below(12), self.vector(false, 3, 0));
        let value = match self.below(13) {
            0 | 1 => format!("{a} {} {b}", self.pick(&["+", "-", "+", "-", "*", "&"])),
            2 => format!("{a} {} {small}", self.pick(&["+", "-", "*", "/", "mod", "rem"])),
            3 => format!("{small} {} {a}", self.pick(&["+", "-", "*"])),
            4 => format!(
                "{a} {} ({b} or {mark}'(\"{:0b_width$b}\"))",
                self.pick(&["/", "mod", "rem"]),
                1
            ),
            5 => format!(
                "{a} {} resize({b}, {a_width})",
                self.pick(&["and", "or", "xor", "nand", "nor", "xnor"])
            ),
            6 => format!("{} {a}", self.pick(if signed { &["not", "-", "abs"] } else { &["not"] })),
            7 => {
                format!("{}({a}, to_integer({amount}))", self.pick(&["shift_left", "shift_right"]))
            }
            8 => format!(
                "{mark}({}(unsigned({a}), to_integer({amount})))",
                self.pick(&["rotate_left", "rotate_right"])
            ),
            9 => format!("{a} {} (to_integer({amount}) - 2)", self.pick(&["sll", "srl"])),
            10 => format!("{}({a}, {b})", self.pick(&["minimum", "maximum"])),
            11 => {
                format!("to_{mark}({}, {a_width})", self.integer(if signed { -9 } else { 0 }, 20))
            }
            _ => format!("{a} xor {mark}'({})", self.literal(a_width)),
        };
        format!("resize({value}, {width})")
    }
}

fn mark(signed: bool) -> &'static str {
    if signed { "signed" } else { "unsigned" }
}
