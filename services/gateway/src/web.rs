//! The web table: the files under `web/`, from within the binary. They need no key.

use std::io::Read;
use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use flate2::Compression;
use flate2::bufread::GzEncoder;
use http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    IF_NONE_MATCH, REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderMap, HeaderName, StatusCode};
use include_dir::{Dir, DirEntry, include_dir};
use loremesh_runtime::digest;

static WEB: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/web");

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob: data:; \
    object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct File {
    content: &'static [u8],
    media_type: &'static str,
    /// Each is worked out when it is first asked for, so that no command pays for it.
    tag: OnceLock<String>,
    gzipped: OnceLock<Option<Bytes>>,
}

pub(crate) fn routes() -> Router {
    WEB.entries().iter().fold(Router::new(), add_entry)
}

fn add_entry(routes: Router, entry: &'static DirEntry<'static>) -> Router {
    let path = format!("/{}", entry.path().display()).replace('\\', "/");
    match entry {
        _ if path.contains("/.") => routes,
        DirEntry::Dir(folder) => folder.entries().iter().fold(routes, add_entry),
        DirEntry::File(file) => {
            let (tag, gzipped) = Default::default();
            let file =
                File { content: file.contents(), media_type: media_type(&path), tag, gzipped };
            let file = get(serve).with_state(Arc::new(file));
            let routes =
                if path == "/index.html" { routes.route("/", file.clone()) } else { routes };
            routes.route(&path, file)
        }
    }
}

async fn serve(State(file): State<Arc<File>>, request: HeaderMap) -> Response {
    // Weak, since the plain and the compressed form share it.
    let tag = file.tag.get_or_init(|| format!("W/\"{:.24}\"", digest(file.content)));
    let headers = [
        (CONTENT_TYPE, file.media_type),
        (ETAG, tag),
        (CACHE_CONTROL, "no-cache"),
        (VARY, "accept-encoding"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ];
    let is_this = |held: &str| held.trim_start_matches("W/") == tag.trim_start_matches("W/");
    if items(&request, IF_NONE_MATCH).any(is_this) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let gzipped = || file.gzipped.get_or_init(|| gzip(file.content)).clone();
    match items(&request, ACCEPT_ENCODING).any(takes_gzip).then(gzipped).flatten() {
        Some(gzipped) => (headers, [(CONTENT_ENCODING, "gzip")], gzipped).into_response(),
        None => (headers, file.content).into_response(),
    }
}

fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).map(str::trim)
}

fn takes_gzip(item: &str) -> bool {
    let (coding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
    coding.trim().eq_ignore_ascii_case("gzip")
        && weight.trim().trim_start_matches("q=").parse().is_ok_and(|weight: f32| weight > 0.0)
}

/// None if that would save nothing.
fn gzip(content: &[u8]) -> Option<Bytes> {
    let mut gzipped = Vec::new();
    GzEncoder::new(content, Compression::best()).read_to_end(&mut gzipped).ok()?;
    (gzipped.len() < content.len()).then(|| gzipped.into())
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "ico" => "image/x-icon",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "md" | "ts" | "txt" => "text/plain; charset=utf-8",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webmanifest" => "application/manifest+json",
        "webp" => "image/webp",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
