//! Streams in the Connect protocol's form.

use serde_json::json;

use crate::support::{Client, SAMPLE_RULESET, keyed_server};

const DOWNLOAD: &str = "catalog/DownloadDocument";

#[tokio::test]
async fn a_stream_is_its_messages_and_then_how_it_ended() {
    let (server, admin) = keyed_server(&[]);
    let sample = || json!({ "id": SAMPLE_RULESET });
    let (parts, code) = admin.stream(DOWNLOAD, sample()).await.rest().await;
    let whole = admin.call("catalog/ExportDocument", sample()).await;
    assert_eq!((parts.len(), &parts[0]["chunk"], code.as_str()), (1, &whole["content"], ""));

    for (client, call, request, code) in [
        (&*admin, DOWNLOAD, json!({ "id": "nothing" }), "unknown-document"),
        (&*admin, DOWNLOAD, json!({ "idd": "" }), "malformed-request"),
        (&*admin, "game/ListGames", json!({}), "unknown-call"),
        (&*admin, "catalog/UploadFile", json!({}), "unknown-call"),
        (&*server, DOWNLOAD, sample(), "unauthenticated"),
    ] {
        assert_eq!(client.stream(call, request).await.rest().await, (vec![], code.into()));
    }

    let post = || admin.http.post(admin.address(DOWNLOAD));
    let plain = Client::read(post().json(&sample()).send().await.unwrap()).await.unwrap_err();
    assert!(plain.message.contains("application/connect+json"), "{plain:?}");
    let bare = post().header("content-type", "application/connect+json").body("{}");
    assert!(bare.send().await.unwrap().text().await.unwrap().contains("must be one envelope"));
}
