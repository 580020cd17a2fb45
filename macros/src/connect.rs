//! Lists what a body drives, whichever branches are taken.
//!
//! No index is worked out here: unless it is a plain number, it counts for every element.
//! That is enough for rust-hdl's `Simulation`. Gatecade's own check for undriven signals is exact.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, LitInt, Member};

use crate::body::recorder;

/// One step of the way from `self` to a signal.
#[derive(Clone)]
pub enum Step {
    Field(Member),
    /// An index that is written as a number.
    Element(LitInt),
    EveryElement,
}

/// How a body drives something.
#[derive(Clone)]
pub enum Driver {
    Assignment,
    /// A link or a join, and rust-hdl's function that connects this end of it.
    Link(TokenStream),
    /// A marked method, and the hidden method that connects what it drives.
    Method(Ident),
}

/// A signal, interface or block that a body drives.
pub struct Connection {
    /// The `cfg`s around the statement.
    pub attributes: Vec<Attribute>,
    pub path: Vec<Step>,
    pub driver: Driver,
}

/// The body of `Logic::connect`. `receiver` is its `self`.
pub fn connect(receiver: &Ident, connections: &[Connection]) -> TokenStream {
    let statement = |connection: &Connection| {
        connection.visit(receiver, &quote!(iter_mut), &|place| match &connection.driver {
            Driver::Assignment => quote!(__core::Logic::connect(&mut #place);),
            Driver::Link(function) => quote!(#function(&mut #place);),
            // The twin reports a method that is not marked, and once is enough.
            Driver::Method(connector) => quote! {
                trait Unmarked { fn #connector(&mut self) {} }
                impl<T: ?Sized> Unmarked for T {}
                #place.#connector();
            },
        })
    };
    connections.iter().map(statement).collect()
}

/// Statements that show the recorder each signal that some branch assigns.
pub fn mention(receiver: &Ident, connections: &[Connection]) -> TokenStream {
    let recorder = recorder();
    let assigned = connections.iter().filter(|it| matches!(it.driver, Driver::Assignment));
    let statement = |connection: &Connection| {
        let is_exact = connection.path.iter().all(|step| !matches!(step, Step::EveryElement));
        connection.visit(
            receiver,
            &quote!(iter),
            &|place| quote!(#recorder.mention(&#place, #is_exact);),
        )
    };
    assigned.map(statement).collect()
}

impl Connection {
    /// A statement that takes `action` on each place along the path. Arrays have the method `iter`.
    fn visit(
        &self,
        receiver: &Ident,
        iter: &TokenStream,
        action: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let element = Ident::new("element", Span::mixed_site());
        let (mut place, mut arrays) = (quote!((*#receiver)), Vec::new());
        for step in &self.path {
            let elements = match step {
                Step::Field(member) => {
                    place = quote!(#place.#member);
                    continue;
                }
                // A constant may rule out the branch in which the index is out of range.
                Step::Element(index) => quote!(#place.#iter().skip(#index).take(1)),
                Step::EveryElement => quote!(#place.#iter()),
            };
            arrays.push(elements);
            place = quote!((*#element));
        }
        let around = |inner, elements| quote!(for #element in #elements { #inner });
        let (attributes, loops) = (&self.attributes, arrays.iter().rfold(action(place), around));
        quote!(#(#attributes)* { #loops })
    }
}
