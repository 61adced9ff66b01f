//! Watches the source files for changes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::data::DataFormat;
use crate::pipeline::{Error, Shelf};
use crate::source::{SourceDirectory, is_temporary_file};

/// Editors save in several steps. A save is considered complete after this long without an event.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(8);
/// The same for a workbook. Excel renames the old file away before it renames the new one into its place.
const WORKBOOK_DEBOUNCE_DELAY: Duration = Duration::from_millis(100);
/// The maximum rebuild delay when events arrive continuously.
const MAX_DEBOUNCE_DELAY: Duration = Duration::from_millis(250);

pub(super) struct SourceWatcher {
    _watcher: RecommendedWatcher,
    /// Receives the debounce delay of each change.
    receiver: Receiver<Duration>,
}

impl SourceWatcher {
    /// Watches the directory of `path` rather than individual files, because many editors save by replacing the file.
    pub(super) fn new(path: &Path, shelf: &Shelf) -> Result<Self, Error> {
        let canonical_path = path.canonicalize().map_err(Error::wrap_io("watch", path))?;
        let root = if canonical_path.is_file() {
            canonical_path.parent().unwrap_or(&canonical_path)
        } else {
            &canonical_path
        };
        // A single-file book can be in a very large directory, such as the home directory, so do not recurse.
        let is_single_file =
            canonical_path.is_file() && shelf.books.iter().all(|(_, directory)| directory.files().len() == 1);
        let mode = if is_single_file { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };

        let (sender, receiver) = mpsc::channel();
        let watched_root: PathBuf = root.into();
        let on_event = move |event: notify::Result<Event>| {
            // An error means that events were lost, and any of them could have been a save.
            let is_relevant = |event: Event| {
                event.need_rescan() || event.paths.iter().any(|path| is_source_path(&watched_root, path))
            };
            let is_workbook = |path: &PathBuf| DataFormat::is_workbook(&path.to_string_lossy());
            let has_workbook = event.as_ref().is_ok_and(|event| event.paths.iter().any(is_workbook));
            if event.map_or(true, is_relevant) {
                let _ = sender.send(if has_workbook { WORKBOOK_DEBOUNCE_DELAY } else { DEBOUNCE_DELAY });
            }
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(on_event, config)
            .and_then(|mut watcher| watcher.watch(root, mode).map(|()| watcher))
            .map_err(|error| Error::InvalidRequest(format!("cannot watch {}: {error}", root.display())))?;
        Ok(Self { _watcher: watcher, receiver })
    }

    /// Blocks until the next debounced change. Returns `false` if the watcher has disconnected.
    pub(super) fn wait_for_change(&self) -> bool {
        let Ok(mut delay) = self.receiver.recv() else { return false };
        let start_time = Instant::now();
        while start_time.elapsed() < MAX_DEBOUNCE_DELAY
            && let Ok(next_delay) = self.receiver.recv_timeout(delay)
        {
            delay = delay.max(next_delay);
        }
        true
    }
}

fn is_source_path(root: &Path, path: &Path) -> bool {
    // `.gitignore` is hidden, but it determines which files are published.
    let path = path.parent().filter(|_| path.ends_with(".gitignore")).unwrap_or(path);
    let mut ancestors = path.ancestors().take_while(|&ancestor| ancestor != root);
    !ancestors.any(|ancestor| {
        let name = ancestor.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with('.')
            || is_temporary_file(&name)
            || ancestor.join(SourceDirectory::OUTPUT_MARKER).exists()
    })
}
