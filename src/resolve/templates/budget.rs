//! Enforces the limits of one rendering, through filters that [`super::instrument`] inserts into a template.

use std::cell::Cell;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use crate::book::publish::is_private_field;
use crate::source::limits::{
    MAX_NESTING_DEPTH, MAX_TEMPLATE_OUTPUT_BYTES, MAX_TEMPLATE_WORK_BYTES, TEMPLATE_TIMEOUT_SECONDS,
};

/// Tera's filters whose result can be as large as the product of their arguments.
pub(super) const AMPLIFYING_FILTERS: [&str; 3] = ["replace", "join", "indent"];

/// The minimum cost of a value or a loop iteration.
const BASE_COST_BYTES: usize = 32;

/// The limit that a rendering exceeded.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(super) enum TemplateLimitError {
    #[error("the template output exceeds the limit of {} MB", MAX_TEMPLATE_OUTPUT_BYTES >> 20)]
    Output,
    #[error("the template processes more than the limit of {} MB in one rendering", MAX_TEMPLATE_WORK_BYTES >> 20)]
    Work,
    #[error("the template nests values deeper than the limit of {MAX_NESTING_DEPTH}")]
    Depth,
    #[error("the template runs for longer than the limit of {TEMPLATE_TIMEOUT_SECONDS} seconds")]
    Time,
}

// Tera gives a filter no state of the caller's, and a rendering stays on its thread.
thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
    static STARTED: Cell<Instant> = Cell::new(Instant::now());
    static EXCESS: Cell<Option<TemplateLimitError>> = const { Cell::new(None) };
}

pub(super) fn register_budget_filters(tera: &mut Tera) {
    tera.register_filter("__charge_value", |value: &Value, _: Kwargs, _: &State| -> TeraResult<Value> {
        charge_value(value, 0)?;
        check_timeout()?;
        Ok(value.clone())
    });
    tera.register_filter(
        "__charge_body",
        |value: &Value, arguments: Kwargs, _: &State| -> TeraResult<String> {
            charge_value(value, 0)?;
            charge_bytes(arguments.must_get("bytes")?)?;
            check_timeout()?;
            Ok(String::new())
        },
    );
    // A template that tests `entry.secret` has the field in its context, and a loop must still skip it.
    tera.register_filter("__public", |value: &Value, _: Kwargs, _: &State| -> Value {
        let Some(mut fields) = value.as_map().cloned() else { return value.clone() };
        fields.retain(|key, _| !key.as_str().is_some_and(is_private_field));
        fields.into()
    });
    for name in AMPLIFYING_FILTERS {
        tera.register_filter(format!("__{name}"), move |value: &Value, arguments: Kwargs, state: &State| {
            let text = value.as_str().unwrap_or("");
            let get_argument = |name| arguments.get::<&str>(name).ok().flatten().unwrap_or("");
            let (repeat_count, bytes) = match name {
                "replace" => (text.matches(get_argument("from")).count(), get_argument("to").len()),
                "join" => (value.len().unwrap_or(0), get_argument("sep").len()),
                _ => (text.lines().count(), arguments.get("width")?.unwrap_or(BASE_COST_BYTES)),
            };
            charge_bytes(repeat_count.saturating_mul(bytes))?;
            state.call_filter(name, value, arguments)
        });
    }
}

/// Renders the template `name` within the limits. An error includes the exceeded limit, if any.
pub(super) fn render_with_budget(
    tera: &Tera,
    name: &str,
    context: &Context,
) -> Result<String, (tera::Error, Option<TemplateLimitError>)> {
    SPENT.set(0);
    STARTED.set(Instant::now());
    let mut output = BoundedWriter(Vec::new());
    tera.render_to(name, context, &mut output).map_err(|error| (error, EXCESS.take()))?;
    String::from_utf8(output.0).map_err(|error| (error.into(), None))
}

fn charge_value(value: &Value, depth: usize) -> TeraResult<()> {
    if depth > MAX_NESTING_DEPTH {
        return Err(record_limit_error(TemplateLimitError::Depth));
    }
    charge_bytes(BASE_COST_BYTES + value.as_str().map_or(0, str::len))?;
    let fields = value.as_map().into_iter().flat_map(|map| map.values());
    value.as_array().into_iter().flatten().chain(fields).try_for_each(|child| charge_value(child, depth + 1))
}

fn charge_bytes(bytes: usize) -> TeraResult<()> {
    SPENT.set(SPENT.get().saturating_add(bytes));
    if SPENT.get() > MAX_TEMPLATE_WORK_BYTES {
        Err(record_limit_error(TemplateLimitError::Work))
    } else {
        Ok(())
    }
}

/// Enforces the timeout, because comparing large values takes time but is charged no bytes.
fn check_timeout() -> TeraResult<()> {
    let is_timed_out = STARTED.get().elapsed() > Duration::from_secs(TEMPLATE_TIMEOUT_SECONDS);
    if is_timed_out { Err(record_limit_error(TemplateLimitError::Time)) } else { Ok(()) }
}

fn record_limit_error(limit_error: TemplateLimitError) -> tera::Error {
    EXCESS.set(Some(limit_error));
    tera::Error::message(limit_error)
}

struct BoundedWriter(Vec<u8>);

impl Write for BoundedWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_TEMPLATE_OUTPUT_BYTES {
            return Err(io::Error::other(record_limit_error(TemplateLimitError::Output).to_string()));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
