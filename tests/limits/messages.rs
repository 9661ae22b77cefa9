//! The size of a message and of an imported file, in each protocol.

use futures_util::stream;
use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::key_service_client::KeyServiceClient;
use loremesh_proto::catalog::v1::{ImportFileRequest, RevokeKeyRequest, UploadFileRequest};
use loremesh_proto::game::v1::GetGameRequest;
use loremesh_runtime::Error;
use prost::Message;
use tonic::Status;

use super::{MIB, default_client, gateway};
use crate::support::{Client, Server, framed};

/// An id that makes a message of this size, with its byte of tag and four of length.
fn id_filling(bytes: usize) -> String {
    "a".repeat(bytes - 5)
}

#[track_caller]
fn assert_refused(status: Status, code: Code, named: &str) {
    assert!(status.message().contains(named), "{status:?}");
    assert_eq!(Error::from(status).code(), Some(code));
}

#[tokio::test]
async fn a_grpc_message_may_be_16_mib_on_every_hop() {
    let server = Server::start();
    let (mut games, mut keys) = (default_client(&server), KeyServiceClient::new(gateway(&server)));
    let get = |bytes| GetGameRequest { game_id: id_filling(bytes) };
    assert_eq!(get(16 * MIB).encoded_len(), 16 * MIB);
    assert_refused(games.get_game(get(16 * MIB)).await.unwrap_err(), Code::UnknownGame, "no game");
    assert_refused(games.get_game(get(16 * MIB + 1)).await.unwrap_err(), Code::TooLarge, "16 MiB");
    let revoke = RevokeKeyRequest { id: id_filling(16 * MIB) };
    assert_refused(keys.revoke_key(revoke).await.unwrap_err(), Code::UnknownKey, "no key");

    for (bytes, reason) in [(16 * MIB, "unknown-game"), (16 * MIB + 1, "too-large")] {
        let post = server.http.post(server.address("game/GetGame"));
        let post = post.header("content-type", "application/grpc-web+proto");
        let answer = post.body(framed(&get(bytes).encode_to_vec())).send().await.unwrap();
        assert!(answer.headers()["grpc-message"].to_str().unwrap().contains(reason), "{answer:?}");
    }
}

#[tokio::test]
async fn a_json_body_may_be_16_mib_whether_or_not_it_says_its_length() {
    let server = Server::start();
    for (bytes, says_its_length) in
        [(16 * MIB, true), (16 * MIB + 1, true), (16 * MIB, false), (16 * MIB + 1, false)]
    {
        let json = format!("{{}}{}", " ".repeat(bytes - 2));
        let body = match says_its_length {
            true => json.into(),
            false => reqwest::Body::wrap_stream(stream::iter([std::io::Result::Ok(json)])),
        };
        let post = server.http.post(server.address("game/ListGames")).body(body);
        let answer = post.header("content-type", "application/json").send().await.unwrap();
        match Client::read(answer).await {
            Ok(_) => assert_eq!(bytes, 16 * MIB),
            Err(it) => assert!(bytes > 16 * MIB && it.message.contains("16 MiB"), "{it:?}"),
        }
    }
}

/// The file is no package, so at the limit it is let in and then refused for what it is.
#[tokio::test]
async fn an_imported_file_may_be_132_mib_whole_or_in_parts() {
    let server = Server::start();
    let mut catalog = CatalogServiceClient::new(gateway(&server));
    let whole = |bytes| ImportFileRequest { content: vec![0xff; bytes], ..Default::default() };
    for (bytes, code, named) in [
        (132 * MIB, Code::InvalidFile, "not a package"),
        (132 * MIB + 1, Code::InvalidFile, "132 MiB"),
        (133 * MIB, Code::TooLarge, "132 MiB"),
    ] {
        assert_refused(catalog.import_file(whole(bytes)).await.unwrap_err(), code, named);
    }

    let upload = |total_bytes: usize, parts_sent| {
        let (file, total_bytes) = (Some(whole(0)), total_bytes as u64);
        let part = |_| UploadFileRequest { chunk: vec![0xff; MIB], ..Default::default() };
        let first = UploadFileRequest { file, total_bytes, ..Default::default() };
        stream::iter([first].into_iter().chain((0..parts_sent).map(part)))
    };
    let at = catalog.upload_file(upload(132 * MIB, 132)).await;
    assert_refused(at.unwrap_err(), Code::InvalidFile, "not a package");
    let past = catalog.upload_file(upload(132 * MIB + 1, 0)).await;
    assert_refused(past.unwrap_err(), Code::TooLarge, "132 MiB");
}
