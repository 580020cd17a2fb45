//! `if`, `match`, and the early exits.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Arm, Expr, ExprIf, ExprMatch, parse_quote_spanned};

use super::known::bound_names;
use super::loops::scope_name;
use super::{Binding, Body, bare, closure, record, refuse};
use crate::Expansion;

impl Body {
    pub(super) fn conditional_value(&mut self, choice: &ExprIf) -> Expansion {
        let (span, then) = (choice.if_token.span, &choice.then_branch);
        let otherwise = match &choice.else_branch {
            Some((_, otherwise)) => (**otherwise).clone(),
            None => parse_quote_spanned!(span=> {}),
        };
        if let Expr::Let(test) = bare(&choice.cond) {
            let (pattern, subject) = (&test.pat, &test.expr);
            return self.match_value(&parse_quote_spanned! {span=>
                match (#subject) { #pattern => #then, _ => #otherwise }
            });
        }
        let test = self.value(&choice.cond)?;
        let [then, otherwise] = [self.block(then)?, self.value(&otherwise)?];
        let [then, otherwise] = [then, otherwise].map(|branch| closure(quote!(), branch));
        Ok(record(span, "when", quote!(#test, #then, #otherwise)))
    }

    pub(super) fn match_value(&mut self, choice: &ExprMatch) -> Expansion {
        if self.is_known(&choice.expr) && choice.arms.iter().all(|arm| self.is_known_arm(arm)) {
            return self.known_match(choice);
        }
        let (subject, value) = (self.temporary(choice.expr.span()), self.value(&choice.expr)?);
        let mut arms = Vec::new();
        for arm in &choice.arms {
            let translate = |body: &mut Self| {
                let span = arm.pat.span();
                let parts = body.temporary(span);
                let (pattern, bindings) = body.pattern(&arm.pat, &subject, &parts, "")?;
                let mut run = |expr: &Expr| {
                    let value = body.value(expr)?;
                    syn::Result::Ok(closure(quote!(#parts), quote!({ #bindings #value })))
                };
                let guard = arm.guard.iter().map(|guard| run(&guard.1));
                let (guard, value) = (guard.collect::<syn::Result<Vec<_>>>()?, run(&arm.body)?);
                Ok(quote!(__hdl::Arm::new(#pattern, #value) #(.guarded(#guard))*))
            };
            arms.push(self.scoped(|body| body.conditional(&arm.attrs, translate))?);
        }
        let choose = record(choice.match_token.span, "choose", quote!(#subject, &[#(#arms),*]));
        Ok(quote!({ let #subject = #value; #choose }))
    }

    /// Whether `arm` is taken or not without regard to signals, given a known subject.
    fn is_known_arm(&mut self, arm: &Arm) -> bool {
        self.scoped(|body| {
            let names = bound_names(&arm.pat);
            names.iter().for_each(|name| body.declare(&name.ident, Binding::Known));
            names.iter().all(|name| name.mutability.is_none())
                && arm.guard.iter().all(|guard| body.is_known(&guard.1))
        })
    }

    /// A `match` that Rust decides as the hardware is laid out. Its subject may have any type.
    fn known_match(&mut self, choice: &ExprMatch) -> Expansion {
        let mut arms = TokenStream::new();
        for Arm { attrs, pat, guard, body: value, .. } in &choice.arms {
            let translate = |body: &mut Self| {
                bound_names(pat).iter().for_each(|name| body.declare(&name.ident, Binding::Known));
                let (guard, value) = (guard.iter().map(|guard| &guard.1), body.value(value)?);
                Ok(quote!(#pat #(if #guard)* => #value,))
            };
            arms.extend(self.scoped(|body| body.conditional(attrs, translate))?);
        }
        let subject = &choice.expr;
        Ok(quote!(match #subject { #arms }))
    }

    /// A `return`, a `break` or a `continue`.
    pub(super) fn exit(&mut self, exit: &Expr) -> Expansion {
        let span = exit.span();
        let (label, scope) = match exit {
            Expr::Break(it) => (&it.label, "loop"),
            Expr::Continue(it) => (&it.label, "turn"),
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                let (scope, value) = (Self::function_scope(), self.value(value)?);
                return Ok(leave(span, quote!(#scope, #value)));
            }
            _ => {
                let (scope, unit) = (Self::function_scope(), record(span, "known", quote!(())));
                return Ok(leave(span, quote!(#scope, #unit)));
            }
        };
        let label = label.as_ref().map(ToString::to_string);
        let Some(depth) = self.loops.iter().rposition(|it| label.is_none() || *it == label) else {
            return refuse(exit, "this must stand in a `for` loop");
        };
        let (scope, unit) = (scope_name(scope, depth), record(span, "known", quote!(())));
        Ok(leave(span, quote!(#scope, #unit)))
    }
}

fn leave(span: proc_macro2::Span, arguments: TokenStream) -> TokenStream {
    let exit = record(span, "exit", arguments);
    quote!({ #exit; return __hdl::left() })
}
