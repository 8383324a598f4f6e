//! Reads the part of Rust that the checks evaluate.

use proc_macro2::{Delimiter, TokenTree};

use super::Resolver;
use super::code::Scope;
use crate::chart::{Expression, Node, Operation, OperationId, VarType};
use crate::tokens::pieces::{self, JointKind};
use crate::tokens::{self, is_punct};

/// Past so many operators and brackets the rest is unknown, which bounds the depth.
const PARTS: usize = 200;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["|", "^", "&", "<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["as"],
];

/// An expression whose literals still lack their type.
enum Tree {
    Leaf(Expression, Option<VarType>),
    Not(Box<Tree>),
    Binary(&'static str, Box<[Tree; 2]>, Vec<TokenTree>),
}

const UNKNOWN: Tree = Tree::Leaf(Expression::Unknown, None);

impl Tree {
    fn ty(&self) -> Option<VarType> {
        match self {
            Self::Leaf(_, ty) => *ty,
            Self::Not(inner) => inner.ty(),
            Self::Binary("+" | "-" | "*" | "/" | "%", both, _) => both[0].ty().or(both[1].ty()),
            Self::Binary(..) => Some(VarType::Bool),
        }
    }
}

impl Resolver<'_> {
    /// `tokens` as a value of the type `ty`.
    pub(super) fn expression(
        &mut self,
        tokens: &[TokenTree],
        ty: VarType,
        scope: &Scope,
    ) -> Expression {
        let tree = self.tree(tokens, scope, &mut { PARTS });
        self.typed(tree, Some(ty))
    }

    /// Whether `value` matches a pattern made of literals, ranges, `|` and `_`.
    pub(super) fn pattern_test(
        &mut self,
        value: &[TokenTree],
        pattern: &[TokenTree],
        scope: &Scope,
    ) -> Expression {
        let mut parts = PARTS;
        let mut any = Tree::Leaf(Expression::Constant(0), None);
        for option in tokens::split(pattern, '|') {
            let mut compare = |mark, bound: &[TokenTree]| match literal(bound) {
                _ if bound.is_empty() => Tree::Leaf(Expression::TRUE, None),
                Some(bound) => binary(mark, self.tree(value, scope, &mut parts), bound, &[]),
                None => UNKNOWN,
            };
            let range = option.iter().position(|it| is_punct(Some(it), '.'));
            let test = match range.map(|at| (at, tokens::operator(&option[at..]))) {
                _ if option.len() == 1 && tokens::is_word(option.first(), "_") => {
                    return Expression::TRUE;
                }
                Some((at, mark @ (".." | "..="))) => {
                    let from = compare(">=", &option[..at]);
                    let to =
                        compare(if mark == ".." { "<" } else { "<=" }, &option[at + mark.len()..]);
                    binary("&&", from, to, &[])
                }
                _ => compare("==", option),
            };
            let Some(left) = parts.checked_sub(1) else { return Expression::Unknown };
            parts = left;
            any = binary("||", any, test, &[]);
        }
        let test = self.typed(any, Some(VarType::Bool));
        if test.reads_var() { test } else { Expression::Unknown }
    }

    fn tree(&self, tokens: &[TokenTree], scope: &Scope, parts: &mut usize) -> Tree {
        let Some(left) = parts.checked_sub(1) else { return UNKNOWN };
        *parts = left;
        let expression = pieces::expression(tokens);
        let mut joints = Vec::new();
        for joint in &expression.joints {
            match joint.kind {
                JointKind::Infix(mark) => match LEVELS.iter().position(|it| it.contains(&mark)) {
                    Some(level) => joints.push((level, mark, joint.at)),
                    None => return UNKNOWN,
                },
                // Its value reaches as far as a comparison would.
                JointKind::LetValue => joints.push((2, "let", joint.at)),
                JointKind::Swallowing => return UNKNOWN,
            }
        }
        if tokens.is_empty() || expression.len < tokens.len() {
            return UNKNOWN;
        }
        let Some(&(level, mark, at)) = joints.iter().rev().min_by_key(|joint| joint.0) else {
            return self.operand_tree(tokens, scope, parts);
        };
        let is_chained = level == 2 && joints.iter().filter(|joint| joint.0 == level).count() > 1;
        if is_chained || matches!(level, 3 | 6) || mark == "let" {
            return UNKNOWN;
        }
        let left = self.tree(&tokens[..at], scope, parts);
        binary(mark, left, self.tree(&tokens[at + mark.len()..], scope, parts), tokens)
    }

    fn operand_tree(&self, tokens: &[TokenTree], scope: &Scope, parts: &mut usize) -> Tree {
        if let Some(literal) = literal(tokens) {
            return literal;
        }
        let starts_with = |mark| is_punct(tokens.first(), mark);
        match tokens {
            // The operators take a reference as they take its value.
            [TokenTree::Ident(name)] | [_, TokenTree::Ident(name)]
                if tokens.len() == 1 || starts_with('*') =>
            {
                let var = self.visible_var(&tokens::plain_name(name), scope);
                var.map_or(UNKNOWN, |it| Tree::Leaf(Expression::Var(it), Some(self.chart[it].ty)))
            }
            [_, rest @ ..] if starts_with('!') => {
                Tree::Not(Box::new(self.tree(rest, scope, parts)))
            }
            [_, rest @ ..] if starts_with('-') => {
                let zero = Tree::Leaf(Expression::Constant(0), None);
                binary("-", zero, self.tree(rest, scope, parts), tokens)
            }
            [TokenTree::Group(group)]
                if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
            {
                self.tree(&tokens::contents(group), scope, parts)
            }
            [TokenTree::Ident(name), bang, TokenTree::Group(state)]
                if name == "active" && is_punct(Some(bang), '!') =>
            {
                let [TokenTree::Ident(state)] = &tokens::contents(state)[..] else {
                    return UNKNOWN;
                };
                let Some(&Node::State(state)) = self.nodes.get(&tokens::plain_name(state)) else {
                    return UNKNOWN;
                };
                Tree::Leaf(Expression::Active(state), Some(VarType::Bool))
            }
            _ => UNKNOWN,
        }
    }

    /// `ty` is what the surroundings say of the type.
    fn typed(&mut self, tree: Tree, ty: Option<VarType>) -> Expression {
        let ty = tree.ty().or(ty);
        let (mark, both, tokens) = match tree {
            Tree::Leaf(Expression::Constant(value), _) if ty.is_some_and(|it| !it.holds(value)) => {
                return Expression::Unknown;
            }
            Tree::Leaf(leaf, _) => return leaf,
            Tree::Not(inner) if ty == Some(VarType::Bool) => {
                return Expression::Not(Box::new(self.typed(*inner, ty)));
            }
            Tree::Not(_) => return Expression::Unknown,
            Tree::Binary(mark, both, tokens) => (mark, both, tokens),
        };
        let is_comparison = LEVELS[2].contains(&mark);
        let inner = if is_comparison { both[0].ty().or(both[1].ty()) } else { ty };
        let [left, right] = *both;
        let both = Box::new([self.typed(left, inner), self.typed(right, inner)]);
        match (mark, inner) {
            ("&&", _) => Expression::And(both),
            ("||", _) => Expression::Or(both),
            ("!=", _) => Expression::Compare([true, false, true], both),
            _ if is_comparison => {
                Expression::Compare(['<', '=', '>'].map(|it| mark.contains(it)), both)
            }
            (_, None | Some(VarType::Bool)) => Expression::Unknown,
            (_, Some(ty)) => {
                let operator = mark.as_bytes()[0].into();
                self.chart.operations.push(Operation { operator, ty, tokens });
                Expression::Arithmetic(OperationId(self.chart.operations.len() - 1), both)
            }
        }
    }
}

fn binary(mark: &'static str, left: Tree, right: Tree, tokens: &[TokenTree]) -> Tree {
    Tree::Binary(mark, Box::new([left, right]), tokens.to_vec())
}

fn literal(tokens: &[TokenTree]) -> Option<Tree> {
    let (sign, literal) = match tokens {
        [TokenTree::Ident(word)] if word == "true" || word == "false" => {
            let value = Expression::Constant((word == "true").into());
            return Some(Tree::Leaf(value, Some(VarType::Bool)));
        }
        [TokenTree::Literal(literal)] => ("", literal),
        [minus, TokenTree::Literal(literal)] if is_punct(Some(minus), '-') => ("-", literal),
        _ => return None,
    };
    let (value, ty) = match syn::Lit::new(literal.clone()) {
        syn::Lit::Byte(byte) => (byte.value().into(), Some(VarType::Unsigned(8))),
        syn::Lit::Int(int) => {
            let ty =
                if int.suffix().is_empty() { None } else { Some(VarType::named(int.suffix())?) };
            (format!("{sign}{}", int.base10_digits()).parse().ok()?, ty)
        }
        _ => return None,
    };
    Some(Tree::Leaf(Expression::Constant(value), ty))
}
