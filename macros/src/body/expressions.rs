//! Operators, casts, tuples, arrays and structs.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprStruct, Macro, UnOp, parse_quote_spanned};

use super::known::{diverges, has_attributes, is_capitalised, macro_name};
use super::places::member_name;
use super::statements::is_statement;
use super::{Binding, Body, bare, closure, record, refuse};
use crate::Expansion;
use crate::twin::refuse_condition;

impl Body {
    /// The code for the `Wire` that carries the value of `expr`.
    pub(super) fn value(&mut self, expr: &Expr) -> Expansion {
        let (expr, span) = (bare(expr), expr.span());
        let value = match expr {
            Expr::Block(it) if it.label.is_some() => {
                return refuse(&it.label, "write a function, and leave it with `return`");
            }
            Expr::Block(it) => return self.block(&it.block),
            Expr::If(it) => self.conditional_value(it)?,
            Expr::Match(it) => self.match_value(it)?,
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => return self.exit(expr),
            Expr::Macro(_) if diverges(expr) => return Ok(quote!(return __hdl::left())),
            Expr::Macro(it) if is_statement(&it.mac) => {
                record(span, "known", self.macro_statement(&it.mac)?)
            }
            Expr::ForLoop(it) => self.for_loop(it)?,
            Expr::While(syn::ExprWhile { while_token: syn::token::While { span }, .. })
            | Expr::Loop(syn::ExprLoop { loop_token: syn::token::Loop { span }, .. }) => {
                let message = "hardware is laid out for a number of turns that is known: \
                               write a `for` loop, and `break` to end it early";
                return Err(syn::Error::new(*span, message));
            }
            _ if self.is_known(expr) => known(expr),
            _ => self.operation(expr)?,
        };
        // With no branch that has a value, nothing else would tell the type.
        Ok(match diverges(expr) {
            true => quote!({ __hdl::wire::<()>(#value); return __hdl::left() }),
            false => value,
        })
    }

    /// A `let` for each of `operands`, in order, and the names that they bind.
    pub(super) fn operands<'a>(
        &mut self,
        operands: impl IntoIterator<Item = &'a Expr>,
    ) -> syn::Result<(TokenStream, Vec<Ident>)> {
        let (mut statements, mut names) = (TokenStream::new(), Vec::new());
        for operand in operands {
            let (name, value) = (self.temporary(operand.span()), self.operand(operand)?);
            statements.extend(quote!(let #name = #value;));
            names.push(name);
        }
        Ok((statements, names))
    }

    /// The value of one of a list of expressions.
    pub(super) fn operand(&mut self, expr: &Expr) -> Expansion {
        match has_attributes(expr) {
            true => refuse(expr, "put this attribute on a whole statement or `match` arm"),
            false => self.value(expr),
        }
    }

    /// The built-in operation `name` on `operands`. Each must pass the function `check` of the
    /// recorder's module, and `in_rust` writes the same operation on values of their types.
    pub(super) fn apply(
        &mut self,
        (span, name): (Span, &str),
        operands: &[(&Expr, &str)],
        in_rust: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Expansion {
        let (statements, names) = self.operands(operands.iter().map(|operand| operand.0))?;
        let checked = names.iter().zip(operands).map(|(name, (_, check))| {
            let check = Ident::new(check, name.span());
            quote_spanned!(name.span()=> __hdl::#check(#name))
        });
        let typed: Vec<_> =
            names.iter().map(|it| quote_spanned!(it.span()=> #it.typed())).collect();
        let in_rust = in_rust(&typed);
        let call =
            record(span, "apply", quote!(#name, &[#(#checked),*], __hdl::typed(|| #in_rust)));
        Ok(quote!({ #statements #call }))
    }

    fn operation(&mut self, expr: &Expr) -> Expansion {
        let span = expr.span();
        if let Some(signal) = self.signal_of_next(expr) {
            let read = |_: &mut Self, signal| {
                Ok(record(span, "get", record(span, "next", quote!(&#signal))))
            };
            return self.at_place(signal, Box::new(read));
        }
        if self.is_signals(expr) && !self.is_in_next(expr) {
            return Self::refuse_signals(expr);
        }
        if self.is_in_table(expr) {
            return self.at_place(expr, Box::new(|_, entry| Ok(record(span, "known", entry))));
        }
        match (expr, self.named(expr)) {
            (_, Some((name, Binding::Variable))) => Ok(record(span, "get", name.to_token_stream())),
            (_, Some((name, _))) => Ok(name.to_token_stream()),
            (Expr::Assign(it), _) => {
                let value = self.value(&it.right)?;
                self.assign(&it.left, value)
            }
            (Expr::Binary(it), _) => self.binary(it),
            (Expr::Unary(it), _) => {
                let (op, name) = (it.op, it.op.to_token_stream().to_string());
                if matches!(op, UnOp::Deref(_)) {
                    return self
                        .retyped(&it.expr, |value| quote_spanned!(span=> __hdl::referent(#value)));
                }
                self.apply((span, &name), &[(&it.expr, "scalar")], |it| quote!(#op #(#it)*))
            }
            (Expr::Reference(it), _) if it.mutability.is_some() => refuse(
                expr,
                "hardware has no `&mut` to a value: pass the value, and assign the result",
            ),
            (Expr::Reference(it), _) => {
                self.retyped(&it.expr, |value| quote!(__hdl::borrowed(#value)))
            }
            (Expr::Cast(it), _) => {
                let ty = &it.ty;
                self.convert(span, &it.expr, |value| quote!(#value as #ty))
            }
            (Expr::Field(it), _) => {
                let (whole, value) = (self.temporary(span), self.value(&it.base)?);
                let (member, name) = (&it.member, member_name(&it.member));
                let field = record(
                    span,
                    "field",
                    quote!(#whole, #name, __hdl::typed(|| #whole.typed().#member)),
                );
                Ok(quote!({ let #whole = #value; #field }))
            }
            (Expr::Index(it), _) if matches!(bare(&it.index), Expr::Range(_)) => {
                refuse(&it.index, "go through a part of an array with `.iter().skip(..).take(..)`")
            }
            (Expr::Index(it), _) => {
                let (statements, names) = self.operands([&*it.expr, &*it.index])?;
                let (array, index) = (&names[0], &names[1]);
                let in_rust =
                    quote_spanned!(span=> __hdl::typed(|| __hdl::element(&#array.typed())));
                let element = record(span, "element", quote!(#array, #index, #in_rust));
                Ok(quote!({ #statements #element }))
            }
            (Expr::Tuple(it), _) => self.list(span, &it.elems, |parts| quote!((#(#parts,)*))),
            (Expr::Array(it), _) => self.list(span, &it.elems, |parts| quote!([#(#parts),*])),
            (Expr::Repeat(it), _) => {
                let (value, length) = (self.value(&it.expr)?, &it.len);
                Ok(record(span, "repeat", quote!(#value, [(); #length])))
            }
            (Expr::Struct(it), _) => self.structure(it),
            (Expr::Call(it), _) => self.call(it),
            (Expr::MethodCall(it), _) => self.method_call(it),
            (Expr::Macro(it), _) => self.macro_value(&it.mac),
            (Expr::Closure(_), _) => refuse(
                expr,
                "a closure cannot read signals: write a `for` loop, or a `#[hdl_gen]` function",
            ),
            (Expr::Range(_), _) => refuse(
                expr,
                "a range cannot depend on a signal: compare with its ends, or `match` on it",
            ),
            (Expr::Let(_), _) => {
                refuse(expr, "give this `let` an `if` of its own, or write a `match`")
            }
            _ => refuse(
                expr,
                "this has no meaning in hardware: use operators, `if`, `match`, `for`, and \
                 functions that are marked `#[hdl_gen]`",
            ),
        }
    }

    /// The same wire as `expr`, with the type that `in_rust` gives it.
    pub(super) fn retyped(
        &mut self,
        expr: &Expr,
        in_rust: impl FnOnce(&Ident) -> TokenStream,
    ) -> Expansion {
        let (value, name) = (self.value(expr)?, self.temporary(expr.span()));
        let in_rust = in_rust(&name);
        Ok(quote!(__hdl::retyped(#value, |#name| #in_rust)))
    }

    /// An `as`, an `into` or a `from`.
    pub(super) fn convert(
        &mut self,
        span: Span,
        expr: &Expr,
        in_rust: impl FnOnce(&Ident) -> TokenStream,
    ) -> Expansion {
        let (value, name) = (self.value(expr)?, self.temporary(expr.span()));
        let in_rust = in_rust(&name);
        Ok(record(span, "convert", quote!(#value, |#name| #in_rust)))
    }

    fn binary(&mut self, binary: &ExprBinary) -> Expansion {
        let ExprBinary { left, op, right, .. } = binary;
        let (span, name) = (op.span(), op.to_token_stream().to_string());
        match op {
            BinOp::And(_) | BinOp::Or(_) => {
                let (left, right) = (self.value(left)?, closure(quote!(), self.value(right)?));
                let method = if matches!(op, BinOp::And(_)) { "both" } else { "either" };
                Ok(record(span, method, quote!(#left, #right)))
            }
            BinOp::Eq(_) | BinOp::Ne(_) => {
                self.apply((span, &name), &[(left, "any"), (right, "any")], |it| {
                    let [left, right] = [&it[0], &it[1]];
                    quote!(#left #op #right)
                })
            }
            BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                let (statements, names) = self.operands([&**left, &**right])?;
                let (left, right) = (&names[0], &names[1]);
                let in_rust = quote!(|#left, #right| #left #op #right);
                let compare = record(span, "order", quote!(#name, #left, #right, #in_rust));
                Ok(quote!({ #statements #compare }))
            }
            // For the types that have such operators, Rust works out the right side first.
            _ if let Some(plain) = name.strip_suffix('=') => {
                let (held, plain) =
                    (self.temporary(right.span()), syn::parse_str::<TokenStream>(plain)?);
                let plain = plain.into_iter().map(|mut token| {
                    token.set_span(span);
                    token
                });
                let value = self.value(right)?;
                self.declare(&held, Binding::Wire);
                let result = self.value(&parse_quote_spanned!(span=> (#left) #(#plain)* #held))?;
                let store = self.assign(left, result)?;
                Ok(quote!({ let #held = #value; #store }))
            }
            _ => self.apply((span, &name), &[(left, "scalar"), (right, "scalar")], |it| {
                let [left, right] = [&it[0], &it[1]];
                quote!(#left #op #right)
            }),
        }
    }

    fn list<'a>(
        &mut self,
        span: Span,
        parts: impl IntoIterator<Item = &'a Expr>,
        in_rust: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> Expansion {
        let (statements, names) = self.operands(parts)?;
        let in_rust = in_rust(names.iter().map(|name| quote!(#name.typed())).collect());
        let list =
            record(span, "list", quote!(&[#(__hdl::any(#names)),*], __hdl::typed(|| #in_rust)));
        Ok(quote!({ #statements #list }))
    }

    fn structure(&mut self, literal: &ExprStruct) -> Expansion {
        literal.fields.iter().try_for_each(|field| refuse_condition(&field.attrs))?;
        let values = literal.fields.iter().map(|field| &field.expr);
        let (statements, mut names) = self.operands(values.chain(literal.rest.as_deref()))?;
        let base = names.split_off(literal.fields.len());
        let members = literal.fields.iter().map(|field| &field.member);
        let (path, texts) = (&literal.path, members.clone().map(member_name));
        let arguments = quote! {
            &[#((#texts, __hdl::any(#names))),*],
            &[#(__hdl::any(#base))*],
            __hdl::typed(|| #path { #(#members: #names.typed(),)* #(..#base.typed())* })
        };
        let structure = record(literal.span(), "structure", arguments);
        Ok(quote!({ #statements #structure }))
    }

    fn macro_value(&mut self, call: &Macro) -> Expansion {
        let span = call.path.span();
        match &*macro_name(call) {
            "dbg" => self.value(&call.parse_body()?),
            "matches" => {
                let (subject, arm) = call.parse_body_with(|input: syn::parse::ParseStream| {
                    let (subject, _): (Expr, syn::Token![,]) = (input.parse()?, input.parse()?);
                    let mut arm =
                        syn::Pat::parse_multi_with_leading_vert(input)?.into_token_stream();
                    if let Some(guard) = input.parse::<Option<syn::Token![if]>>()? {
                        arm.extend([
                            guard.into_token_stream(),
                            input.parse::<Expr>()?.into_token_stream(),
                        ]);
                    }
                    input.parse::<Option<syn::Token![,]>>().map(|_| (subject, arm))
                })?;
                self.value(
                    &parse_quote_spanned!(span=> match (#subject) { #arm => true, _ => false }),
                )
            }
            _ => refuse(
                &call.path,
                "`hdl_gen` cannot see what this macro does with a signal: write it out, or write \
                 a function that is marked `#[hdl_gen]`",
            ),
        }
    }
}

/// A known expression as a wire. A `const` keeps its name, for the Verilog's `localparam`.
fn known(expr: &Expr) -> TokenStream {
    match expr {
        Expr::Path(path)
            if path.path.segments.last().is_some_and(|it| is_capitalised(&it.ident)) =>
        {
            let name = path.path.segments.last().map(|segment| segment.ident.to_string());
            record(expr.span(), "constant", quote!(#name, #expr))
        }
        _ => record(expr.span(), "known", expr.to_token_stream()),
    }
}
