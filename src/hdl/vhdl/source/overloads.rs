//! Functions of the IEEE's packages whose netlist from GHDL is wrong, and shows no sign of it.
//!
//! A function that an architecture declares hides a package's function of the same types. So the
//! copy declares each of these again, in terms of those that GHDL gets right.

use super::file::DesignUnit;
use super::{Design, Place, UnitKind};

struct Overload {
    /// The token that may call it.
    call: &'static str,
    package: &'static str,
    /// In this, `@` stands for the package.
    declaration: &'static str,
}

const OVERLOADS: [Overload; 5] = [
    // GHDL subtracts the other way round when an integer is on the left of a signed vector.
    Overload {
        call: "-",
        package: "numeric_std",
        declaration: r#"function "-"(l : integer; r : @.signed) return @.signed is
            begin return @.to_signed(l, r'length) - r; end;"#,
    },
    Overload {
        call: "-",
        package: "std_logic_arith",
        declaration: r#"function "-"(l : integer; r : @.signed) return @.signed is
            begin return @.signed'(-r) + l; end;"#,
    },
    Overload {
        call: "-",
        package: "std_logic_arith",
        declaration: r#"function "-"(l : integer; r : @.signed)
            return ieee.std_logic_1164.std_logic_vector is
            begin return @.signed'(-r) + l; end;"#,
    },
    Overload {
        call: "-",
        package: "std_logic_signed",
        declaration: r#"function "-"(l : integer; r : ieee.std_logic_1164.std_logic_vector)
            return ieee.std_logic_1164.std_logic_vector is
            begin return (-r) + l; end;"#,
    },
    // GHDL drops the sign of what it shortens, and undoes an extension just before.
    Overload {
        call: "resize",
        package: "numeric_std",
        declaration: r#"function resize(arg : @.signed; new_size : natural) return @.signed is
            variable whole : @.signed(arg'length - 1 downto 0);
            variable part : @.signed(new_size - 1 downto 0);
            begin
            if new_size = 0 or new_size >= arg'length then return @.resize(arg, new_size); end if;
            whole := arg; part := whole(part'range); part(part'left) := whole(whole'left);
            return part; end;"#,
    },
];

/// The declarations, on one line, that must open `unit` of the file at `index`.
pub fn for_unit(design: &Design, index: usize, unit: &DesignUnit) -> String {
    let (file, place) = (design.files[index], Place { file: index, token: unit.name });
    let is_needed = |Overload { call, package, .. }: &&Overload| {
        let is_declared = design.files.iter().any(|file| {
            let declares =
                |at| file.text(at) == "function" && file.text(at + 1).trim_matches('"') == *call;
            (0..file.tokens.len()).any(declares)
        });
        unit.body.clone().any(|at| file.text(at) == *call)
            && design.uses(place, package)
            && !is_declared
    };
    if !matches!(unit.kind, UnitKind::Architecture | UnitKind::PackageBody) {
        return String::new();
    }
    let code = |overload: &Overload| {
        let code = overload.declaration.replace('@', &format!("ieee.{}", overload.package));
        String::from_iter(code.split_whitespace().flat_map(|word| [" ", word]))
    };
    OVERLOADS.iter().filter(is_needed).map(code).collect()
}
