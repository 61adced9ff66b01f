//! Records the fields that an evaluation reads, which its working may then print.

use ecow::EcoString;

use super::{Evaluator, Value};
use crate::number::Number;
use crate::source::Span;

/// One read of a field of an object.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FieldRead {
    /// The span of the object.
    pub owner: Span,
    /// The normalized name of the field. `None` if only the name of the object was used.
    pub field: Option<EcoString>,
    /// The value of the field, if it is a number.
    pub number: Option<Number>,
    /// Whether the object was read as one item of a list, as in `sum(gear.cost)`.
    pub is_iterated: bool,
    /// Whether the formula of a derived value read it.
    pub is_nested: bool,
}

impl Evaluator<'_> {
    /// Runs `task`, and returns its distinct reads. Those inside a derived value are included only if the working
    /// has a step for that value.
    pub fn collect_reads<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> (T, Vec<FieldRead>) {
        let outer_reads = self.reads.replace(Default::default());
        let result = task(self);
        (result, std::mem::replace(&mut self.reads, outer_reads).into_iter().flatten().collect())
    }

    /// Records a read of the object at `owner`. `field` is the field's name and value, or `None` for a read of the
    /// object's name.
    pub fn record_read(&mut self, owner: Span, field: Option<(&str, &Value)>) {
        let (is_iterated, is_nested) = (!self.is_tracing(), self.is_deriving());
        let Some(reads) = &mut self.reads else { return };
        let number =
            if let Some((_, Value::Number(number, _))) = field { Some(number.clone()) } else { None };
        let field = field.map(|(name, _)| name.into());
        reads.insert(FieldRead { owner, field, number, is_iterated, is_nested });
    }

    /// Records a read of the name of each object in `value`.
    pub(super) fn record_name_reads(&mut self, value: &Value) {
        match value {
            Value::Object(object) => self.record_read(object.span(), None),
            Value::List(items) => items.iter().for_each(|item| self.record_name_reads(item)),
            _ => {}
        }
    }
}
