//! Fields and indices: reading signals and tables, and assigning to signals and variables.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Lit, Member, UnOp};

use super::known::is_data;
use super::{Binding, Body, bare, closure, record, refuse};
use crate::Expansion;
use crate::connect::{Connection, Driver, Step};

/// Takes a place whose indices are all known, and gives the code that uses it.
type Use<'a> = Box<dyn FnOnce(&mut Body, TokenStream) -> Expansion + 'a>;

/// What `expr` is a field, an element or the target of.
fn parent(expr: &Expr) -> Option<&Expr> {
    match bare(expr) {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(index) => Some(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

fn is_range(index: &Expr) -> bool {
    matches!(bare(index), Expr::Range(_))
}

impl Body {
    /// Whether `expr` is a signal, or an interface, a block or an array of such.
    pub(super) fn is_signals(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Field(field) if is_data(field) => false,
            expr => match parent(expr) {
                Some(parent) => self.is_signals(parent),
                None => matches!(self.named(expr), Some((_, Binding::Signals(_)))),
            },
        }
    }

    /// The signal, if `expr` is its `next`. A block's own field may have that name too.
    pub(super) fn signal_of_next<'a>(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let Expr::Field(field) = bare(expr) else { return None };
        let is_own_field = self.named(&field.base).is_some_and(|it| it.0 == "self");
        (member_name(&field.member) == "next" && self.is_signals(&field.base) && !is_own_field)
            .then_some(&field.base)
    }

    /// Whether `expr` is a signal's `next`, or a part of one.
    pub(super) fn is_in_next(&self, expr: &Expr) -> bool {
        self.signal_of_next(expr).is_some() || parent(expr).is_some_and(|it| self.is_in_next(it))
    }

    /// Whether `expr` is a part of a known table that a signal picks.
    pub(super) fn is_in_table(&self, expr: &Expr) -> bool {
        parent(expr).is_some_and(|parent| self.is_known(parent) || self.is_in_table(parent))
    }

    /// The paths from `self` at which the signals of `expr` may lie.
    pub(super) fn paths(&self, expr: &Expr) -> Vec<Vec<Step>> {
        let mut paths = match (parent(expr), self.named(expr)) {
            (Some(parent), _) => self.paths(parent),
            (_, Some((_, Binding::Signals(paths)))) => paths.clone(),
            _ => Vec::new(),
        };
        let step = match bare(expr) {
            Expr::Field(field) => Some(Step::Field(field.member.clone())),
            Expr::Index(index) => match bare(&index.index) {
                Expr::Range(_) => None,
                // The same number in a slice of an array is another element of that array.
                Expr::Lit(ExprLit { lit: Lit::Int(number), .. })
                    if matches!(bare(&index.expr), Expr::Field(_)) =>
                {
                    Some(Step::Element(number.clone()))
                }
                _ => Some(Step::EveryElement),
            },
            _ => None,
        };
        paths.iter_mut().for_each(|path| path.extend(step.clone()));
        paths
    }

    /// Notes that `driver` drives the signals of `expr`.
    pub(super) fn connect(&mut self, expr: &Expr, driver: &Driver) {
        for path in self.paths(expr) {
            let (attributes, driver) = (self.conditions.clone(), driver.clone());
            self.connections.push(Connection { attributes, path, driver });
        }
    }

    /// Signals whose indices must be known, and their paths.
    pub(super) fn fixed_signals(
        &mut self,
        expr: &Expr,
    ) -> syn::Result<(TokenStream, Vec<Vec<Step>>)> {
        let place = match bare(expr) {
            Expr::Field(field) => {
                let (base, member) = (self.fixed_signals(&field.base)?.0, &field.member);
                quote!(#base.#member)
            }
            Expr::Index(index) => {
                let (base, index) = (self.fixed_signals(&index.expr)?.0, self.fixed(&index.index)?);
                quote!(#base[#index])
            }
            expr => expr.to_token_stream(),
        };
        Ok((place, self.paths(expr)))
    }

    /// Code that runs `using` on the signals or the table entry of `expr`. For an index that
    /// depends on a signal, it runs once for each element, as an arm of a `case`.
    pub(super) fn at_place(&mut self, expr: &Expr, using: Use) -> Expansion {
        match bare(expr) {
            expr if self.is_known(expr) => {
                let table = self.temporary(expr.span());
                let body = using(self, quote!((*#table)))?;
                Ok(quote!({ let #table = &(#expr); #body }))
            }
            Expr::Field(field) => {
                let member = &field.member;
                self.at_place(
                    &field.base,
                    Box::new(|body, base| using(body, quote!(#base.#member))),
                )
            }
            Expr::Index(it) if is_range(&it.index) => {
                let range = self.fixed(&it.index)?;
                self.at_place(
                    &it.expr,
                    Box::new(move |body, base| using(body, quote!(#base[#range]))),
                )
            }
            Expr::Index(it) => {
                let (span, index) = (it.index.span(), self.value(&it.index)?);
                let element = move |body: &mut Self, base: TokenStream| {
                    let position = body.temporary(span);
                    let inner = using(body, quote!(#base[#position]))?;
                    let arm = closure(position.to_token_stream(), inner);
                    let length = quote_spanned!(span=> __hdl::length(&#base));
                    Ok(record(span, "each_element", quote!(#length, #index, #arm)))
                };
                self.at_place(&it.expr, Box::new(element))
            }
            Expr::Unary(it) => {
                self.at_place(&it.expr, Box::new(|body, base| using(body, quote!((*#base)))))
            }
            root => using(self, root.to_token_stream()),
        }
    }

    /// Stores the wire `value` in `target`.
    pub(super) fn assign(&mut self, target: &Expr, value: TokenStream) -> Expansion {
        let span = target.span();
        let held = self.temporary(span);
        let parts = match bare(target) {
            Expr::Infer(_) => return Ok(record(span, "known", quote!({ #value; }))),
            Expr::Tuple(tuple) => &tuple.elems,
            _ => {
                let store = self.store(target, span, Vec::new(), quote!(#held))?;
                return Ok(quote!({ let #held = #value; #store }));
            }
        };
        let mut stores = TokenStream::new();
        for (index, part) in parts.iter().enumerate() {
            let (name, index) = (index.to_string(), syn::Index::from(index));
            let value =
                record(span, "field", quote!(#held, #name, __hdl::typed(|| #held.typed().#index)));
            let store = self.assign(part, value)?;
            stores.extend(quote!(#store;));
        }
        Ok(record(span, "known", quote!({ let #held = #value; #stores })))
    }

    /// `steps` lead from `target` to the part that is assigned: each for the recorder, and in Rust.
    fn store(
        &mut self,
        target: &Expr,
        span: Span,
        mut steps: Vec<(TokenStream, TokenStream)>,
        value: TokenStream,
    ) -> Expansion {
        let copy = self.temporary(span);
        let write = |variable: TokenStream, steps: Vec<(TokenStream, TokenStream)>| {
            let (recorded, typed): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
            let check = quote_spanned! {span=>
                __hdl::typed(|| {
                    let mut #copy = #copy.typed();
                    #copy #(#typed)* = #value.typed();
                })
            };
            let assign = record(span, "assign", quote!(#copy, &[#(#recorded),*], #value, #check));
            quote!({ let #copy = #variable; #assign })
        };
        if let Some(signal) = self.signal_of_next(target) {
            self.connect(signal, &Driver::Assignment);
            let next =
                |_: &mut Self, signal| Ok(write(record(span, "next", quote!(&#signal)), steps));
            return self.at_place(signal, Box::new(next));
        }
        match (bare(target), self.named(target)) {
            (_, Some((name, Binding::Variable))) => Ok(write(name.to_token_stream(), steps)),
            (Expr::Field(field), _) if !is_data(field) => {
                let (member, name) = (&field.member, member_name(&field.member));
                steps.insert(0, (quote!(__hdl::Part::Field(#name)), quote!(.#member)));
                self.store(&field.base, span, steps, value)
            }
            (Expr::Index(it), _) => {
                let (position, index) = (self.temporary(it.index.span()), self.value(&it.index)?);
                steps.insert(0, (quote!(__hdl::Part::Element(#position)), quote!([0])));
                let store = self.store(&it.expr, span, steps, value)?;
                Ok(quote!({ let #position = #index; #store }))
            }
            _ => Err(syn::Error::new(
                span,
                "hardware can assign only to a signal's `next` or to a `let mut`: \
                 keep state in a `DFF` whose field does not start with `_`, and assign its `d.next`",
            )),
        }
    }

    /// For signals that stand where a value is wanted.
    pub(super) fn refuse_signals(expr: &Expr) -> Expansion {
        refuse(
            expr,
            "this is a signal or a block, not a value: read a signal with `.val()`\n\
             (a method of an enum or a struct that a signal carries takes `self`, not `&self`)",
        )
    }
}
