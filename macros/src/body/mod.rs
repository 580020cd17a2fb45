//! Translates a function's body into calls of Gatecade's `Recorder`.
//!
//! An expression is *known* if it reads no signal, and then it stays as it is. Any other becomes
//! one of the type `Wire<T>`, where `T` was its type. Each operation also passes a closure that
//! does the same in Rust. Few of those ever run: they make rustc infer the types of the original.

mod calls;
mod control;
mod expressions;
mod known;
mod loops;
mod patterns;
mod places;
mod statements;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Block, Error, Expr, Pat};

use crate::Expansion;
use crate::connect::{Connection, Step};

/// What a name of the original stands for in the twin.
#[derive(Clone)]
enum Binding {
    /// The same plain Rust value.
    Known,
    Wire,
    /// A `let mut`, or a `let` that gets its value later.
    Variable,
    /// A shared reference to signals. It lies at one of these paths from `self`.
    Signals(Vec<Vec<Step>>),
}

pub struct Body {
    /// The names in scope, the innermost last.
    bindings: Vec<(String, Binding)>,
    /// The label of each loop around the present statement, the innermost last.
    loops: Vec<Option<String>>,
    /// The `cfg`s around the present statement.
    conditions: Vec<Attribute>,
    function: String,
    temporaries: usize,
    pub connections: Vec<Connection>,
}

/// The twin's parameter of the type `&Recorder`.
pub fn recorder() -> Ident {
    Ident::new("recorder", Span::mixed_site())
}

/// A call of one of the recorder's methods, which takes `span` for its place in the user's source.
fn record(span: Span, method: &str, arguments: TokenStream) -> TokenStream {
    let (recorder, method) = (recorder(), Ident::new(method, span));
    quote_spanned!(span=> #recorder.#method(#arguments)?)
}

/// A branch's or a loop's body, which the recorder runs when and as often as it needs to.
fn closure(parameters: TokenStream, body: TokenStream) -> TokenStream {
    quote!(&|#parameters| -> __hdl::Flow<_> { __hdl::Flow::Ok(#body) })
}

fn refuse<T>(tokens: impl ToTokens, message: &str) -> syn::Result<T> {
    Err(Error::new_spanned(tokens, message))
}

/// `expr` without any parentheses around it.
fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

impl Body {
    /// `block_self` is the function's `self`, if that is a reference to a block.
    pub fn new(block_self: Option<Ident>) -> Self {
        let own = block_self.map(|name| (name.to_string(), Binding::Signals(vec![Vec::new()])));
        Self {
            bindings: own.into_iter().collect(),
            loops: Vec::new(),
            conditions: Vec::new(),
            function: String::new(),
            temporaries: 0,
            connections: Vec::new(),
        }
    }

    /// The twin's parameter that holds the original's arguments, as a tuple.
    pub fn arguments() -> Ident {
        Ident::new("arguments", Span::mixed_site())
    }

    /// The twin's body.
    pub fn function(&mut self, name: &Ident, parameters: &[Pat], block: &Block) -> Expansion {
        self.function = name.unraw().to_string();
        let (arguments, is_of_block) = (Self::arguments(), !self.bindings.is_empty());
        let mut statements = TokenStream::new();
        for (index, pattern) in parameters.iter().enumerate() {
            let index = syn::Index::from(index);
            statements.extend(self.bind(pattern, quote!(#arguments.#index), "")?);
        }
        let (scope, text, block) =
            (Self::function_scope(), self.function.clone(), self.block(block)?);
        let body = closure(scope.to_token_stream(), quote!({ #statements #block }));
        let call = record(name.span(), "function", quote!(#text, #is_of_block, #body));
        Ok(quote!(__hdl::Flow::Ok(#call)))
    }

    /// The name of the scope that `return` leaves.
    fn function_scope() -> Ident {
        Ident::new("function_scope", Span::mixed_site())
    }

    /// A new name. An error about its value points at `span`.
    fn temporary(&mut self, span: Span) -> Ident {
        self.temporaries += 1;
        format_ident!("__{}", self.temporaries, span = span)
    }

    fn declare(&mut self, name: &Ident, binding: Binding) {
        self.bindings.push((name.to_string(), binding));
    }

    /// Runs `translate` in a scope of its own for names.
    fn scoped<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bindings.len();
        let translated = translate(self);
        self.bindings.truncate(outer);
        translated
    }

    /// Runs `translate` under the `cfg`s among `attributes`, and puts those before its result.
    fn conditional(
        &mut self,
        attributes: &[Attribute],
        translate: impl FnOnce(&mut Self) -> Expansion,
    ) -> Expansion {
        let outer = self.conditions.len();
        let is_condition =
            |it: &&Attribute| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr");
        self.conditions.extend(attributes.iter().filter(is_condition).cloned());
        let translated = translate(self)?;
        let own = self.conditions.split_off(outer);
        Ok(quote!(#(#own)* #translated))
    }

    /// The binding of `name`. A constant, a function or any other item is known.
    fn binding(&self, name: &Ident) -> &Binding {
        let found = self.bindings.iter().rfind(|(bound, _)| name == bound);
        found.map_or(&Binding::Known, |(_, binding)| binding)
    }

    /// The name that `expr` is, as the twin spells it, and its binding.
    fn named(&self, expr: &Expr) -> Option<(Ident, &Binding)> {
        let Expr::Path(path) = bare(expr) else { return None };
        let name = path.path.get_ident()?;
        Some(match self.binding(name) {
            binding @ Binding::Signals(_) => (name.clone(), binding),
            binding => (local_name(name), binding),
        })
    }
}

/// A `self` that is passed by value is an ordinary variable in the twin.
fn local_name(name: &Ident) -> Ident {
    if name == "self" { Ident::new("__self", name.span()) } else { name.clone() }
}
