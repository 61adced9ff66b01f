//! Images in `data:` URLs.

use std::borrow::Cow;
use std::sync::LazyLock;

use ::data_url::DataUrl;
use base64::Engine;
use regex::{Captures, Regex};

use super::{ImageError, ImageFormat, SanitizeContext, sanitize_image};

/// A `data:` URL in a quoted string, or unquoted in CSS's `url()`.
static DELIMITED_DATA_URL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?is)"data:[^",]*,(?:[^"\\]|\\.)*"|'data:[^',]*,(?:[^'\\]|\\.)*'|\(\s*data:[^),]*,[^)]*\)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The escape sequences of CSS and JavaScript strings that occur in `data:` URLs.
const STRING_ESCAPES: [(&str, &str); 5] =
    [("\\\r\n", ""), ("\\\n", ""), ("\\\"", "\""), ("\\'", "'"), ("\\/", "/")];

/// The content of `url`, or `None` if it is not a valid `data:` URL.
pub fn decode_data_url(url: &str) -> Option<Vec<u8>> {
    DataUrl::process(url).ok()?.decode_to_vec().ok().map(|(bytes, _)| bytes)
}

pub(super) fn encode_data_url(bytes: &[u8], format: ImageFormat) -> String {
    let mime_type = mime_guess::from_ext(format.extension()).first_or_octet_stream();
    let mut url = format!("data:{mime_type};base64,");
    base64::engine::general_purpose::STANDARD.encode_string(bytes, &mut url);
    url
}

/// Sanitises every image that the CSS, HTML or JavaScript `text` embeds as a `data:` URL.
pub fn sanitize_data_urls<'a>(
    text: &'a str,
    context: &mut SanitizeContext,
) -> Result<Cow<'a, str>, ImageError> {
    let mut first_error = None;
    let sanitized_text = DELIMITED_DATA_URL.replace_all(text, |captures: &Captures| {
        let delimited_url = &captures[0];
        let end = delimited_url.len() - 1;
        let url = STRING_ESCAPES
            .iter()
            .fold(delimited_url[1..end].to_owned(), |url, (escape, text)| url.replace(escape, text));
        let image = decode_data_url(&url).and_then(|bytes| Some((ImageFormat::detect(&bytes)?, bytes)));
        let Some((format, bytes)) = image else { return delimited_url.to_owned() };
        match sanitize_image("", bytes, format, context) {
            Ok(bytes) => {
                [&delimited_url[..1], &encode_data_url(&bytes, format), &delimited_url[end..]].concat()
            }
            // A script may build an SVG by concatenation, so the string is only a part of one.
            Err(ImageError::Malformed(_)) if format == ImageFormat::Svg => delimited_url.to_owned(),
            Err(error) => {
                first_error.get_or_insert(error);
                String::new()
            }
        }
    });
    first_error.map_or(Ok(sanitized_text), Err)
}
