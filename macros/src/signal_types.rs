//! Derives for the enums and structs that signals carry.
//!
//! They have the layout and the items that rust-hdl's derives give them, so its blocks take them
//! too. They add the way back from bits, which a testbench needs to read a signal.

use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error};

use crate::logic_block::{hardware_fields, name_of};
use crate::{Expansion, imports};

pub fn state(input: &DeriveInput) -> Expansion {
    let (state, imports) = (&input.ident, imports());
    let all = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => return Err(Error::new_spanned(state, "`LogicState` needs an enum with variants")),
    };
    if let Some(variant) = all.iter().find(|it| !it.fields.is_empty() || it.discriminant.is_some())
    {
        let message = "a state has no fields, and no number but its position: write the name alone";
        return Err(Error::new_spanned(variant, message));
    }
    let variants: Vec<_> = all.iter().map(|variant| &variant.ident).collect();
    let names = variants.iter().map(|variant| variant.unraw().to_string());
    let (name, count, first) = (state.unraw().to_string(), variants.len(), variants[0]);
    Ok(quote! {
        const _: () = {
            #imports
            const __NAMES: [&str; #count] = [#(#names),*];
            type __Packed = __core::Bits<{ __core::clog2(#count) }>;

            impl __hdl::State for #state {
                const VARIANTS: &'static [Self] = &[#(Self::#variants),*];
            }

            impl __hdl::FromBits for #state {
                fn from_bits(bit: &dyn Fn(usize) -> bool) -> Self {
                    __hdl::variant_of(bit)
                }
            }

            impl __core::Synth for #state {
                const BITS: usize = __core::clog2(#count);

                fn descriptor() -> __core::TypeDescriptor {
                    __hdl::describe_state::<Self>(#name, &__NAMES)
                }

                fn vcd(self) -> __core::VCDValue {
                    __core::VCDValue::String(__NAMES[self as usize].into())
                }

                fn verilog(self) -> __core::VerilogLiteral {
                    (self as usize).into()
                }
            }

            impl ::core::convert::From<#state> for __Packed {
                fn from(state: #state) -> Self {
                    __core::bits(state as u64)
                }
            }

            impl ::core::default::Default for #state {
                fn default() -> Self {
                    Self::#first
                }
            }
        };
    })
}

pub fn structure(input: &DeriveInput) -> Expansion {
    let (structure, imports) = (&input.ident, imports());
    if !input.generics.params.is_empty() {
        let message = "a `LogicStruct` has one width, so it cannot be generic: write one for each";
        return Err(Error::new_spanned(&input.generics, message));
    }
    let all = hardware_fields(input)?;
    if let Data::Struct(data) = &input.data
        && let Some(hidden) = data.fields.iter().find(|field| name_of(field).starts_with('_'))
    {
        let message = "a field that starts with `_` would get no wires: take the `_` off";
        return Err(Error::new_spanned(&hidden.ident, message));
    }
    let fields: Vec<_> = all.iter().map(|field| &field.ident).collect();
    let names: Vec<_> = all.iter().map(|field| name_of(field)).collect();
    let types: Vec<_> = all.iter().map(|field| &field.ty).collect();
    let widths: Vec<_> = types.iter().map(|ty| quote!(<#ty as __core::Synth>::BITS)).collect();
    let sum = |widths: &[_]| quote!(0 #(+ #widths)*);
    let offsets: Vec<_> = (0..all.len()).map(|index| sum(&widths[..index])).collect();
    let (name, width) = (structure.unraw().to_string(), sum(&widths));
    let width_getters = names.iter().map(|name| format_ident!("get_my_width_{name}"));
    let offset_getters = names.iter().map(|name| format_ident!("get_my_offset_{name}"));
    Ok(quote! {
        const _: () = {
            #imports
            type __Packed = __core::Bits<{ #width }>;

            impl __hdl::Packed<__Packed> for #structure {}

            impl __hdl::FromBits for #structure {
                fn from_bits(bit: &dyn Fn(usize) -> bool) -> Self {
                    Self { #(#fields: __hdl::FromBits::from_bits(&|at| bit(#offsets + at))),* }
                }
            }

            impl __core::Synth for #structure {
                const BITS: usize = #width;

                fn descriptor() -> __core::TypeDescriptor {
                    let fields =
                        ::std::vec![#((#names, <#types as __core::Synth>::descriptor())),*];
                    __hdl::describe_struct::<Self>(#name, fields)
                }

                fn vcd(self) -> __core::VCDValue {
                    let fields = ::std::vec![#(__core::Synth::vcd(self.#fields).into()),*];
                    __core::VCDValue::Composite(fields)
                }

                fn verilog(self) -> __core::VerilogLiteral {
                    <__Packed as ::core::convert::From<Self>>::from(self).into()
                }
            }

            impl ::core::convert::From<#structure> for __Packed {
                fn from(value: #structure) -> Self {
                    __hdl::pack(&[#((__core::Synth::verilog(value.#fields), #widths)),*])
                }
            }

            // rust-hdl's own `hdl_gen` calls these to find a field.
            #[doc(hidden)]
            #[allow(dead_code, non_snake_case)]
            impl #structure {
                #(
                    pub fn #width_getters(&self) -> usize {
                        #widths
                    }

                    pub fn #offset_getters(&self) -> usize {
                        #offsets
                    }
                )*
            }
        };
    })
}
