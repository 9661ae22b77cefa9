//! The web table's files, as the gateway serves them.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;

use crate::support::keyed_server;

const WEB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/services/gateway/web");

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let shown = paths.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.'));
    shown.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[tokio::test]
async fn every_file_is_served_with_no_key_under_its_own_type() {
    let (server, _) = keyed_server(&[]);
    for file in files_under(Path::new(WEB)) {
        let url = format!("{}/{}", server.url, file.strip_prefix(WEB).unwrap().display());
        let answer = server.http.get(&url).send().await.unwrap();
        assert_ne!(answer.headers()["content-type"], "application/octet-stream", "{url}");
        assert_eq!(answer.bytes().await.unwrap(), std::fs::read(file).unwrap(), "{url}");
    }
}

#[tokio::test]
async fn the_page_is_compressed_tagged_and_confined() {
    let (server, _) = keyed_server(&[]);
    let get = async |name, value: &str| {
        server.http.get(&server.url).header(name, value).send().await.unwrap()
    };
    let page = get("accept-encoding", "br, gzip;q=0.5").await;
    let headers = page.headers().clone();
    assert_eq!(headers["content-type"], "text/html; charset=utf-8");
    assert!(headers["content-security-policy"].as_bytes().starts_with(b"default-src 'self';"));
    let mut text = String::new();
    GzDecoder::new(&page.bytes().await.unwrap()[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, get("accept-encoding", "gzip;q=0").await.text().await.unwrap());
    assert_eq!(text, std::fs::read_to_string(format!("{WEB}/index.html")).unwrap());

    assert_eq!(get("if-none-match", headers["etag"].to_str().unwrap()).await.status(), 304);
    assert_eq!(get("if-none-match", "\"older\"").await.status(), 200);
}
