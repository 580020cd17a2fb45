//! Standard functions for which GHDL makes no netlist, or a wrong one that looks right.
//!
//! A function that an architecture declares hides a package's function of the same types. So the
//! copy declares each of these again, in terms of those that GHDL gets right.

use super::file::DesignUnit;
use super::{Design, Place, UnitKind};

/// Each is the token that may call it, its package, and its declaration.
/// In that, `@` stands for the package, and `#` for `std_logic_vector`.
const OVERLOADS: [(&str, &str, &str); 10] = [
    // GHDL subtracts the other way round when an integer is on the left of a signed vector.
    (
        "-",
        "numeric_std",
        r#"function "-"(l : integer; r : @.signed) return @.signed is
           begin return @.to_signed(l, r'length) - r; end;"#,
    ),
    (
        "-",
        "std_logic_arith",
        r#"function "-"(l : integer; r : @.signed) return @.signed is
           begin return @.signed'(-r) + l; end;
           function "-"(l : integer; r : @.signed) return # is
           begin return @.signed'(-r) + l; end;"#,
    ),
    (
        "-",
        "std_logic_signed",
        r#"function "-"(l : integer; r : #) return # is begin return (-r) + l; end;"#,
    ),
    // The package first cuts an integer to the width of the vector that it multiplies.
    (
        "*",
        "numeric_std",
        r#"function "*"(l : @.unsigned; r : natural) return @.unsigned is
           begin return l * @.resize(@.to_unsigned(r, 31), l'length); end;
           function "*"(l : natural; r : @.unsigned) return @.unsigned is
           begin return r * l; end;
           function "*"(l : @.signed; r : integer) return @.signed is
           begin return l * @.signed(@.resize(@.unsigned(@.to_signed(r, l'length + 32)), l'length)); end;
           function "*"(l : integer; r : @.signed) return @.signed is
           begin return r * l; end;"#,
    ),
    // In the package, a divisor that is too large for the vector always gives zero, and a quotient
    // that is too large keeps its sign, unless it comes of the least number over -1.
    (
        "/",
        "numeric_std",
        r#"function "/"(l : @.signed; r : integer) return @.signed is begin
           if l'length < 32 and r = 2 ** (l'length - 1) then return @.to_signed(0, l'length); end if;
           return l / @.to_signed(r, 32); end;
           function "/"(l : integer; r : @.signed) return @.signed is
           variable q : @.signed(r'length + 31 downto 0);
           begin
           q := @.to_signed(l, q'length) / r;
           for k in r'length - 1 to 30 loop
             if l = -2 ** k and r = -1 then q(q'left) := r(r'left); end if;
           end loop;
           return q(q'left) & q(r'length - 2 downto 0); end;"#,
    ),
    // GHDL drops the sign of what it shortens, and undoes an extension just before.
    (
        "resize",
        "numeric_std",
        "function resize(arg : @.signed; new_size : natural) return @.signed is
         variable whole : @.signed(arg'length - 1 downto 0);
         variable part : @.signed(new_size - 1 downto 0);
         begin
         if new_size = 0 or new_size >= arg'length then return @.resize(arg, new_size); end if;
         whole := arg; part := whole(part'range); part(part'left) := whole(whole'left);
         return part; end;",
    ),
    // GHDL has no cells for the rest.
    (
        "abs",
        "std_logic_1164",
        r#"function "abs"(l : integer) return integer is
           begin if l < 0 then return -l; end if; return l; end;"#,
    ),
    (
        "rotate_left",
        "numeric_std",
        "function rotate_left(arg : @.signed; count : natural) return @.signed is
         begin return @.signed(@.rotate_left(@.unsigned(arg), count)); end;",
    ),
    (
        "rotate_right",
        "numeric_std",
        "function rotate_right(arg : @.signed; count : natural) return @.signed is
         begin return @.signed(@.rotate_right(@.unsigned(arg), count)); end;",
    ),
    (
        "conv_signed",
        "std_logic_arith",
        "function conv_signed(arg, size : integer) return @.signed is
         begin return @.signed(@.conv_std_logic_vector(arg, size)); end;",
    ),
];

/// An operator of `std_logic_unsigned` in terms of `numeric_std`, if `message` is GHDL's complaint
/// that it cannot work that operator out for constants.
pub fn for_constants(message: &str) -> Option<String> {
    let name = message.split_once("IIR_PREDEFINED_IEEE_STD_LOGIC_UNSIGNED_")?.1;
    let [operator, left, right] = Vec::from_iter(name.trim().split('_'))[..] else { return None };
    let symbols = ["+", "-", "=", "/=", "<", "<=", ">", ">="];
    let index =
        ["ADD", "SUB", "EQ", "NE", "LT", "LE", "GT", "GE"].iter().position(|it| *it == operator)?;
    let (symbol, is_sum) = (symbols[index], index < 2);
    // The package cuts an integer to one bit more than the vector has, and takes both as signed.
    let operand = |name: &str, kind: &str, other: &str| match (kind, is_sum) {
        ("SLV", true) => Some(("#", format!("@.unsigned({name})"))),
        ("SLV", false) => {
            Some(("#", format!("@.signed(@.resize(@.unsigned({name}), {name}'length + 1))")))
        }
        ("INT", _) => {
            let whole = format!("@.unsigned(@.to_signed({name}, {other}'length + 32))");
            let cut = |more: u32| format!("@.resize({whole}, {other}'length + {more})");
            Some(("integer", if is_sum { cut(0) } else { format!("@.signed({})", cut(1)) }))
        }
        _ => None,
    };
    let ((left_type, left), (right_type, right)) =
        (operand("l", left, "r")?, operand("r", right, "l")?);
    let call = format!(r#"@."{symbol}"({left}, {right})"#);
    let (result, value) = if is_sum { ("#", format!("#({call})")) } else { ("boolean", call) };
    let declaration = format!(
        r#"function "{symbol}"(l : {left_type}; r : {right_type}) return {result} is begin return {value}; end;"#
    );
    Some(spelled_out(&declaration, "numeric_std"))
}

/// `declaration` on one line, with the full names for `@` and `#`.
fn spelled_out(declaration: &str, package: &str) -> String {
    let declaration = declaration.replace('@', &format!("ieee.{package}"));
    let declaration = declaration.replace('#', "ieee.std_logic_1164.std_logic_vector");
    declaration.split_whitespace().flat_map(|word| [" ", word]).collect()
}

/// The declarations, on one line, that must open `unit` of the file at `index`.
/// `operators` are those from [`for_constants`].
pub fn for_unit(design: &Design, index: usize, unit: &DesignUnit, operators: &[String]) -> String {
    if !matches!(unit.kind, UnitKind::Architecture | UnitKind::PackageBody) {
        return String::new();
    }
    let (file, place) = (design.files[index], Place { file: index, token: unit.name });
    let mut code = String::new();
    for (call, package, declaration) in OVERLOADS {
        if unit.body.clone().any(|at| file.text(at) == call)
            && design.uses(place, package)
            && !design.functions.contains_key(call)
        {
            code += &spelled_out(declaration, package);
        }
    }
    if design.uses(place, "std_logic_unsigned") {
        code += &operators.concat();
    }
    code
}
