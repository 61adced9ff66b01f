//! Selects each card's art and frame from the data.

use ecow::{EcoString, eco_format};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::book::anchors::slugify;
use crate::book::settings::DeckSettings;
use crate::data::{BAD_DATA, normalize_name};
use crate::document::{Block, BlockKind, Group, GroupKind, Image, ImageFit, InlineKind, StyleOverrides};
use crate::formula::{Formula, Scope, Value};
use crate::image::has_image_extension;
use crate::resolve::images::has_image_type;
use crate::resolve::values::ResolveWorker;
use crate::source::{SourceDirectory, Span};

/// The built-in templates that find art and select frames without being configured to.
const DESIGNED_TEMPLATES: [&str; 4] =
    ["cards/trading-card.html", "cards/stat-card.html", "cards/token.html", "cards/tile.html"];

/// The fields that select a frame in those templates. The first that any entry has is used.
const FRAME_FIELDS: [&str; 7] = ["frame", "faction", "element", "suit", "terrain", "type", "rarity"];

const DEFAULT_ART_DIRECTORY: &str = "art";
const FRAME_DIRECTORY: &str = "frames";

/// The number of styles named `card-palette-N` in the standard preset.
const PALETTE_SIZE: usize = 8;

/// Line N has the frame names that suggest the colour of `card-palette-N`.
const PALETTE_WORDS: &str = include_str!("../../../templates/cards/frame-colors.txt");

/// The art and the frames of one deck.
#[derive(Default)]
pub(super) struct DeckAppearance {
    art_urls: ImageUrls,
    frame_urls: ImageUrls,
    frame_formula: Option<Formula>,
    /// The 0-based index of each frame's colour.
    palette_indexes: FxHashMap<String, usize>,
}

/// The URLs of the images in a directory, by normalized file stem.
type ImageUrls = FxHashMap<EcoString, String>;

impl DeckAppearance {
    /// Returns `None` if a setting is invalid and was reported. `template` is the name of the front template.
    pub(super) fn new(
        settings: &DeckSettings,
        template: &str,
        items: &[Value],
        directory: &SourceDirectory,
        worker: &mut ResolveWorker<'_>,
    ) -> Option<Self> {
        let is_designed = DESIGNED_TEMPLATES.contains(&template)
            && worker.resolver.templates.find_custom_path(template).is_none();
        let mut appearance = Self::default();
        if let Some(art) = &settings.art {
            appearance.art_urls = index_images(directory, art.trim_start_matches("./").trim_matches('/'));
            if appearance.art_urls.is_empty() {
                let message =
                    format!("`art` must be a directory of the book that has images, found `{}`", art.value);
                worker.findings.push(BAD_DATA.create_finding(art.span, message));
            }
        } else if is_designed {
            appearance.art_urls = index_images(directory, DEFAULT_ART_DIRECTORY);
        }
        let mut find_default_field = || {
            let mut has_field =
                |name: &&str| items.iter().any(|item| get_nonempty_field(item, name, worker).is_some());
            let name = FRAME_FIELDS.into_iter().filter(|_| is_designed).find(&mut has_field)?;
            Some(crate::data::Spanned { value: name.to_owned(), span: Span::DETACHED })
        };
        if let Some(source) = settings.frame.clone().or_else(&mut find_default_field) {
            appearance.frame_formula = Some(worker.parse_formula(&source)?);
            appearance.frame_urls = index_images(directory, FRAME_DIRECTORY);
            let names = items.iter().filter_map(|item| appearance.evaluate_frame(item, worker)).collect();
            appearance.palette_indexes = assign_palette_indexes(names);
        }
        Some(appearance)
    }

    /// Returns the URL of the image in the art directory that has the name of `item`.
    pub(super) fn find_art(&self, item: &Value) -> Option<String> {
        matches!(item, Value::Object(_))
            .then(|| self.art_urls.get(&normalize_name(&item.to_string())).cloned())?
    }

    /// Returns the frame formula as the name of a field, which it usually is.
    pub(super) fn get_frame_field(&self) -> String {
        self.frame_formula.as_ref().map(|formula| normalize_name(&formula.text).into()).unwrap_or_default()
    }

    /// Returns the name of the frame of `item`, if it has one.
    pub(super) fn evaluate_frame(&self, item: &Value, worker: &mut ResolveWorker<'_>) -> Option<String> {
        let formula = self.frame_formula.as_ref().filter(|_| matches!(item, Value::Object(_)))?;
        let value =
            worker.evaluate_for_item(formula, item, &Scope::Book).filter(|value| !value.is_empty())?;
        Some(value.to_string())
    }

    /// Wraps `face` in the styles of the frame called `name`, over the frame's image if it has one.
    pub(super) fn apply_frame(&self, name: &str, mut face: Vec<Block>, span: Span) -> Vec<Block> {
        let palette_number = self.palette_indexes.get(name).map_or(1, |index| index + 1);
        let classes = [eco_format!("card-palette-{palette_number}"), eco_format!("frame-{}", slugify(name))];
        let url = if has_image_type(name) {
            Some(name)
        } else {
            self.frame_urls.get(&normalize_name(name)).map(|url| &**url)
        };
        if let Some(url) = url {
            let style_overrides = StyleOverrides { fit: Some(ImageFit::Fill), ..StyleOverrides::default() };
            let zone = Group {
                style_overrides,
                ..Group::new(GroupKind::Zone(Box::default()), build_image_face(url, span))
            };
            find_innermost_blocks(&mut face).insert(0, BlockKind::Group(zone.into()).at(span));
        }
        let style_overrides = StyleOverrides { classes: classes.into(), ..StyleOverrides::default() };
        vec![
            BlockKind::Group(Group { style_overrides, ..Group::new(GroupKind::Plain, face) }.into()).at(span),
        ]
    }
}

/// Gives each frame the colour that its name suggests if that is unused, and the others the least used colours.
fn assign_palette_indexes(names: IndexSet<String>) -> FxHashMap<String, usize> {
    let mut use_counts = [0usize; PALETTE_SIZE];
    let (mut indexes, mut other_names) = (FxHashMap::default(), Vec::new());
    for name in names {
        let word = name.to_lowercase();
        match PALETTE_WORDS.lines().position(|line| line.split(' ').any(|candidate| candidate == word)) {
            Some(index) if use_counts[index] == 0 => {
                use_counts[index] += 1;
                indexes.insert(name, index);
            }
            _ => other_names.push(name),
        }
    }
    for name in other_names {
        let index = (0..PALETTE_SIZE).min_by_key(|&index| use_counts[index]).unwrap_or_default();
        use_counts[index] += 1;
        indexes.insert(name, index);
    }
    indexes
}

/// Returns the blocks inside the `<div>` elements that wrap all of `face`.
fn find_innermost_blocks(face: &mut Vec<Block>) -> &mut Vec<Block> {
    if !matches!(&face[..], [Block { kind: BlockKind::Group(group), .. }] if group.kind == GroupKind::Plain) {
        return face;
    }
    let BlockKind::Group(group) = &mut face[0].kind else { unreachable!("the only block is a group") };
    find_innermost_blocks(&mut group.blocks)
}

/// Indexes the images at any depth in `parent`. Of two with the same stem, the one nearer to `parent` is used.
fn index_images(directory: &SourceDirectory, parent: &str) -> ImageUrls {
    let is_in_parent = |path: &&String| {
        path.split_at_checked(parent.len())
            .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(parent) && rest.starts_with('/'))
    };
    let mut paths: Vec<_> =
        directory.files().iter().filter(is_in_parent).filter(|path| has_image_extension(path)).collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.matches('/').count()));
    let index_path = |path: &String| {
        let (stem, _) = path.rsplit('/').next()?.rsplit_once('.')?;
        Some((
            normalize_name(stem),
            format!("/{}", path.replace('%', "%25").replace('#', "%23").replace('?', "%3F")),
        ))
    };
    paths.into_iter().filter_map(index_path).collect()
}

/// Returns blocks that contain only the image at `url`.
pub(super) fn build_image_face(url: &str, span: Span) -> Vec<Block> {
    let image = Image::new(url);
    vec![BlockKind::Paragraph(vec![InlineKind::Image(image.into()).at(span)]).at(span)]
}

/// Returns the field `name` of `item`, unless it is absent or empty.
pub(super) fn get_nonempty_field(item: &Value, name: &str, worker: &mut ResolveWorker<'_>) -> Option<Value> {
    let Value::Object(_) = item else { return None };
    worker.evaluator.get_field(item, name).ok().flatten().filter(|value| !value.is_empty())
}
