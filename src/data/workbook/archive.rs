//! The ZIP archive of a workbook, and a streaming reader for its XML parts.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::source::limits;

/// Why a workbook cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum WorkbookError {
    #[error("it is damaged, has a password, or is not an .xlsx or .ods file ({0})")]
    Zip(#[from] zip::result::ZipError),
    #[error("it is damaged or has a password ({0})")]
    Io(#[from] std::io::Error),
    #[error("it has invalid XML ({0})")]
    Xml(#[from] quick_xml::Error),
    #[error("it is damaged ({0})")]
    Invalid(String),
    #[error("its decompressed size exceeds the limit of {} MB", limits::MAX_WORKBOOK_XML_BYTES >> 20)]
    ArchiveTooLarge,
    #[error(
        "it exceeds the limit of {} cells or {} MB of text",
        limits::MAX_DATA_VALUES,
        limits::MAX_FILE_BYTES >> 20
    )]
    SheetsTooLarge,
}

pub(super) type WorkbookResult<T> = Result<T, WorkbookError>;

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// How many more bytes may be decompressed.
    remaining_bytes: u64,
}

impl Archive {
    pub(super) fn open(bytes: Vec<u8>) -> WorkbookResult<Self> {
        Ok(Self {
            zip: ZipArchive::new(Cursor::new(bytes))?,
            remaining_bytes: limits::MAX_WORKBOOK_XML_BYTES,
        })
    }

    pub(super) fn has_part(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// Decompresses the part `name`.
    pub(super) fn read_part(&mut self, name: &str) -> WorkbookResult<String> {
        let mut part = self.zip.by_name(name)?;
        let size = part.size();
        self.remaining_bytes =
            self.remaining_bytes.checked_sub(size).ok_or(WorkbookError::ArchiveTooLarge)?;
        let mut text = String::with_capacity(size as usize);
        // The reader fails if the part exceeds its declared size.
        part.read_to_string(&mut text)?;
        Ok(text)
    }
}

/// A start tag. Names are compared without their namespace prefix, which writers choose freely.
pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    depth: usize,
}

impl Element<'_> {
    /// The parent of the root element.
    pub(super) fn create_document() -> Self {
        Self { tag: BytesStart::new(""), depth: 0 }
    }

    pub(super) fn get_name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The values of the attributes called `name`, in any namespace.
    pub(super) fn iter_attributes<'b>(&'b self, name: &'b str) -> impl Iterator<Item = Cow<'b, str>> {
        let mut attributes = self.tag.attributes();
        attributes.with_checks(false);
        let matches = attributes
            .map_while(Result::ok)
            .filter(move |attribute| attribute.key.local_name().into_inner() == name);
        matches.filter_map(|attribute| attribute.normalized_value(XmlVersion::Explicit1_0).ok())
    }

    pub(super) fn get_attribute<'b>(&'b self, name: &'b str) -> Option<Cow<'b, str>> {
        self.iter_attributes(name).next()
    }

    pub(super) fn parse_attribute<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get_attribute(name)?.trim().parse().ok()
    }

    pub(super) fn has_flag(&self, name: &str) -> bool {
        matches!(self.get_attribute(name).as_deref(), Some("1" | "true"))
    }
}

pub(super) enum XmlNode<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
}

/// Reads the descendants of an element in document order, without recursion and without expanding custom entities.
pub(super) struct XmlReader<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
}

impl<'a> XmlReader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, depth: 0 }
    }

    /// Returns the next descendant of `ancestor`, or `None` at its end tag.
    pub(super) fn read_node(&mut self, ancestor: &Element) -> WorkbookResult<Option<XmlNode<'a>>> {
        while self.depth >= ancestor.depth {
            let text = match self.reader.read_event()? {
                Event::Start(_) if self.depth == limits::MAX_NESTING_DEPTH => {
                    let message = format!("XML nesting exceeds the limit of {} levels", self.depth);
                    return Err(WorkbookError::Invalid(message));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(XmlNode::Element(Element { tag, depth: self.depth })));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    continue;
                }
                Event::Text(text) => text.xml10_content(),
                Event::CData(text) => text.xml10_content(),
                Event::GeneralRef(reference) => {
                    let reference = format!("&{};", &*reference);
                    quick_xml::escape::unescape(&reference)
                        .map_err(quick_xml::Error::from)?
                        .into_owned()
                        .into()
                }
                Event::Eof if self.depth > 0 => {
                    return Err(WorkbookError::Invalid("an XML element is never closed".into()));
                }
                Event::Eof => break,
                _ => continue,
            };
            return Ok(Some(XmlNode::Text(text)));
        }
        Ok(None)
    }

    /// Returns the next element inside `ancestor`, at any depth.
    pub(super) fn read_element(&mut self, ancestor: &Element) -> WorkbookResult<Option<Element<'a>>> {
        while let Some(node) = self.read_node(ancestor)? {
            if let XmlNode::Element(element) = node {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// Returns the remaining text inside `element`.
    pub(super) fn read_text(&mut self, element: &Element) -> WorkbookResult<String> {
        let mut content = String::new();
        while let Some(node) = self.read_node(element)? {
            if let XmlNode::Text(text) = node {
                content += &text;
            }
        }
        Ok(content)
    }

    pub(super) fn skip_element(&mut self, element: &Element) -> WorkbookResult<()> {
        while self.read_node(element)?.is_some() {}
        Ok(())
    }
}
