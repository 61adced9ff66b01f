//! The preview's HTTP server. It serves only from memory, so no URL can resolve to a file on disk.

use std::borrow::Cow;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response, Server};

use super::preview::{Preview, parse_target_query};
use crate::pipeline::{Error, TargetSelection};
use crate::resolve::templates::Templates;

const DEFAULT_PORT: u16 = 4620;
/// The URL prefix of the preview's assets. No output path is hidden, so none can collide with it.
const PREVIEW_PREFIX: &str = ".preview/";

const COMMON_HEADERS: [(&str, &str); 3] = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    // The search index is a script, which any other origin open in the browser could otherwise load.
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

/// Binds to `port` on the loopback interface, and returns the server and its URL.
pub(super) fn bind_server(port: Option<u16>) -> Result<(Server, String), Error> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let start_server = || {
        let listener = port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind)?;
        let address = format!("http://{}/", listener.local_addr()?);
        Ok((Server::from_listener(listener, None).map_err(io::Error::other)?, address))
    };
    start_server().map_err(Error::wrap_io("listen on", format!("port {}", port.unwrap_or(DEFAULT_PORT))))
}

/// Rebuilds the site for another target.
type TargetSwitch<'a> = &'a (dyn Fn(TargetSelection) + Sync);

pub(super) fn serve_requests(server: &Server, preview: &Preview, switch_target: TargetSwitch) {
    // One thread per request, because most requests are long polls.
    thread::scope(|scope| {
        for request in server.incoming_requests() {
            // Ignore write errors: they mean that the client disconnected.
            scope.spawn(|| drop(handle_request(request, preview, switch_target)));
        }
    });
}

struct PreviewResponse {
    status: u16,
    header: (&'static str, Cow<'static, str>),
    body: Vec<u8>,
}

impl PreviewResponse {
    fn from_file(status: u16, file_name: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, header: ("Content-Type", get_media_type(file_name).into()), body: body.into() }
    }
}

fn handle_request(request: Request, preview: &Preview, switch_target: TargetSwitch) -> io::Result<()> {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let preview_response = match request.method() {
        // Prevent DNS rebinding: another site could resolve its own host name to this machine and read the book.
        _ if !host.is_some_and(|host| is_loopback(host.value.as_str())) => {
            PreviewResponse::from_file(403, ".txt", "The Host header must be localhost or 127.0.0.1.\n")
        }
        // A page of another origin cannot send PUT without a preflight request, which is refused.
        Method::Put if let Some(query) = request.url().strip_prefix("/.preview/target?") => {
            switch_target(parse_target_query(&percent_decode_str(query).decode_utf8_lossy()));
            PreviewResponse::from_file(200, ".txt", "")
        }
        Method::Get | Method::Head => route_request(request.url(), preview),
        _ => PreviewResponse::from_file(405, ".txt", "The preview supports only GET and HEAD requests.\n"),
    };
    let mut response = Response::from_data(preview_response.body)
        .with_status_code(preview_response.status)
        .with_chunked_threshold(usize::MAX);
    for (name, value) in
        COMMON_HEADERS.into_iter().chain([(preview_response.header.0, &*preview_response.header.1)])
    {
        Header::from_bytes(name, value.as_bytes()).into_iter().for_each(|header| response.add_header(header));
    }
    // Use a single write: a second would wait about 40 ms for the delayed ACK of the first.
    let mut bytes = Vec::new();
    response.raw_print(
        &mut bytes,
        request.http_version().clone(),
        &[],
        *request.method() == Method::Head,
        None,
    )?;
    let mut connection = request.into_writer();
    connection.write_all(&bytes)?;
    connection.flush()
}

fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost") || name == "127.0.0.1"
}

fn route_request(url: &str, preview: &Preview) -> PreviewResponse {
    let (url_path, query) = url.split_once('?').unwrap_or((url, ""));
    let mut path =
        percent_decode_str(url_path.strip_prefix('/').unwrap_or(url_path)).decode_utf8_lossy().into_owned();
    if path.is_empty() || path.ends_with('/') {
        path.push_str("index.html");
    }
    let get_preview_asset = |name: &str| Templates::get_built_in(&format!("site/preview/{name}"));
    match path.strip_prefix(PREVIEW_PREFIX).map(|name| (name, get_preview_asset(name))) {
        Some(("news", _)) => return PreviewResponse::from_file(200, ".json", preview.poll_status(query)),
        Some((name, Some(bytes))) => return PreviewResponse::from_file(200, name, bytes),
        _ => {}
    }
    let (file, revision, assets_hash) = preview.get_site_file(&path);
    let inject_reload_script = |status, page: &[u8]| {
        let script = format!(
            "<script src=\"/{PREVIEW_PREFIX}live.js\" data-preview=\"{revision}\" data-assets=\"{assets_hash}\"></script>\n"
        );
        PreviewResponse::from_file(status, ".html", [page, script.as_bytes()].concat())
    };
    let is_page = path.ends_with(".html");
    match file {
        Some(page) if is_page => inject_reload_script(200, &page),
        Some(file) => PreviewResponse::from_file(200, &path, &*file),
        None if preview.get_site_file(&format!("{path}/index.html")).0.is_some() => PreviewResponse {
            status: 302,
            header: ("Location", format!("{url_path}/").into()),
            body: Vec::new(),
        },
        None => match (!is_page).then(|| preview.wait_for_print_file(&path)).flatten() {
            Some(file) => PreviewResponse::from_file(200, &path, &*file),
            None => inject_reload_script(404, get_preview_asset("missing.html").unwrap_or_default()),
        },
    }
}

fn get_media_type(name: &str) -> String {
    let media_type =
        mime_guess::from_ext(name.rsplit('.').next().unwrap_or_default()).first_or_octet_stream();
    let charset = if media_type.type_() == mime_guess::mime::TEXT { "; charset=utf-8" } else { "" };
    format!("{media_type}{charset}")
}
