//! How far the process is on its way out.

use std::sync::LazyLock;

use tokio::sync::watch;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Serving,
    /// Not ready, and still serving while its callers find that out.
    Draining,
    /// Takes no new call, and finishes those that are running.
    Stopping,
}

static PHASE: LazyLock<watch::Sender<Phase>> = LazyLock::new(|| watch::Sender::new(Phase::Serving));
/// Each [`Hold`] is a receiver.
static HOLDS: LazyLock<watch::Sender<()>> = LazyLock::new(|| watch::Sender::new(()));

/// Keeps the process from exiting until it is dropped, or the hard deadline comes.
#[must_use]
pub struct Hold {
    _counted: watch::Receiver<()>,
}

/// For work that outlives its call, and should be finished.
pub fn hold() -> Hold {
    Hold { _counted: HOLDS.subscribe() }
}

/// Resolves once the process takes no new call. A stream that has no end of its own should end then.
pub async fn stopping() {
    // The sender is never dropped.
    let _ = PHASE.subscribe().wait_for(|phase| *phase == Phase::Stopping).await;
}

pub(crate) fn has_begun() -> bool {
    *PHASE.borrow() > Phase::Serving
}

pub(crate) fn enter(phase: Phase) {
    PHASE.send_replace(phase);
}

pub(crate) async fn released() {
    HOLDS.closed().await;
}
