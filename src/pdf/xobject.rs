//! Form XObjects.

use lopdf::{Dictionary, Stream};
use tiny_skia::Transform;

/// Creates a form XObject that clips `content` to `[width, height]` and then applies `matrix`.
pub(super) fn create_form_xobject(
    [width, height]: [f32; 2],
    matrix: Transform,
    resources: Dictionary,
    content: Vec<u8>,
) -> Stream {
    let matrix = vec![matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty];
    // `content` is set afterwards, because `form` would compress it at level 9.
    let mut stream = lopdf::xobject::form(vec![0.0, 0.0, width, height], matrix, Vec::new());
    stream.set_content(content);
    stream.dict.set("Resources", resources);
    stream
}
