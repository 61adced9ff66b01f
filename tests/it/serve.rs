//! The preview server's HTTP interface.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::sandbox::Sandbox;
use crate::support::workbook::create_xlsx;

struct PreviewServer {
    process: Child,
    host: String,
}

impl PreviewServer {
    fn start(book: &Sandbox) -> Self {
        let mut command = book.create_command(&["serve", ".", "--port", "0"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, host: line.split('/').nth(2).unwrap().into() }
    }

    fn get_with_host(&self, host: &str, path: &str) -> (u16, String) {
        self.send_request("GET", host, path)
    }

    fn send_request(&self, method: &str, host: &str, path: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.get_with_host(&self.host, path)
    }

    /// Long-polls the preview state until `predicate` holds, and returns that state.
    #[track_caller]
    fn wait_until(&self, predicate: impl Fn(&Value) -> bool) -> Value {
        let mut token = String::new();
        loop {
            let state: Value = serde_json::from_str(&self.get(&format!("/.preview/news?{token}")).1).unwrap();
            if predicate(&state) {
                return state;
            }
            assert_ne!(state["token"], *token, "the poll timed out at {state:#}");
            token = state["token"].as_str().unwrap().into();
        }
    }

    #[track_caller]
    fn wait_for_text(&self, path: &str, text: &str) {
        self.wait_until(|_| self.get(path).1.contains(text));
    }
}

impl Drop for PreviewServer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn preview_labels_restricted_content_and_switches_target() {
    let book = Sandbox::new()
        .with_file("book.yaml", "audiences: [gm]\ntargets: { players: {}, referee: { include: [gm] } }")
        .with_file("index.md", "# Start\n\nOpen.\n\n::: gm\nTrapdoor.\n:::\n");
    let server = PreviewServer::start(&book);
    let describe_page = || ["Trapdoor", "data-audience=\"gm\""].map(|text| server.get("/").1.contains(text));
    assert_eq!(describe_page(), [true, true]);
    for (name, expected) in [("players", [false, false]), ("referee", [true, false]), ("", [true, true])] {
        assert_eq!(server.send_request("PUT", &server.host, &format!("/.preview/target?{name}")).0, 200);
        assert_eq!(describe_page(), expected, "{name}");
        let state = server.wait_until(|_| true);
        let selected = state["targets"].as_array().unwrap().iter().find(|choice| choice["selected"] == true);
        assert_eq!(selected.unwrap()["query"], name);
    }
}

#[test]
fn only_the_output_is_served_and_only_on_loopback() {
    let book = Sandbox::new()
        .with_file("Ü b/index.md", "# One\n")
        .with_file("a.md", "# A\n")
        .with_file("notes.txt", "private");
    let server = PreviewServer::start(&book);
    assert!(server.host.starts_with("127.0.0.1:"));
    assert_eq!(["/", "/%C3%9C%20b/", "/%C3%9C%20b"].map(|path| server.get(path).0), [200, 200, 302]);
    for path in
        ["/notes.txt", "/a.md", "/../book/notes.txt", "/%2e%2e/book/notes.txt", "/.preview/../page.html"]
    {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert_eq!(server.get_with_host("rebound.example", "/").0, 403);
    assert!(!book.path("out").exists());
}

#[test]
fn atomic_renames_and_new_directories_trigger_a_rebuild() {
    let book = Sandbox::new().with_file("a.md", "# A\n\nfirst\n").with_file("b.md", "# B\n");
    let server = PreviewServer::start(&book);
    for text in ["second", "third"] {
        fs::write(book.path(".a.md.tmp"), format!("# A\n\n{text}\n")).unwrap();
        fs::rename(book.path(".a.md.tmp"), book.path("a.md")).unwrap();
        server.wait_for_text("/a.html", text);
    }
    let _book = book.with_file("new/directory/c.md", "# C\n\nfourth\n");
    server.wait_for_text("/new/directory/c.html", "fourth");
}

#[test]
fn a_workbook_is_followed_through_a_save_by_renaming() {
    let create_gear = |cost: &str| create_xlsx(&[("Gear", &format!("Name|Cost\nRope|{cost}"), "")]);
    let book = Sandbox::new().with_file("data/game.xlsx", create_gear("111"));
    let server = PreviewServer::start(&book);
    let book = book.with_file("data/~$game.xlsx", "lock").with_file("data/.~lock.game.xlsx#", "lock");
    let book = book.with_file("data/8F3A1C00", create_gear("222"));
    fs::rename(book.path("data/game.xlsx"), book.path("data/5D2B7E11.tmp")).unwrap();
    fs::rename(book.path("data/8F3A1C00"), book.path("data/game.xlsx")).unwrap();
    server.wait_for_text("/gear.html", "222");
    let _book = book.with_file("data/game.xlsx", create_gear("#REF!"));
    let state = server.wait_until(|state| state["findings"][0]["code"] == "bad-data");
    let finding = &state["findings"][0];
    assert_eq!([&finding["sheet"], &finding["cell"], &finding["excerpt"][1]], ["Gear", "B2", "#REF!"]);
}

#[test]
fn a_syntax_error_keeps_the_last_valid_page() {
    let book = Sandbox::new().with_file("book.yaml", "title: Good\n").with_file("a.md", "# A\n");
    let server = PreviewServer::start(&book);
    let book = book.with_file(".new", "title: Bad\nauthors: [\"Ann\n");
    fs::rename(book.path(".new"), book.path("book.yaml")).unwrap();
    let state = server.wait_until(|state| state["errors"] == 1);
    assert_eq!((&state["findings"][0]["file"], &state["outdated"]), (&"book.yaml".into(), &true.into()));
    assert!(server.get("/a.html").1.contains("Good"));
    let _book = book.with_file("book.yaml", "title: Fixed\n");
    server.wait_for_text("/a.html", "Fixed");
    server.wait_until(|state| state["errors"] == 0);
}

#[test]
fn pdfs_and_their_findings_are_rebuilt() {
    let book = Sandbox::new().with_file("a.md", "# A\n\nfirst\n");
    let server = PreviewServer::start(&book);
    let first_pdf = server.get("/book.pdf");
    assert!(first_pdf.1.starts_with("%PDF") && server.get("/").1.contains("book.pdf"));
    let book = book.with_file("a.md", "# A\n\nsecond\n");
    server.wait_for_text("/a.html", "second");
    assert_ne!(server.get("/book.pdf"), first_pdf);
    // U+40000 is unassigned, so no font has a glyph for it.
    let _book = book.with_file("a.md", "# A\n\nthird \u{40000}\n");
    server.wait_until(|state| state["findings"][0]["code"] == "missing-glyph");
    assert!(server.get("/a.html").1.contains("third"));
}

#[test]
fn a_book_that_starts_with_errors_is_shown_as_a_draft() {
    let book = Sandbox::new().with_file("book.yaml", "titel: Oops\n").with_file("a.md", "# A\n");
    assert!(PreviewServer::start(&book).get("/a.html").1.contains("class=\"draft\""));
}
