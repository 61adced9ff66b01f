//! Rulesmith compiles tabletop rulebooks.
//!
//! Data flows one way: load, resolve, check, lay out, write. [`pipeline`] runs the whole pipeline;
//! `docs/architecture.md` maps the modules.

pub mod artifact;
pub mod book;
pub mod cards;
pub mod check;
pub mod cli;
pub mod data;
pub mod dice;
pub mod diff;
pub mod document;
pub mod finding;
pub mod formula;
pub mod html;
pub mod icon;
pub mod image;
pub mod locale;
pub mod markup;
pub mod number;
pub mod pdf;
pub mod pipeline;
pub mod png;
pub mod resolve;
pub mod rules;
pub mod serve;
pub mod source;
pub mod style;
pub mod typeset;
