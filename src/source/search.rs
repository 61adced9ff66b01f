//! Vectorised searches, for the scans that read every byte of a book.

/// Returns the offset of the first byte that satisfies `predicate`, which must consist of comparisons only.
#[inline]
pub fn find_byte(bytes: &[u8], predicate: impl Fn(u8) -> bool) -> Option<usize> {
    const CHUNK_BYTES: usize = 16;
    // Without an early exit inside a chunk, the compiler tests its bytes together.
    let has_match = |chunk: &[u8; CHUNK_BYTES]| {
        chunk.iter().fold(0, |found, &byte| found | u8::from(predicate(byte))) != 0
    };
    let (chunks, _) = bytes.as_chunks();
    let start = chunks.iter().position(has_match).unwrap_or(chunks.len()) * CHUNK_BYTES;
    bytes[start..].iter().position(|&byte| predicate(byte)).map(|distance| start + distance)
}

/// Whether `text` contains one of `markers`. On a chapter it is several times faster than `str::contains`.
pub fn contains_any(text: &str, markers: &[&str]) -> bool {
    const MAX_SHORT_TEXT_BYTES: usize = 512;
    // A searcher takes longer to build than a short text takes to read.
    let contains = |marker: &&str| match text.len() {
        ..=MAX_SHORT_TEXT_BYTES => text.contains(marker),
        _ => memchr::memmem::find(text.as_bytes(), marker.as_bytes()).is_some(),
    };
    markers.iter().any(contains)
}

#[cfg(test)]
mod tests {
    use super::find_byte;

    #[test]
    fn finds_the_first_match_at_every_offset() {
        for offset in 0..40 {
            let text = format!("{}!a!", "a".repeat(offset));
            assert_eq!(find_byte(text.as_bytes(), |byte| byte == b'!'), Some(offset));
            assert_eq!(find_byte(&text.as_bytes()[..offset], |byte| byte == b'!'), None);
        }
    }
}
