//! The abstract syntax tree of a formula.

use std::ops::Range;

use ecow::EcoString;

use super::functions::Function;
use crate::dice::Pool;
use crate::number::Number;
use crate::number::{Arithmetic, Comparison};
use crate::source::Span;

/// A parsed formula.
#[derive(Debug)]
pub struct Formula {
    /// The source text.
    pub text: EcoString,
    pub(super) root: Expr,
}

/// An identifier in a formula.
#[derive(Debug, Clone)]
pub struct Identifier {
    /// The source text.
    pub text: EcoString,
    /// The normalized form, used for comparison.
    pub normalized: EcoString,
    /// The source span.
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Expr {
    /// Unique for the life of the process, unlike the expression's address.
    pub(super) id: usize,
    pub(super) kind: ExprKind,
    /// The byte range in the formula's text.
    pub(super) range: Range<usize>,
    /// The span in the source file.
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum ExprKind {
    Number(Number),
    Text(EcoString),
    Bool(bool),
    /// `2d6`, or with a parenthesized count, `(level)d6`.
    Dice(Option<Box<Expr>>, Pool),
    Identifier(Identifier),
    Field(Box<Expr>, Identifier),
    Index(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Parenthesized(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(&'static Function, Vec<Expr>),
    /// `projection for variable in list where filter`. Either `projection for` or `where filter` may be absent.
    Comprehension {
        projection: Option<Box<Expr>>,
        variable: Option<Identifier>,
        list: Box<Expr>,
        filter: Option<Box<Expr>>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    In,
    NotIn,
    Range,
    Concatenate,
}

impl Formula {
    /// The source span.
    pub fn span(&self) -> Span {
        self.root.span
    }

    /// Returns the distinct root identifiers in source order: `a` and `c` in `a.b + c`.
    pub fn collect_root_names(&self) -> Vec<&Identifier> {
        let mut names = Vec::new();
        self.root.collect_names(&mut names);
        let mut unique_names: Vec<&Identifier> = Vec::new();
        for name in names {
            if unique_names.iter().all(|previous| previous.normalized != name.normalized) {
                unique_names.push(name);
            }
        }
        unique_names
    }

    /// Returns the number if the formula is a single number literal.
    pub fn as_number_literal(&self) -> Option<&Number> {
        if let ExprKind::Number(number) = &self.root.kind { Some(number) } else { None }
    }

    /// Whether the formula is only a path such as `a.b`, with no computation.
    pub fn is_path(&self) -> bool {
        self.root.is_path()
    }
}

impl Expr {
    /// The direct subexpressions, in source order.
    pub(super) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Bool(_) | ExprKind::Identifier(_) => {
                Vec::new()
            }
            ExprKind::Dice(count, _) => count.as_deref().into_iter().collect(),
            ExprKind::Field(inner, _)
            | ExprKind::Parenthesized(inner)
            | ExprKind::Negate(inner)
            | ExprKind::Not(inner) => vec![inner],
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::List(items) | ExprKind::Call(_, items) => items.iter().collect(),
            ExprKind::Comprehension { projection, list, filter, .. } => {
                [projection.as_deref(), Some(list), filter.as_deref()].into_iter().flatten().collect()
            }
        }
    }

    pub(super) fn collect_names<'a>(&'a self, names: &mut Vec<&'a Identifier>) {
        if let ExprKind::Identifier(name) = &self.kind {
            names.push(name);
        }
        self.children().into_iter().for_each(|child| child.collect_names(names));
    }

    pub(super) fn is_path(&self) -> bool {
        matches!(self.kind, ExprKind::Identifier(_) | ExprKind::Field(..) | ExprKind::Index(..))
    }

    pub(super) fn strip_parentheses(&self) -> &Self {
        if let ExprKind::Parenthesized(inner) = &self.kind { inner.strip_parentheses() } else { self }
    }
}
