//! `for` loops. Rust runs the iterator as the hardware is laid out, and each turn adds logic.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprForLoop, Pat, parse_quote_spanned};

use super::calls::referent;
use super::known::bound_names;
use super::{Binding, Body, bare, closure, record, refuse};
use crate::Expansion;
use crate::connect::Step;

/// What an iterator of the twin yields.
enum Item {
    Known,
    Wire,
    /// A reference to signals, at one of these paths.
    Signals(Vec<Vec<Step>>),
    Pair(Box<[Item; 2]>),
}

/// The name of the scope that `break` leaves (`kind` is `loop`) or `continue` (it is `turn`).
pub fn scope_name(kind: &str, depth: usize) -> Ident {
    format_ident!("{kind}_scope_{depth}", span = Span::mixed_site())
}

impl Body {
    pub(super) fn for_loop(&mut self, source: &ExprForLoop) -> Expansion {
        let span = source.for_token.span;
        let (iterator, kind) = self.iterator(&source.expr)?;
        let (item, depth) = (self.temporary(source.pat.span()), self.loops.len());
        self.loops.push(source.label.as_ref().map(|label| label.name.to_string()));
        let (bindings, block) = self.scoped(|body| {
            let bindings = body.bind_item(&source.pat, &kind, item.to_token_stream())?;
            syn::Result::Ok((bindings, body.block(&source.body)?))
        })?;
        self.loops.pop();
        let [whole, turn] = ["loop", "turn"].map(|kind| scope_name(kind, depth));
        let turn = record(span, "scope", closure(quote!(#turn), block));
        let unit = record(span, "known", quote!(()));
        let turns =
            quote!({ for #item in #iterator { #bindings __hdl::wire::<()>(#turn); } #unit });
        Ok(record(span, "scope", closure(quote!(#whole), turns)))
    }

    fn iterator(&mut self, source: &Expr) -> syn::Result<(TokenStream, Item)> {
        let (span, source) = (source.span(), bare(source));
        if self.is_known(source) {
            return Ok((quote!((#source)), Item::Known));
        }
        if self.is_signals(referent(source)) {
            let (place, mut paths) = self.fixed_signals(referent(source))?;
            paths.iter_mut().for_each(|path| path.push(Step::EveryElement));
            return Ok((quote!(#place.iter()), Item::Signals(paths)));
        }
        match source {
            Expr::Array(array) if array.elems.iter().all(|it| self.is_signals(referent(it))) => {
                let places = array.elems.iter().map(|it| self.fixed_signals(referent(it)));
                let (places, paths): (Vec<_>, Vec<_>) = places.collect::<syn::Result<_>>()?;
                Ok((quote!([#(&#places),*].into_iter()), Item::Signals(paths.concat())))
            }
            Expr::Range(_) => Ok((self.fixed(source)?, Item::Known)),
            Expr::MethodCall(call) => {
                let (method, arguments) = (&call.method, Vec::from_iter(&call.args));
                let name = method.to_string();
                if ["iter", "iter_mut"].contains(&&*name) {
                    let receiver = &call.receiver;
                    if self.is_signals(receiver) {
                        return self.iterator(receiver);
                    }
                    if name == "iter_mut" {
                        return refuse(method, "loop over the indices, and assign `array[index]`");
                    }
                    let array =
                        self.retyped(receiver, |array| quote!(__hdl::borrowed(#array).#method()))?;
                    return Ok((record(span, "elements", array), Item::Wire));
                }
                let adapters = "into_iter enumerate zip rev skip take step_by copied cloned";
                if !adapters.split(' ').any(|adapter| adapter == name) {
                    return match is_range_chain(source) {
                        true => Ok((self.fixed(source)?, Item::Known)),
                        false => self.elements(source),
                    };
                }
                let (inner, item) = self.iterator(&call.receiver)?;
                Ok(match (&*name, &arguments[..], item) {
                    ("enumerate", [], item) => {
                        (quote!(#inner.#method()), Item::Pair([Item::Known, item].into()))
                    }
                    ("zip", [other], item) => {
                        let (other, second) = self.iterator(other)?;
                        (quote!(#inner.#method(#other)), Item::Pair([item, second].into()))
                    }
                    ("copied" | "cloned", [], Item::Wire) => (
                        quote!(#inner.map(|wire| __hdl::retyped(wire, |value| *value))),
                        Item::Wire,
                    ),
                    (_, arguments, item) => {
                        let arguments = arguments.iter().map(|argument| self.fixed(argument));
                        let arguments = arguments.collect::<syn::Result<Vec<_>>>()?;
                        (quote!(#inner.#method(#(#arguments),*)), item)
                    }
                })
            }
            _ => self.elements(source),
        }
    }

    /// An iterator over an array of wires.
    fn elements(&mut self, array: &Expr) -> syn::Result<(TokenStream, Item)> {
        Ok((record(array.span(), "elements", self.value(array)?), Item::Wire))
    }

    /// `let`s that bind the names of `pattern`, given `item` of this `kind`.
    fn bind_item(&mut self, pattern: &Pat, kind: &Item, item: TokenStream) -> Expansion {
        let names = bound_names(pattern);
        match (pattern, kind) {
            (Pat::Wild(_), _) => Ok(TokenStream::new()),
            (_, Item::Known) if names.iter().all(|name| name.mutability.is_none()) => {
                names.iter().for_each(|name| self.declare(&name.ident, Binding::Known));
                Ok(quote!(let #pattern = #item;))
            }
            (_, Item::Known) => self.bind(pattern, record(pattern.span(), "known", item), ""),
            (_, Item::Wire) => self.bind(pattern, item, ""),
            (Pat::Ident(name), Item::Signals(paths)) => {
                let name = &name.ident;
                self.declare(name, Binding::Signals(paths.clone()));
                Ok(quote!(let #name = #item;))
            }
            (Pat::Tuple(tuple), Item::Pair(kinds)) if tuple.elems.len() == 2 => {
                let first = self.bind_item(&tuple.elems[0], &kinds[0], quote!(#item.0))?;
                let second = self.bind_item(&tuple.elems[1], &kinds[1], quote!(#item.1))?;
                Ok(quote!(#first #second))
            }
            _ => refuse(pattern, "give each signal and each index a name, as in `(i, lane)`"),
        }
    }

    /// `expr` as plain Rust. It may read `Constant`s, and variables that turn out to be known.
    pub(super) fn fixed(&mut self, expr: &Expr) -> Expansion {
        let (mut expr, mut fixing) = (expr.clone(), Fixing { body: self, lets: Vec::new() });
        fixing.visit_expr_mut(&mut expr);
        let lets = fixing.lets.into_iter().collect::<syn::Result<TokenStream>>()?;
        Ok(quote!(({ #lets #expr })))
    }
}

/// Whether `expr` is a range, with any methods called on it.
fn is_range_chain(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::MethodCall(call) => is_range_chain(&call.receiver),
        expr => matches!(expr, Expr::Range(_)),
    }
}

/// Replaces each wire in an expression by a name, which a `let` gives that wire's known value.
struct Fixing<'a> {
    body: &'a mut Body,
    lets: Vec<Expansion>,
}

impl VisitMut for Fixing<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let span = expr.span();
        let is_variable = |expr: &Expr| {
            matches!(self.body.named(expr), Some((_, Binding::Wire | Binding::Variable)))
        };
        let value = match &*expr {
            _ if self.body.is_known(expr) => return,
            Expr::MethodCall(call)
                if call.method == "val" && self.body.is_signals(&call.receiver) =>
            {
                let place = self.body.fixed_signals(&call.receiver);
                place.map(|(place, _)| quote_spanned!(span=> __hdl::fixed_value(&#place)))
            }
            _ if self.body.is_signals(expr) => Body::refuse_signals(expr),
            Expr::MethodCall(call)
                if ["len", "is_empty"].iter().any(|it| call.method == it)
                    && (is_variable(&call.receiver) || self.body.is_signals(&call.receiver)) =>
            {
                self.body.value(expr).map(|wire| record(span, "fixed", wire))
            }
            _ if is_variable(expr) => self.body.value(expr).map(|wire| record(span, "fixed", wire)),
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        let name = self.body.temporary(span);
        self.lets.push(value.map(|value| quote!(let #name = #value;)));
        *expr = parse_quote_spanned!(span=> #name);
    }
}
