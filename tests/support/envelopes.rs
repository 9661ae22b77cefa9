//! A stream as JSON, read as a browser would.

use std::time::Duration;

use serde_json::Value;

use super::Client;

/// Long enough for the busiest machine, so that it fails only a test that would hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Envelopes {
    response: reqwest::Response,
    unread: Vec<u8>,
}

/// A message behind its flags and its length, as Connect and gRPC-Web both frame it.
pub fn framed(message: &[u8]) -> Vec<u8> {
    [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat()
}

impl Client {
    pub async fn stream(&self, call: &str, request: Value) -> Envelopes {
        let post = self.http.post(self.address(call)).body(framed(request.to_string().as_bytes()));
        let response =
            post.header("content-type", "application/connect+json").send().await.unwrap();
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["content-type"], "application/connect+json");
        Envelopes { response, unread: Vec::new() }
    }
}

impl Envelopes {
    /// The next message, or else what the last envelope holds.
    pub async fn next(&mut self) -> Result<Value, Value> {
        loop {
            if let Some((&[flags, a, b, c, d], rest)) = self.unread.split_first_chunk()
                && let Some((json, rest)) =
                    rest.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)
            {
                let json = serde_json::from_slice(json).unwrap();
                self.unread = rest.to_vec();
                assert!([0, 2].contains(&flags));
                return if flags == 0 { Ok(json) } else { Err(json) };
            }
            let chunk = tokio::time::timeout(PATIENCE, self.response.chunk()).await.unwrap();
            self.unread.extend(chunk.unwrap().unwrap());
        }
    }

    /// The messages that are left, and the stable code that the stream ended with: "" for none.
    pub async fn rest(&mut self) -> (Vec<Value>, String) {
        let mut messages = Vec::new();
        loop {
            match self.next().await {
                Ok(message) => messages.push(message),
                Err(end) => {
                    let code = end["error"]["details"][0]["debug"]["reason"].as_str();
                    assert_eq!(code.is_some(), end.get("error").is_some());
                    return (messages, code.unwrap_or_default().to_owned());
                }
            }
        }
    }
}
