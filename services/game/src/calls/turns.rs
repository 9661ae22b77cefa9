//! Beginning, committing and cancelling a turn.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_narrator::REPLY_BYTES;
use loremesh_proto::game::v1::*;
use loremesh_proto::turn::v1::segment;
use loremesh_runtime::telemetry::metrics::TurnTimer;
use loremesh_runtime::{Error, Result};

use super::{check_dice, check_name, check_speaker, no_turn, within_limit};
use crate::Games;
use crate::evaluators::view;
use crate::store::{Change, Entry, GameKey, NewDraft, NewEntry, Once, Position, TurnRow, now};
use crate::turn::{Closed, Opening, Route, defined_reply, is_blank, records, tell, told_turn};

pub(crate) const MESSAGE_BYTES: usize = 64 << 10;
const MOST_MESSAGES: usize = 32;
const LONGEST_TOKEN: usize = 64;
const LONGEST_DRAFT: Duration = Duration::from_secs(24 * 3600);
/// As long as a model may take over one reply.
const EXCLUSIVE_DRAFT: Duration = Duration::from_secs(600);

/// A reply, and the draft that it answers.
#[derive(Clone, Copy)]
pub(crate) struct Commit<'a> {
    pub key: &'a GameKey,
    pub token: &'a str,
    pub reply: &'a str,
    pub once: &'a Once,
}

impl Games {
    pub(crate) async fn begin_turn(&self, request: BeginTurnRequest) -> Result<BeginTurnResponse> {
        let key = GameKey::named(&request.game_id)?;
        let lifetime = check_begin(&request)?;
        let once = Once::new(&key, "begin", &request.request_id, &request)?;
        let attempt = async {
            let exclusive = request.exclusive;
            let (draft, begun) =
                self.draft_turn(self.store.head(&key).await?, request, true).await?;
            let turn_token = uuid::Uuid::new_v4().simple().to_string();
            let response = BeginTurnResponse { turn_token, ..begun };
            let new = NewDraft {
                token: &response.turn_token,
                draft: &draft,
                expires_at: now() + lifetime,
                exclusive,
            };
            self.store.save_draft(&key, new, &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }

    /// Takes a turn as far as the GM's prompt, and stores nothing. With `gather`, a new turn starts
    /// with the messages that wait.
    pub(crate) async fn draft_turn(
        &self,
        head: Position,
        request: BeginTurnRequest,
        gather: bool,
    ) -> Result<(Draft, BeginTurnResponse)> {
        let _timer = TurnTimer::start("begin");
        let (key, gather) =
            (head.game.key.clone(), gather && head.has_gathered && !request.regenerate);
        let gathered =
            async { if gather { self.store.gathered(&key).await } else { Ok(Vec::new()) } };
        let ((parent, mut opening), gathered) =
            tokio::try_join!(self.starting_point(&key, head, request), gathered)?;
        let said_through = gathered.last().map_or(0, |message| message.number);
        let gathered =
            gathered.into_iter().map(|it| PlayerMessage { speaker: it.speaker, text: it.text });
        opening.messages.splice(..0, gathered);

        let (draft, prompt) = Route::open(&self.evaluators, &parent, opening).await?;
        let response = BeginTurnResponse {
            turn_token: String::new(),
            prompt: Some(prompt),
            opening: draft.turn.as_ref().map(tell),
            messages: draft.turn.iter().flat_map(|turn| turn.messages.clone()).collect(),
            defined_reply: defined_reply(&draft),
        };
        Ok((Draft { said_through, ..draft }, response))
    }

    /// The entry that the turn will follow: the head or, to tell a turn again, that turn's parent.
    async fn starting_point(
        &self,
        key: &GameKey,
        mut parent: Position,
        request: BeginTurnRequest,
    ) -> Result<(Position, Opening)> {
        let BeginTurnRequest { message, mut messages, mut action, regenerate, dice, .. } = request;
        let mut destination = request.destination;
        messages.insert(0, PlayerMessage { speaker: String::new(), text: message });
        messages.retain(|message| !message.text.trim().is_empty());

        check_dice(&parent.game, &dice)?;
        let mut intro = None;
        if regenerate {
            let latest =
                Some(parent.entry.lineage.latest_turn).filter(|id| *id != 0).ok_or_else(no_turn)?;
            let (before, told) = self.store.turn(key, latest).await?;
            // The game stays as first read, so that a head move in between aborts the commit.
            parent = Position { game: parent.game, ..self.store.position(key, before).await? };
            self.catch_up(&mut parent).await?;
            intro = told.intro.then(|| told.clone());
            messages = if messages.is_empty() { told.messages } else { messages };
            action = if action.is_empty() { told.action } else { action };
            destination = destination.or(told.destination);
        }
        let latest_reply = match parent.entry.lineage.latest_reply {
            0 => StoredTurn::default(),
            id => self.store.turn(key, id).await?.1,
        };
        Ok((parent, Opening { messages, action, destination, dice, latest_reply, intro }))
    }

    pub(crate) async fn commit_turn(
        &self,
        request: CommitTurnRequest,
    ) -> Result<CommitTurnResponse> {
        let key = GameKey::named(&request.game_id)?;
        let CommitTurnRequest { turn_token: token, reply, request_id, .. } = &request;
        check_token(token)?;
        within_limit("the reply", reply, REPLY_BYTES)?;
        let once = Once::new(&key, "commit", request_id, &request)?.with_token(token, reply);
        let TurnPlayed { turn, game, .. } = self
            .commit(Commit { key: &key, token, reply, once: &once }, TurnPlayed::default())
            .await?;
        Ok(CommitTurnResponse { turn, game })
    }

    /// Commits a draft, or answers as the first try did. `receipt` says what the reply cost.
    pub(crate) async fn commit(
        &self,
        commit: Commit<'_>,
        receipt: TurnPlayed,
    ) -> Result<TurnPlayed> {
        let _timer = TurnTimer::start("commit");
        match self.promote(commit, receipt).await {
            Ok((receipt, turn)) => Ok(played(receipt, turn)),
            Err(error) => self.recall_turn(commit.key, commit.once).await?.ok_or(error),
        }
    }

    /// The turn that this same request has committed, if it has.
    pub(crate) async fn recall_turn(
        &self,
        key: &GameKey,
        once: &Once,
    ) -> Result<Option<TurnPlayed>> {
        let Some(receipt) = self.store.recall::<TurnPlayed>(once).await? else { return Ok(None) };
        let id = receipt.turn.as_ref().map_or(0, |turn| turn.id);
        Ok(Some(played(receipt, self.store.turn(key, id).await?.1)))
    }

    /// Makes a draft an entry. The receipt holds the answer without the text, which the entry has.
    async fn promote(
        &self,
        Commit { key, token, reply, once }: Commit<'_>,
        receipt: TurnPlayed,
    ) -> Result<(TurnPlayed, StoredTurn)> {
        let (game, draft, bases) = self.store.draft(key, token).await?;
        let (mut lineage, swipe) = (draft.lineage.unwrap_or_default(), draft.swipe);
        let said_through = draft.said_through;
        let Closed { states, carry, turn, story, world } =
            Route::close(&self.evaluators, &game, draft, reply).await?;

        let game = game.with_new_head();
        lineage.latest_turn = game.head;
        if !is_blank(&turn) {
            lineage.latest_reply = game.head;
        }
        let entry = Entry { id: game.head, lineage, states, carry };
        let placed = Turn {
            id: entry.id,
            number: lineage.turn_count,
            swipe,
            swipe_count: swipe + 1,
            ..Turn::default()
        };
        let receipt = TurnPlayed {
            turn: Some(placed),
            game: Some(view(&game, &entry, story, world)),
            ..receipt
        };
        let entry = Some(NewEntry { entry: &entry, turn: Some(&turn), bases: &bases });
        let change = Change { game: &game, entry, token: Some(token) };
        self.store.apply_turn(change, said_through, once, &receipt).await?;
        Ok((receipt, turn))
    }

    pub(crate) async fn cancel_turn(
        &self,
        request: CancelTurnRequest,
    ) -> Result<CancelTurnResponse> {
        check_token(&request.turn_token)?;
        self.store.cancel_draft(&GameKey::named(&request.game_id)?, &request.turn_token).await?;
        Ok(CancelTurnResponse {})
    }
}

/// A commit's receipt with its turn's text put back.
fn played(receipt: TurnPlayed, turn: StoredTurn) -> TurnPlayed {
    let awaits_result = records(&turn.reply)
        .filter_map(|record| record.segment.as_ref())
        .any(|it| matches!(it.kind, Some(segment::Kind::Check(_))));
    let Turn { id, number, swipe, swipe_count, .. } = receipt.turn.unwrap_or_default();
    let turn = Some(told_turn(TurnRow { id, number, swipe, swipe_count, turn }));
    TurnPlayed { turn, awaits_result, ..receipt }
}

/// Checks a request against its limits, and returns how long its draft lasts.
fn check_begin(request: &BeginTurnRequest) -> Result<Duration> {
    let past_limit = |message: String| Err(Error::new(Code::Limit, message));
    within_limit("the message", &request.message, MESSAGE_BYTES)?;
    check_name("action", &request.action)?;
    if request.messages.len() > MOST_MESSAGES {
        return past_limit(format!("a turn takes {MOST_MESSAGES} messages at most"));
    }
    for message in &request.messages {
        within_limit("a message", &message.text, MESSAGE_BYTES)?;
        check_speaker(&message.speaker)?;
    }
    match Duration::from_secs(request.ttl_seconds.into()) {
        Duration::ZERO if request.exclusive => Ok(EXCLUSIVE_DRAFT),
        Duration::ZERO => Ok(LONGEST_DRAFT),
        asked if asked <= LONGEST_DRAFT => Ok(asked),
        _ => past_limit(format!("ttl_seconds may be {} at most", LONGEST_DRAFT.as_secs())),
    }
}

fn check_token(token: &str) -> Result<()> {
    if token.is_empty() {
        return Err(Error::new(
            Code::InvalidArgument,
            "turn_token is required; BeginTurn gives it",
        ));
    }
    within_limit("turn_token", token, LONGEST_TOKEN)
}
