//! Servers with keys, and clients that send one.

use loremesh_runtime::Peer;
use reqwest::header::AUTHORIZATION;
use serde_json::Value;

use super::{Client, Server};

const ADMIN_KEY: &str = "the-first-admin-key-of-a-test";

/// A server with these further settings, and its first admin.
pub fn keyed_server(settings: &[(&str, &str)]) -> (Server, Holder) {
    let server = Server::with(&[settings, &[("LOREMESH_KEYS__ADMIN", ADMIN_KEY)]].concat());
    let admin = Holder::new(&server.url, ADMIN_KEY, "");
    (server, admin)
}

/// A client that sends a key.
pub struct Holder {
    client: Client,
    pub secret: String,
    pub id: String,
}

impl Holder {
    pub fn new(url: &str, secret: &str, id: &str) -> Self {
        let bearer = [(AUTHORIZATION, format!("Bearer {secret}").parse().unwrap())];
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
        let http = http.default_headers(bearer.into_iter().collect()).build().unwrap();
        Self { client: Client { url: url.into(), http }, secret: secret.into(), id: id.into() }
    }

    /// For a gRPC client.
    pub fn peer(&self) -> Peer {
        Peer::remote("gateway", &self.url.parse().unwrap()).unwrap().with_key(&self.secret).unwrap()
    }
}

impl Client {
    /// Makes a key by this `CreateKey` request.
    pub async fn mint(&self, request: Value) -> Holder {
        let made = self.call("key/CreateKey", request).await;
        Holder::new(
            &self.url,
            made["secret"].as_str().unwrap(),
            made["key"]["id"].as_str().unwrap(),
        )
    }
}

impl std::ops::Deref for Holder {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
