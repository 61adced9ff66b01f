//! The evaluator: scopes, memoization, cycle detection and limits.

use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Expr, ExprKind};
use super::working::Trace;
use super::{BAD_FORMULA, EvalError, EvalResult, FieldRead, Formula, Identifier, ObjectRef, Value};
use crate::finding::SuggestionBudget;
use crate::locale::Locale;
use crate::number::Rounding;
use crate::source::{Span, limits};

/// The outermost scope: a book's collections, entries and named values.
pub trait Globals: Sync {
    /// Returns the global value called `name`, if any.
    fn resolve_name(&self, name: &Identifier, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>>;

    /// Returns every global name, as candidates for spelling suggestions.
    fn list_names(&self) -> Vec<EcoString>;

    /// The rounding mode of `round()`, if the book sets one.
    fn rounding(&self) -> Option<Rounding>;

    /// The conventions of the book's language.
    fn locale(&self) -> Locale;

    /// Fails if the non-boolean text at `span` is in a field that is intended as a boolean. If `is_filter`, also
    /// fails if a presence test of the field cannot exclude any entry.
    fn validate_presence_test(&self, span: Span, is_filter: bool) -> EvalResult<()>;

    /// Whether part of the book failed to load, in which case an unknown name may not be an error.
    fn is_incomplete(&self) -> bool;
}

/// The chain of local scopes of a formula, innermost first.
#[derive(Debug, Clone, Copy, Default)]
pub enum Scope<'a> {
    /// Only the globals.
    #[default]
    Book,
    /// Binds a value as `it`, along with its fields, inside an outer scope.
    Item(&'a Value, &'a Scope<'a>),
    /// Binds values to normalized names, inside an outer scope.
    Bindings(&'a [(EcoString, Value)], &'a Scope<'a>),
    /// Forwards to the outer scope of a call, and records each name that reaches it in the evaluator's
    /// `free_name_stack` at this index.
    Tracked(usize, &'a Scope<'a>),
}

impl<'a> Scope<'a> {
    /// Creates a scope with the fields of `value`, such as an entry, directly inside the global scope.
    pub fn from_item(value: &'a Value) -> Self {
        Self::Item(value, &Scope::Book)
    }
}

/// Identifies a memoized value: the owner's address, a slot within the owner, and the formula's id.
type MemoKey = (usize, usize, usize);

/// Evaluates formulas. It memoizes derived values, so reuse one instance for a whole task, and create one per thread.
pub struct Evaluator<'a> {
    pub(super) globals: &'a dyn Globals,
    /// The owner, result and taint flag of each value. The owner is retained so that its address is not reused.
    memoized_values: FxHashMap<MemoKey, (Option<ObjectRef>, EvalResult<Value>, bool)>,
    /// The stack of derived values being evaluated, each with its name and its formula's span.
    pending_values: Vec<(MemoKey, EcoString, Span)>,
    pub(super) trace: Trace<MemoKey>,
    /// The expensive calls, by expression id. A call that reads nothing from its local scope, such as
    /// `average(spells.level)` in a per-spell check, has a cached value, which is valid in any scope that binds none
    /// of the listed names.
    expensive_calls: FxHashMap<usize, Option<(Value, Vec<Identifier>)>>,
    /// For each expensive call being evaluated, the free names that it has looked up.
    pub(super) free_name_stack: Vec<Vec<Identifier>>,
    /// The errors of formulas that exceeded the step limit, by id. Retrying one for every entry would take hours.
    step_limit_errors: FxHashMap<usize, EvalError>,
    pub(super) suggestion_budget: Arc<SuggestionBudget>,
    /// The fields read so far, inside [`Self::collect_reads`].
    pub(super) reads: Option<FxHashSet<FieldRead>>,
    is_tainted: bool,
    depth: usize,
    step_count: usize,
}

impl<'a> Evaluator<'a> {
    /// Creates an evaluator over `globals` with empty caches.
    pub fn new(globals: &'a dyn Globals) -> Self {
        Self {
            globals,
            memoized_values: Default::default(),
            pending_values: Default::default(),
            expensive_calls: Default::default(),
            free_name_stack: Default::default(),
            step_limit_errors: Default::default(),
            suggestion_budget: Default::default(),
            trace: Trace::default(),
            reads: None,
            is_tainted: false,
            depth: 0,
            step_count: 0,
        }
    }

    /// The conventions of the book's language.
    pub fn get_locale(&self) -> Locale {
        self.globals.locale()
    }

    /// Evaluates `formula` in `scope`. The result may be an object or a formula: see
    /// [`resolve_value`](Self::resolve_value).
    pub fn evaluate(&mut self, formula: &Formula, scope: &Scope<'_>) -> EvalResult<Value> {
        if self.depth > 0 {
            return self.evaluate_expr(&formula.root, scope);
        }
        if let Some(error) = self.step_limit_errors.get(&formula.root.id) {
            return Err(error.clone());
        }
        self.step_count = 0;
        self.evaluate_expr(&formula.root, scope).inspect_err(|error| {
            if self.step_count > limits::MAX_FORMULA_STEPS {
                self.step_limit_errors.insert(formula.root.id, error.clone());
            }
        })
    }

    /// Evaluates `formula` in `scope` and coerces the result to a boolean.
    pub fn evaluate_as_bool(&mut self, formula: &Formula, scope: &Scope<'_>) -> EvalResult<bool> {
        let value = self.evaluate(formula, scope)?;
        self.coerce_to_bool(value).map_err(|error| error.with_default_span(formula.span()))
    }

    /// Whether the working is being recorded, in which case callers must bypass their caches.
    pub fn is_tracing(&self) -> bool {
        self.trace.is_enabled
    }

    /// Whether a derived value is being evaluated.
    pub(super) fn is_deriving(&self) -> bool {
        !self.pending_values.is_empty()
    }

    /// Clears the memoized derived values.
    pub fn clear_memoized_values(&mut self) {
        self.memoized_values.clear();
    }

    /// Marks the value being evaluated as tainted: it depends on data with a reported error.
    pub fn mark_tainted(&mut self) {
        self.is_tainted = true;
    }

    /// Runs `task`, and also returns whether it called [`mark_tainted`](Self::mark_tainted). A check that fails on a
    /// tainted value may only be a consequence of the reported error.
    pub fn track_taint<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let was_tainted = std::mem::take(&mut self.is_tainted);
        let result = task(self);
        let is_tainted = self.is_tainted;
        self.is_tainted |= was_tainted;
        (result, is_tainted)
    }

    /// Evaluates and memoizes the derived value `name` of `owner`. `id` is the owner's address and a slot within it.
    /// If `owner` is `None`, the value is global.
    pub fn evaluate_derived(
        &mut self,
        owner: Option<&ObjectRef>,
        id: (usize, usize),
        name: &str,
        formula: &Formula,
    ) -> EvalResult<Value> {
        let key = (id.0, id.1, formula.root.id);
        self.memoize_value(key, owner, name, formula.span(), |evaluator| {
            let owner_value = owner.cloned().map(Value::Object);
            let scope = owner_value.as_ref().map_or(Scope::Book, Scope::from_item);
            let value = evaluator
                .evaluate(formula, &scope)
                .map_err(|error| error.with_item_context(&owner_value.clone().unwrap_or_default()))?;
            evaluator.record_formula_step(owner, name, formula, &scope, &value);
            evaluator.trace.origin = formula.span();
            Ok(value)
        })
    }

    /// Memoizes the result of `compute` for `owner`, such as its sheet. `slot` distinguishes the values of one owner.
    pub fn compute_once(
        &mut self,
        owner: &ObjectRef,
        slot: usize,
        name: &str,
        compute: impl FnOnce(&mut Self) -> EvalResult<Value>,
    ) -> EvalResult<Value> {
        let key = (Arc::as_ptr(owner).addr(), slot, 0);
        self.run_untraced(|evaluator| evaluator.memoize_value(key, Some(owner), name, owner.span(), compute))
    }

    fn memoize_value(
        &mut self,
        key: MemoKey,
        owner: Option<&ObjectRef>,
        name: &str,
        span: Span,
        compute: impl FnOnce(&mut Self) -> EvalResult<Value>,
    ) -> EvalResult<Value> {
        if let Some(start_index) =
            self.pending_values.iter().position(|(pending_key, ..)| *pending_key == key)
        {
            return Err(self.create_cycle_error(start_index));
        }
        let needs_trace = self.trace.mark_traced(key);
        if let Some((_, result, is_tainted)) = self.memoized_values.get(&key).filter(|_| !needs_trace) {
            self.is_tainted |= is_tainted;
            return result.clone();
        }
        self.pending_values.push((key, if name.is_empty() { "formula" } else { name }.into(), span));
        // The reads must not depend on whether the value was cached.
        let suspended_reads = self.reads.take_if(|_| !needs_trace);
        let (result, is_tainted) = self.track_taint(compute);
        if suspended_reads.is_some() {
            self.reads = suspended_reads;
        }
        self.pending_values.pop();
        self.memoized_values.insert(key, (owner.cloned(), result.clone(), is_tainted));
        result
    }

    /// Creates the error for the cycle at `pending_values[start_index..]`. The cycle is rotated to begin at the first
    /// formula in source order, so that every entry point yields the same finding.
    fn create_cycle_error(&self, start_index: usize) -> EvalError {
        let mut cycle_members: Vec<_> = self.pending_values[start_index..]
            .iter()
            .map(|(_, name, span)| (span.start, name.as_str(), *span))
            .collect();
        cycle_members.dedup();
        let first_index = (0..cycle_members.len())
            .min_by_key(|&index| (cycle_members[index].0, cycle_members[index].1))
            .unwrap_or(0);
        cycle_members.rotate_left(first_index);
        let names: Vec<_> =
            cycle_members.iter().take(8).chain(&cycle_members[..1]).map(|(_, name, _)| *name).collect();
        let finding = BAD_FORMULA.create_finding(
            cycle_members[0].2,
            format!("`{}` depends on itself: {}", names[0], names.join(" → ")),
        );
        cycle_members[1..]
            .iter()
            .take(7)
            .fold(finding, |finding, (_, name, span)| {
                finding.with_related_span(*span, format!("through `{name}`"))
            })
            .into()
    }

    /// Adds `step_count` to the total, and fails if that exceeds [`limits::MAX_FORMULA_STEPS`].
    pub(super) fn consume_steps(&mut self, step_count: usize) -> EvalResult<()> {
        self.step_count += step_count;
        if self.step_count > limits::MAX_FORMULA_STEPS {
            return Err(EvalError::new(format!(
                "evaluation exceeds the limit of {} steps",
                limits::MAX_FORMULA_STEPS
            )));
        }
        Ok(())
    }

    pub(super) fn evaluate_expr(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<Value> {
        self.depth += 1;
        let result = match self.consume_steps(1) {
            Ok(()) if self.depth > limits::MAX_FORMULA_DEPTH => Err(EvalError::new(format!(
                "evaluation exceeds the depth limit of {} nested operations",
                limits::MAX_FORMULA_DEPTH
            ))),
            Ok(()) => self
                .evaluate_expr_kind(expr, scope)
                .and_then(|value| self.consume_steps(value.compute_step_cost()).map(|()| value)),
            Err(error) => Err(error),
        };
        self.depth -= 1;
        result.map_err(|error| error.with_default_span(expr.span))
    }

    fn evaluate_expr_kind(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<Value> {
        match &expr.kind {
            ExprKind::Number(number) => Ok(number.clone().into()),
            ExprKind::Text(text) => Ok(Value::from_text(text.clone())),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
            ExprKind::Dice(count, pool) => self.evaluate_pool(count.as_deref(), pool, scope),
            ExprKind::Identifier(name) => self.resolve_name(name, scope),
            ExprKind::Field(owner, name) => {
                let owner = self.evaluate_expr(owner, scope)?;
                self.evaluate_member(&owner, name)
            }
            ExprKind::Index(owner, key) => {
                let (owner, key_value) = (self.evaluate_expr(owner, scope)?, self.evaluate_expr(key, scope)?);
                self.evaluate_index(&owner, key_value).map_err(|error| error.with_default_span(key.span))
            }
            ExprKind::List(items) => self.evaluate_flattened(items, scope).map(Value::from_iter),
            ExprKind::Parenthesized(inner) => self.evaluate_expr(inner, scope),
            ExprKind::Negate(inner) => self.evaluate_negation(inner, scope),
            ExprKind::Not(inner) => Ok(Value::Bool(!self.evaluate_condition(inner, scope)?)),
            ExprKind::Binary(operator, left, right) => self.evaluate_binary(*operator, left, right, scope),
            ExprKind::Call(function, arguments) => {
                self.evaluate_call(expr, scope, |evaluator, scope| function.call(evaluator, arguments, scope))
            }
            ExprKind::Comprehension { projection, variable, list, filter } => {
                let items = self.evaluate_items(list, scope)?;
                Self::reject_roll_as_list(&items, list)?;
                self.run_untraced(|evaluator| {
                    evaluator.evaluate_comprehension(
                        &items,
                        variable.as_ref(),
                        projection.as_deref(),
                        filter.as_deref(),
                        scope,
                    )
                })
            }
        }
    }

    fn evaluate_call(
        &mut self,
        call: &Expr,
        scope: &Scope<'_>,
        compute: impl FnOnce(&mut Self, &Scope<'_>) -> EvalResult<Value>,
    ) -> EvalResult<Value> {
        /// A call with at most this many steps is cheaper to re-evaluate than to cache.
        const MIN_CACHED_STEP_COUNT: usize = 500;
        let Some(cached) = self.expensive_calls.get(&call.id).cloned() else {
            let initial_step_count = self.step_count;
            let value = compute(self, scope);
            if self.step_count.saturating_sub(initial_step_count) > MIN_CACHED_STEP_COUNT {
                self.expensive_calls.insert(call.id, None);
            }
            return value;
        };
        if let Some((value, _)) = cached.filter(|(_, names)| self.is_unbound_in_scope(scope, names)) {
            return Ok(value);
        }
        let tracked_scope = Scope::Tracked(self.free_name_stack.len(), scope);
        self.free_name_stack.push(Vec::new());
        let (value, is_tainted) = self.track_taint(|evaluator| compute(evaluator, &tracked_scope));
        let names = self.free_name_stack.pop().unwrap_or_default();
        if let (Ok(value), false) = (&value, is_tainted)
            && self.is_unbound_in_scope(scope, &names)
        {
            self.expensive_calls.insert(call.id, Some((value.clone(), names)));
        }
        value
    }

    /// Whether `scope` binds none of `names`.
    fn is_unbound_in_scope(&mut self, scope: &Scope<'_>, names: &[Identifier]) -> bool {
        self.run_untraced(|evaluator| {
            names.iter().all(|name| matches!(evaluator.resolve_local(name, scope), Ok(None)))
        })
    }

    fn evaluate_comprehension(
        &mut self,
        list: &[Value],
        variable: Option<&Identifier>,
        projection: Option<&Expr>,
        filter: Option<&Expr>,
        outer_scope: &Scope<'_>,
    ) -> EvalResult<Value> {
        let mut results = Vec::new();
        for item in list {
            let binding = variable.map(|name| (name.normalized.clone(), item.clone()));
            let scope = if binding.is_some() {
                Scope::Bindings(binding.as_slice(), outer_scope)
            } else {
                Scope::Item(item, outer_scope)
            };
            filter.map_or(Ok(()), |filter| self.validate_filter(filter, &scope))?;
            if filter.map_or(Ok(true), |filter| self.evaluate_condition(filter, &scope))? {
                results.push(
                    projection.map_or_else(
                        || Ok(item.clone()),
                        |projection| self.evaluate_expr(projection, &scope),
                    )?,
                );
            }
        }
        self.create_list(results)
    }
}
