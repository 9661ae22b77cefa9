//! Files that travel in parts.

use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use loremesh_diagnostics::Code;
use tokio::time::timeout;
use tonic::{Status, Streaming};

use crate::limits::STALL_TIME;
use crate::{Call, Error, Result};

/// The next message of an upload. That holds one of the few places for an import, so a stalled one
/// is not waited for.
pub async fn next_part<T>(parts: &mut Streaming<T>) -> Result<Option<T>> {
    let stalled = |_| Error::new(Code::Deadline, format!("the upload stalled for {STALL_TIME:?}"));
    Ok(timeout(STALL_TIME, parts.message()).await.map_err(stalled)??)
}

/// The answer of the call being served, made part by part as it is read, on the caller's behalf.
/// It ends at its first error.
pub fn answer_stream<T: Send + 'static>(
    parts: impl Stream<Item = Result<T>> + Send + 'static,
) -> BoxStream<'static, Result<T, Status>> {
    let call = Call::detached();
    let next = move |mut parts: BoxStream<'static, Result<T>>| {
        call.clone().scope(async move {
            Ok::<_, Status>(parts.next().await.transpose()?.map(|part| (part, parts)))
        })
    };
    stream::try_unfold(parts.boxed(), next).boxed()
}
