//! Resolves `assert`.

use proc_macro2::{Group, Ident};

use super::Resolver;
use crate::chart::{Assertion, Code, Expression, StateId, TimeLimit};
use crate::syntax::tree;

impl Resolver<'_> {
    pub(super) fn assertion(
        &mut self,
        state: StateId,
        tree::Assertion { kind, formula, limit }: tree::Assertion,
        attributes: &[Group],
        keyword: &Ident,
    ) {
        let attributes = self.docs_and_lints(attributes);
        let words = [
            "an assertion is checked at compile time, so it can only speak of states and `var`s",
            "use `active!(State)`, `var`s, literals, `+ - * / %`, comparisons and `! && ||`; for a fact about other data, use `assert!` in an action",
        ];
        let is_known = |code: &Code| {
            code.value
                .as_ref()
                .is_some_and(|it| !it.has_part(|it| matches!(it, Expression::Unknown)))
        };
        let limit = limit.map(|it| TimeLimit {
            count: self.count(&it),
            text: it.to_string(),
            span: it.span(),
        });
        if let Some(formula) = self.formula(formula, state, is_known, words) {
            let keyword = keyword.span();
            self.chart.assertions.push(Assertion {
                kind,
                attributes,
                keyword,
                state,
                formula,
                limit,
            });
        }
    }
}
