//! A static host for tests: on loopback, over TLS, with a certificate of its own.

#![expect(clippy::expect_used, reason = "only tests call this, and should fail here")]

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

/// The address that a [`Host`] listens on, to be listed as trusted.
pub const ADDRESS: &str = "127.0.0.1";

/// How a request is answered.
#[derive(Debug, Clone)]
pub enum Reply {
    File(Vec<u8>),
    /// The file, with no length announced.
    Unsized(Vec<u8>),
    /// Half of the file, and then the connection closes.
    Cut(Vec<u8>),
    /// Half of the file, and then nothing.
    Stalled(Vec<u8>),
    Silence,
    Page,
    Status(u16),
    Redirect(String),
}

#[derive(Default)]
struct Site {
    replies: BTreeMap<String, VecDeque<Reply>>,
    log: Vec<String>,
}

/// Stops when it is dropped.
pub struct Host {
    /// With no slash at its end.
    pub url: String,
    certificate: NamedTempFile,
    site: Arc<Mutex<Site>>,
    serving: JoinHandle<()>,
}

impl Host {
    pub async fn start() -> Self {
        let names = [ADDRESS.to_owned(), "localhost".to_owned()];
        let made = rcgen::generate_simple_self_signed(names).expect("a certificate");
        let certificate = NamedTempFile::new().expect("a temporary file");
        std::fs::write(&certificate, made.cert.pem()).expect("a writable file");
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let tls = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(vec![made.cert.into()], key));
        let tls = TlsAcceptor::from(Arc::new(tls.expect("a TLS set-up")));

        let listener = TcpListener::bind((ADDRESS, 0)).await.expect("a free port");
        let url = format!("https://{}", listener.local_addr().expect("an address"));
        let site = Arc::<Mutex<Site>>::default();
        let served = site.clone();
        let serving = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((socket, _)) = listener.accept().await {
                connections.spawn(answer(socket, tls.clone(), served.clone()));
            }
        });
        Self { url, certificate, site, serving }
    }

    /// The file that holds its certificate.
    pub fn ca_file(&self) -> &Path {
        self.certificate.path()
    }

    /// Answers requests for `name` with these replies in turn, and with the last from then on.
    /// Returns its URL.
    pub fn serve(&self, name: &str, replies: impl Into<VecDeque<Reply>>) -> String {
        lock(&self.site).replies.insert(name.to_owned(), replies.into());
        format!("{}/{name}", self.url)
    }

    /// The names asked for since this was last called, in order.
    pub fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.site).log)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

fn lock(site: &Mutex<Site>) -> MutexGuard<'_, Site> {
    site.lock().expect("nothing panics while it holds the site")
}

impl Site {
    fn reply_to(&mut self, name: &str) -> Reply {
        self.log.push(name.to_owned());
        let next = self.replies.get_mut(name).and_then(|replies| {
            if replies.len() > 1 { replies.pop_front() } else { replies.front().cloned() }
        });
        next.unwrap_or(Reply::Status(404))
    }
}

async fn answer(socket: TcpStream, tls: TlsAcceptor, site: Arc<Mutex<Site>>) -> io::Result<()> {
    let mut stream = BufReader::new(tls.accept(socket).await?);
    let mut request = String::new();
    while stream.read_line(&mut request).await? > "\r\n".len() {}
    let name = request.split(' ').nth(1).unwrap_or_default().trim_start_matches('/');
    let reply = lock(&site).reply_to(name);

    let sized = |file: &[u8]| format!("content-length: {}", file.len());
    let (status, header, body) = match &reply {
        Reply::File(file) => (200, sized(file), file.as_slice()),
        Reply::Unsized(file) => (200, "content-type: text/plain".into(), file.as_slice()),
        Reply::Cut(file) | Reply::Stalled(file) => {
            (200, sized(file), file.split_at(file.len() / 2).0)
        }
        Reply::Page => (200, "content-type: text/html; charset=utf-8".into(), &b"<html>"[..]),
        Reply::Status(status) => (*status, sized(b""), &b""[..]),
        Reply::Redirect(target) => (302, format!("location: {target}"), &b""[..]),
        Reply::Silence => return std::future::pending().await,
    };
    let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n{header}\r\n\r\n");
    stream.write_all(&[head.as_bytes(), body].concat()).await?;
    stream.flush().await?;
    if matches!(reply, Reply::Stalled(_)) {
        return std::future::pending().await;
    }
    stream.shutdown().await
}
