//! One chat completion, streamed, with its retries and its limits of time.

use std::time::Duration;

use anyhow::Context;
use loremesh_diagnostics::Code;
use loremesh_runtime::settings;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response, Url, redirect};
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::chunk::{Chunk, Finish};
use crate::events::Events;
use crate::{Failure, Message, REPLY_BYTES, Reply};

/// Before each retry, unless the endpoint asks for longer.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// The players are waiting, so an endpoint that asks for more is not tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const CONNECT_TIME: Duration = Duration::from_secs(10);
/// How long usage is waited for once the reply is whole.
const LAST_WORD_TIME: Duration = Duration::from_secs(2);
/// JSON may spell a byte of the reply with six.
const EVENT_BYTES: usize = 8 * REPLY_BYTES;
const ERROR_BYTES: usize = 64 << 10;

/// The model that the operator's settings name.
pub struct Model {
    client: Client,
    url: Url,
    name: String,
    /// Every request, but for its messages.
    request: Map<String, Value>,
    secrets: Vec<String>,
    silence: Duration,
    pub(crate) total: Duration,
}

impl Model {
    /// `None` if the settings name no endpoint.
    pub fn new(settings: &settings::Narrator) -> anyhow::Result<Option<Self>> {
        let Some(base) = &settings.url else {
            let is_half_set = settings.model.is_some() || settings.key.is_some();
            anyhow::ensure!(!is_half_set, "wrong setting: a model needs narrator.url");
            return Ok(None);
        };
        let mut url = Url::parse(&base.0).context("wrong setting: narrator.url")?;
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{}/chat/completions", if path.is_empty() { "/v1" } else { path }));

        let key = settings.key.as_ref().map(|key| key.0.trim()).filter(|key| !key.is_empty());
        let mut secrets: Vec<_> = url.query_pairs().map(|(_, value)| value.into_owned()).collect();
        secrets.extend(key.into_iter().chain(url.password()).map(str::to_owned));
        secrets.retain(|secret| !secret.is_empty());
        Ok(Some(Self {
            client: client(&url, key)?,
            url,
            name: settings.model.clone().unwrap_or_default(),
            request: request(settings),
            secrets,
            silence: Duration::from_secs(settings.silence_seconds.get().into()),
            total: Duration::from_secs(settings.total_seconds.get().into()),
        }))
    }

    /// Empty if the settings leave the choice to the endpoint.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Asks for a reply, and gives `on_text` each part as it comes. Dropping the future hangs up.
    pub async fn reply(
        &self,
        chat: &[Message],
        mut on_text: impl FnMut(&str),
    ) -> Result<Reply, Failure> {
        let mut request = self.request.clone();
        request.insert("messages".into(), json!(chat));
        let replied = timeout(self.total, self.persist(&request, &mut on_text)).await;
        replied.unwrap_or_else(|_| Err(self.too_slow())).map_err(|failure| {
            tracing::warn!("{}", failure.reason);
            failure.without(&self.secrets)
        })
    }

    pub(crate) fn too_slow(&self) -> Failure {
        let seconds = self.total.as_secs();
        Failure::new(Code::ModelStalled, format!("the model had not finished after {seconds} s"))
    }

    /// Tries again only while no text has come, since the players have read whatever has.
    async fn persist(
        &self,
        request: &Map<String, Value>,
        on_text: &mut impl FnMut(&str),
    ) -> Result<Reply, Failure> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut reply = Reply::default();
            let span = tracing::info_span!("model", otel.kind = "client");
            let failure = match self.attempt(request, &mut reply, on_text).instrument(span).await {
                Ok(finish) => return finished(reply, finish),
                Err(failure) => failure,
            };
            match failure.retry_after.zip(pauses.next()) {
                Some((asked, pause)) if reply.text.is_empty() && asked <= LONGEST_PAUSE => {
                    sleep(asked.max(pause)).await;
                }
                _ => return Err(failure),
            }
        }
    }

    async fn attempt(
        &self,
        request: &Map<String, Value>,
        reply: &mut Reply,
        on_text: &mut impl FnMut(&str),
    ) -> Result<Finish, Failure> {
        let sent = self.client.post(self.url.clone()).json(request).send();
        let mut response = within(self.silence, sent).await?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        let (mut events, mut finish) = (Events::default(), None);
        loop {
            let patience = finish.map_or(self.silence, |_| LAST_WORD_TIME);
            let (datas, has_ended) = match within(patience, response.chunk()).await {
                Ok(Some(bytes)) => (events.push(&bytes), false),
                Ok(None) => (events.finish().into_iter().collect(), true),
                Err(failure) => return finish.ok_or(failure),
            };
            for data in datas {
                if data == "[DONE]" {
                    return Ok(finish.unwrap_or(Finish::Stop));
                }
                let chunk = match Chunk::read(&data) {
                    Ok(chunk) => chunk,
                    Err(failure) => return finish.ok_or(failure),
                };
                (finish, reply.usage) = (finish.or(chunk.finish), chunk.usage.or(reply.usage));
                let room = chunk.text.floor_char_boundary(REPLY_BYTES - reply.text.len());
                let (text, excess) = chunk.text.split_at(room);
                if !text.is_empty() {
                    reply.text.push_str(text);
                    on_text(text);
                }
                if !excess.is_empty() {
                    return Ok(Finish::Length);
                }
            }
            if has_ended || events.held() > EVENT_BYTES {
                let reason = "the model's endpoint ended its answer before the reply was whole";
                return finish.ok_or_else(|| Failure::new(Code::ModelFailed, reason));
            }
        }
    }
}

fn client(url: &Url, key: Option<&str>) -> anyhow::Result<Client> {
    let mut headers = HeaderMap::new();
    if let Some(key) = key {
        let mut bearer = HeaderValue::try_from(format!("Bearer {key}"))
            .context("wrong setting: narrator.key holds characters that no key has")?;
        bearer.set_sensitive(true);
        headers.insert(AUTHORIZATION, bearer);
    }
    // A redirect could lead the prompt and the key to a host that the operator never named.
    let mut client = Client::builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIME)
        .default_headers(headers)
        .user_agent(concat!("loremesh/", env!("CARGO_PKG_VERSION")));
    if url.scheme() == "http" {
        // Loading the system's roots is slow, and fails where there are none.
        client = client.tls_certs_only([]);
    }
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        client = client.no_proxy();
    }
    client.build().context("cannot make a client for narrator.url")
}

/// An option of `null` takes a field of our own out, for an endpoint that refuses it.
fn request(settings: &settings::Narrator) -> Map<String, Value> {
    let ours = [
        ("model", json!(settings.model)),
        ("stream", json!(true)),
        ("stream_options", json!({ "include_usage": true })),
        ("max_tokens", json!(settings.max_tokens)),
    ];
    let mut request: Map<_, _> = ours.into_iter().map(|(key, value)| (key.into(), value)).collect();
    request.extend(settings.options.0.clone());
    request.retain(|_, value| !value.is_null());
    request
}

async fn within<T>(
    silence: Duration,
    next: impl Future<Output = reqwest::Result<T>>,
) -> Result<T, Failure> {
    let stalled = || format!("the model was silent for {} s", silence.as_secs());
    let next =
        timeout(silence, next).await.map_err(|_| Failure::new(Code::ModelStalled, stalled()));
    next?.map_err(Failure::of_transport)
}

async fn refusal(mut response: Response) -> Failure {
    let seconds = |header: &HeaderValue| header.to_str().ok()?.trim().parse().ok();
    let asked = response.headers().get(RETRY_AFTER).and_then(seconds);
    let asked = asked.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let mut body = Vec::new();
    while body.len() < ERROR_BYTES
        && let Ok(Some(bytes)) = within(LAST_WORD_TIME, response.chunk()).await
    {
        body.extend(bytes);
    }
    let body: Value =
        serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into());
    let mut failure =
        Failure::reported(Some(response.status()), body.get("error").unwrap_or(&body));
    if let Some(asked) = asked.filter(|_| failure.retry_after.is_some()) {
        failure.retry_after = Some(asked);
        failure.reason += &format!(", and asks to be left for {} s", asked.as_secs());
    }
    failure
}

/// A reply of nothing but reasoning is none.
fn finished(reply: Reply, finish: Finish) -> Result<Reply, Failure> {
    if !loremesh_tags::said(&reply.text).trim().is_empty() {
        return Ok(Reply { cut_short: finish != Finish::Stop, ..reply });
    }
    let reason = match finish {
        Finish::Stop => "the model wrote no reply",
        Finish::Length => {
            "the model ran out of tokens before it replied; raise narrator.max_tokens"
        }
        Finish::Filter => "the endpoint's content filter withheld the reply",
    };
    Err(Failure::new(Code::ModelFailed, reason))
}
