//! The public API as JSON.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::{SAMPLE_RULESET, SAMPLE_WORLD, counting_story};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub http: reqwest::Client,
}

/// A refused call.
#[derive(Debug)]
pub struct Refusal {
    pub http: u16,
    /// The gRPC status, such as `not_found`.
    pub status: String,
    /// The stable code, such as `unknown-game`.
    pub code: String,
    pub message: String,
}

impl Refusal {
    /// The status and the stable code.
    pub fn kind(&self) -> (&str, &str) {
        (&self.status, &self.code)
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        // Loading the system's roots is slow, and plain HTTP needs none.
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { url: url.to_owned(), http }
    }

    /// The address of a call such as `game/GetGame`, or `package/AddIndex` in the catalog.
    pub fn address(&self, call: &str) -> String {
        let (package, method) = call.split_once('/').unwrap();
        let (initial, rest) = package.split_at(1);
        let package = if ["package", "key"].contains(&package) { "catalog" } else { package };
        format!(
            "{}/loremesh.{package}.v1.{}{rest}Service/{method}",
            self.url,
            initial.to_uppercase()
        )
    }

    pub async fn try_call(&self, call: &str, request: Value) -> Result<Value, Refusal> {
        Self::read(self.http.post(self.address(call)).json(&request).send().await.unwrap()).await
    }

    pub async fn read(response: reqwest::Response) -> Result<Value, Refusal> {
        let http = response.status().as_u16();
        let body: Value = response.json().await.unwrap();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        match http {
            200 => Ok(body),
            _ => Err(Refusal {
                http,
                status: text(&body["code"]),
                code: text(&body["details"][0]["debug"]["reason"]),
                message: text(&body["message"]),
            }),
        }
    }

    pub async fn call(&self, call: &str, request: Value) -> Value {
        self.try_call(call, request).await.unwrap_or_else(|refusal| panic!("{call}: {refusal:?}"))
    }

    /// On a busy machine, a service that is well may miss a probe.
    pub async fn until_readiness_is(&self, wanted: &str) {
        let mut said = String::new();
        for _ in 0..100 {
            let answer = self.http.get(format!("{}/readyz", self.url)).send().await.unwrap();
            said = answer.text().await.unwrap();
            if said.trim_end() == wanted {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
        panic!("/readyz says {said:?}, and not {wanted:?}");
    }

    pub async fn try_import(&self, content: impl AsRef<[u8]>) -> Result<Value, Refusal> {
        self.try_call(
            "catalog/ImportFile",
            json!({ "name": "file.json", "content": BASE64_STANDARD.encode(content) }),
        )
        .await
    }

    /// Imports a document, and returns its id.
    pub async fn import(&self, document: &Value) -> String {
        self.try_import(document.to_string()).await.unwrap()["id"].as_str().unwrap().to_owned()
    }

    pub async fn create(&self, request: Value) -> Game {
        let created = self.call("game/CreateGame", request).await;
        Game { client: self.clone(), id: created["game"]["id"].as_str().unwrap().to_owned() }
    }

    /// A game with the sample's ruleset and world, and the counting story.
    pub async fn counting_game(&self) -> Game {
        let story = self.import(&counting_story()).await;
        let party = [json!({ "name": "Ira" })];
        self.create(json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD, "storyId": story, "party": party, "seed": 1 }))
            .await
    }
}

/// One game. Its calls fill in `gameId`.
#[derive(Clone)]
pub struct Game {
    pub client: Client,
    pub id: String,
}

impl Game {
    pub async fn try_call(&self, method: &str, mut request: Value) -> Result<Value, Refusal> {
        request["gameId"] = self.id.as_str().into();
        self.client.try_call(&format!("game/{method}"), request).await
    }

    pub async fn call(&self, method: &str, request: Value) -> Value {
        self.try_call(method, request)
            .await
            .unwrap_or_else(|refusal| panic!("{method}: {refusal:?}"))
    }

    pub async fn refused(&self, method: &str, request: Value) -> Refusal {
        self.try_call(method, request).await.unwrap_err()
    }

    /// The `Game` message.
    pub async fn get(&self) -> Value {
        self.call("GetGame", json!({})).await["game"].take()
    }

    /// Begins a turn, and returns its token.
    pub async fn begin(&self, request: Value) -> Value {
        self.call("BeginTurn", request).await["turnToken"].take()
    }

    pub async fn commit(&self, token: &Value, reply: &str) -> Result<Value, Refusal> {
        self.try_call("CommitTurn", json!({ "turnToken": token, "reply": reply })).await
    }

    /// Plays a whole turn, and returns the commit's answer.
    pub async fn play(&self, reply: &str) -> Value {
        self.commit(&self.begin(json!({ "message": "We go on." })).await, reply).await.unwrap()
    }

    pub async fn regenerate(&self, reply: &str) -> Value {
        self.commit(&self.begin(json!({ "regenerate": true })).await, reply).await.unwrap()
    }

    /// The same game through another server.
    pub fn through(&self, client: &Client) -> Self {
        Self { client: client.clone(), id: self.id.clone() }
    }
}
