//! Makes random designs that mix widths, signs, ranges, selects, memories and resets.
//!
//! Nothing that is stored or tested is ever unknown, since a simulator would then take another
//! branch than a chip. Writes may go out of range anywhere; reads do so only on the way to `leds`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A range as it is declared.
#[derive(Clone, Copy)]
struct Range {
    low: i32,
    size: i32,
    ascends: bool,
}

impl Range {
    /// `size` places from `low` on, in this range's direction.
    fn part(self, low: i32, size: i32) -> String {
        let high = low + size - 1;
        if self.ascends { format!("[{low}:{high}]") } else { format!("[{high}:{low}]") }
    }

    fn declared(self) -> String {
        self.part(self.low, self.size)
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    bits: Range,
    /// The addresses of a memory.
    words: Option<Range>,
}

struct Generator {
    random: Xoshiro256PlusPlus,
    readable: Vec<Variable>,
    /// Whether an expression may be unknown.
    is_reckless: bool,
}

/// The body of a game.
pub fn body(seed: u64) -> String {
    let input = |name: &str, size| Variable {
        name: name.to_owned(),
        bits: Range { low: 0, size, ascends: false },
        words: None,
    };
    let readable =
        vec![input("switches", 8), input("buttons", 4), input("low", 4), input("high", 4)];
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    Generator { random, readable, is_reckless: false }.design()
}

impl Generator {
    fn below(&mut self, limit: i32) -> i32 {
        self.random.random_range(0..limit)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())].clone()
    }

    fn range(&mut self, sizes: &[i32], lows: &[i32]) -> Range {
        Range { size: self.pick(sizes), low: self.pick(lows), ascends: self.below(4) == 0 }
    }

    /// A variable, and its declaration from the sign on.
    fn variable(&mut self, name: String, is_memory: bool) -> (Variable, String) {
        let bits = self.range(&[1, 2, 3, 4, 5, 7, 8, 11], &[0, 0, 0, 1, 3]);
        let words = is_memory.then(|| self.range(&[2, 3, 4, 6], &[0, 0, 1, 5, -2]));
        let sign = self.pick(&["", "signed "]);
        let dimension = words.map(Range::declared).unwrap_or_default();
        let text = format!("{sign}{} {name} {dimension}", bits.declared());
        (Variable { name, bits, words }, text)
    }

    fn design(&mut self) -> String {
        let (mut text, mut stored) = ("integer i;\n".to_owned(), Vec::new());
        for index in 0..4 {
            let (variable, declared) = self.variable(format!("r{index}"), index == 3);
            let start = self.below(256);
            text += &match variable.words {
                None => format!("reg {declared}= {start};\n"),
                Some(Range { low, size, .. }) => format!(
                    "reg {declared};\ninitial for (i = {low}; i < {}; i = i + 1) r3[i] = i * {start};\n",
                    low + size
                ),
            };
            stored.push(variable);
        }
        self.readable.extend(stored.clone());
        for index in 0..2 {
            let (wire, declared) = self.variable(format!("w{index}"), false);
            text += &format!("wire {declared}= {};\n", self.expression(2));
            self.readable.push(wire);
        }
        let (logic, declared) = self.variable("c".to_owned(), false);
        let (first, then) = (self.expression(1), self.statement(&logic, "=", 2));
        // With `reset` among its inputs, it is sure to have run once before it is looked at.
        text += &format!("reg {declared};\nalways @* begin c = reset; c = {first}; {then} end\n");
        self.readable.push(logic);
        for variable in &stored {
            let update = self.statement(variable, "<=", 2);
            let clear = format!("if (reset) {} <= {}; else", variable.name, self.below(256));
            text += &match self.below(3) {
                0 if variable.words.is_none() => {
                    format!("always @(posedge clock or posedge reset) {clear} {update}\n")
                }
                1 if variable.words.is_none() => {
                    format!("always @(posedge clock) {clear} {update}\n")
                }
                _ => format!("always @(posedge clock) {update}\n"),
            };
        }
        let word = self.word(&stored[3]);
        self.is_reckless = true;
        let reckless = self.expression(2);
        text + &format!(
            "wire [15:0] all = r0 ^ r1 << 1 ^ r2 << 2 ^ {word} ^ w0 << 3 ^ w1 << 4 ^ c << 5 ^ switches;
             wire [7:0] reckless = {reckless};
             assign leds = &buttons[1:0] ? reckless : all[15:8] ^ all[7:0];"
        )
    }

    fn statement(&mut self, target: &Variable, sign: &str, depth: u32) -> String {
        let inner = |it: &mut Self| it.statement(target, sign, depth - 1);
        match if depth == 0 { 0 } else { self.below(6) } {
            0 | 1 => format!("{} {sign} {};", self.target(target), self.expression(2)),
            2 => format!("begin if ({}) {} end", self.expression(1), inner(self)),
            3 => format!("if ({}) {} else {}", self.expression(1), inner(self), inner(self)),
            4 => format!("begin {} {} end", inner(self), inner(self)),
            _ => {
                let (subject, first) = (self.operand(), self.number());
                // Icarus 11 extends a subject's sign even if a label has none, which 13 does not.
                let subject = if first.contains('s') { subject } else { format!("{{{subject}}}") };
                let second = self.pick(&match first.contains('s') {
                    true => ["2'sb1?", "3'sb?0?", "1, 2", "-1"],
                    false => ["2'b1?", "3'b?0?", "2'd1, 2'd2", "~32'd0"],
                });
                let [a, b, c] = [(); 3].map(|()| inner(self));
                format!("casez ({subject}) {first}: {a} {second}: {b} default: {c} endcase")
            }
        }
    }

    fn target(&mut self, variable: &Variable) -> String {
        let was_reckless = std::mem::replace(&mut self.is_reckless, true);
        let word = self.word(variable);
        // Icarus 11 fails on a write past the end of a memory's word.
        self.is_reckless = variable.words.is_none();
        let target = word + &self.select(variable.bits);
        self.is_reckless = was_reckless;
        target
    }

    /// An index that lies within `size` places from `low` on, unless it may be reckless.
    fn index(&mut self, low: i32, size: i32) -> String {
        let small = self.pick(&["low", "high", "buttons", "switches[2:0]", "buttons[3:2]"]);
        match self.below(3) {
            0 if self.is_reckless => small.to_owned(),
            1 if self.is_reckless => format!("$signed({small})"),
            _ if low < 0 => format!("$signed({{1'b0, {small}}}) % {size} + {low}"),
            _ => format!("{small} % {size} + {low}"),
        }
    }

    fn word(&mut self, variable: &Variable) -> String {
        // Icarus 11 lets an address wrap into a memory that does not start at zero.
        let was_reckless = self.is_reckless;
        self.is_reckless &= variable.words.is_some_and(|it| it.low == 0);
        let address = variable.words.map(|it| format!("[{}]", self.index(it.low, it.size)));
        self.is_reckless = was_reckless;
        variable.name.clone() + &address.unwrap_or_default()
    }

    fn select(&mut self, bits: Range) -> String {
        let size = 1 + self.below(bits.size);
        let starts = bits.size - size + 1;
        match self.below(8) {
            0 => {
                let low = bits.low + self.below(starts);
                bits.part(low, size)
            }
            1 => format!("[{}]", self.index(bits.low, bits.size)),
            2 => format!("[{} +: {size}]", self.index(bits.low, starts)),
            3 => format!("[{} -: {size}]", self.index(bits.low + size - 1, starts)),
            _ => String::new(),
        }
    }

    fn number(&mut self) -> String {
        let size = 1 + self.below(8);
        format!("{size}'{}d{}", self.pick(&["", "s"]), self.below(1 << size))
    }

    fn operand(&mut self) -> String {
        let variable = self.pick(&self.readable.clone());
        self.word(&variable) + &self.select(variable.bits)
    }

    fn expression(&mut self, depth: u32) -> String {
        let inner = |it: &mut Self| it.expression(depth - 1);
        match if depth == 0 { self.below(4) } else { 1 + self.below(15) } {
            0 => self.number(),
            1..4 => self.operand(),
            4 => format!("({}{})", self.pick(&["~", "-", "!", "&", "|", "^", "~^"]), inner(self)),
            5 => format!("{}({})", self.pick(&["$signed", "$unsigned"]), inner(self)),
            6 => format!("({} ? {} : {})", inner(self), inner(self), inner(self)),
            7 => format!("{{{}, {{2{{{}}}}}}}", inner(self), inner(self)),
            8 => {
                format!("({} {} {})", inner(self), self.pick(&["<<", ">>", ">>>"]), self.operand())
            }
            9 => {
                let signs = ["<", "<=", ">", ">=", "==", "!=", "&&", "||"];
                format!("({} {} {})", inner(self), self.pick(&signs), inner(self))
            }
            10 => {
                let (dividend, sign) = (self.operand(), self.pick(&["/", "%", "*"]));
                let odd = if self.is_reckless { "" } else { " | 2'sd1" };
                format!("{{{dividend} {sign} ({}{odd})}}", self.operand())
            }
            _ => format!(
                "({} {} {})",
                inner(self),
                self.pick(&["+", "-", "&", "|", "^", "~^"]),
                inner(self)
            ),
        }
    }
}
