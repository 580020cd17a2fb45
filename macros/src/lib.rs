//! The macros of `gatecade::prelude`. Use them from there: what they write refers to that crate.
//!
//! `hdl_gen` leaves a function as it is, and writes a second one beside it, its *twin*. The twin
//! has the same structure, but works on wires in place of values, and so records the hardware when
//! it runs. Whatever does not depend on a signal stays plain Rust in it, for rustc to work out.

mod body;
mod connect;
mod logic_block;
mod signal_types;
mod twin;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Attribute, DeriveInput, Expr, ExprLit, Lit, parse_macro_input};

/// Makes hardware of a block's `update`, or of a function that an `update` calls.
///
/// The body either becomes hardware that does what the Rust does, or does not compile.
#[proc_macro_attribute]
pub fn hdl_gen(arguments: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    twin::expand(parse_macro_input!(item)).into()
}

/// Makes a block of a struct whose fields are signals, constants and other blocks.
///
/// A field whose name starts with `_` is plain data, which `update` may read.
#[proc_macro_derive(LogicBlock)]
pub fn logic_block(input: TokenStream) -> TokenStream {
    derive(input, logic_block::expand)
}

/// Lets a signal carry an enum that has no fields. The variants are numbered from zero, and the
/// first is the `Default`.
#[proc_macro_derive(LogicState)]
pub fn logic_state(input: TokenStream) -> TokenStream {
    derive(input, signal_types::state)
}

/// Lets a signal carry a struct. Its first field takes the lowest bits.
#[proc_macro_derive(LogicStruct)]
pub fn logic_struct(input: TokenStream) -> TokenStream {
    derive(input, signal_types::structure)
}

type Expansion = syn::Result<proc_macro2::TokenStream>;

fn derive(input: TokenStream, expand: fn(&DeriveInput) -> Expansion) -> TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The items that expansions call are in scope as `__hdl`, and rust-hdl's as `__core`.
fn imports() -> proc_macro2::TokenStream {
    quote!(
        use ::gatecade::{__private as __hdl, rust_hdl::core::prelude as __core};
    )
}

/// The first paragraph of a doc comment, on one line.
fn summary(attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    });
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
