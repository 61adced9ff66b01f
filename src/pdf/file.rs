//! Serializes a lopdf document together with objects that are already serialized.
//!
//! A long book has about 50,000 structure elements. `Document::revision` and `ObjectStream` accept them only as
//! dictionaries, which costs more than 10% of the build time, so this module assembles the object streams.

use std::hash::Hasher;

use lopdf::xref::{Xref, XrefEntry, XrefStreamBuilder, XrefType};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, StringFormat, dictionary};
use rayon::prelude::*;

use super::compression::{Compressor, compress_rows};
use super::syntax::TokenWriter;

/// A PDF reader decompresses a whole object stream to access one of its objects.
const OBJECTS_PER_STREAM: usize = 1000;

pub(super) struct FileWriter {
    pub(super) document: Document,
    pub(super) page_ids: Vec<ObjectId>,
    /// The number of each serialized object, and its offset in `buffer`.
    offsets: Vec<(u32, usize)>,
    buffer: Vec<u8>,
}

impl FileWriter {
    pub(super) fn new(document: Document) -> Self {
        Self { page_ids: document.page_iter().collect(), document, offsets: Vec::new(), buffer: Vec::new() }
    }

    pub(super) fn catalog_mut(&mut self) -> &mut Dictionary {
        self.document.catalog_mut().expect("printpdf writes a catalog")
    }

    pub(super) fn reserve_id(&mut self) -> ObjectId {
        self.document.new_object_id()
    }

    /// Starts the object `id`. The caller appends the object body to the returned buffer.
    pub(super) fn begin_object(&mut self, id: ObjectId) -> &mut Vec<u8> {
        self.buffer.push(b'\n');
        self.offsets.push((id.0, self.buffer.len()));
        &mut self.buffer
    }

    /// Serializes `object` immediately. Its bytes use far less memory than a dictionary in `document`.
    pub(super) fn write_object(&mut self, id: ObjectId, object: impl Into<Object>) {
        self.begin_object(id).write_object(&object.into());
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        let mut streams = Vec::new();
        for (id, object) in std::mem::take(&mut self.document.objects) {
            match object {
                Object::Stream(stream) => streams.push((id, stream)),
                _ => self.write_object(id, object),
            }
        }
        let object_streams = self.create_object_streams();
        compress_streams(streams.iter_mut().map(|(_, stream)| stream));
        // Indexed by object number. Object 0 and the cross-reference stream need one entry each.
        let mut entries = vec![XrefEntry::Free; self.document.max_id as usize + object_streams.len() + 2];
        for (stream, members) in object_streams.into_iter().zip(self.offsets.chunks(OBJECTS_PER_STREAM)) {
            let id = self.document.new_object_id();
            for (index, &(object_number, _)) in (0..).zip(members) {
                entries[object_number as usize] = XrefEntry::Compressed { container: id.0, index };
            }
            streams.push((id, stream));
        }
        drop((self.offsets, self.buffer));

        let mut output = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n".to_vec();
        for (id, stream) in streams {
            entries[id.0 as usize] = XrefEntry::Normal { offset: output.len() as u32, generation: 0 };
            write_stream(&mut output, id, stream);
        }
        let (xref_id, xref_offset) = (self.document.new_object_id(), output.len());
        entries[xref_id.0 as usize] = XrefEntry::Normal { offset: xref_offset as u32, generation: 0 };
        let (file_id, mut xref_stream) = rayon::join(
            || compute_file_id([&output[..]]),
            || create_xref_stream(entries, self.document.trailer),
        );
        xref_stream.dict.set("ID", vec![file_id.clone(), file_id]);
        write_stream(&mut output, xref_id, xref_stream);
        output.write_raw(&format!("startxref\n{xref_offset}\n%%EOF\n"));
        output
    }

    fn create_object_streams(&self) -> Vec<Stream> {
        let create_stream = |compressor: &mut Compressor, (index, members): (usize, &[(u32, usize)])| {
            let start = members[0].1;
            let next_member = self.offsets.get((index + 1) * OBJECTS_PER_STREAM);
            let end = next_member.map_or(self.buffer.len(), |&(_, offset)| offset);
            let mut content = Vec::new();
            for &(object_number, offset) in members {
                content.write_integer(object_number.into()).write_integer((offset - start) as i64);
            }
            let dictionary = dictionary! { "Type" => "ObjStm", "N" => members.len() as i64, "First" => content.len() as i64 };
            content.extend_from_slice(&self.buffer[start..end]);
            content.push(b'\n');
            let mut stream = Stream::new(dictionary, content);
            compressor.compress_stream(&mut stream);
            stream
        };
        self.offsets
            .par_chunks(OBJECTS_PER_STREAM)
            .enumerate()
            .map_init(Compressor::new, create_stream)
            .collect()
    }
}

/// Compresses each of `streams` that has no filter.
pub(super) fn compress_streams<'s>(streams: impl Iterator<Item = &'s mut Stream>) {
    let uncompressed_streams: Vec<_> = streams.filter(|stream| !stream.dict.has(b"Filter")).collect();
    uncompressed_streams.into_par_iter().for_each_init(Compressor::new, Compressor::compress_stream);
}

fn create_xref_stream(entries: Vec<XrefEntry>, mut trailer: Dictionary) -> Stream {
    let mut xref = Xref::new(entries.len() as u32, XrefType::CrossReferenceStream);
    xref.entries = (0..).zip(entries).collect();
    // `to_stream_object` declares `FlateDecode` without compressing the content, so it is unusable.
    let mut builder = XrefStreamBuilder::new(&xref);
    let content = builder.build_stream_content().expect("encoding cross-reference entries cannot fail");
    let field_widths = builder.calculate_optimal_widths();
    trailer.set("Type", "XRef");
    trailer.set("Size", xref.size);
    trailer.set("W", field_widths.map(|width| Object::from(width as i64)).to_vec());
    let row_length = field_widths.iter().sum();
    compress_rows(trailer, row_length, 1, content.chunks(row_length), |row, buffer| {
        buffer.copy_from_slice(row)
    })
}

/// Computes the file ID as a hash of `parts`. printpdf's `ID` comes from a process-wide counter, so it is not
/// reproducible.
pub(super) fn compute_file_id<'p>(parts: impl IntoIterator<Item = &'p [u8]>) -> Object {
    let mut hasher = std::hash::DefaultHasher::new();
    parts.into_iter().for_each(|bytes| hasher.write(bytes));
    Object::String(hasher.finish().to_be_bytes().repeat(2), StringFormat::Hexadecimal)
}

fn write_stream(output: &mut Vec<u8>, id: ObjectId, stream: Stream) {
    output
        .write_integer(id.0.into())
        .write_raw("0 obj\n")
        .write_object(&stream.into())
        .write_raw("\nendobj\n");
}
