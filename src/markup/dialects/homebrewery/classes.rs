//! The style overrides that the classes of the themes imply.

use std::mem::take;

use crate::document::{Align, PagePosition, Side, StyleOverrides, Wrap};

pub(super) fn has_class(overrides: &StyleOverrides, classes: &[&str]) -> bool {
    overrides.classes.iter().any(|class| classes.contains(&class.as_str()))
}

/// Sets the properties that the themes give to the classes in `overrides`.
pub(super) fn apply_layout_classes(overrides: &mut StyleOverrides) {
    for class in overrides.classes.clone() {
        match class.as_str() {
            "wide" => overrides.spans_columns = true,
            "wrapleft" => (overrides.float, overrides.wrap) = (Some(Side::Right), Wrap::Contour),
            "wrapright" => (overrides.float, overrides.wrap) = (Some(Side::Left), Wrap::Contour),
            "attribution" => overrides.align = overrides.align.or(Some(Align::Right)),
            "cover-image" => overrides.position = Some(PagePosition::Page),
            class if class.starts_with("imagemask") => overrides.position = Some(PagePosition::Absolute),
            _ => {}
        }
    }
}

/// A size that was chosen for another page and font applies only to images and floats.
pub(super) fn remove_size(overrides: &mut StyleOverrides) {
    overrides.width = overrides.width.filter(|_| overrides.float.is_some());
    overrides.height = None;
}

/// Moves the overrides of a wrapper to the only element inside it.
pub(super) fn inherit_overrides(overrides: &mut StyleOverrides, wrapper: StyleOverrides) {
    let own = take(overrides);
    *overrides = StyleOverrides {
        classes: wrapper.classes.into_iter().chain(own.classes).collect(),
        color: own.color.or(wrapper.color),
        align: own.align.or(wrapper.align),
        width: own.width.or(wrapper.width),
        height: own.height.or(wrapper.height),
        float: own.float.or(wrapper.float),
        wrap: if own.float.is_some() { own.wrap } else { wrapper.wrap },
        position: own.position.or(wrapper.position),
        spans_columns: own.spans_columns || wrapper.spans_columns,
        insets: own.insets.or(wrapper.insets),
        ..own
    };
}
