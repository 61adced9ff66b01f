//! Name resolution, field access, indexing and iteration.

use std::sync::Arc;

use ecow::EcoString;

use super::syntax::Expr;
use super::{EvalError, EvalResult, Evaluator, Identifier, ObjectRef, Scope, Value};
use crate::data::normalize_name;
use crate::finding::UNKNOWN_NAME;
use crate::number::Rounding;
use crate::source::{Span, limits};

impl Evaluator<'_> {
    /// Resolves `name` in `scope`, innermost first, then in the globals.
    pub fn resolve_name(&mut self, name: &Identifier, scope: &Scope<'_>) -> EvalResult<Value> {
        let globals = self.globals;
        match self
            .resolve_local(name, scope)?
            .map_or_else(|| globals.resolve_name(name, self), |value| Ok(Some(value)))?
        {
            Some(value) => Ok(value),
            None if !name.text.contains('_')
                && !globals.is_incomplete()
                && let Some(dice) = crate::dice::Dice::try_parse(&name.text) =>
            {
                Ok(dice
                    .map_err(|error| EvalError::new(error.to_string()).with_default_span(name.span))?
                    .into())
            }
            None => Err(self.create_unknown_name_error(
                name.span,
                format!("unknown name `{}`", name.text),
                &name.text,
                |evaluator| evaluator.collect_scope_names(scope),
            )),
        }
    }

    /// Resolves `name` in `scope`, excluding the globals.
    pub(super) fn resolve_local(
        &mut self,
        name: &Identifier,
        scope: &Scope<'_>,
    ) -> EvalResult<Option<Value>> {
        match scope {
            Scope::Book => Ok(None),
            Scope::Tracked(index, outer) => {
                let free_names = self.free_name_stack.get_mut(*index);
                if let Some(free_names) = free_names
                    .filter(|names| names.iter().all(|recorded| recorded.normalized != name.normalized))
                {
                    free_names.push(name.clone());
                }
                self.resolve_local(name, outer)
            }
            Scope::Bindings(values, outer) => {
                match values.iter().find(|(bound_name, _)| *bound_name == name.normalized) {
                    Some((_, value)) => Ok(Some(value.clone())),
                    None => self.resolve_local(name, outer),
                }
            }
            Scope::Item(value, outer) => {
                for object in iter_self_and_parents(value) {
                    if let Some(value) = object.get_field(&name.normalized, self)? {
                        return Ok(Some(value));
                    }
                }
                if name.normalized == "it" {
                    Ok(Some((*value).clone()))
                } else {
                    self.resolve_local(name, outer)
                }
            }
        }
    }

    fn collect_scope_names(&mut self, scope: &Scope<'_>) -> Vec<EcoString> {
        let (mut names, outer): (Vec<_>, _) = match scope {
            Scope::Book => return self.globals.list_names(),
            Scope::Tracked(_, outer) => return self.collect_scope_names(outer),
            Scope::Bindings(values, outer) => (values.iter().map(|(name, _)| name.clone()).collect(), outer),
            Scope::Item(value, outer) => (
                iter_self_and_parents(value).flat_map(|object| object.list_field_names(self)).collect(),
                outer,
            ),
        };
        names.extend(self.collect_scope_names(outer));
        names
    }

    fn create_unknown_name_error(
        &mut self,
        span: Span,
        message: String,
        name_text: &str,
        list_candidates: impl FnOnce(&mut Self) -> Vec<EcoString>,
    ) -> EvalError {
        if self.globals.is_incomplete() {
            return EvalError::Reported;
        }
        let candidates = Arc::clone(&self.suggestion_budget).take_candidates(|| list_candidates(self));
        let (name_text, candidates): (_, Vec<_>) =
            (normalize_name(name_text), candidates.iter().map(|name| normalize_name(name)).collect());
        let mut finding = UNKNOWN_NAME.create_finding(span, message);
        // Suggest by prefix: `cost_gp`, the column "Cost (gp)", for `cost`.
        if let Some(longer_name) = candidates
            .iter()
            .find(|name| name.strip_prefix(name_text.as_str()).is_some_and(|rest| rest.starts_with('_')))
        {
            finding = finding.with_help(format!("did you mean `{longer_name}`?"));
        }
        finding.with_suggestion(&name_text, &candidates).into()
    }

    /// Evaluates `owner.name`.
    pub(super) fn evaluate_member(&mut self, owner: &Value, name: &Identifier) -> EvalResult<Value> {
        if let Value::Object(object) = owner {
            self.trace.origin = object
                .node()
                .and_then(|node| node.get(&name.normalized))
                .map_or(object.span(), |field| field.span);
        }
        self.get_field(owner, &name.normalized)?
            .ok_or_else(|| self.create_unknown_field_error(owner, &name.text, name.span))
    }

    fn create_unknown_field_error(&mut self, owner: &Value, name_text: &str, span: Span) -> EvalError {
        self.create_unknown_name_error(
            span,
            format!("{} has no field or item `{name_text}`", owner.describe()),
            name_text,
            |evaluator| {
                let items = evaluator.collect_items(owner.clone()).unwrap_or_default();
                let objects = items
                    .iter()
                    .filter_map(|item| if let Value::Object(object) = item { Some(object) } else { None });
                let mut candidates: Vec<_> = objects.clone().map(|object| object.name()).collect();
                for object in iter_self_and_parents(owner).take(1).chain(objects.take(1).cloned()) {
                    candidates.extend(object.list_field_names(evaluator));
                }
                candidates
            },
        )
    }

    /// Returns the field of `owner` whose normalized name is `name`. For a list or a collection, returns the item
    /// with that name, or else a list of that field of every item.
    pub fn get_field(&mut self, owner: &Value, name: &str) -> EvalResult<Option<Value>> {
        let items = match owner {
            Value::Blank => return Ok(Some(Value::Blank)),
            Value::List(items) => {
                let is_named = |item: &&Value| matches!(item, Value::Object(object) if normalize_name(&object.name()) == name);
                match items.iter().filter(is_named).collect::<Vec<_>>().as_slice() {
                    [] => Arc::clone(items),
                    [item] => return Ok(Some((*item).clone())),
                    matches => return Ok(Some(matches.iter().copied().cloned().collect())),
                }
            }
            Value::Object(object) => match (Arc::clone(object).get_field(name, self)?, object) {
                (None, object) if let Some(items) = Arc::clone(object).items() => items,
                (value, _) => return Ok(value),
            },
            Value::Dice(dice) => return Ok(get_dice_field(dice, name)),
            Value::Text(text, _) => {
                return Ok(crate::dice::Dice::parse(text).and_then(|dice| get_dice_field(&dice, name)));
            }
            Value::Range(bounds) => {
                return Ok([("min", &bounds.0), ("max", &bounds.1)]
                    .into_iter()
                    .find(|(bound_name, _)| *bound_name == name)
                    .map(|(_, bound)| bound.clone().into()));
            }
            _ => return Ok(None),
        };
        self.consume_steps(items.len())?;
        let fields = self.run_untraced(|evaluator| {
            items.iter().map(|item| evaluator.get_field(item, name)).collect::<EvalResult<Vec<_>>>()
        })?;
        let has_field = fields.is_empty() || fields.iter().any(Option::is_some);
        has_field
            .then(|| self.create_list(fields.into_iter().map(Option::unwrap_or_default).collect()))
            .transpose()
    }

    /// Evaluates `owner[key]`. List indices are 1-based.
    pub(super) fn evaluate_index(&mut self, owner: &Value, key: Value) -> EvalResult<Value> {
        // An entry as `key` resolves to its name, and a sheet line to its numeric value.
        let key = self.resolve_value(key)?;
        let matched_value = match (owner, &key) {
            (Value::List(items), Value::Number(number, _)) => {
                let position =
                    number.to_i64().and_then(|position| usize::try_from(position).ok()?.checked_sub(1));
                let item = position.and_then(|position| items.get(position));
                return item.cloned().ok_or_else(|| {
                    EvalError::new(format!(
                        "index {number} is out of range for a list of length {}",
                        items.len()
                    ))
                });
            }
            (Value::Object(object), _) => Arc::clone(object).look_up_key(&key)?,
            _ => None,
        };
        let key_text = key.to_string();
        match matched_value {
            Some(value) => Ok(value),
            None if !matches!(key, Value::Number(..))
                && let Some(value) = self.get_field(owner, &normalize_name(&key_text))? =>
            {
                Ok(value)
            }
            None => Err(self.create_unknown_field_error(owner, &key_text, Span::DETACHED)),
        }
    }

    /// Returns the items of a list, a collection or a range. A blank has no items, and any other value is a single
    /// item.
    pub fn collect_items(&mut self, value: Value) -> EvalResult<Arc<[Value]>> {
        let items = match value {
            Value::Blank => Arc::default(),
            Value::List(items) => items,
            Value::Object(object) if let Some(items) = Arc::clone(&object).items() => items,
            Value::Range(bounds) => {
                let (first, last) =
                    (bounds.0.round(Rounding::Up).to_i64(), bounds.1.round(Rounding::Down).to_i64());
                let range = first
                    .zip(last)
                    .filter(|(first, last)| last.saturating_sub(*first) < limits::MAX_FORMULA_ITEMS as i64);
                let (first, last) = range.ok_or_else(create_list_size_error)?;
                (first..=last).map(Value::from).collect()
            }
            value => [value].into(),
        };
        self.consume_steps(items.len())?;
        Ok(items)
    }

    /// Creates a list from `items`, enforcing the size and depth limits. Lists share their items, so a few formulas
    /// could otherwise build one that is too large or too deep to display or compare.
    pub(super) fn create_list(&mut self, items: Vec<Value>) -> EvalResult<Value> {
        fn accumulate_size(items: &[Value], depth: usize, size: &mut usize) -> EvalResult<()> {
            if depth > limits::MAX_NESTING_DEPTH {
                return Err(EvalError::new(format!(
                    "list nesting exceeds the limit of {} levels",
                    limits::MAX_NESTING_DEPTH
                )));
            }
            for item in items {
                *size += 1;
                match item {
                    Value::List(inner) => accumulate_size(inner, depth + 1, size)?,
                    Value::Text(..) => *size += item.compute_step_cost(),
                    _ => {}
                }
                if *size > limits::MAX_FORMULA_ITEMS {
                    return Err(create_list_size_error());
                }
            }
            Ok(())
        }
        let mut size = 0;
        accumulate_size(&items, 1, &mut size)?;
        self.consume_steps(size - items.len())?;
        Ok(Value::List(items.into()))
    }

    pub(super) fn evaluate_items(&mut self, expr: &Expr, scope: &Scope<'_>) -> EvalResult<Arc<[Value]>> {
        let value = self.evaluate_expr(expr, scope)?;
        self.collect_items(value).map_err(|error| error.with_default_span(expr.span))
    }

    /// Evaluates `exprs` into one list, flattening nested lists and omitting blanks.
    pub(super) fn evaluate_flattened(&mut self, exprs: &[Expr], scope: &Scope<'_>) -> EvalResult<Vec<Value>> {
        self.flatten_with(exprs, scope, std::convert::identity)
    }

    /// Like [`Self::evaluate_flattened`], but first applies `transform` to the value of each expression.
    pub(super) fn flatten_with(
        &mut self,
        exprs: &[Expr],
        scope: &Scope<'_>,
        transform: fn(Value) -> Value,
    ) -> EvalResult<Vec<Value>> {
        fn append_flattened(items: &[Value], flat_items: &mut Vec<Value>) -> EvalResult<()> {
            for item in items {
                match item {
                    _ if flat_items.len() > limits::MAX_FORMULA_ITEMS => return Err(create_list_size_error()),
                    Value::List(inner) => append_flattened(inner, flat_items)?,
                    Value::Blank => {}
                    item => flat_items.push(item.clone()),
                }
            }
            Ok(())
        }
        let mut flat_items = Vec::new();
        for expr in exprs {
            let value = transform(self.evaluate_expr(expr, scope)?);
            append_flattened(
                &self.collect_items(value).map_err(|error| error.with_default_span(expr.span))?,
                &mut flat_items,
            )?;
        }
        self.consume_steps(flat_items.iter().map(|item| 1 + item.compute_step_cost()).sum())?;
        Ok(flat_items)
    }
}

fn create_list_size_error() -> EvalError {
    EvalError::new(format!("the list exceeds the limit of {} items", limits::MAX_FORMULA_ITEMS))
}

/// Iterates over the object in `value` and its ancestors, innermost first.
fn iter_self_and_parents(value: &Value) -> impl Iterator<Item = ObjectRef> + use<> {
    let object = if let Value::Object(object) = value { Some(Arc::clone(object)) } else { None };
    std::iter::successors(object, |object| object.parent())
}

fn get_dice_field(dice: &crate::dice::Dice, name: &str) -> Option<Value> {
    match name {
        "modifier" => dice.compute_modifier().map(Value::from),
        "count" => dice.to_count_and_die().map(|(count, _)| i64::from(count).into()),
        "sides" => dice.to_count_and_die().map(|(_, die)| i64::from(die.face_count()).into()),
        _ => None,
    }
}
