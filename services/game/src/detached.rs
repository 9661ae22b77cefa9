//! Work that outlives the call which starts it, as the work behind a stream does.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_runtime::limits::CALL_TIME;
use loremesh_runtime::{Call, Error, Result};
use tokio::task::JoinHandle;
use tracing::Instrument;

/// How long a stream is silent at most. Proxies drop a connection that rests for much longer.
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(15);

/// Runs `work` for the present caller, with no deadline.
pub(crate) fn spawn<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> JoinHandle<T> {
    tokio::spawn(Call::detached().scope(work).in_current_span())
}

/// Gives one step of such work the time that a call has.
pub(crate) async fn in_time<T>(step: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| Error::new(Code::Deadline, "a service or the database did not answer in time");
    tokio::time::timeout(CALL_TIME, step).await.map_err(late)?
}
