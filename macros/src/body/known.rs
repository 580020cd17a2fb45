//! What can be told of an expression from its syntax: whether it is known, and whether it ends.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprField, ExprReturn, Macro, Member, Pat, PatIdent, Stmt};

use super::{Binding, Body, bare};

/// The macros after which Rust goes no further, so that hardware may do anything.
const PANICS: [&str; 4] = ["panic", "unreachable", "todo", "unimplemented"];

pub fn macro_name(call: &Macro) -> String {
    call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

pub fn is_panic(call: &Macro) -> bool {
    PANICS.contains(&&*macro_name(call))
}

/// Whether control never gets past `expr`.
pub fn diverges(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        Expr::Macro(it) => is_panic(&it.mac),
        Expr::Block(it) => block_diverges(&it.block),
        Expr::If(it) => {
            block_diverges(&it.then_branch) && it.else_branch.iter().any(|it| diverges(&it.1))
        }
        Expr::Match(it) => it.arms.iter().all(|arm| diverges(&arm.body)),
        _ => false,
    }
}

pub fn block_diverges(block: &Block) -> bool {
    block.stmts.iter().any(|statement| match statement {
        Stmt::Expr(expr, _) => diverges(expr) && !has_attributes(expr),
        Stmt::Macro(it) => is_panic(&it.mac) && it.attrs.is_empty(),
        _ => false,
    })
}

pub fn first_return(expr: &Expr) -> Option<&ExprReturn> {
    struct First<'a>(Option<&'a ExprReturn>);

    impl<'a> Visit<'a> for First<'a> {
        fn visit_expr_return(&mut self, exit: &'a ExprReturn) {
            self.0.get_or_insert(exit);
        }
    }

    let mut first = First(None);
    first.visit_expr(expr);
    first.0
}

pub fn has_attributes(expr: &Expr) -> bool {
    let first = expr.to_token_stream().into_iter().next();
    matches!(first, Some(TokenTree::Punct(mark)) if mark.as_char() == '#')
}

/// The names that `pattern` binds, each once. A name with a capital is a constant or a variant.
pub fn bound_names(pattern: &Pat) -> Vec<PatIdent> {
    struct Names(Vec<PatIdent>);

    impl Visit<'_> for Names {
        fn visit_pat_ident(&mut self, name: &PatIdent) {
            if !is_capitalised(&name.ident) && self.0.iter().all(|it| it.ident != name.ident) {
                self.0.push(name.clone());
            }
            visit::visit_pat_ident(self, name);
        }
    }

    let mut names = Names(Vec::new());
    names.visit_pat(pattern);
    names.0
}

/// Whether `op` is `+=` or one of its kind.
fn is_assignment(op: &BinOp) -> bool {
    let symbol = op.to_token_stream().to_string();
    symbol.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*symbol)
}

pub fn is_capitalised(name: &Ident) -> bool {
    name.to_string().trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Whether `field` is plain data, which rust-hdl passes over.
pub fn is_data(field: &ExprField) -> bool {
    matches!(&field.member, Member::Named(name) if name.to_string().starts_with('_'))
}

impl Body {
    /// Whether `expr` has one value from the time that the block is made, and no effect.
    pub(super) fn is_known(&self, expr: &Expr) -> bool {
        let mut search = Search { body: self, hidden: Vec::new(), closures: 0, is_known: true };
        search.visit_expr(expr);
        search.is_known
    }

    /// The first part of `expr` that may assign something.
    pub(super) fn first_effect<'a>(&self, expr: &'a Expr) -> Option<&'a Expr> {
        struct Effects<'a, 'b>(&'b Body, Option<&'a Expr>);

        impl<'a> Visit<'a> for Effects<'a, '_> {
            fn visit_expr(&mut self, expr: &'a Expr) {
                let has_effect = match expr {
                    Expr::Binary(it) => is_assignment(&it.op),
                    Expr::MethodCall(call)
                        if self.0.is_signals(&call.receiver)
                            && !self.0.is_in_next(&call.receiver) =>
                    {
                        !["val", "len", "is_empty", "iter", "pos_edge", "neg_edge"]
                            .iter()
                            .any(|it| call.method == it)
                    }
                    Expr::MethodCall(call) => call.method == "set_bits",
                    _ => matches!(expr, Expr::Assign(_) | Expr::Return(_)),
                };
                self.1 = self.1.or(has_effect.then_some(expr));
                visit::visit_expr(self, expr);
            }
        }

        let mut effects = Effects(self, None);
        effects.visit_expr(expr);
        effects.1
    }
}

struct Search<'a> {
    body: &'a Body,
    /// The parameters of the closures around the present node.
    hidden: Vec<Ident>,
    closures: usize,
    is_known: bool,
}

impl Search<'_> {
    fn name(&mut self, name: &Ident) {
        self.is_known &=
            self.hidden.contains(name) || matches!(self.body.binding(name), Binding::Known);
    }

    fn tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(name) => self.name(&name),
                TokenTree::Group(group) => self.tokens(group.stream()),
                _ => {}
            }
        }
    }

    /// Visits only the indices on the way to some signals.
    fn indices(&mut self, place: &Expr) {
        match bare(place) {
            Expr::Field(field) => self.indices(&field.base),
            Expr::Index(index) => {
                self.indices(&index.expr);
                self.visit_expr(&index.index);
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(path) => path.path.get_ident().into_iter().for_each(|name| self.name(name)),
            Expr::Field(field) if is_data(field) && self.body.is_signals(&field.base) => {
                self.indices(&field.base);
            }
            Expr::Closure(closure) => {
                let outer = self.hidden.len();
                self.hidden.extend(closure.inputs.iter().flat_map(bound_names).map(|it| it.ident));
                self.closures += 1;
                self.visit_expr(&closure.body);
                self.closures -= 1;
                self.hidden.truncate(outer);
            }
            Expr::Return(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Assign(_)
            | Expr::Try(_)
                if self.closures == 0 =>
            {
                self.is_known = false;
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_bin_op(&mut self, op: &BinOp) {
        self.is_known &= !is_assignment(op) || self.closures > 0;
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.tokens(call.tokens.clone());
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
