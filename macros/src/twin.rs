//! Puts a marked function's twin where its callers will look for it.
//!
//! | marked | its twin |
//! |---|---|
//! | `update` | `Logic::hdl`, with `Logic::connect` beside it |
//! | a free function | in a struct of the same name, so that `use` brings both |
//! | a method or an associated function | a hidden one in the same `impl` |

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Error, FnArg, ImplItem, ItemFn, ItemImpl, Local, Pat, ReturnType, Signature, Type,
};

use crate::body::{Body, recorder};
use crate::{Expansion, connect, imports};

/// The twin of an associated function, or of a method as `Type::method` calls it.
pub fn associated(name: &Ident) -> Ident {
    format_ident!("__hdl_gen_{name}", span = name.span())
}

/// The twin of a method of a value, as `value.method()` calls it.
pub fn of_value(name: &Ident) -> Ident {
    format_ident!("__hdl_gen_value_{name}", span = name.span())
}

/// The twin of a method of a block.
pub fn of_block(name: &Ident) -> Ident {
    format_ident!("__hdl_gen_block_{name}", span = name.span())
}

/// What connects the signals that a method of a block drives.
pub fn connector(name: &Ident) -> Ident {
    format_ident!("__hdl_gen_connect_{name}", span = name.span())
}

pub fn expand(mut function: ItemFn) -> TokenStream {
    let twin = twin(&function).unwrap_or_else(Error::into_compile_error);
    WireDocs.visit_item_fn_mut(&mut function);
    // A `match` that names every variant may still say where an illegal state goes.
    quote!(#[allow(unreachable_patterns)] #function #twin)
}

/// Removes the doc comments of `let`s. They are for the Verilog, and rustc would warn of them.
struct WireDocs;

impl VisitMut for WireDocs {
    fn visit_local_mut(&mut self, local: &mut Local) {
        local.attrs.retain(|attribute| !attribute.path().is_ident("doc"));
        visit_mut::visit_local_mut(self, local);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn twin(function: &ItemFn) -> Expansion {
    let ItemFn { attrs, vis, sig, block } = function;
    if let Some(token) = sig.asyncness {
        return Err(Error::new(token.span, "hardware cannot wait: take `async` off"));
    }
    let home = if sig.ident == "update" { None } else { surrounding_impl(sig) };
    if home.as_ref().is_some_and(|home| home.trait_.is_some()) {
        let message = "a trait has no room for a method's hardware: mark a free function, or a \
                       method in the type's own `impl`, and call that";
        return Err(Error::new_spanned(&sig.ident, message));
    }
    let (name, recorder, imports) = (&sig.ident, recorder(), imports());
    let hdl = quote!(::gatecade::__private);
    let block_self = sig.receiver().filter(|it| it.reference.is_some());
    let block_self = block_self.map(|receiver| Ident::from(receiver.self_token));
    let (patterns, types) = parameters(sig)?;
    let mut body = Body::new(block_self.clone());
    let traced = body.function(name, &patterns, block)?;

    let conditions = attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let attributes = quote! {
        #(#conditions)*
        #[doc(hidden)]
        #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
    };
    let result = match &sig.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, result) => result.to_token_stream(),
    };
    let (generics, bounds, arguments) =
        (&sig.generics, &sig.generics.where_clause, Body::arguments());
    let inputs = quote!(#recorder: &#hdl::Recorder, #arguments: (#(#hdl::Wire<#types>,)*));
    let output = quote!(-> #hdl::Flow<#hdl::Wire<#result>> #bounds);

    Ok(if let Some(receiver) = block_self {
        let connections = connect::connect(&receiver, &body.connections);
        let mentions = connect::mention(&receiver, &body.connections);
        let traced = quote!({ #mentions #traced });
        if name == "update" && patterns.is_empty() {
            return Ok(quote! {
                #attributes
                fn connect(&mut #receiver) { #imports #connections }

                #attributes
                fn hdl(&#receiver) -> ::gatecade::rust_hdl::core::ast::Verilog {
                    #imports
                    __hdl::trace(&|#recorder| #traced)
                }
            });
        }
        let (twin, connector) = (of_block(name), connector(name));
        quote! {
            #attributes
            #vis fn #connector(&mut #receiver) { #imports #connections }

            #attributes
            #vis fn #twin #generics(&#receiver, #inputs) #output { #imports #traced }
        }
    } else if sig.receiver().is_some() || home.is_some() {
        let (twin, method) = (associated(name), of_value(name));
        let method = sig.receiver().map(|_| {
            quote! {
                #attributes
                #vis fn #method #generics(&self, #inputs) #output { #imports #traced }
            }
        });
        quote!(#method #attributes #vis fn #twin #generics(#inputs) #output { #imports #traced })
    } else {
        // Its caller passes the function too, since a glob's struct may go with another function.
        let function = Ident::new("function", Span::mixed_site());
        quote! {
            #attributes
            #vis struct #name {}

            #attributes
            impl #name {
                #vis fn twin #generics(
                    #function: impl Fn(#(#types),*) -> #result,
                    #inputs
                ) #output {
                    #imports
                    #recorder.confirm_twin::<Self>(::core::any::type_name_of_val(&#function))?;
                    #traced
                }
            }
        }
    })
}

/// The patterns and types of the values that a function takes. A `self` by value is one of them.
fn parameters(signature: &Signature) -> syn::Result<(Vec<Pat>, Vec<Type>)> {
    let mut found = Vec::new();
    for input in &signature.inputs {
        match input {
            FnArg::Receiver(receiver) if receiver.reference.is_some() => {}
            FnArg::Receiver(receiver) => {
                let (mutability, ident) = (receiver.mutability, receiver.self_token.into());
                let pattern = syn::PatIdent {
                    attrs: Vec::new(),
                    by_ref: None,
                    mutability,
                    ident,
                    subpat: None,
                };
                found.push((pattern.into(), (*receiver.ty).clone()));
            }
            FnArg::Typed(typed) => {
                if matches!(&*typed.ty, Type::Reference(it) if it.mutability.is_some()) {
                    let message = "a function of hardware cannot take `&mut`: return the new value";
                    return Err(Error::new_spanned(&typed.ty, message));
                }
                refuse_condition(&typed.attrs)?;
                found.push(((*typed.pat).clone(), (*typed.ty).clone()));
            }
        }
    }
    Ok(found.into_iter().unzip())
}

/// For a place in which a twin cannot follow a `cfg`.
pub fn refuse_condition(attributes: &[Attribute]) -> syn::Result<()> {
    match attributes.iter().find(|it| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr")) {
        Some(found) => {
            Err(Error::new_spanned(found, "put this on a whole statement or `match` arm"))
        }
        None => Ok(()),
    }
}

/// The `impl` that a function stands in. There can be no struct there for its twin.
///
/// rustc shows an attribute only its own item, so the answer is looked up in the source file.
fn surrounding_impl(signature: &Signature) -> Option<ItemImpl> {
    struct Finder {
        signature: String,
        found: Option<ItemImpl>,
    }

    impl Visit<'_> for Finder {
        fn visit_item_impl(&mut self, block: &ItemImpl) {
            let is_it = |item: &ImplItem| matches!(item, ImplItem::Fn(it) if text(&it.sig) == self.signature && it.attrs.iter().any(is_mark));
            // Of two that look alike, the one that can be marked is meant.
            if block.items.iter().any(is_it) && (self.found.is_none() || block.trait_.is_none()) {
                self.found = Some(block.clone());
            }
            visit::visit_item_impl(self, block);
        }
    }

    fn text(tokens: &impl ToTokens) -> String {
        tokens.to_token_stream().to_string().split_whitespace().collect()
    }

    fn is_mark(attribute: &Attribute) -> bool {
        attribute.path().segments.last().is_some_and(|last| last.ident == "hdl_gen")
    }

    let span = signature.fn_token.span.unwrap();
    let is_indented = span.column() > 1;
    let source = std::fs::read_to_string(span.local_file().filter(|_| is_indented)?).ok()?;
    let mut finder = Finder { signature: text(signature), found: None };
    finder.visit_file(&syn::parse_file(&source).ok()?);
    finder.found
}
