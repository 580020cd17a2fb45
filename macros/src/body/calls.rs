//! Calls: of the built-in functions and methods, of links, and of the user's marked functions.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Expr, ExprCall, ExprMethodCall, ExprPath, PathArguments, RangeLimits, parse_quote_spanned,
};

use super::known::{first_return, is_capitalised};
use super::{Body, bare, record, refuse};
use crate::connect::Driver;
use crate::{Expansion, twin};

/// The methods that the recorder knows, after the check that their receiver must pass.
const METHODS: [(&str, &str); 5] = [
    ("bits", "any all xor index replace_bit to_u8 to_u16 to_u32 to_u64 to_u128"),
    ("vector", "get_bit get_bits"),
    ("signed", "sign_bit inner"),
    ("totally_ordered", "min max clamp"),
    (
        "integer",
        "to_bits to_signed_bits abs abs_diff wrapping_add wrapping_sub wrapping_mul wrapping_neg \
         saturating_add saturating_sub count_ones count_zeros leading_zeros trailing_zeros \
         rotate_left rotate_right reverse_bits swap_bytes is_power_of_two is_multiple_of div_ceil",
    ),
];

/// rust-hdl's functions that change only a value's width or its sign.
const CASTS: [&str; 6] =
    ["bits", "signed", "bit_cast", "signed_cast", "unsigned_cast", "unsigned_bit_cast"];

fn check_of(method: &Ident) -> Option<&'static str> {
    let lists = |names: &str| names.split_whitespace().any(|name| method == name);
    METHODS.into_iter().find(|(_, names)| lists(names)).map(|(check, _)| check)
}

/// Whether a path through `owner` leads to a function of rust-hdl's values or of Rust's own.
fn is_built_in(owner: &Ident) -> bool {
    let owners = "Bits Signed Ord bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";
    owners.split(' ').any(|name| owner == name)
}

/// Whether `expression` is a name in capitals, as that of a `const` or a `static` is.
fn is_a_constant(expression: &Expr) -> bool {
    let Expr::Path(ExprPath { path, .. }) = expression else { return false };
    path.segments.last().is_some_and(|it| !it.ident.to_string().contains(char::is_lowercase))
}

/// Gives every type a twin called `name`, which does not compile and says why.
/// A real twin outranks it, since a type's own functions go before those of a trait.
fn missing_twin(name: &Ident, receiver: &TokenStream) -> TokenStream {
    quote! {
        trait Unmarked {
            fn #name<A: __hdl::Marked, R>(
                #receiver _: &__hdl::Recorder,
                _: A,
            ) -> __hdl::Flow<__hdl::Wire<R>> {
                __hdl::left()
            }
        }
        impl<T: ?Sized> Unmarked for T {}
    }
}

/// The same for a method that arrays have too. For them it gives a `result`: `value` of their `length`.
fn array_twin(name: &Ident, result: &TokenStream, value: &TokenStream) -> TokenStream {
    quote! {
        trait Unmarked {
            fn #name(&self, recorder: &__hdl::Recorder, _: ()) -> __hdl::Flow<__hdl::Wire<#result>>
            where
                Self: __hdl::Array,
            {
                let length = __hdl::Array::length(self);
                recorder.known(#value)
            }
        }
        impl<T: ?Sized> Unmarked for T {}
    }
}

impl Body {
    pub(super) fn call(&mut self, call: &ExprCall) -> Expansion {
        let Expr::Path(function) = bare(&call.func) else {
            return refuse(&call.func, "call a `#[hdl_gen]` function by its name");
        };
        let mut segments = function.path.segments.iter().rev();
        let (last, owner) = (segments.next(), segments.next().map(|segment| &segment.ident));
        let Some(last) = last else { return refuse(function, "name the function") };
        let (name, span, arguments) = (&last.ident, last.ident.span(), Vec::from_iter(&call.args));
        let has_owner = owner.is_some() || function.qself.is_some();
        let in_rust = |operands: &[TokenStream]| quote!(#function(#(#operands),*));
        // A user's function of the same name must not be taken for the one that is built in.
        let built_in = |real: TokenStream| quote_spanned!(span=> __hdl::built_in(#function, #real));
        match (&*name.to_string(), &arguments[..]) {
            ("link" | "join", [first, second]) if has_owner && self.are_signals(first) => {
                self.link(name, first, second)
            }
            ("from", [value]) if has_owner => {
                let function = built_in(quote!(::core::convert::From::from));
                self.convert(span, value, |value| quote!(#function(#value)))
            }
            ("into", [value]) if has_owner => {
                let function = built_in(quote!(::core::convert::Into::into));
                self.convert(span, value, |value| quote!(#function(#value)))
            }
            // The prelude has one of its own, so that name has two that are built in.
            (cast @ "signed_bit_cast", [value]) => {
                let held = self.temporary(span);
                let confirm = record(span, "confirm_signed_cast", quote!(&#held));
                let cast =
                    self.apply((span, cast), &[(value, "scalar")], |it| quote!(#held(#(#it)*)))?;
                Ok(quote!({ let #held = #function; #confirm; #cast }))
            }
            (cast, [value]) if CASTS.contains(&cast) => {
                let function = built_in(quote!(__core::#name));
                self.apply((span, cast), &[(value, "scalar")], |it| quote!(#function(#(#it)*)))
            }
            (text @ ("min" | "max"), [a, b]) if owner.is_some_and(|owner| owner == "cmp") => {
                let (function, check) = (built_in(quote!(::core::cmp::#name)), "totally_ordered");
                self.apply(
                    (span, text),
                    &[(a, check), (b, check)],
                    |it| quote!(#function(#(#it),*)),
                )
            }
            _ if !has_owner && self.bindings.iter().any(|(bound, _)| name == bound) => {
                refuse(function, "a closure has no hardware: write a `#[hdl_gen]` function")
            }
            (text, [first, others @ ..])
                if owner.is_some_and(is_built_in) && check_of(name).is_some() =>
            {
                let mut operands = vec![(*first, check_of(name).unwrap_or_default())];
                operands.extend(others.iter().map(|other| (*other, "scalar")));
                self.apply((span, text), &operands, in_rust)
            }
            _ if is_capitalised(name) => refuse(
                function,
                "wires cannot carry this: use a tuple, or a struct that derives `LogicStruct`",
            ),
            _ => {
                let is_associated = function.qself.is_some()
                    || owner.is_some_and(|owner| is_capitalised(owner) || is_built_in(owner));
                let arguments = self.tuple(span, arguments)?;
                Ok(user_function(function, is_associated, &arguments))
            }
        }
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Expansion {
        let ExprMethodCall { receiver, method, turbofish, .. } = call;
        let (span, name, arguments) =
            (method.span(), method.to_string(), Vec::from_iter(&call.args));
        if self.is_signals(receiver) && (name == "val" || !self.is_in_next(receiver)) {
            return self.method_of_signals(call);
        }
        let operands = |check| {
            let others = arguments.iter().map(|argument| (*argument, "scalar"));
            Vec::from_iter([(&**receiver, check)].into_iter().chain(others))
        };
        match (&*name, &arguments[..], check_of(method)) {
            // As the body of a loop, the closure would return from the function around it.
            (_, [.., Expr::Closure(closure)], _)
                if let Some(exit) = first_return(&closure.body) =>
            {
                refuse(exit, "give the closure its value with `if` and `else`, and no `return`")
            }
            ("any" | "all", [Expr::Closure(test)], _) if test.inputs.len() == 1 => {
                let (item, test, found) = (&test.inputs[0], &test.body, self.temporary(span));
                let (start, join) =
                    if name == "any" { (false, quote!(||)) } else { (true, quote!(&&)) };
                self.value(&parse_quote_spanned! {span=> {
                    let mut #found = #start;
                    for #item in (#receiver) { #found = #found #join (#test); }
                    #found
                }})
            }
            ("fold", [start, Expr::Closure(step)], _) if step.inputs.len() == 2 => {
                let (so_far, item, step) = (&step.inputs[0], &step.inputs[1], &step.body);
                let folded = self.temporary(span);
                self.value(&parse_quote_spanned! {span=> {
                    let mut #folded = #start;
                    for #item in (#receiver) { #folded = { let #so_far = #folded; #step }; }
                    #folded
                }})
            }
            ("contains", [Expr::Reference(value)], _)
                if let Expr::Range(range) = bare(receiver) =>
            {
                let (held, value) = (self.temporary(span), &value.expr);
                let below = if matches!(range.limits, RangeLimits::Closed(_)) {
                    quote!(<=)
                } else {
                    quote!(<)
                };
                let (start, end) = (range.start.iter(), range.end.iter());
                self.value(&parse_quote_spanned! {span=> {
                    let #held = #value;
                    true #(&& #held >= (#start))* #(&& #held #below (#end))*
                }})
            }
            ("contains", [Expr::Reference(value)], _) if is_a_constant(bare(receiver)) => {
                let (held, value) = (self.temporary(span), &value.expr);
                let ends = quote_spanned!(span=> ::gatecade::__private::Interval::ends(&#receiver));
                self.value(&parse_quote_spanned! {span=> {
                    let #held = #value;
                    #held >= #ends.0 && (#held < #ends.1 || #ends.2 && #held == #ends.1)
                }})
            }
            ("into", [], _) => self.convert(span, receiver, |value| quote!(#value.#method())),
            ("clone", [], _) => self.retyped(receiver, |value| quote!(#value.#method())),
            ("len", [], _) => {
                self.apply((span, &name), &operands("sized"), |it| quote!(#(#it)*.#method()))
            }
            ("set_bits", [_, _], _) => {
                let copy = self.temporary(span);
                let changed = self.apply((span, &name), &operands("bits"), |it| {
                    let (whole, others) = (&it[0], &it[1..]);
                    quote!({
                        let mut #copy = #whole;
                        #copy.#method #turbofish(#(#others),*);
                        #copy
                    })
                })?;
                self.assign(receiver, changed)
            }
            (_, _, Some(check)) => self.apply((span, &name), &operands(check), |it| {
                let (receiver, others) = (&it[0], &it[1..]);
                quote!(#receiver.#method #turbofish(#(#others),*))
            }),
            _ => {
                let (value, held) = (self.value(receiver)?, self.temporary(receiver.span()));
                let others = arguments.iter().map(|it| self.operand(it));
                let others = others.collect::<syn::Result<Vec<_>>>()?;
                let (twin, recorder) = (twin::of_value(method), super::recorder());
                let missing = missing_twin(&twin, &quote!(&self,));
                Ok(quote_spanned! {span=> {
                    #missing
                    let #held = #value;
                    __hdl::sample(#held).#twin #turbofish(
                        #recorder,
                        (#held, #(__hdl::coerced(#others, |argument| argument),)*),
                    )?
                }})
            }
        }
    }

    fn method_of_signals(&mut self, call: &ExprMethodCall) -> Expansion {
        let ExprMethodCall { receiver, method, turbofish, .. } = call;
        let span = method.span();
        match (&*method.to_string(), &Vec::from_iter(&call.args)[..]) {
            ("val", []) => {
                let read = |_: &mut Self, signal| Ok(record(span, "read", quote!(&#signal)));
                self.at_place(receiver, Box::new(read))
            }
            ("link" | "join", [other]) if self.are_signals(other) => {
                self.link(method, receiver, other)
            }
            ("pos_edge" | "neg_edge", []) => refuse(
                method,
                "an `update` is the logic between flip-flops: keep state in a `DFF`, and give it \
                 this clock, or `!` of it for the falling edge",
            ),
            ("iter" | "iter_mut", []) => refuse(
                method,
                "go through signals with a `for` loop, or with `any`, `all` or `fold`",
            ),
            (_, arguments) => {
                // A function that calls itself connects nothing new, and would never end.
                if *method != self.function || self.paths(receiver).iter().any(|it| !it.is_empty())
                {
                    self.connect(receiver, &Driver::Method(twin::connector(method)));
                }
                let (twin, recorder) = (twin::of_block(method), super::recorder());
                let missing = match &*method.to_string() {
                    "len" => array_twin(&twin, &quote!(usize), &quote!(length)),
                    "is_empty" => array_twin(&twin, &quote!(bool), &quote!(length == 0)),
                    _ => missing_twin(&twin, &quote!(&self,)),
                };
                let arguments = self.tuple(span, arguments.iter().copied())?;
                let call = |_: &mut Self, block| {
                    let call =
                        quote_spanned!(span=> #block.#twin #turbofish(#recorder, #arguments)?);
                    Ok(quote_spanned!(span=> { #missing #call }))
                };
                self.at_place(receiver, Box::new(call))
            }
        }
    }

    /// The wires of `arguments`, as a twin takes them.
    fn tuple<'a>(
        &mut self,
        span: Span,
        arguments: impl IntoIterator<Item = &'a Expr>,
    ) -> Expansion {
        let wires =
            arguments.into_iter().map(|it| self.operand(it)).collect::<syn::Result<Vec<_>>>()?;
        Ok(quote_spanned!(span=> (#(__hdl::coerced(#wires, |argument| argument),)*)))
    }

    fn are_signals(&self, argument: &Expr) -> bool {
        self.is_signals(referent(argument))
    }

    /// A `link` or a `join` of two interfaces.
    fn link(&mut self, name: &Ident, first: &Expr, second: &Expr) -> Expansion {
        let (first, second) = (referent(first), referent(second));
        if name == "link" {
            self.connect(first, &Driver::Link(quote!(__core::LogicLink::link_connect_source)));
            self.connect(second, &Driver::Link(quote!(__core::LogicLink::link_connect_dest)));
        } else {
            self.connect(first, &Driver::Link(quote!(__core::LogicJoin::join_connect)));
            self.connect(second, &Driver::Link(quote!(__core::LogicJoin::join_connect)));
        }
        // A name stands for a reference to its signals.
        let [one, other] =
            [first, second].map(|end| if self.named(end).is_some() { quote!() } else { quote!(&) });
        let both = |body: &mut Self, first: TokenStream| {
            let ends = move |_: &mut Self, second| {
                Ok(record(name.span(), &name.to_string(), quote!(#one #first, #other #second)))
            };
            body.at_place(second, Box::new(ends))
        };
        self.at_place(first, Box::new(both))
    }
}

/// `argument` without a `&` or `&mut` before it.
pub fn referent(argument: &Expr) -> &Expr {
    match bare(argument) {
        Expr::Reference(reference) => bare(&reference.expr),
        other => other,
    }
}

/// A call of the twin of `function`.
fn user_function(function: &ExprPath, is_associated: bool, arguments: &TokenStream) -> TokenStream {
    let (mut twin, recorder) = (function.clone(), super::recorder());
    let Some(last) = twin.path.segments.last_mut() else { return TokenStream::new() };
    let span = last.ident.span();
    if is_associated {
        last.ident = twin::associated(&last.ident);
        let missing = missing_twin(&last.ident, &quote!());
        return quote_spanned!(span=> { #missing #twin(#recorder, #arguments)? });
    }
    // If the function is marked, the `use` brings a struct too, which hides the alias around it.
    let (generics, alias) = (
        std::mem::replace(&mut last.arguments, PathArguments::None),
        format_ident!("__Twin", span = span),
    );
    quote_spanned! {span=> {
        type #alias = __hdl::Unmarked;
        {
            use #twin as #alias;
            #alias::twin #generics(#function, #recorder, #arguments)?
        }
    }}
}
