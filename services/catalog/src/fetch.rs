//! Fetching indexes and the files that they list.

mod guard;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use loremesh_diagnostics::{Code, Fault};
use loremesh_packages_engine::{Download, MOST_INDEX_BYTES};
use loremesh_runtime::settings;
use loremesh_runtime::telemetry::metrics;
use reqwest::header::{CONTENT_TYPE, LOCATION};
use reqwest::{Certificate, Client, Response, Url, redirect};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};

use self::guard::{Guard, Refusal};

const MOST_REDIRECTS: usize = 5;
const RETRIES: u32 = 2;
const LONGEST_QUOTED_URL: usize = 300;

/// An https client that reaches only public addresses and trusted hosts.
pub(crate) struct Fetcher {
    guard: Guard,
    roots: Vec<Certificate>,
    /// Made on first use, since loading the system's roots would slow every start.
    client: OnceCell<Client>,
    patience: Patience,
}

#[derive(Clone, Copy)]
struct Patience {
    index: Duration,
    download: Duration,
    /// For the headers, and for each next part of the body.
    silence: Duration,
    /// Before the first retry. Each later pause is four times the last.
    pause: Duration,
}

/// The longest that a download takes, with its redirects and retries.
pub(crate) const DOWNLOAD_TIME: Duration = Duration::from_secs(120);
const PATIENCE: Patience = Patience {
    index: Duration::from_secs(15),
    download: DOWNLOAD_TIME,
    silence: Duration::from_secs(30),
    pause: Duration::from_millis(250),
};

/// Why one attempt failed.
enum Failure {
    /// Another attempt may do better.
    Passing(String),
    Lasting(Code, String),
}

impl Fetcher {
    pub fn new(settings: &settings::Fetch) -> anyhow::Result<Self> {
        let roots = settings.ca_file.as_ref().map(|path| {
            let roots = Certificate::from_pem_bundle(settings::read_text(path)?.as_bytes())?;
            anyhow::ensure!(!roots.is_empty(), "it holds no certificate in PEM");
            Ok(roots)
        });
        Ok(Self {
            guard: Guard::trusting(&settings.trusted_hosts.0),
            roots: roots.transpose().context("wrong setting: fetch.ca_file")?.unwrap_or_default(),
            client: OnceCell::new(),
            patience: PATIENCE,
        })
    }

    /// The bytes of an index.
    pub async fn index(&self, url: &str) -> Result<Vec<u8>, Fault> {
        let attempt = || async {
            let response = self.get(url).await?;
            check_content_type(&response)?;
            let limit = format!("the limit of {} MiB", MOST_INDEX_BYTES >> 20);
            self.body(response, MOST_INDEX_BYTES as u64, &limit, |_| {}).await
        };
        self.persist(url, self.patience.index, attempt).await
    }

    /// The bytes of a file, if they are the ones listed.
    pub async fn download(&self, file: &Download) -> Result<Vec<u8>, Fault> {
        let attempt = || async {
            let (response, mut hash) = (self.get(&file.url).await?, Sha256::new());
            let listed = format!("the {} bytes that the index lists", file.bytes);
            let body = self.body(response, file.bytes, &listed, |part| hash.update(part)).await?;
            let fault = if (body.len() as u64) < file.bytes {
                format!("it ends after {} of {listed}", body.len())
            } else if hex::encode(hash.finalize()) != file.sha256 {
                "its SHA-256 is not the one that the index lists".to_owned()
            } else {
                return Ok(body);
            };
            Err(Failure::Lasting(Code::BadDownload, fault))
        };
        self.persist(&file.url, self.patience.download, attempt).await
    }

    async fn persist<A: Future<Output = Result<Vec<u8>, Failure>>>(
        &self,
        url: &str,
        time: Duration,
        attempt: impl Fn() -> A,
    ) -> Result<Vec<u8>, Fault> {
        let attempts = async {
            for retry in 0..RETRIES {
                match attempt().await {
                    Err(Failure::Passing(_)) => sleep(self.patience.pause * 4u32.pow(retry)).await,
                    settled => return settled,
                }
            }
            attempt().await
        };
        let (code, cause) = match timeout(time, attempts).await {
            Ok(Ok(body)) => {
                tracing::info!(url, bytes = body.len(), "fetched");
                metrics::fetch("ok");
                return Ok(body);
            }
            Ok(Err(Failure::Lasting(code, cause))) => (code, cause),
            Ok(Err(Failure::Passing(cause))) => (Code::FetchFailed, cause),
            Err(_) => (Code::FetchFailed, format!("the server took longer than {time:?}")),
        };
        metrics::fetch(code.as_str());
        let url = loremesh_text::cut(url, LONGEST_QUOTED_URL);
        Err(Fault::new(code, format!("cannot fetch {url}: {cause}")))
    }

    /// Follows redirects by hand, so that the guard judges each of them.
    async fn get(&self, url: &str) -> Result<Response, Failure> {
        let mut next = Url::parse(url);
        for _ in 0..=MOST_REDIRECTS {
            let url = next.map_err(|error| Refusal(format!("the address is no URL ({error})")))?;
            self.guard.judge(&url)?;
            let response = self.unless_silent(self.client().await?.get(url.clone()).send()).await?;
            let status = response.status();
            let location = response.headers().get(LOCATION).and_then(|it| it.to_str().ok());
            let answered = format!("the server answered {status}");
            next = match (status.as_u16(), location) {
                (200..=299, _) => return Ok(response),
                (301..=303 | 307 | 308, Some(location)) => url.join(location),
                (408 | 429 | 500.., _) => return Err(Failure::Passing(answered)),
                _ => return Err(Failure::Lasting(Code::FetchFailed, answered)),
            };
        }
        let cause = format!("it redirects more than {MOST_REDIRECTS} times");
        Err(Failure::Lasting(Code::FetchFailed, cause))
    }

    /// Stops as soon as the body is known to pass `most` bytes.
    async fn body(
        &self,
        mut response: Response,
        most: u64,
        limit: &str,
        mut each_part: impl FnMut(&[u8]),
    ) -> Result<Vec<u8>, Failure> {
        let too_large =
            || Failure::Lasting(Code::BadDownload, format!("it is larger than {limit}"));
        if response.content_length().is_some_and(|announced| announced > most) {
            return Err(too_large());
        }
        let mut body = Vec::new();
        loop {
            let part = match self.unless_silent(response.chunk()).await {
                Ok(Some(part)) => part,
                Ok(None) => return Ok(body),
                Err(Failure::Passing(_)) => {
                    return Err(Failure::Passing(format!("it was cut off at byte {}", body.len())));
                }
                Err(lasting) => return Err(lasting),
            };
            if (body.len() + part.len()) as u64 > most {
                return Err(too_large());
            }
            each_part(&part);
            body.extend_from_slice(&part);
        }
    }

    async fn unless_silent<T>(
        &self,
        step: impl Future<Output = reqwest::Result<T>>,
    ) -> Result<T, Failure> {
        let silence = self.patience.silence;
        let stalled = |_| format!("the server stalled for {silence:?}");
        let outcome = timeout(silence, step).await.map_err(stalled);
        Ok(outcome.map_err(|cause| Failure::Lasting(Code::FetchFailed, cause))??)
    }

    async fn client(&self) -> Result<&Client, Failure> {
        let make = || async {
            let builder = Client::builder()
                .user_agent(concat!("loremesh/", env!("CARGO_PKG_VERSION")))
                .redirect(redirect::Policy::none())
                // A proxy would connect to addresses that the guard never sees.
                .no_proxy()
                .dns_resolver(Arc::new(self.guard.clone()))
                .tls_certs_merge(self.roots.clone());
            let built = tokio::task::spawn_blocking(|| builder.build()).await;
            Ok(built.map_err(|error| Failure::Lasting(Code::Internal, error.to_string()))??)
        };
        self.client.get_or_try_init(make).await
    }
}

fn check_content_type(response: &Response) -> Result<(), Failure> {
    let header = response.headers().get(CONTENT_TYPE).map_or(&[][..], |it| it.as_bytes());
    let header = String::from_utf8_lossy(header).to_ascii_lowercase();
    match header.split(';').next().unwrap_or_default().trim() {
        "" | "application/json" | "text/plain" => Ok(()),
        other => {
            let other = loremesh_text::cut(other, 80);
            let cause = format!("it is served as {other}, not JSON; give the raw file's address");
            Err(Failure::Lasting(Code::BadDownload, cause))
        }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(cause): Refusal) -> Self {
        Self::Lasting(Code::AddressRefused, cause)
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let mut cause: &(dyn Error + 'static) = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        match cause.downcast_ref::<Refusal>() {
            Some(refusal) => refusal.clone().into(),
            None => Self::Passing(cause.to_string()),
        }
    }
}
