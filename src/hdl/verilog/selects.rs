//! Makes indices mean in yosys what they do in a simulator, where they are signed or out of range.

use std::ops::Range;

use super::declarations::{Declaration, Declarations, Sort};
use super::memories::is_readmem;
use super::syntax::{
    Edits, assignments, closing, find, find_outside_choice, is_at, quote, selects, statement_end,
};
use super::token::{Kind, Token};

/// The width of a select, as an expression.
pub fn width(near: &Token, select: &[Token]) -> Vec<Token> {
    let middle = find_outside_choice(select, 0, ": +: -:");
    let (left, right) = (&select[..middle], select.get(middle + 1..).unwrap_or_default());
    match select.get(middle).map(|it| &*it.text) {
        None => quote(near, "1", &[]),
        Some(":") => quote(near, "((($0) > ($1) ? ($0) - ($1) : ($1) - ($0)) + 1)", &[left, right]),
        Some(_) => quote(near, "($0)", &[right]),
    }
}

/// The lowest and the highest address of a memory's dimension, as expressions.
pub fn bounds(near: &Token, dimension: &[Token]) -> [Vec<Token>; 2] {
    let colon = find_outside_choice(dimension, 0, ":");
    let Some(right) = dimension.get(colon + 1..) else {
        return [quote(near, "0", &[]), quote(near, "(($0) - 1)", &[dimension])];
    };
    let ends = [&dimension[..colon], right];
    ["(($0) < ($1) ? ($0) : ($1))", "(($0) > ($1) ? ($0) : ($1))"].map(|it| quote(near, it, &ends))
}

/// Whether `index` may be signed and narrower than an integer.
fn may_be_short_and_signed(index: &[Token], declared: &Declarations) -> bool {
    index.iter().any(|token| {
        let found = token.name().and_then(|name| declared.get(name));
        token.is_any("$signed signed")
            || found.is_some_and(|it| it.kind.is_signed && !it.kind.has_32_bits)
    })
}

/// The value that `index` has at its own width, as a signed number of at least 32 bits.
fn widened(near: &Token, index: &[Token]) -> Vec<Token> {
    // The test holds if the index is signed.
    quote(near, "(((1'b1 ? 1'sb1 : ($0)) < 0 ? $signed($0) : $signed({1'b0, $0})) + 0)", &[index])
}

/// Each address that the memory at `at` is given, with the dimension that it is for.
fn addresses<'a>(
    tokens: &[Token],
    at: usize,
    memory: &'a Declaration,
) -> Vec<(Range<usize>, &'a [Token])> {
    let is_one = |range: &Range<usize>| {
        tokens
            .get(range.clone())
            .is_some_and(|it| find_outside_choice(it, 0, ": +: -:") == it.len())
    };
    let ranges = selects(tokens, at + 1).0.into_iter().take_while(is_one);
    ranges.zip(memory.kind.unpacked.iter().map(Vec::as_slice)).collect()
}

/// Widens each address that may be negative. Both front ends would take `-1` in four bits for 15.
pub fn with_signed_addresses(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for at in 0..tokens.len() {
        let Some(memory) = declared.memory_at(tokens, at) else { continue };
        for (range, _) in addresses(tokens, at, memory) {
            if may_be_short_and_signed(&tokens[range.clone()], declared) {
                edits.replace(range.clone(), widened(&tokens[at], &tokens[range]));
            }
        }
    }
    edits.apply(tokens)
}

/// The keyword and the end of each process, task and function.
fn procedures(tokens: &[Token]) -> Vec<Range<usize>> {
    let end = |at: usize| match tokens[at].is_any("always initial") {
        true => statement_end(tokens, at + 1),
        false => {
            (at..tokens.len()).find(|&it| tokens[it].is_any("endtask endfunction")).unwrap_or(at)
        }
    };
    let starts = (0..tokens.len()).filter(|&at| tokens[at].is_any("always initial task function"));
    starts.map(|at| at..end(at)).collect()
}

/// For `read_verilog`, which drops the high bits of an address if it builds the memory from
/// registers, and runs one dimension into the next: a write out of range is made to do nothing.
pub fn with_checked_writes(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let (procedures, mut edits) = (procedures(tokens), Edits::default());
    for assignment in assignments(tokens) {
        let (start, near) = (assignment.target.start, &tokens[assignment.target.start]);
        let Some(memory) = declared.memory_at(tokens, start) else { continue };
        if !procedures.iter().any(|it| it.contains(&start) && !tokens[it.start].is("initial")) {
            continue;
        }
        let test = |(range, dimension): (Range<usize>, &[Token])| {
            let (address, [low, high]) = (&tokens[range], bounds(near, dimension));
            let code = "$unsigned($0 - $signed(0 + $1)) < $unsigned($2 - $1 + 1)";
            let is_fixed = address.iter().all(|it| it.kind != Kind::Name);
            (!is_fixed).then(|| quote(near, code, &[&widened(near, address), &low, &high]))
        };
        let tests = addresses(tokens, start, memory).into_iter().filter_map(test);
        if let Some(test) = tests.reduce(|a, b| quote(near, "$0 && $1", &[&a, &b])) {
            let statement = start..assignment.value.end + 1;
            edits.replace(
                statement.clone(),
                quote(near, "begin if ($0) $1 end", &[&test, &tokens[statement]]),
            );
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, which has no registers for negative addresses: such a memory starts at zero.
pub fn without_negative_addresses(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let is_negative =
        |it: &[Token]| is_at(it, 0, "-") || is_at(it, find_outside_choice(it, 0, ":") + 1, "-");
    let calls = (0..tokens.len()).filter(|&at| is_readmem(&tokens[at]));
    let loaded =
        Vec::from_iter(calls.filter_map(|at| tokens.get(find(tokens, at + 2, ",") + 1)?.name()));
    let mut edits = Edits::default();
    for (at, near) in tokens.iter().enumerate() {
        let found = near.name().filter(|it| !loaded.contains(it)).and_then(|it| declared.get(it));
        let Some(memory) = found.filter(|it| it.sort == Sort::Signal) else { continue };
        let ranges = selects(tokens, at + 1).0.into_iter().zip(&memory.kind.unpacked);
        for (range, dimension) in ranges.filter(|it| is_negative(it.1) && it.0.end < tokens.len()) {
            let [low, high] = bounds(near, dimension);
            if memory.index == at {
                edits.replace(range, quote(near, "0 : $0 - $1", &[&high, &low]));
            } else if declared.memory_at(tokens, at).is_some() {
                edits.replace(
                    range.clone(),
                    quote(near, "$0 - $1", &[&widened(near, &tokens[range]), &low]),
                );
            }
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, which takes the word of a memory for `[n:0]` in several places: it is
/// declared so, and each select from it is counted anew.
pub fn with_plain_words(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for together in declared.all.chunk_by(|a, b| a.statement == b.statement) {
        let first = &together[0];
        let [dimension] = &first.kind.packed[..] else { continue };
        let has_memory =
            together.iter().any(|it| it.sort == Sort::Signal && !it.kind.unpacked.is_empty());
        let (open, colon) =
            (find(tokens, first.statement, "["), find_outside_choice(dimension, 0, ":"));
        if !has_memory || ends_at_zero(dimension) || open > first.index || colon == dimension.len()
        {
            continue;
        }
        let near = &tokens[open];
        edits.replace(
            open + 1..closing(tokens, open),
            quote(near, "$0 - 1 : 0", &[&width(near, dimension)]),
        );
        let [left, right] = [&dimension[..colon], &dimension[colon + 1..]]
            .map(|it| quote(near, "$signed(0 + ($0))", &[it]));
        for at in (first.index..tokens.len())
            .filter(|&at| !declared.is_declared_at(at) && !tokens[at - 1].is("."))
        {
            let used = tokens[at]
                .name()
                .and_then(|it| declared.get(it))
                .filter(|it| it.statement == first.statement);
            let range = used
                .and_then(|it| selects(tokens, at + 1).0.into_iter().nth(it.kind.unpacked.len()));
            let Some((select, range)) = range.and_then(|it| Some((tokens.get(it.clone())?, it)))
            else {
                continue;
            };
            let near = &tokens[at];
            let place = |index: &[Token]| {
                quote(
                    near,
                    "($0 >= $1 ? $2 - $1 : $1 - $2)",
                    &[&left, &right, &widened(near, index)],
                )
            };
            let middle = find_outside_choice(select, 0, ": +: -:");
            let (start, rest) =
                (place(&select[..middle]), select.get(middle + 1..).unwrap_or_default());
            let new = match select.get(middle).map(|it| &*it.text) {
                None => start,
                Some(":") => quote(near, "$0 : $1", &[&start, &place(rest)]),
                Some(sign) => {
                    let test = if sign == "+:" { ">=" } else { "<" };
                    let code = format!("$2 - ($0 {test} $1 ? 0 : $signed(0 + ($3)) - 1) +: $3");
                    quote(near, &code, &[&left, &right, &start, rest])
                }
            };
            edits.replace(range, new);
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, which works out the low end of `[i -: n]` without a sign, and so loses
/// the whole of a select that starts below zero.
pub fn with_signed_starts(tokens: &[Token], _: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for open in (0..tokens.len()).filter(|&at| tokens[at].is("[")) {
        let (near, end) = (&tokens[open], closing(tokens, open));
        let Some(select) = tokens.get(open + 1..end) else { continue };
        let middle = find(select, 0, "-:");
        if let Some(size) = select.get(middle + 1..) {
            let parts = [&widened(near, &select[..middle])[..], size];
            edits.replace(open + 1..end, quote(near, "$0 -: $signed(0 + ($1))", &parts));
        }
    }
    edits.apply(tokens)
}

/// For `read_verilog`, which misreads an assignment to part of a memory's word or to a part that
/// moves.
pub fn with_sized_slices(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let (procedures, mut edits) = (procedures(tokens), Edits::default());
    let mut covered = Vec::new();
    for assignment in assignments(tokens) {
        let (start, near) = (assignment.target.start, &tokens[assignment.target.start]);
        let (ranges, end) = selects(tokens, start + 1);
        let Some((target, last)) = near.name().and_then(|it| declared.get(it)).zip(ranges.last())
        else {
            continue;
        };
        let kind = &target.kind;
        let is_in_word = ranges.len() == kind.unpacked.len() + 1 && kind.packed.len() <= 1;
        if end != assignment.target.end || declared.is_declared_at(start) || !is_in_word {
            continue;
        }
        let (select, is_memory) = (&tokens[last.clone()], !kind.unpacked.is_empty());
        let is_indexed = find(select, 0, "+: -:") < select.len();
        // It works out the value at the wrong width, and without its sign.
        if is_memory || is_indexed {
            let parts = [&tokens[assignment.value.clone()], &width(near, select)];
            edits.replace(
                assignment.value,
                quote(near, "$unsigned(($0) + $signed({$1{1'b0}}))", &parts),
            );
        }
        // It fails on a signed index into a memory's word.
        let start_end = find(select, 0, "+: -:");
        if is_memory && find_outside_choice(select, 0, ":") == select.len() {
            edits.replace(
                last.start..last.start + start_end,
                quote(near, "$unsigned($0)", &[&select[..start_end]]),
            );
        }
        let dimension = kind.packed.first().map_or(&[][..], Vec::as_slice);
        // Where it expects a latch, it takes the range for `[n:0]` and drops what starts below it.
        // It expects none if the process seems to assign the whole, even in a branch that is dead.
        let is_variable = |it: &Token| {
            let found = it.name().and_then(|name| declared.get(name));
            found.is_some_and(|it| it.sort == Sort::Signal && !it.kind.has_32_bits)
        };
        let process =
            procedures.iter().find(|it| it.contains(&start) && tokens[it.start].is("always"));
        if let Some(process) =
            process.filter(|_| target.is_outermost && select.iter().any(is_variable))
        {
            let body = closing(tokens, process.start + 2) + 1;
            let is_logic =
                !tokens[process.start..body].iter().any(|it| it.is_any("posedge negedge"));
            let is_new = !covered.contains(&(body, near.name()));
            if is_logic && is_new && !is_memory && (is_indexed || !ends_at_zero(dimension)) {
                covered.push((body, near.name()));
                let dead = quote(
                    near,
                    "case (1'b0) 1'b1: $0 = 0; endcase end",
                    &[std::slice::from_ref(near)],
                );
                edits.insert(body, quote(near, "begin", &[]));
                edits.insert(process.end, dead);
            }
        }
    }
    edits.apply(tokens)
}

fn ends_at_zero(dimension: &[Token]) -> bool {
    match dimension {
        [.., colon, right] => colon.is(":") && &*right.text == "0",
        _ => true,
    }
}
