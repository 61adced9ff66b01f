//! The system fonts. Enumerating them is slow, so they are loaded lazily.

use std::sync::{Arc, OnceLock};

use fontdb::{Database, FaceInfo};
use skrifa::raw::collections::IntSet;
use skrifa::{FontRef, MetadataProvider};

use super::{Font, FontFace, FontFamily, TEXT_OPTICAL_SIZE, compute_style_distance};

pub(super) struct SystemFonts {
    database: Database,
    /// Sorted by preference, independently of the file system's order.
    faces: Vec<SystemFace>,
}

struct SystemFace {
    info: FaceInfo,
    characters: OnceLock<IntSet<u32>>,
    instances: OnceLock<Vec<Arc<Font>>>,
}

impl SystemFace {
    fn family(&self) -> &str {
        self.info.families.first().map_or("", |(name, _)| name)
    }
}

impl SystemFonts {
    pub(super) fn load(language: &str) -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let create_face = |info: &FaceInfo| SystemFace {
            info: info.clone(),
            characters: OnceLock::new(),
            instances: OnceLock::new(),
        };
        let mut faces: Vec<_> = database.faces().map(create_face).collect();
        // Han glyph forms differ by region, which the family name's suffix identifies.
        let region = match language {
            "zh" => " SC",
            "ko" => " KR",
            _ => " JP",
        };
        faces.sort_by_cached_key(|face| {
            let name = face.family();
            let preferences = [
                name.contains("Emoji"),
                name.ends_with(region),
                name.starts_with("Noto"),
                !name.contains("Mono"),
            ];
            (
                preferences.map(|is_preferred| !is_preferred),
                face.info.stretch != fontdb::Stretch::Normal,
                face.info.post_script_name.clone(),
            )
        });
        // LastResort maps every character to a placeholder glyph.
        faces.retain(|face| !face.family().contains("LastResort"));
        Self { database, faces }
    }

    pub(super) fn families(&self) -> impl Iterator<Item = &str> {
        self.faces.iter().map(SystemFace::family)
    }

    pub(super) fn load_family(&self, name: &str) -> Vec<Arc<Font>> {
        let faces = self.faces.iter().filter(|face| face.family().eq_ignore_ascii_case(name));
        faces.flat_map(|face| self.load_instances(face)).cloned().collect()
    }

    pub(super) fn find_font_for_character(&self, character: char, face: FontFace) -> Option<Arc<Font>> {
        let has_character =
            |candidate: &&SystemFace| self.load_characters(candidate).contains(character.into());
        let select_instance = |candidate: &SystemFace| {
            let nearest = self
                .load_instances(candidate)
                .iter()
                .min_by_key(|font| compute_style_distance(face, font.weight, font.is_italic));
            nearest
                .filter(|font| font.permissions.allows_embedding() && font.can_draw_character(character))
                .cloned()
        };
        let first_match =
            self.faces.iter().filter(has_character).find(|candidate| select_instance(candidate).is_some())?;
        let serif_family = first_match.family().replace("Sans", "Serif");
        let prefers_serif = matches!(face.family, FontFamily::Body | FontFamily::Heading);
        let related_faces = self.faces.iter().filter(|related_face| {
            related_face.family() == first_match.family() || related_face.family() == serif_family
        });
        let best = related_faces.filter(has_character).min_by_key(|related_face| {
            let is_italic = related_face.info.style != fontdb::Style::Normal;
            (
                (related_face.family() == serif_family) != prefers_serif,
                compute_style_distance(face, related_face.info.weight.0, is_italic),
            )
        });
        best.and_then(select_instance).or_else(|| select_instance(first_match))
    }

    fn load_characters<'a>(&self, candidate: &'a SystemFace) -> &'a IntSet<u32> {
        candidate.characters.get_or_init(|| {
            let read_charmap = |data: &[u8], index| {
                let mappings = FontRef::from_index(data, index).ok()?.charmap().mappings();
                Some(mappings.filter(|(_, glyph)| glyph.to_u32() != 0).map(|(code, _)| code).collect())
            };
            self.database.with_face_data(candidate.info.id, read_charmap).flatten().unwrap_or_default()
        })
    }

    fn load_instances<'a>(&self, candidate: &'a SystemFace) -> &'a [Arc<Font>] {
        candidate.instances.get_or_init(|| {
            let parse_font =
                |data: &[u8], index| Font::load_instances(Arc::new(data.to_vec()), index, TEXT_OPTICAL_SIZE);
            let mut instances =
                self.database.with_face_data(candidate.info.id, parse_font).unwrap_or_default();
            instances.retain(|font| font.is_printable());
            instances
        })
    }
}
