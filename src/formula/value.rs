//! The runtime values of formulas.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use super::{EvalResult, Evaluator, Formula, Record};
use crate::data::{Node, NodeKind};
use crate::dice::Dice;
use crate::locale::{Comma, Locale};
use crate::number::Number;
use crate::source::Span;

/// A runtime value. Cloning is cheap.
#[derive(Debug, Clone, Default)]
pub enum Value {
    /// The value of a field that the entry omits.
    #[default]
    Blank,
    /// A boolean.
    Bool(bool),
    /// A number, with its source text if it comes directly from a data file.
    Number(Number, Option<EcoString>),
    /// A roll.
    Dice(Dice),
    /// Text. It is Markdown if it has a source span, and plain text, such as a name, if the span is detached.
    Text(EcoString, Span),
    /// A list.
    List(Arc<[Value]>),
    /// An inclusive range of numbers.
    Range(Arc<(Number, Number)>),
    /// A formula-valued field, and the object whose fields are its scope.
    Formula(Arc<Formula>, ObjectRef),
    /// A value with fields, such as an entry, a collection or a sheet line.
    Object(ObjectRef),
}

/// A reference-counted [`Object`].
pub type ObjectRef = Arc<dyn Object>;

/// A value with named fields. In arithmetic, an object with a `value` field evaluates to that field.
pub trait Object: Any + Send + Sync + fmt::Debug {
    /// The name as in the source. May be empty.
    fn name(&self) -> EcoString;

    /// The source span, which is also the identity: two objects with equal spans are views of the same data.
    fn span(&self) -> Span;

    /// Returns the field whose normalized name is `name`, if any.
    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>>;

    /// Returns the field names as in the source, in order.
    fn list_field_names(self: Arc<Self>, evaluator: &mut Evaluator<'_>) -> Vec<EcoString>;

    /// The items, if the object is iterable.
    fn items(self: Arc<Self>) -> Option<Arc<[Value]>> {
        None
    }

    /// Evaluates `object[key]` for keys that are not plain field names.
    fn look_up_key(self: Arc<Self>, _key: &Value) -> EvalResult<Option<Value>> {
        Ok(None)
    }

    /// The object whose fields form the enclosing scope, such as the sheet of a sheet line.
    fn parent(&self) -> Option<ObjectRef> {
        None
    }

    /// The data node that the object was loaded from, if any.
    fn node(&self) -> Option<&Node> {
        None
    }
}

impl Value {
    /// Spells each computed fraction with the decimal separator of `locale`. A typed number keeps its spelling.
    pub fn localize(&self, locale: Locale) -> Cow<'_, Self> {
        match self {
            _ if locale.comma() != Comma::Decimal => Cow::Borrowed(self),
            Self::Number(number, None) if !number.is_integer() => {
                let text = Comma::Decimal.localize_digits(&number.to_string());
                Cow::Owned(Self::Number(number.clone(), Some(text.into())))
            }
            Self::List(items) => {
                Cow::Owned(Self::List(items.iter().map(|item| item.localize(locale).into_owned()).collect()))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// Converts `node` to a value. `name` is the default name of a mapping that has no `name` key.
    pub fn from_node(node: &Node, name: &str) -> Self {
        match &node.kind {
            NodeKind::Null => Self::Blank,
            NodeKind::Bool(value) => Self::Bool(*value),
            NodeKind::Number(text, _) if let Some(number) = node.to_number() => {
                Self::Number(number, Some(text.clone()))
            }
            NodeKind::Number(text, _) | NodeKind::Text(text) => Self::Text(text.clone(), node.span),
            NodeKind::List(items) => Self::List(items.iter().map(|item| Self::from_node(item, "")).collect()),
            NodeKind::Map(_) => Self::from_object(Record::new(node.clone(), name)),
        }
    }

    /// Creates generated plain text, with a detached span.
    pub fn from_text(text: impl Into<EcoString>) -> Self {
        Self::Text(text.into(), Span::DETACHED)
    }

    /// Wraps `object` in a value.
    pub fn from_object(object: impl Object) -> Self {
        Self::Object(Arc::new(object))
    }

    /// Returns the wrapped object if its type is `T`.
    pub fn downcast<T: Object>(&self) -> Option<Arc<T>> {
        let Self::Object(object) = self else { return None };
        (Arc::clone(object) as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// Whether the value is blank, whitespace-only text or an empty list.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Blank => true,
            Self::Text(text, _) => text.trim().is_empty(),
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Returns the evaluation steps that the value costs beyond the base cost of 1. List items are charged
    /// separately, when they are processed.
    pub(super) fn compute_step_cost(&self) -> usize {
        match self {
            Self::Text(text, _) => text.len() / 64,
            Self::Number(number, _) => number.compute_step_cost(),
            _ => 0,
        }
    }

    /// Whether the value is a dash, the placeholder for "none" in tables.
    pub fn is_dash(&self) -> bool {
        matches!(self, Self::Text(text, _) if matches!(text.trim(), "-" | "–" | "—" | "−"))
    }

    /// Describes the value for an error message.
    pub fn describe(&self) -> String {
        match self {
            Self::Blank => "blank".into(),
            Self::Text(text, _) => format!("the text \"{}\"", &text[..text.floor_char_boundary(60)]),
            Self::Dice(dice) => format!("the roll {dice}"),
            Self::List(_) => "a list".into(),
            Self::Object(object) if object.name().is_empty() => "an entry".into(),
            _ => format!("`{self}`"),
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number, None)
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Number::from(integer).into()
    }
}

impl From<Dice> for Value {
    fn from(dice: Dice) -> Self {
        dice.as_constant().cloned().map_or(Self::Dice(dice), Self::from)
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

/// An object displays its name; call [`Evaluator::resolve_printable`] first to display its value.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(_, Some(text)) | Self::Text(text, _) => f.write_str(text),
            Self::Number(number, None) => write!(f, "{number}"),
            Self::Dice(dice) => write!(f, "{dice}"),
            Self::List(items) => {
                f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Range(bounds) => write!(f, "{}–{}", bounds.0, bounds.1),
            Self::Formula(formula, _) => f.write_str(&formula.text),
            Self::Object(object) => f.write_str(&object.name()),
        }
    }
}
