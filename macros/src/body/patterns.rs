//! Patterns, as data for the recorder, and the `let`s for the names that they bind.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Pat, PatIdent, RangeLimits, UnOp};

use super::known::{bound_names, is_capitalised};
use super::places::member_name;
use super::{Binding, Body, bare, local_name, record, refuse};
use crate::Expansion;
use crate::twin::refuse_condition;

impl Body {
    /// One `let` that binds the names of `pattern` to the parts of the wire `value`.
    pub(super) fn bind(&mut self, pattern: &Pat, value: TokenStream, doc: &str) -> Expansion {
        let span = pattern.span();
        match pattern {
            Pat::Ident(name) if name.subpat.is_none() && name.by_ref.is_none() => {
                return Ok(self.bind_name(name, value, doc));
            }
            Pat::Type(typed) => {
                let ty = &typed.ty;
                return self.bind(&typed.pat, quote!(__hdl::wire::<#ty>(#value)), doc);
            }
            _ => {}
        }
        let (subject, parts) = (self.temporary(span), self.temporary(span));
        let (data, bindings) = self.pattern(pattern, &subject, &parts, doc)?;
        let destructure = record(span, "destructure", quote!(#subject, &#data));
        let names: Vec<_> = bound_names(pattern).into_iter().map(|name| name.ident).collect();
        Ok(quote! {
            let (#(#names,)*) = {
                let #subject = #value;
                let #parts = &#destructure;
                #bindings
                (#(#names,)*)
            };
        })
    }

    fn bind_name(&mut self, name: &PatIdent, value: TokenStream, doc: &str) -> TokenStream {
        // The names that this macro makes up would mean nothing in the Verilog.
        let text = Some(name.ident.unraw().to_string()).filter(|it| !it.starts_with("__"));
        let (text, local, span) =
            (text.unwrap_or_default(), local_name(&name.ident), name.ident.span());
        let (binding, bound) = match name.mutability {
            Some(_) => (Binding::Variable, record(span, "variable", quote!(#text, #value))),
            None => (Binding::Wire, record(span, "name", quote!(#text, #doc, #value))),
        };
        self.declare(&name.ident, binding);
        quote!(let #local = #bound;)
    }

    /// `pattern` as a `Pattern`, and `let`s that take its names from `parts`, which is a slice of
    /// what it has bound in the wire `subject`.
    pub(super) fn pattern(
        &mut self,
        pattern: &Pat,
        subject: &Ident,
        parts: &Ident,
        doc: &str,
    ) -> syn::Result<(TokenStream, TokenStream)> {
        let names = bound_names(pattern);
        let (data, mut bindings) = (as_data(pattern, &names)?, TokenStream::new());
        for (index, name) in names.iter().enumerate() {
            let ident = &name.ident;
            let part = quote_spanned! {ident.span()=>
                __hdl::retyped(#parts[#index], |_| match #subject.typed() {
                    #pattern => #ident,
                    _ => ::core::unreachable!(),
                })
            };
            bindings.extend(self.bind_name(name, part, doc));
        }
        Ok((data, bindings))
    }
}

/// `names` are all that the whole pattern binds.
fn as_data(pattern: &Pat, names: &[PatIdent]) -> Expansion {
    let each = |parts: &mut dyn Iterator<Item = &Pat>| {
        parts.map(|part| as_data(part, names)).collect::<syn::Result<Vec<_>>>()
    };
    let equal = |value: TokenStream| quote!(__hdl::Pattern::Equal(#value));
    Ok(match pattern {
        Pat::Wild(_) => quote!(__hdl::Pattern::Any),
        Pat::Rest(_) => quote!(__hdl::Pattern::Rest),
        Pat::Paren(it) => as_data(&it.pat, names)?,
        Pat::Reference(it) => as_data(&it.pat, names)?,
        Pat::Ident(it) if is_capitalised(&it.ident) => equal(constant(&it.ident, &it.ident)),
        Pat::Ident(it) if it.by_ref.is_some() => {
            return refuse(it.by_ref, "take `ref` off: wires are copied");
        }
        Pat::Ident(it) => {
            let index = names.iter().position(|name| name.ident == it.ident);
            let inner = match it.subpat.as_ref().map(|inner| &*inner.1) {
                Some(Pat::Rest(_)) => return refuse(it, "bind each element by a name of its own"),
                Some(inner) => as_data(inner, names)?,
                None => quote!(__hdl::Pattern::Any),
            };
            quote!(__hdl::Pattern::Bind(#index, #inner.into()))
        }
        Pat::Lit(it) => equal(bound(&Expr::Lit(it.clone()))?),
        Pat::Path(it) => equal(bound(&Expr::Path(it.clone()))?),
        Pat::Range(it) => {
            let [start, end] = [&it.start, &it.end].map(|end| match end {
                Some(end) => bound(end).map(|end| quote!(::core::option::Option::Some(#end))),
                None => Ok(quote!(::core::option::Option::None)),
            });
            let (start, end, is_closed) =
                (start?, end?, matches!(it.limits, RangeLimits::Closed(_)));
            quote!(__hdl::Pattern::Range { start: #start, end: #end, is_closed: #is_closed })
        }
        Pat::Or(it) => {
            let cases = each(&mut it.cases.iter())?;
            quote!(__hdl::Pattern::Either(::std::vec![#(#cases),*]))
        }
        Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }) => {
            let parts = each(&mut elems.iter())?;
            quote!(__hdl::Pattern::List(::std::vec![#(#parts),*]))
        }
        Pat::Struct(it) => {
            it.fields.iter().try_for_each(|field| refuse_condition(&field.attrs))?;
            let parts = each(&mut it.fields.iter().map(|field| &*field.pat))?;
            let fields = it.fields.iter().map(|field| member_name(&field.member));
            quote!(__hdl::Pattern::Fields(::std::vec![#((#fields, #parts)),*]))
        }
        _ => {
            let message = "hardware cannot match this: use numbers, ranges, constants, variants \
                           with no fields, and tuples, arrays or structs of those";
            return refuse(pattern, message);
        }
    })
}

/// A value in a pattern, or an end of a range.
fn bound(expr: &Expr) -> Expansion {
    let number = |digits: &str| {
        let (is_negative, size) = (digits.starts_with('-'), digits.trim_start_matches('-'));
        let size = size.parse::<u128>().map_err(|error| syn::Error::new_spanned(expr, error))?;
        Ok(quote!(__hdl::Literal::Number { size: #size, is_negative: #is_negative }))
    };
    match bare(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(it) => number(it.base10_digits()),
            Lit::Bool(it) => number(&u8::from(it.value).to_string()),
            Lit::Byte(it) => number(&it.value().to_string()),
            _ => refuse(expr, "wires carry numbers: for a character, write a byte such as `b'A'`"),
        },
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr: size, .. }) => match bare(size) {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(it), .. }) => {
                number(&format!("-{}", it.base10_digits()))
            }
            _ => refuse(expr, "write a whole number"),
        },
        Expr::Path(it) => {
            Ok(it.path.segments.last().iter().map(|last| constant(it, &last.ident)).collect())
        }
        _ => refuse(expr, "write a number, or the name of a `const`"),
    }
}

fn constant(path: &impl ToTokens, name: &Ident) -> TokenStream {
    let text = name.to_string();
    let wire = record(name.span(), "constant", quote!(#text, #path));
    quote!(__hdl::Literal::Constant(__hdl::any(#wire)))
}
