//! Serving on a port until told to stop.

mod connection;
mod door;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use self::door::Door;
pub(crate) use self::door::MESH_SECRET;
use crate::settings::{Settings, Shutdown, WrongSetting};
use crate::shutdown::{self, Phase};
use crate::{Exposure, tls};

/// How long after the deadline the process may take to send its last telemetry.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// What stands between a socket and a service.
pub struct Port {
    door: Arc<Door>,
    tls: Option<TlsAcceptor>,
    shutdown: Shutdown,
}

impl Port {
    /// The port of the service called `name`.
    pub fn new(
        name: &'static str,
        exposure: Exposure,
        settings: &Settings,
    ) -> Result<Self, WrongSetting> {
        let (secret, tls) = match exposure {
            Exposure::Public => (None, tls::public_acceptor(&settings.gateway)?),
            Exposure::Internal => {
                (settings.mesh.secret()?, tls::mesh_acceptor(&settings.mesh.tls)?)
            }
        };
        let is_open =
            exposure == Exposure::Internal && secret.is_none() && !settings.mesh.tls.mutual;
        if let Some(address) = settings.listen.filter(|it| is_open && !it.ip().is_loopback()) {
            let cause = format!(
                "{name} would trust anyone who can reach {address}; give every service the same \
                 LOREMESH_MESH__SECRET, or use mutual TLS"
            );
            return Err(WrongSetting::new("mesh.secret", cause));
        }
        let door = Arc::new(Door::new(name, secret, settings.limits.calls_at_once.get()));
        Ok(Self { door, tls, shutdown: settings.shutdown })
    }

    /// The scheme of its URL.
    pub fn scheme(&self) -> &'static str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    /// Serves HTTP/1.1 and HTTP/2 until SIGINT or SIGTERM, which are caught from now on. Then it
    /// fails readiness, stops listening, and lets running calls finish.
    pub fn serve(
        self,
        mut listener: TcpListener,
        node: Router,
    ) -> io::Result<impl Future<Output = ()>> {
        let signal = stop_signal()?;
        let millis = |count: u32| Duration::from_millis(count.into());
        let (drain, deadline) = (millis(self.shutdown.drain_ms), millis(self.shutdown.deadline_ms));
        let drained = async move {
            signal.await;
            shutdown::enter(Phase::Draining);
            exit_after(drain + deadline + LAST_WORDS);
            sleep(drain).await;
        };
        Ok(async move {
            tokio::pin!(drained);
            loop {
                // axum's `accept` waits out errors such as running out of file descriptors.
                let socket = tokio::select! {
                    (socket, _) = Listener::accept(&mut listener) => socket,
                    () = &mut drained => break,
                };
                let (door, tls) = (self.door.clone(), self.tls.clone());
                tokio::spawn(connection::serve(socket, tls, door, node.clone(), shutdown::hold()));
            }
            // Closed first, so that a caller who is sent away cannot come straight back.
            drop(listener);
            shutdown::enter(Phase::Stopping);
            if timeout(deadline, shutdown::released()).await.is_err() {
                tracing::warn!("shutdown.deadline_ms has passed, and what still runs is cut off");
            }
        })
    }
}

/// Work on a blocking thread cannot be cancelled, and tokio would wait for it without end.
fn exit_after(time: Duration) {
    std::thread::spawn(move || {
        std::thread::sleep(time);
        std::process::exit(0);
    });
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(tokio::signal::ctrl_c().map(drop))
}
