//! Characters that remain from a conversion or a paste.

use encoding_rs::WINDOWS_1252;

use crate::check::defect::Defect;
use crate::check::printed_text::OBJECT;

/// Returns each stray character of `text`.
pub(super) fn find_stray_characters(text: &str) -> impl Iterator<Item = Defect> {
    let mut reported_end = 0;
    text.char_indices().filter_map(move |(offset, character)| {
        let range = offset..offset + character.len_utf8();
        let describe =
            |name: &str| Defect::new(range, format!("the text has {name} (U+{:04X})", u32::from(character)));
        let defect = match character {
            _ if offset < reported_end => return None,
            '\u{fffc}' => describe("the placeholder of a lost image or object").with_fix(""),
            '\u{feff}' => describe("a byte order mark").with_fix(""),
            '\u{fffd}' => describe("the placeholder of a lost character").with_help("retype the character"),
            'Â' | 'Ã' | 'â' => find_mojibake(text, offset)?,
            '\t' | '\n' | '\r' => return None,
            _ if character.is_control() && !OBJECT.contains(character) => describe("a control character")
                .with_help("delete it, or retype the character that it replaced"),
            _ => return None,
        };
        reported_end = defect.range.end;
        Some(defect)
    })
}

/// Decodes the characters at `offset` as the Windows-1252 rendering of one UTF-8 sequence.
fn find_mojibake(text: &str, offset: usize) -> Option<Defect> {
    let rest = &text[offset..];
    let character_count = if rest.starts_with("â€") { 3 } else { 2 };
    let garbled = &rest[..rest.chars().take(character_count).map(char::len_utf8).sum()];
    // Portuguese words in capitals end in `Ã`, before a closing quote or a dash.
    if text[..offset].ends_with(char::is_uppercase) && rest.starts_with('Ã') {
        return None;
    }
    let (bytes, _, has_unmappable) = WINDOWS_1252.encode(garbled);
    let intended = str::from_utf8(&bytes).ok().filter(|_| !has_unmappable)?;
    let message = format!("`{garbled}` is UTF-8 that was decoded as Windows-1252");
    Some(Defect::new(offset..offset + garbled.len(), message).with_fix(intended))
}
