//! The live preview: rebuilds the book's outputs in memory on every save and serves them on the loopback interface.
//!
//! Three threads share a `Preview`. One watches the source files and builds the site. One builds the PDF and the
//! cards after a debounce delay, on a separate thread pool so that it never delays the site. One handles HTTP
//! requests.

mod preview;
mod server;
mod watch;

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::book::settings::TargetList;
use crate::pipeline::{self, BuildOptions, Compilation, Error, Report, Shelf, TargetSelection};
use crate::source::limits::STACK_BYTES;
use preview::{Preview, PreviewStage};

/// The time without a new revision after which the print outputs are built.
const PRINT_DEBOUNCE_DELAY: Duration = Duration::from_millis(200);

/// An event that the preview reports to its caller.
pub enum PreviewEvent<'a> {
    /// The site was built, with the elapsed time.
    SiteBuilt(&'a Compilation, Duration),
    /// The print outputs were built, with the findings that the site build did not report.
    PrintBuilt(Vec<Report<'a>>),
    /// The book could not be loaded.
    LoadFailed(&'a Error),
}

/// Serves the book or shelf at `path` until the process exits. If `port` is `None`, a free port is selected.
/// `target` is the one shown first; without it, the preview shows every audience.
/// `on_listening` receives the URL after the first site build; an error from it stops the server.
pub fn serve_preview(
    path: &Path,
    port: Option<u16>,
    target: Option<String>,
    on_listening: impl FnOnce(&str) -> Result<(), Error>,
    on_event: &(dyn Fn(PreviewEvent) + Sync),
) -> Result<(), Error> {
    let shelf = Shelf::open(path)?;
    let watcher = watch::SourceWatcher::new(path, &shelf)?;
    shelf.select_target(target.as_deref())?;
    let (server, address) = server::bind_server(port)?;
    let worker_count =
        thread::available_parallelism().map_or(1, |core_count| core_count.get().saturating_sub(1).max(1));
    let print_pool =
        rayon::ThreadPoolBuilder::new().num_threads(worker_count).stack_size(STACK_BYTES).build();
    let print_pool = print_pool.map_err(|error| Error::InvalidRequest(error.to_string()))?;
    let preview = &Preview::default();
    let (job_sender, job_receiver) = mpsc::channel();
    // The lock keeps a save and a change of target from publishing their builds out of order.
    let selected_target = Mutex::new(target.map_or(TargetSelection::Preview, TargetSelection::Named));
    let rebuild = |new_target: Option<TargetSelection>| {
        let mut target = selected_target.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(new_target) = new_target {
            *target = new_target;
            preview.discard_successful_builds();
        }
        let selection = target.clone();
        // Only pool threads have enough stack for the maximum formula depth. The print worker runs until the process
        // exits, so the send result is ignored.
        let _ =
            rayon::scope(|_| build_site(path, selection, preview, on_event)).map(|job| job_sender.send(job));
    };
    rebuild(None);
    on_listening(&address)?;
    thread::scope(|scope| {
        scope.spawn(move || print_pool.install(move || run_print_worker(&job_receiver, preview, on_event)));
        scope.spawn(|| server::serve_requests(&server, preview, &|target| rebuild(Some(target))));
        while watcher.wait_for_change() {
            rebuild(None);
        }
    });
    Ok(())
}

/// The revision, the books and the target whose print outputs are to be built.
type PrintJob = (u64, Shelf, TargetSelection);

/// Builds and publishes the site. Returns `None` if loading fails.
fn build_site(
    path: &Path,
    target: TargetSelection,
    preview: &Preview,
    on_event: &dyn Fn(PreviewEvent),
) -> Option<PrintJob> {
    let start_time = Instant::now();
    let shelf = Shelf::open(path).inspect_err(|error| {
        preview.publish_error(error);
        on_event(PreviewEvent::LoadFailed(error));
    });
    let shelf = shelf.ok()?;
    let compilation = compile_with_draft_fallback(preview, PreviewStage::Site, |draft| {
        pipeline::compile_site(&shelf, target.clone(), draft)
    });
    let lists: Vec<_> = shelf.books.iter().map(|(_, directory)| TargetList::load(directory)).collect();
    preview.publish_targets(&lists, &target);
    let revision = preview.publish_site(&compilation);
    on_event(PreviewEvent::SiteBuilt(&compilation, start_time.elapsed()));
    Some((revision, shelf, target))
}

fn run_print_worker(job_receiver: &Receiver<PrintJob>, preview: &Preview, on_event: &dyn Fn(PreviewEvent)) {
    while let Ok(mut job) = job_receiver.recv() {
        while let Ok(newer_job) = job_receiver.recv_timeout(PRINT_DEBOUNCE_DELAY) {
            job = newer_job;
        }
        let (revision, shelf, target) = job;
        // Build every output, because unused waivers are detectable only in a full build. Proofreading runs
        // here too, so that it never delays the page.
        let compile_all = |draft| {
            pipeline::compile_shelf(
                &shelf,
                &BuildOptions {
                    draft,
                    target: target.clone(),
                    includes_notes: true,
                    ..BuildOptions::default()
                },
            )
        };
        let compilation = compile_with_draft_fallback(preview, PreviewStage::Print, compile_all);
        on_event(PreviewEvent::PrintBuilt(preview.publish_print_outputs(revision, &compilation)));
    }
}

/// Calls `compile`, and retries in draft mode if it has errors and `stage` has no successful output to show.
fn compile_with_draft_fallback(
    preview: &Preview,
    stage: PreviewStage,
    compile: impl Fn(bool) -> Compilation,
) -> Compilation {
    let compilation = compile(false);
    if compilation.has_errors() && !preview.has_successful_build(stage) { compile(true) } else { compilation }
}
