//! Why a model gave no reply.

use std::time::Duration;

use loremesh_diagnostics::{Code, Fault};
use reqwest::StatusCode;
use serde_json::Value;

const LONGEST_QUOTE: usize = 400;

/// Why a model gave no reply. None of it holds the key or the endpoint's address.
#[derive(Debug)]
pub struct Failure {
    pub code: Code,
    /// In our own words, so fit for anyone.
    pub reason: String,
    /// The endpoint's own words. They may repeat the prompt, so they are not for players or logs.
    pub quote: String,
    /// Set if another try may do better: how long the endpoint asks us to wait, or zero.
    pub(crate) retry_after: Option<Duration>,
}

impl Failure {
    pub(crate) fn new(code: Code, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into(), quote: String::new(), retry_after: None }
    }

    /// For an `error`, whether it came with `status` or inside a 200.
    pub(crate) fn reported(status: Option<StatusCode>, error: &Value) -> Self {
        let inner_status = || u16::try_from(error.get("code")?.as_u64()?).ok()?.try_into().ok();
        let status = status.or_else(inner_status);
        let is_out_of_quota = ["code", "type"]
            .iter()
            .any(|field| error.get(field).is_some_and(|name| name == "insufficient_quota"));
        let number = status.map(|status| status.as_u16());
        let (code, reason) = match number {
            _ if is_out_of_quota || number == Some(402) => {
                (Code::ModelRefused, "the model's account is out of credit")
            }
            Some(401 | 403) => (Code::ModelRefused, "the model's endpoint refuses narrator.key"),
            Some(300..=399 | 404 | 405) => (
                Code::ModelRefused,
                "there is no such model at narrator.url; check it and narrator.model",
            ),
            Some(408 | 429 | 503) => (Code::ModelFailed, "the model is busy"),
            Some(400..=499) => (
                Code::ModelRefused,
                "the model refuses the request; if it is too long, lower narrator.prompt_tokens",
            ),
            _ => (Code::ModelFailed, "the model's endpoint failed"),
        };
        let quote = match error.get("message").unwrap_or(error) {
            // Such an answer tends to show a part of the key.
            _ if matches!(number, Some(401 | 403)) => String::new(),
            Value::String(message) => message.clone(),
            other => other.to_string(),
        };
        let status = number.map(|number| format!(" (HTTP {number})")).unwrap_or_default();
        let retry_after = (code == Code::ModelFailed).then_some(Duration::ZERO);
        Self { code, reason: format!("{reason}{status}"), quote, retry_after }
    }

    /// For a connection that could not be made, or broke.
    pub(crate) fn of_transport(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let is_unsent = error.is_connect();
        let reason = if is_unsent { "cannot be reached" } else { "broke the connection" };
        let outermost: &dyn std::error::Error = &error;
        let cause = std::iter::successors(Some(outermost), |error| error.source()).last();
        Self {
            quote: cause.map(ToString::to_string).unwrap_or_default(),
            retry_after: Some(Duration::ZERO),
            ..Self::new(Code::ModelFailed, format!("the model's endpoint {reason}"))
        }
    }

    /// With its quote on one short line, and `secrets` taken out of it.
    pub(crate) fn without(mut self, secrets: &[String]) -> Self {
        for secret in secrets {
            self.quote = self.quote.replace(secret, "…");
        }
        let short = loremesh_text::cut(&self.quote, LONGEST_QUOTE);
        self.quote = short.replace(char::is_control, " ").trim().to_owned();
        self
    }

    /// As a player may be told it.
    pub fn for_player(self) -> Fault {
        Fault::new(self.code, self.reason)
    }
}

/// With the endpoint's own words.
impl From<Failure> for Fault {
    fn from(Failure { code, reason, quote, .. }: Failure) -> Self {
        Self::new(code, if quote.is_empty() { reason } else { format!("{reason}: {quote}") })
    }
}
