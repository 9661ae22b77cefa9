//! Serving on a port until told to stop.

use std::io;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use futures_util::FutureExt;
use tokio::net::TcpListener;

use crate::shutdown::{self, Phase};

/// How long running calls get to finish. A graceful shutdown alone would wait for ever on a
/// client that says nothing.
const GRACE: Duration = Duration::from_secs(10);

/// Serves HTTP/1.1 and HTTP/2 until SIGINT or SIGTERM, then lets running calls finish.
pub async fn listen(listener: TcpListener, node: Router) -> io::Result<()> {
    // With Nagle's algorithm on, every gRPC call waits about 40 ms for a delayed ACK.
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    let stop = stop_signal()?.map(|()| shutdown::enter(Phase::Stopping)).shared();
    let served = async {
        axum::serve(listener, node).with_graceful_shutdown(shutdown::stopping()).await?;
        shutdown::released().await;
        Ok(())
    };
    tokio::select! {
        served = served => served,
        () = stop.then(|()| tokio::time::sleep(GRACE)) => Ok(()),
    }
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
