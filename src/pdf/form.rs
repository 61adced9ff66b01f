//! Interactive form fields: text fields and checkboxes.

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary, text_string};
use rustc_hash::FxHashMap;
use tiny_skia::{Rect, Transform};

use super::document::get_shared_resources;
use super::fonts::INPUT_FONT_NAME;
use super::syntax::TokenWriter;
use super::xobject::create_form_xobject;
use crate::style::{BLACK, Color};
use crate::typeset::{Control, Widget};

/// The field flag that rejects text that overflows the field, which would be missing from a printout.
const DO_NOT_SCROLL_FLAG: i64 = 1 << 23;

/// The font size of a text field, as a fraction of the field height.
const FONT_SIZE_RATIO: f32 = 0.68;

/// The resource name of ZapfDingbats.
const CHECKMARK_FONT_NAME: &str = "ZaDb";

/// The operators that draw a checkmark in a 10 by 10 box.
const CHECKMARK_OPERATORS: &str = "1.4 w 1 j 2 4.8 m 4.2 2.4 l 8.2 7.8 l S";

/// Collects the `AcroForm` fields of one file.
#[derive(Default)]
pub(super) struct AcroFormBuilder {
    fields: Vec<Object>,
    /// The use count of each field name. Fields with the same name would share one value.
    name_counts: FxHashMap<String, usize>,
    empty_appearance: Option<ObjectId>,
    checked_appearances: FxHashMap<Color, ObjectId>,
}

impl AcroFormBuilder {
    /// Registers the annotation `id` as a field and returns its dictionary entries. The content stream of the page
    /// draws its border or underline.
    pub(super) fn add_field(
        &mut self,
        widget: &Widget,
        id: ObjectId,
        area: Rect,
        document: &mut Document,
    ) -> Dictionary {
        let empty_appearance_id =
            *self.empty_appearance.get_or_insert_with(|| add_appearance(Vec::new(), document));
        self.fields.push(id.into());
        let (mut dictionary, label) = match &widget.control {
            Control::Checkbox(checkbox) => {
                let checked_appearance_id =
                    *self.checked_appearances.entry(widget.color).or_insert_with(|| {
                        let mut content = Vec::new();
                        content.write_color(widget.color, true).write_raw(CHECKMARK_OPERATORS);
                        add_appearance(content, document)
                    });
                let dictionary = dictionary! {
                    "FT" => "Btn",
                    "V" => "Off",
                    "AS" => "Off",
                    "DA" => create_default_appearance(CHECKMARK_FONT_NAME, 0.0, widget.color),
                    "MK" => dictionary! { "CA" => Object::string_literal("4") },
                    "AP" => dictionary! { "N" => dictionary! { "Off" => empty_appearance_id, "Yes" => checked_appearance_id } },
                };
                (dictionary, if checkbox.name.is_empty() { "Tick box" } else { &checkbox.name })
            }
            Control::Field(field) => {
                let dictionary = dictionary! {
                    "FT" => "Tx",
                    "DA" => create_default_appearance(INPUT_FONT_NAME, area.height() * FONT_SIZE_RATIO, widget.color),
                    // 0 is left-aligned, 1 is centered.
                    "Q" => i64::from(field.width.is_some()),
                    "Ff" => DO_NOT_SCROLL_FLAG,
                    "AP" => dictionary! { "N" => empty_appearance_id },
                };
                (dictionary, if field.name.is_empty() { "Field" } else { &field.name })
            }
        };
        dictionary.set("Subtype", "Widget");
        dictionary.set("T", text_string(&self.create_unique_name(label)));
        dictionary.set("TU", text_string(label));
        dictionary
    }

    /// Returns a unique field name for `label`. Periods are replaced because they separate parent and child field
    /// names.
    fn create_unique_name(&mut self, label: &str) -> String {
        let name = label.replace(['.', '#'], " ");
        let use_count = self.name_counts.entry(name.clone()).or_default();
        *use_count += 1;
        if *use_count == 1 { name } else { format!("{name} #{use_count}") }
    }

    /// Adds the `AcroForm` entry to the catalog of `document`, unless there are no fields.
    pub(super) fn finish(self, document: &mut Document) {
        if self.fields.is_empty() {
            return;
        }
        let mut form = dictionary! { "Fields" => self.fields };
        let mut fonts = Dictionary::new();
        if let Ok(input_font) = get_shared_resources(document, b"Font").get(INPUT_FONT_NAME.as_bytes()) {
            fonts.set(INPUT_FONT_NAME, input_font.clone());
            form.set("DA", create_default_appearance(INPUT_FONT_NAME, 0.0, BLACK));
        }
        // No page or appearance uses this font. Readers that regenerate the appearance of a checkbox require it.
        if !self.checked_appearances.is_empty() {
            let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "ZapfDingbats" };
            fonts.set(CHECKMARK_FONT_NAME, document.add_object(font));
        }
        form.set("DR", dictionary! { "Font" => fonts });
        document.catalog_mut().expect("printpdf writes a catalog").set("AcroForm", form);
    }
}

/// Creates the `DA` string of a field. A `font_size` of 0 selects automatic sizing.
fn create_default_appearance(font_name: &str, font_size: f32, color: Color) -> Object {
    let mut operators = Vec::new();
    operators
        .write_raw("/")
        .write_raw(font_name)
        .write_raw(" ")
        .write_lengths([font_size])
        .write_raw("Tf ")
        .write_color(color, false);
    Object::string_literal(operators)
}

fn add_appearance(content: Vec<u8>, document: &mut Document) -> ObjectId {
    document.add_object(create_form_xobject([10.0, 10.0], Transform::identity(), Dictionary::new(), content))
}
