//! PlayTurn: begins a turn, has it narrated, and commits it, whether or not its caller stays.

use std::time::Duration;

use futures_util::stream::BoxStream;
use loremesh_diagnostics::Code;
use loremesh_narrator::{Message, Model, REPLY_BYTES, Reply};
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Result, caller, shutdown};
use tonic::Status;

use super::hold::{self, Hold};
use super::progress::Progress;
use super::{built_in, shown};
use crate::Games;
use crate::calls::{Commit, MESSAGE_BYTES, allowed_speaker, check_name, member, within_limit};
use crate::detached::{self, in_time};
use crate::store::{Entry, GameKey, Once};

/// A reply has been paid for, so its commit waits this long in all for a service to come back.
const COMMIT_PAUSES: [u64; 8] = [1, 1, 2, 4, 8, 15, 15, 15];

/// Where a turn's reply comes from.
enum Source<'a> {
    Model(&'a Model, Vec<Message>),
    Known(String),
}

impl Games {
    pub(crate) fn stream_turn(
        &self,
        mut request: PlayTurnRequest,
    ) -> Result<BoxStream<'static, Result<PlayTurnResponse, Status>>> {
        let (games, key) = (self.shared()?, GameKey::named(&request.game_id)?);
        check(&request)?;
        request.speaker = allowed_speaker(&request.speaker)?;
        let once = Once::new(&key, "play", &request.request_id, &request)?;
        let (progress, running) = (Progress::new(), shutdown::hold());
        let stream = progress.stream();
        detached::spawn(async move {
            let mut played = games.play_once(&key, &request, once, &progress).await;
            if let Ok(TurnPlayed { turn, game: Some(game), .. }) = &mut played {
                // The turn is stored, so a catalog that fails now costs only the translation.
                let _ = in_time(games.show_in(turn, game.setup.as_ref(), &request.language)).await;
            }
            progress.end(played);
            drop(running);
        });
        Ok(stream)
    }

    /// Plays the turn, unless an earlier try of the same request has played it, or still is.
    async fn play_once(
        &self,
        key: &GameKey,
        request: &PlayTurnRequest,
        once: Once,
        progress: &Progress,
    ) -> Result<TurnPlayed> {
        if !request.request_id.is_empty() {
            let (mut notices, mut has_waited) = (self.store.subscribe(key), false);
            while hold::is_for(self.store.pulse(key).await?.holder.as_deref(), &request.request_id)
            {
                has_waited = true;
                notices.next().await;
            }
            if let Some(played) = self.recall_turn(key, &once).await? {
                return Ok(played);
            }
            // Playing it afresh could undo a StopTurn.
            if has_waited {
                let failed = "the first try of this request ended with no turn; send it again";
                return Err(Error::new(Code::TurnStopped, failed));
            }
        }
        let hold = Hold::new(&self.store, key, &request.request_id);
        let played = async {
            let source = in_time(self.open(key, request, &hold, progress)).await?;
            let reply = match source {
                Source::Known(text) => {
                    progress.narrate(&text);
                    Reply { text, ..Reply::default() }
                }
                Source::Model(model, chat) => tokio::select! {
                    biased;
                    reply = self.narrator.ask(model, &chat, progress) => reply?,
                    lost = hold.keep() => return Err(lost),
                },
            };
            progress.finish_reply();
            self.commit_reply(key, &hold, reply, once).await
        };
        let played = played.await;
        if played.is_err() {
            hold.release().await;
        }
        played
    }

    /// Drafts the turn and takes the hold.
    async fn open(
        &self,
        key: &GameKey,
        request: &PlayTurnRequest,
        hold: &Hold<'_>,
        progress: &Progress,
    ) -> Result<Source<'_>> {
        let PlayTurnRequest { message, action, regenerate, go_on, gm_reply, .. } = request;
        let head = self.store.head(key).await?;
        let (game, player) = (head.game.clone(), member(&head.entry, "")?);
        let speaker = member(&head.entry, &request.speaker)?;
        let begin = BeginTurnRequest {
            messages: vec![PlayerMessage { speaker, text: message.clone() }],
            action: if *go_on && action.is_empty() { "none".into() } else { action.clone() },
            regenerate: *regenerate,
            destination: request.destination.clone(),
            ..BeginTurnRequest::default()
        };
        let (draft, mut begun) = self.draft_turn(head, begin, !go_on).await?;
        self.show_in(&mut begun.opening, game.setup.shown.as_ref(), &request.language).await?;

        let is_written = !begun.defined_reply.is_empty() || !gm_reply.trim().is_empty();
        let model = self.narrator.model.as_ref().filter(|_| !is_written);
        let source = async {
            if let Some(model) = model {
                let prompt = begun.prompt.take().unwrap_or_default();
                return Ok(Source::Model(model, self.chat(key, &draft, prompt, &player).await?));
            } else if !begun.defined_reply.is_empty() {
                return Ok(Source::Known(begun.defined_reply.clone()));
            }
            let opened = Entry {
                id: game.head,
                lineage: draft.lineage.unwrap_or_default(),
                states: draft.states.clone().unwrap_or_default(),
                carry: draft.carry.clone().unwrap_or_default(),
            };
            let view = self.evaluators.describe(&game, &opened).await?;
            Result::Ok(Source::Known(built_in::reply(&view, &draft, gm_reply)))
        };
        // Both run to their end, so that a hold is never left half taken.
        let (held, source) = tokio::join!(hold.take(&draft), source);
        let source = held.and(source)?;
        let BeginTurnResponse { opening, messages, .. } = begun;
        progress.open(TurnOpened { opening, narrator: Some(shown(model)), messages });
        Ok(source)
    }

    async fn commit_reply(
        &self,
        key: &GameKey,
        hold: &Hold<'_>,
        Reply { text, usage, cut_short }: Reply,
        once: Once,
    ) -> Result<TurnPlayed> {
        let once = once.with_token(&hold.token, &text);
        let commit = Commit { key, token: &hold.token, reply: &text, once: &once };
        let mut pauses = COMMIT_PAUSES.into_iter().map(Duration::from_secs);
        loop {
            let receipt = TurnPlayed { usage, cut_short, ..TurnPlayed::default() };
            let error = match in_time(self.commit(commit, receipt)).await {
                Ok(played) => return Ok(played),
                Err(error) => error,
            };
            match (error.code(), pauses.next()) {
                (Some(Code::UnknownToken), _) => return Err(hold::stopped()),
                (Some(Code::Unavailable | Code::Deadline), Some(pause)) => {
                    tokio::time::sleep(pause).await;
                    // The next try says so if the hold has been lost.
                    let _ = in_time(hold.renew()).await;
                }
                _ => return Err(error),
            }
        }
    }
}

fn check(request: &PlayTurnRequest) -> Result<()> {
    let PlayTurnRequest { message, action, regenerate, go_on, gm_reply, .. } = request;
    within_limit("the message", message, MESSAGE_BYTES)?;
    within_limit("gm_reply", gm_reply, REPLY_BYTES)?;
    check_name("action", action)?;
    if (*regenerate || !gm_reply.is_empty()) && caller()?.is_player() {
        return Err(Error::new(Code::Forbidden, "only a GM may regenerate, or write the reply"));
    }
    if *go_on && (*regenerate || !message.trim().is_empty()) {
        return Err(Error::new(Code::InvalidArgument, "go_on takes no message, and no regenerate"));
    }
    Ok(())
}
