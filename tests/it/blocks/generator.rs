//! Writes random blocks as Rust source, with everything that `hdl_gen` takes. None of them panics.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const WIDTHS: [usize; 5] = [1, 3, 8, 13, 70];
const INTEGERS: [&str; 5] = ["usize", "u8", "u32", "i16", "i64"];

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bool,
    Bits(usize),
    Signed(usize),
    Integer(&'static str),
    Mode,
    Packet,
    Bytes,
}

use Type::{Bits, Bool, Bytes, Integer, Mode, Packet, Signed};

/// The block's signals, as `frame.rs` declares them: what to read, and what to assign.
const SIGNALS: [(Type, &str, &str); 10] = [
    (Bool, "flag", "is_set"),
    (Bits(3), "few", "few_out"),
    (Bits(8), "byte", "byte_out"),
    (Bits(8), "kept.q", "kept.d"),
    (Bits(13), "word", "word_out"),
    (Bits(70), "long", "long_out"),
    (Signed(8), "level", "level_out"),
    (Mode, "mode", "mode_out"),
    (Mode, "state.q", "state.d"),
    (Packet, "packet", "packet_out"),
];

impl Type {
    fn name(self) -> String {
        match self {
            Bool => "bool".into(),
            Bits(width) => format!("Bits<{width}>"),
            Signed(width) => format!("Signed<{width}>"),
            Integer(name) => name.into(),
            Mode => "Mode".into(),
            Packet => "Packet".into(),
            Bytes => "[Bits<8>; 3]".into(),
        }
    }
}

pub struct Generator {
    random: Xoshiro256PlusPlus,
    /// Each variable in scope, and whether it is `mut`.
    variables: Vec<(String, Type, bool)>,
    /// Each function so far: its parameters and its result.
    functions: Vec<([Type; 2], Type)>,
    /// What `return` takes. An `update` has none, and is the only one to reach signals.
    result: Option<Type>,
    loops: usize,
}

/// A module `seed_N` with some functions and the block `Random`.
pub fn module(seed: u64) -> String {
    let random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut it =
        Generator { random, variables: Vec::new(), functions: Vec::new(), result: None, loops: 0 };
    let functions: String = (0..2).map(|index| it.function(index)).collect();
    (it.result, it.variables) = (None, Vec::new());
    let mut body = String::new();
    for (ty, _, target) in SIGNALS {
        body += &format!("self.{target}.next = {};\n", it.value(ty, 1));
    }
    body += &it.statements(8, 3);
    // What the variables have come to would otherwise go unseen.
    for (name, ty, _) in it.variables.clone() {
        let seen = it.as_bits(&name, ty);
        body += &format!("self.long_out.next = (self.long_out.val() << 3) ^ {seen};\n");
    }
    format!(
        "mod seed_{seed} {{\nuse super::*;\n{functions}block!();\nimpl Logic for Random {{\n#[hdl_gen]\n\
         fn update(&mut self) {{\nclock!(self, clock, kept, state);\n\
         for cell in &mut self.cells {{ cell.clock.next = self.clock.val(); cell.d.next = cell.q.val(); }}\n\
         self.cells_out.next = self.cells.iter().fold(bits::<8>(0), |all, cell| (all << 1) ^ cell.q.val());\n\
         self.kept_out.next = self.kept.q.val() + self.state.q.val() as u64;\n{body}}}\n}}\n}}\n"
    )
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn any_type(&mut self) -> Type {
        let (width, integer) = (self.pick(&WIDTHS), self.pick(&INTEGERS));
        let signed = Signed(self.pick(&[8, 13]));
        self.pick(&[
            Bool,
            Bits(width),
            Bits(8),
            signed,
            Integer(integer),
            Integer(integer),
            Mode,
            Packet,
            Bytes,
        ])
    }

    /// Declares a variable. Few names are used, so that they often shadow each other.
    fn declare(&mut self, ty: Type, is_mutable: bool) -> String {
        let name = self.pick(&["a", "b", "c", "byte", "state", "wire"]).to_owned();
        self.variables.retain(|variable| variable.0 != name);
        self.variables.push((name.clone(), ty, is_mutable));
        name
    }

    fn scoped(&mut self, inner: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.variables.clone();
        let text = inner(self);
        self.variables = outer;
        text
    }

    fn function(&mut self, index: usize) -> String {
        let (parameters, result) = ([self.any_type(), self.any_type()], self.any_type());
        self.variables =
            vec![("x".into(), parameters[0], true), ("y".into(), parameters[1], false)];
        self.result = Some(result);
        let body = self.statements(3, 2) + &self.value(result, 2);
        self.functions.push((parameters, result));
        let ([x, y], result) = (parameters.map(Type::name), result.name());
        format!("#[hdl_gen]\nfn function_{index}(mut x: {x}, y: {y}) -> {result} {{\n{body}\n}}\n")
    }

    fn statements(&mut self, count: usize, depth: u32) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn block(&mut self, depth: u32) -> String {
        self.scoped(|it| {
            let count = 1 + it.below(2);
            let statements = it.statements(count, depth);
            let exit = match (it.below(8), it.result) {
                (0, None) => "return;".into(),
                (0, Some(result)) => format!("return {};", it.value(result, 1)),
                (1..=3, _) if it.loops > 0 => {
                    format!("{} 'loop_{};", it.pick(&["break", "continue"]), it.below(it.loops))
                }
                _ => String::new(),
            };
            format!("{{\n{statements}{exit}}}")
        })
    }

    fn statement(&mut self, depth: u32) -> String {
        let (ty, inner) = (self.any_type(), depth.saturating_sub(1));
        match self.below(if depth == 0 { 6 } else { 11 }) {
            0 | 1 => {
                let (value, is_mutable) = (self.value(ty, 2), self.below(3) > 0);
                let name = self.declare(ty, is_mutable);
                format!(
                    "let {} {name}: {} = {value};",
                    if is_mutable { "mut" } else { "" },
                    ty.name()
                )
            }
            2 => {
                let (pair, name) = (
                    format!("({}, {})", self.value(ty, 1), self.value(Bool, 1)),
                    self.declare(ty, true),
                );
                format!("let (mut {name}, _) = {pair};")
            }
            3..=5 => self.assignment(),
            6 => format!(
                "if {} {} else {}",
                self.value(Bool, 2),
                self.block(inner),
                self.block(inner)
            ),
            7 => format!("if {} {}", self.value(Bool, 1), self.block(inner)),
            8 => self.choice(1, &mut |it| it.block(inner)),
            9 => format!(
                "#[cfg({})] if {} {}",
                self.pick(&["any()", "all()"]),
                self.value(Bool, 1),
                self.block(inner)
            ),
            _ => self.scoped(|it| {
                let (items, ty) = it.pick(&[
                    ("0..=2_usize", Integer("usize")),
                    ("(1..LIMIT).rev().step_by(2)", Integer("usize")),
                    ("TABLE.into_iter().filter(|entry| entry % 2 == 1).take(2)", Integer("u8")),
                    ("[Mode::Halt, Mode::Run]", Mode),
                    ("", Bits(8)),
                ]);
                let items = if items.is_empty() { it.value(Bytes, 1) } else { items.into() };
                let (name, label) = (it.declare(ty, false), it.loops);
                it.loops += 1;
                let body =
                    it.statements(2, inner) + &format!("if {} {}", it.value(Bool, 1), it.block(0));
                it.loops -= 1;
                format!("'loop_{label}: for {name} in {items} {{\n{body}}}")
            }),
        }
    }

    fn assignment(&mut self) -> String {
        let mutable = self.variables.iter().filter(|it| it.2).map(|it| (it.0.clone(), it.1));
        let mut targets = Vec::from_iter(mutable.clone().chain(mutable));
        if self.result.is_none() {
            targets.extend(SIGNALS.map(|(ty, _, target)| (format!("self.{target}.next"), ty)));
            targets.push((format!("self.cells[{}].d.next", self.index(3, 1)), Bits(8)));
        }
        if targets.is_empty() {
            return String::new();
        }
        match (self.pick(&targets), self.below(2)) {
            ((target, Packet), 0) => format!("{target}.data = {};", self.value(Bits(8), 2)),
            ((target, Bytes), 0) => {
                format!("{target}[{}] = {};", self.index(3, 1), self.value(Bits(8), 2))
            }
            ((target, Bits(8 | 13)), 0) => {
                format!(
                    "{{ let new = ({}, {}); {target}.set_bits(new.0, new.1); }}",
                    self.index(6, 1),
                    self.value(Bits(3), 1)
                )
            }
            ((target, ty @ Integer(_)), 0) => {
                format!("{target} {}= {};", self.pick(&["+", "-", "^", "*"]), self.value(ty, 2))
            }
            ((target, ty), _) => format!("{target} = {};", self.value(ty, 3)),
        }
    }

    /// A `match`, whose arms `arm` writes.
    fn choice(&mut self, depth: u32, arm: &mut dyn FnMut(&mut Self) -> String) -> String {
        let unsigned =
            ["0", "1 | 6", "2..=4", "LIMIT", "n @ 3..", "n @ (1 | 2 | 7)", "..40", "100..=200"];
        let (subject, patterns, bound) = match self.below(6) {
            0 => (
                self.value(Mode, depth),
                vec!["Mode::Run", "Mode::Idle | Mode::Halt", "n @ Mode::Wait", "FIRST"],
                Mode,
            ),
            1 => (
                self.value(Integer("i16"), depth),
                vec!["-1", "..=-3", "n @ -4..9", "0 | 1"],
                Integer("i16"),
            ),
            2 => {
                let pair = format!("({}, {})", self.value(Bool, depth), self.value(Mode, depth));
                (
                    pair,
                    vec![
                        "(true, Mode::Run)",
                        "(false, n)",
                        "(_, Mode::Idle | Mode::Wait)",
                        "(true, n @ FIRST) | (false, n)",
                    ],
                    Mode,
                )
            }
            3 => (
                self.value(Packet, depth),
                vec!["Packet { valid: true, mode: n, .. }", "Packet { mode: Mode::Run, .. }"],
                Mode,
            ),
            _ => (self.value(Integer("usize"), depth), unsigned.into(), Integer("usize")),
        };
        let mut arms = String::new();
        for _ in 0..1 + self.below(4) {
            let pattern = self.pick(&patterns);
            arms += &self.scoped(|it| {
                if pattern.split(|c: char| !c.is_alphabetic()).any(|word| word == "n") {
                    it.variables.retain(|variable| variable.0 != "n");
                    it.variables.push(("n".into(), bound, false));
                }
                let guard = if it.below(3) == 0 {
                    format!(" if {}", it.value(Bool, 1))
                } else {
                    String::new()
                };
                format!(
                    "{}{pattern}{guard} => {},\n",
                    it.pick(&["", "", "", "", "#[cfg(any())] "]),
                    arm(it)
                )
            });
        }
        format!("match {subject} {{\n{arms}_ => {},\n}}", arm(self))
    }

    /// A `usize` below `limit`.
    fn index(&mut self, limit: usize, depth: u32) -> String {
        format!("({} % {limit})", self.value(Integer("usize"), depth))
    }

    /// A `Bits<70>` that shows `value`.
    fn as_bits(&mut self, value: &str, ty: Type) -> String {
        match ty {
            Bool | Integer(_) | Mode => format!("({value} as u64).to_bits::<70>()"),
            Bits(width) => format!("bit_cast::<70, {width}>({value})"),
            Signed(width) => format!("unsigned_cast(signed_bit_cast::<70, {width}>({value}))"),
            Packet => format!("bit_cast::<70, 12>({value}.into())"),
            Bytes => format!("bit_cast::<70, 8>({value}[0] + ({value}[1] ^ {value}[2]))"),
        }
    }

    fn leaf(&mut self, ty: Type) -> String {
        let mut sources =
            Vec::from_iter(self.variables.iter().filter(|it| it.1 == ty).map(|it| it.0.clone()));
        let signals = SIGNALS.iter().filter(|it| it.0 == ty && self.result.is_none());
        sources.extend(signals.map(|it| format!("self.{}.val()", it.1)));
        if !sources.is_empty() && self.below(8) > 0 {
            return self.pick(&sources);
        }
        let others = self.variables.iter().map(|it| (it.0.clone(), it.1));
        let signals = SIGNALS.iter().filter(|_| self.result.is_none());
        let others =
            Vec::from_iter(others.chain(signals.map(|it| (format!("self.{}.val()", it.1), it.0))));
        let (number, (other, of_other)) = (self.pick(&[0, 1, 2, 7, 100, 127]), self.pick(&others));
        let bits = self.as_bits(&other, of_other);
        match (ty, self.below(4) > 0) {
            (Bool, true) => format!("{bits}.get_bit({})", self.below(3)),
            (Bool, false) => (number < 2).to_string(),
            (Bits(width), true) => format!("bit_cast::<{width}, 70>({bits})"),
            (Bits(width), false) => format!("bits::<{width}>({})", number % (1 << width.min(9))),
            (Signed(width), true) => format!("signed_cast(bit_cast::<{width}, 70>({bits}))"),
            (Signed(width), false) => {
                format!("signed::<{width}>({}{number})", self.pick(&["", "-"]))
            }
            (Integer(name), true) => {
                format!("(bit_cast::<{}, 70>({bits}).index() as {name})", self.pick(&[3, 8, 13]))
            }
            (Integer(name), false) => format!("{number}_{name}"),
            (Mode, true) => format!("MODES[bit_cast::<3, 70>({bits}).index() % 5]"),
            (Mode, false) => self.pick(&["Mode::Run", "FIRST", "Mode::Halt"]).into(),
            (Packet, _) => format!(
                "(Packet {{ data: {}, valid: {}, ..Packet::default() }})",
                self.leaf(Bits(8)),
                self.leaf(Bool)
            ),
            (Bytes, true) => {
                format!("[{}, {}, {}]", self.leaf(Bits(8)), self.leaf(Bits(8)), self.leaf(Bits(8)))
            }
            (Bytes, false) => format!("[{}; 3]", self.leaf(Bits(8))),
        }
    }

    fn value(&mut self, ty: Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let function = self.functions.iter().position(|function| function.1 == ty);
        match (self.below(14), function, ty) {
            (0, ..) => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.value(Bool, depth),
                self.value(ty, depth),
                self.value(ty, depth)
            ),
            (1, ..) => format!("({})", self.choice(depth, &mut |it| it.value(ty, depth))),
            (2..=4, Some(index), _) => {
                let [x, y] = self.functions[index].0.map(|parameter| self.value(parameter, depth));
                format!("function_{index}({x}, {y})")
            }
            (_, _, Bool) => self.test(depth),
            (_, _, Bits(width)) => self.bits(width, depth),
            (_, _, Integer(name)) => self.integer(name, depth),
            (5 | 6, _, Signed(width)) => {
                let from = self.pick(&[8, 13]);
                format!("signed_bit_cast::<{width}, {from}>({})", self.value(Signed(from), depth))
            }
            (7, _, Signed(_)) => format!("(-{})", self.value(ty, depth)),
            (8, _, Signed(width)) => {
                let [a, b] = [0, 1]
                    .map(|_| format!("signed_bit_cast::<16, 8>({})", self.value(Signed(8), depth)));
                format!("({a} * {b}).get_bits::<{width}>({})", self.below(16))
            }
            (_, _, Signed(_)) => format!(
                "({} {} {})",
                self.value(ty, depth),
                self.pick(&["+", "-"]),
                self.value(ty, depth)
            ),
            (5..=8, _, Mode) => format!("{}.following()", self.value(Mode, depth)),
            (9, _, Mode) => format!("{}.mode", self.value(Packet, depth)),
            (5..=8, _, Packet) => format!(
                "(Packet {{ mode: {}, ..{} }})",
                self.value(Mode, depth),
                self.value(Packet, depth)
            ),
            _ => self.leaf(ty),
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let (ty, width) = (self.any_type(), self.pick(&WIDTHS));
        match self.below(8) {
            0 => format!(
                "({} {} {})",
                self.value(Bool, depth),
                self.pick(&["&&", "||", "^", "&"]),
                self.value(Bool, depth)
            ),
            1 => format!("(!{})", self.value(Bool, depth)),
            2 => format!(
                "{}.{}()",
                self.value(Bits(width), depth),
                self.pick(&["any", "all", "xor"])
            ),
            3 => {
                format!("{}.get_bit({})", self.value(Bits(width), depth), self.index(width, depth))
            }
            4 => format!("matches!({}, Mode::Run | Mode::Halt)", self.value(Mode, depth)),
            _ => {
                let symbols: &[_] = if matches!(ty, Packet | Bytes) {
                    &["==", "!="]
                } else {
                    &["==", "!=", "<", "<=", ">", ">="]
                };
                format!(
                    "({} {} {})",
                    self.value(ty, depth),
                    self.pick(symbols),
                    self.value(ty, depth)
                )
            }
        }
    }

    fn bits(&mut self, width: usize, depth: u32) -> String {
        let (a, other) = (self.value(Bits(width), depth), self.pick(&WIDTHS));
        match (self.below(13), width) {
            (0, _) => format!("(!{a})"),
            (1, _) => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.value(Bits(3), depth)),
            (2, _) => {
                format!("({a} {} {})", self.pick(&["<<", ">>", "+", "^"]), self.below(width + 1))
            }
            (3, _) => format!("bit_cast::<{width}, {other}>({})", self.value(Bits(other), depth)),
            (4, _) => format!(
                "{a}.replace_bit({}, {})",
                self.index(width, depth),
                self.value(Bool, depth)
            ),
            (5, _) => format!("rotated::<{width}>({a}, {})", self.below(3)),
            (6, ..=8) => format!(
                "{}.get_bits::<{width}>({})",
                self.value(Bits(13), depth),
                self.index(6, depth)
            ),
            (7, 8) => format!("{}[{}]", self.value(Bytes, depth), self.index(3, depth)),
            (8, 8) if self.result.is_none() => {
                format!("self.cells[{}].q.val()", self.index(3, depth))
            }
            (9, 8) => format!("{}.to_bits::<8>()", self.value(Integer("u8"), depth)),
            (10, _) => {
                format!("{a}.{}({})", self.pick(&["min", "max"]), self.value(Bits(width), depth))
            }
            _ => format!(
                "({a} {} {})",
                self.pick(&["+", "-", "&", "|", "^"]),
                self.value(Bits(width), depth)
            ),
        }
    }

    fn integer(&mut self, name: &'static str, depth: u32) -> String {
        let (a, b) = (self.value(Integer(name), depth), self.value(Integer(name), depth));
        let other = self.pick(&INTEGERS);
        match self.below(13) {
            0 => format!("(!{a})"),
            1 => format!("({} as {name})", self.value(Integer(other), depth)),
            2 => format!("({a} {} ({b} & 63 | 1))", self.pick(&["/", "%"])),
            3 if name.starts_with('i') => {
                format!("({a} {} {})", self.pick(&["/", "%", "*"]), self.pick(&[-3, 4, -8]))
            }
            3 => format!("({a} {} {})", self.pick(&["/", "%", "*"]), self.pick(&[3, 4, 10])),
            4 => format!("({a} {} ({b} & 7))", self.pick(&["<<", ">>"])),
            5 => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.below(8)),
            6 => format!(
                "{a}.{}({b})",
                self.pick(&["min", "max", "saturating_add", "saturating_sub", "wrapping_mul"])
            ),
            7 => {
                let methods = [
                    "count_ones",
                    "leading_zeros",
                    "trailing_zeros",
                    "reverse_bits",
                    "swap_bytes",
                    "wrapping_neg",
                ];
                format!("({a}.{}() as {name})", self.pick(&methods))
            }
            8 => format!(
                "({a}.{}({b} as _) as {name})",
                self.pick(&["abs_diff", "rotate_left", "rotate_right"])
            ),
            9 => format!("(TABLE[{}] as {name})", self.index(14, depth)),
            _ => format!("({a} {} {b})", self.pick(&["+", "+", "-", "-", "*", "&", "|", "^"])),
        }
    }
}
