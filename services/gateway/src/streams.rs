//! Ends a stream whose key is revoked, whose reader has stalled, or whose server is stopping.

use std::time::Duration;

use futures_util::{StreamExt, future, stream};
use loremesh_diagnostics::Code;
use loremesh_runtime::limits::STALL_TIME;
use loremesh_runtime::{Error, Result, shutdown};
use prost_reflect::{DynamicMessage, MethodDescriptor};
use tokio::sync::mpsc::error::SendTimeoutError;
use tokio::sync::mpsc::{Sender, channel};
use tokio::time::sleep;

use crate::guard::{Pass, StreamSlot};
use crate::relay::Answers;

const RENEWAL: Duration = Duration::from_secs(2);

/// A task of its own reads `answers`, because nothing polls a response whose reader has stalled.
pub(crate) fn watch_over(
    answers: Answers,
    method: &MethodDescriptor,
    pass: Pass,
    slot: StreamSlot,
) -> Answers {
    // Any other stream has an end of its own, and is given the time to reach it.
    let is_endless = method.name().starts_with("Watch");
    let (sender, mut receiver) = channel(1);
    let watcher = tokio::spawn(async move {
        let _slot = slot;
        tokio::select! {
            ended = pass_on(answers, &sender) => ended,
            () = sender.closed() => Ok(()),
            revoked = renew_for_ever(&pass) => revoked,
            () = shutdown::stopping(), if is_endless => {
                Err(Error::new(Code::Unavailable, "the server is stopping; watch again"))
            }
        }
    });
    let failure = stream::once(watcher)
        .filter_map(|ended| future::ready(ended.map_err(Error::internal).flatten().err().map(Err)));
    stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok).chain(failure).boxed()
}

async fn pass_on(mut answers: Answers, reader: &Sender<DynamicMessage>) -> Result<()> {
    while let Some(answer) = answers.next().await {
        if let Err(SendTimeoutError::Timeout(_)) = reader.send_timeout(answer?, STALL_TIME).await {
            let message = format!("the stream went unread for {} s", STALL_TIME.as_secs());
            return Err(Error::new(Code::ReaderStalled, message));
        }
    }
    Ok(())
}

async fn renew_for_ever(pass: &Pass) -> Result<()> {
    loop {
        sleep(RENEWAL).await;
        pass.renew().await?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_reader_that_takes_nothing_is_given_up_on() {
        let beat = loremesh_runtime::api::pool().get_message_by_name("loremesh.game.v1.Heartbeat");
        let answers = stream::repeat(Ok(DynamicMessage::new(beat.unwrap()))).boxed();
        let ((sender, _unread), start) = (channel(1), tokio::time::Instant::now());
        assert_eq!(pass_on(answers, &sender).await.unwrap_err().code(), Some(Code::ReaderStalled));
        assert_eq!(start.elapsed(), STALL_TIME);
    }
}
