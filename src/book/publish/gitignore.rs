//! Git's ignore rules, matched without git and without the user's global configuration.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::finding::{Code, Severity};
use crate::source::SourceDirectory;

/// A file is ignored only by an outer rule, so its publication would depend on the location of the book's directory.
pub(crate) static OUTER_GITIGNORE: Code = Code {
    name: "outer-gitignore",
    severity: Severity::Error,
    explanation: "A chapter, a data file or a template is git-ignored only by a rule outside the book's directory: in \
        a `.gitignore` above it, or in `.git/info/exclude`. The file is not published here, but a zip or a copy of \
        the directory lacks that rule and would publish it.\n\n\
        Put the pattern in a `.gitignore` inside the book. To publish the file, list it under `chapters`.",
};

/// The location of the rule that ignores a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IgnoreScope {
    /// In the book's directory, so the rule applies to every copy of the directory.
    Inner,
    /// In an ancestor of the book's directory, or in `.git`.
    Outer,
}

#[derive(Debug, Default)]
pub(super) struct IgnoreRules {
    /// The book's directory, which is only compared and never accessed.
    root: PathBuf,
    /// In ascending precedence.
    inner_rules: Vec<Gitignore>,
    outer_rules: Vec<Gitignore>,
}

impl IgnoreRules {
    pub(super) fn load(directory: &SourceDirectory) -> Self {
        let mut rules = Self { root: directory.root().to_owned(), ..Self::default() };
        // In single-file mode, the file given on the command line is published regardless of ignore rules.
        for file in directory.read_ignore_files().into_iter().filter(|_| !directory.is_single_file()) {
            let mut builder = GitignoreBuilder::new(&file.directory);
            // Git also skips a line that is not a valid pattern.
            file.text.lines().for_each(|line| _ = builder.add_line(None, line));
            let scope_rules = if file.is_outer { &mut rules.outer_rules } else { &mut rules.inner_rules };
            scope_rules.extend(builder.build().ok());
        }
        // A book in an ignored directory, such as `tmp/`, does not belong to the enclosing repository.
        if rules.root.ancestors().any(|path| match_path(&rules.outer_rules, path, true) == Some(true)) {
            rules.outer_rules.clear();
        }
        rules
    }

    /// Returns the scope of the rule that ignores `path`, which is relative to `root`. Parent directories are not
    /// tested.
    pub(super) fn find_match(&self, path: &str, is_directory: bool) -> Option<IgnoreScope> {
        if self.inner_rules.is_empty() && self.outer_rules.is_empty() || path.ends_with("..") {
            return None;
        }
        let mut absolute_path = self.root.clone();
        for component in path.split('/') {
            if component == ".." { _ = absolute_path.pop() } else { absolute_path.push(component) }
        }
        match match_path(&self.inner_rules, &absolute_path, is_directory) {
            Some(is_ignored) => is_ignored.then_some(IgnoreScope::Inner),
            None => {
                match_path(&self.outer_rules, &absolute_path, is_directory)?.then_some(IgnoreScope::Outer)
            }
        }
    }
}

/// Whether the last of `rules` that matches `path` ignores it. Returns `None` if no rule matches.
fn match_path(rules: &[Gitignore], path: &Path, is_directory: bool) -> Option<bool> {
    rules.iter().rev().find_map(|gitignore| {
        let relative_path =
            path.strip_prefix(gitignore.path()).ok().filter(|path| !path.as_os_str().is_empty())?;
        let path_match = gitignore.matched(relative_path, is_directory);
        (!path_match.is_none()).then(|| path_match.is_ignore())
    })
}
