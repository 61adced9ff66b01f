//! Integration tests that a file in `tests/cases` cannot express. One module per feature, in one binary so that
//! linking is fast. `INSTA_UPDATE=always cargo test --test it` rewrites the snapshots.

#[path = "../support/mod.rs"]
mod support;

mod card_backs;
mod card_content;
mod card_imposition;
mod card_zones;
mod chapter_splitting;
mod cli;
mod contrast;
mod diff;
mod docs;
mod encodings;
mod explore;
mod fix;
mod floats;
mod fonts;
mod git_revisions;
mod handouts;
mod images;
mod layering;
mod layout_properties;
mod limits;
mod output_directory;
mod output_record;
mod page_art;
mod page_holes;
mod pagination;
mod parser_properties;
mod pdf;
mod print_shops;
mod publishing;
mod reference_images;
mod release;
mod row_layout;
mod samples;
mod serve;
mod site;
mod stdio;
mod styles;
mod untrusted_input;
mod workbooks;
