//! Flate compression of streams. lopdf's `Stream::compress` is fixed at level 9, which takes three times as long.

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use lopdf::filters::png::{FilterType, encode_row};
use lopdf::{Dictionary, Stream, dictionary};

const INFALLIBLE_WRITE_MESSAGE: &str = "writing to a `Vec` cannot fail";

/// A reusable encoder. Its tables are larger than the content stream of a page.
pub(super) struct Compressor(ZlibEncoder<Vec<u8>>);

impl Compressor {
    pub(super) fn new() -> Self {
        Self(ZlibEncoder::new(Vec::new(), Compression::new(2)))
    }

    /// Compresses the unfiltered `stream`, unless `allows_compression` is false.
    pub(super) fn compress_stream(&mut self, stream: &mut Stream) {
        if stream.allows_compression {
            self.0.write_all(&stream.content).expect(INFALLIBLE_WRITE_MESSAGE);
            stream.set_content(self.0.reset(Vec::new()).expect(INFALLIBLE_WRITE_MESSAGE));
            stream.dict.set("Filter", "FlateDecode");
        }
    }
}

/// Compresses `rows` with the PNG `Up` predictor, which stores the difference from the previous row.
/// `copy_row` fills a buffer of `column_count * component_count` bytes from one item of `rows`.
pub(super) fn compress_rows<Row>(
    mut dictionary: Dictionary,
    column_count: usize,
    component_count: usize,
    rows: impl Iterator<Item = Row>,
    copy_row: impl Fn(Row, &mut [u8]),
) -> Stream {
    let mut encoder = BufWriter::with_capacity(64 << 10, Compressor::new().0);
    let row_length = column_count * component_count;
    let (mut previous_row, mut current_row) = (vec![0; row_length], vec![0; row_length]);
    let mut filtered_row = vec![FilterType::Up as u8; row_length + 1];
    for row in rows {
        copy_row(row, &mut current_row);
        filtered_row[1..].copy_from_slice(&current_row);
        encode_row(FilterType::Up, component_count, &previous_row, &mut filtered_row[1..]);
        encoder.write_all(&filtered_row).expect(INFALLIBLE_WRITE_MESSAGE);
        std::mem::swap(&mut previous_row, &mut current_row);
    }
    let content =
        encoder.into_inner().expect(INFALLIBLE_WRITE_MESSAGE).finish().expect(INFALLIBLE_WRITE_MESSAGE);
    dictionary.set("Filter", "FlateDecode");
    dictionary.set(
        "DecodeParms",
        dictionary! { "Predictor" => 12, "Colors" => component_count as i64, "Columns" => column_count as i64 },
    );
    Stream::new(dictionary, content)
}
