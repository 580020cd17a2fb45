//! Derives rust-hdl's `Block`, and keeps the type names and doc comments that its own derive drops.

use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Field, Fields};

use crate::{Expansion, imports, summary};

/// The fields of a struct that are hardware: all whose names do not start with `_`.
pub fn hardware_fields(input: &DeriveInput) -> syn::Result<Vec<&Field>> {
    match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            Ok(data.fields.iter().filter(|field| !name_of(field).starts_with('_')).collect())
        }
        _ => Err(Error::new_spanned(&input.ident, "this derive needs a struct with named fields")),
    }
}

pub fn name_of(field: &Field) -> String {
    field.ident.iter().map(|name| name.unraw().to_string()).collect()
}

pub fn expand(input: &DeriveInput) -> Expansion {
    let all = hardware_fields(input)?;
    let fields: Vec<_> = all.iter().map(|field| &field.ident).collect();
    let names: Vec<_> = all.iter().map(|field| name_of(field)).collect();
    let types = all.iter().map(|field| &field.ty);
    let docs = all.iter().map(|field| summary(&field.attrs));
    let (block, doc, imports) = (&input.ident, summary(&input.attrs), imports());
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        const _: () = {
            #imports
            #[automatically_derived]
            impl #parameters __core::Block for #block #arguments #bounds {
                fn connect_all(&mut self) {
                    __core::Logic::connect(self);
                    #(__core::Block::connect_all(&mut self.#fields);)*
                }

                fn update_all(&mut self) {
                    __core::Logic::update(self);
                    #(__core::Block::update_all(&mut self.#fields);)*
                }

                fn has_changed(&self) -> bool {
                    false #(|| __core::Block::has_changed(&self.#fields))*
                }

                fn accept(&self, name: &str, probe: &mut dyn __core::Probe) {
                    __hdl::declare(&|| {
                        __hdl::Declaration::of::<Self>(#doc)#(.field::<#types>(#names, #docs))*
                    });
                    probe.visit_start_scope(name, self);
                    #(__core::Block::accept(&self.#fields, #names, probe);)*
                    probe.visit_end_scope(name, self);
                }
            }
        };
    })
}
