//! Times every command on generated books of 0.1, 1 and 10 times a baseline size.
//!
//! `cargo bench` prints the table in `docs/performance.md`. `cargo bench -- cards` runs only the rows that
//! contain that word.

mod books;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

const RUN_COUNT: usize = 3;

const HTML: &str = "build book --only html";
const PDF: &str = "build book --only pdf";
const CARDS: &str = "build book --only cards";
const DIFF: &str = "diff old book";

/// The size's unit, the baseline size, the generator, and the commands.
const CASES: &[(&str, usize, books::Generator, &[&str])] = &[
    ("KB of prose in one file", 1500, books::write_prose, &["check book", HTML, PDF, DIFF]),
    ("pages", 1000, books::write_pages, &[HTML, PDF, "serve book"]),
    ("entries", 5000, books::write_entries, &["eval book sum(items.power)", "check book", HTML, PDF, DIFF]),
    ("cards", 500, books::write_cards, &[CARDS]),
    ("cards, also as images", 50, books::write_card_images, &[CARDS]),
    ("handout sheets", 100, books::write_handouts, &[CARDS]),
    ("rows of one table", 1000, books::write_table, &[HTML, PDF]),
    ("KB in one paragraph", 150, books::write_paragraph, &[HTML, PDF]),
    ("sets of picks", 20_000, books::write_builds, &["explore book"]),
];

/// Elapsed seconds and peak resident megabytes.
type Measurement = (f64, f64);

/// The flag that makes this program only generate the books of one case.
const GENERATE_FLAG: &str = "--generate";

fn main() {
    if let [_, flag, case_index, size] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == GENERATE_FLAG
    {
        let generate = CASES[case_index.parse::<usize>().unwrap()].2;
        ["old", "book"].iter().for_each(|name| generate(Path::new(name), size.parse().unwrap()));
        return modify_book(Path::new("old"));
    }
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| usual size | command | a tenth | usual | ten times | growth |\n|---|---|---|---|---|---|");
    for (case_index, &(unit, baseline_size, _, commands)) in CASES.iter().enumerate() {
        let commands: Vec<_> =
            commands.iter().filter(|command| format!("{unit} {command}").contains(&filter)).collect();
        if commands.is_empty() {
            continue;
        }
        let directories = [baseline_size / 10, baseline_size, baseline_size * 10]
            .map(|size| generate_books(case_index, size));
        for command in commands {
            let [small, baseline, large] =
                directories.each_ref().map(|directory| measure_median(command, directory.path()));
            let format_measurement =
                |(seconds, megabytes): Measurement| format!("{seconds:.3} s, {megabytes:.0} MB");
            let name = command.replace(" book", "").replace(" old", "").replace(" sum(items.power)", "");
            let growth = format!("{:.1}× time, {:.1}× memory", large.0 / baseline.0, large.1 / baseline.1);
            println!(
                "| {baseline_size} {unit} | `{name}` | {} | {} | {} | {growth} |",
                format_measurement(small),
                format_measurement(baseline),
                format_measurement(large)
            );
        }
    }
}

/// Generates the books of a case in a child process, because each measured command would inherit the peak memory
/// of this process.
fn generate_books(case_index: usize, size: usize) -> TempDir {
    let directory = TempDir::new().unwrap();
    let mut process = Command::new(std::env::current_exe().unwrap());
    process.args([GENERATE_FLAG, &case_index.to_string(), &size.to_string()]).current_dir(directory.path());
    assert!(process.status().unwrap().success());
    directory
}

/// Changes one word in about a tenth of the passages, as the old side of `diff`.
fn modify_book(book: &Path) {
    for file in WalkDir::new(book).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        fs::write(file.path(), fs::read_to_string(file.path()).unwrap().replace("*ber ", "*bor ")).unwrap();
    }
}

fn measure_median(command: &str, directory: &Path) -> Measurement {
    let mut measurements: Vec<_> = (0..RUN_COUNT).map(|_| measure_command(command, directory)).collect();
    measurements.sort_by(|left, right| left.0.total_cmp(&right.0));
    measurements[RUN_COUNT / 2]
}

/// Measures one process, with an empty output directory.
fn measure_command(command: &str, directory: &Path) -> Measurement {
    let _ = fs::remove_dir_all(directory.join("out"));
    let is_server = command.starts_with("serve");
    let mut process = Command::new(env!("CARGO_BIN_EXE_rulesmith"));
    process.args(command.split(' ')).current_dir(directory).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = process.stdout(if is_server { Stdio::piped() } else { Stdio::null() }).spawn().unwrap();
    let response_time = is_server.then(|| {
        fetch_home_page(&mut child);
        start.elapsed()
    });
    let resource_usage = child.wait4().unwrap();
    assert!(is_server || resource_usage.status.success(), "`{command}` failed");
    (
        response_time.unwrap_or(start.elapsed()).as_secs_f64(),
        resource_usage.rusage.maxrss as f64 / f64::from(1 << 20),
    )
}

/// Waits for the home page from `server`, and then kills the process.
fn fetch_home_page(server: &mut Child) {
    let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address =
        lines.find_map(|line| Some(line.split_once("http://")?.1.split('/').next()?.to_owned())).unwrap();
    let mut stream = TcpStream::connect(&address).unwrap();
    write!(stream, "GET /index.html HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    let mut page = String::new();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.contains("</html>"), "{page}");
    server.kill().unwrap();
}
