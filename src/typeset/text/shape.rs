//! The position and width of each line of a paragraph.

use super::Paragraph;
use crate::style::Pt;

/// Below this width in ems, justification would leave large gaps.
const MIN_JUSTIFIED_EMS: f32 = 17.0;
/// The lower limit beside a float, where ragged lines in a justified paragraph are more conspicuous than gaps.
const MIN_WRAPPED_JUSTIFIED_EMS: f32 = 11.0;

/// The unused width, in ems, that costs a ragged line as much as fully stretched spaces cost a justified one.
const RAGGED_STRETCH_EMS: f32 = 3.0;
/// The same in a justified paragraph, whose search would otherwise empty its ragged lines to improve the others.
const MIXED_RAGGED_STRETCH_EMS: f32 = 0.8;

/// The horizontal extent of one line, relative to its paragraph.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::typeset) struct LineExtent {
    pub(in crate::typeset) x: Pt,
    pub(in crate::typeset) width: Pt,
}

/// The extents of all lines of a paragraph.
#[derive(Debug, Clone)]
pub(in crate::typeset) struct ParagraphShape {
    /// The extents of the first lines, such as those beside a float.
    pub(in crate::typeset) leading_lines: Vec<LineExtent>,
    /// The width of every later line.
    pub(in crate::typeset) width: Pt,
}

/// The constraints on the content of one line.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineMeasure {
    pub(super) width: Pt,
    pub(super) is_justified: bool,
    /// The stretchability of the end of the line, if it is not justified.
    pub(super) ragged_stretch: Pt,
}

impl ParagraphShape {
    pub(in crate::typeset) fn rectangle(width: Pt) -> Self {
        Self { leading_lines: Vec::new(), width }
    }

    pub(in crate::typeset) fn indent_first_line(&mut self, indent: Pt) {
        if indent > Pt::ZERO {
            let LineExtent { x, width } = self.get_extent(0);
            let indent = indent.min(width / 4.0);
            self.leading_lines.splice(
                ..self.leading_lines.len().min(1),
                [LineExtent { x: x + indent, width: width - indent }],
            );
        }
    }

    pub(in crate::typeset) fn get_extent(&self, line_index: usize) -> LineExtent {
        self.leading_lines.get(line_index).copied().unwrap_or(LineExtent { x: Pt::ZERO, width: self.width })
    }
}

impl Paragraph {
    pub(super) fn get_line_measure(&self, shape: &ParagraphShape, line_index: usize) -> LineMeasure {
        let (width, em) = (shape.get_extent(line_index).width, self.style.size);
        let has_justified_lines = self.style.is_justified && shape.width >= em * MIN_JUSTIFIED_EMS;
        LineMeasure {
            width,
            is_justified: has_justified_lines && width >= em * MIN_WRAPPED_JUSTIFIED_EMS,
            ragged_stretch: em
                * if has_justified_lines { MIXED_RAGGED_STRETCH_EMS } else { RAGGED_STRETCH_EMS },
        }
    }
}
