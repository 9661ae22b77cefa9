//! How far a turn has come, and the stream that tells its caller.
//!
//! The turn writes here and never waits, so a reader that is slow or gone cannot hold it up.

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use loremesh_proto::game::v1::play_turn_response::Event;
use loremesh_proto::game::v1::{Heartbeat, PlayTurnResponse, ProseChunk, TurnOpened, TurnPlayed};
use loremesh_runtime::{Error, Result};
use loremesh_tags::Narration;
use tokio::sync::watch;
use tokio::time::timeout;
use tonic::Status;

use crate::detached::HEARTBEAT;
use crate::turn::is_routed;

pub(super) struct Progress(watch::Sender<State>);

struct State {
    opened: Option<TurnOpened>,
    narration: Narration,
    end: Option<Result<TurnPlayed>>,
}

/// What a reader has been told.
#[derive(Default)]
struct Told {
    opened: bool,
    prose_bytes: usize,
    restarts: u32,
    end: bool,
}

impl Progress {
    pub fn new() -> Self {
        Self(watch::Sender::new(State {
            opened: None,
            narration: Narration::new(is_routed),
            end: None,
        }))
    }

    pub fn open(&self, opened: TurnOpened) {
        self.0.send_modify(|state| state.opened = Some(opened));
    }

    /// Takes the reply to be reasoning until it shows otherwise.
    pub fn withhold(&self) {
        self.0.send_modify(|state| state.narration = Narration::new(is_routed).withheld());
    }

    /// Takes more of the reply.
    pub fn narrate(&self, text: &str) {
        self.0.send_modify(|state| state.narration.push(text));
    }

    /// Takes the end of the reply.
    pub fn finish_reply(&self) {
        self.0.send_modify(|state| state.narration.finish());
    }

    pub fn has_restarted(&self) -> bool {
        self.0.borrow().narration.restarts() > 0
    }

    pub fn end(self, end: Result<TurnPlayed>) {
        self.0.send_modify(|state| state.end = Some(end));
    }

    pub fn stream(&self) -> BoxStream<'static, Result<PlayTurnResponse, Status>> {
        let events =
            stream::unfold((self.0.subscribe(), Told::default()), async |(mut state, mut told)| {
                if told.end {
                    return None;
                }
                let event = timeout(HEARTBEAT, told.next(&mut state)).await;
                let event = event.unwrap_or(Ok(Event::Heartbeat(Heartbeat {})));
                let response = event.map(|event| PlayTurnResponse { event: Some(event) });
                Some((response.map_err(Status::from), (state, told)))
            });
        events.boxed()
    }
}

impl Told {
    async fn next(&mut self, state: &mut watch::Receiver<State>) -> Result<Event> {
        loop {
            let event = self.untold(&state.borrow_and_update());
            if let Some(event) = event {
                return event;
            }
            if state.changed().await.is_err() {
                self.end = true;
                return Err(Error::internal("a turn's task ended without a word"));
            }
        }
    }

    fn untold(&mut self, State { opened, narration, end }: &State) -> Option<Result<Event>> {
        if let Some(opened) = opened.as_ref().filter(|_| !self.opened) {
            self.opened = true;
            return Some(Ok(Event::Opened(opened.clone())));
        }
        let restart = self.prose_bytes > 0 && narration.restarts() != self.restarts;
        let text = narration.text().get(if restart { 0 } else { self.prose_bytes }..)?;
        (self.prose_bytes, self.restarts) = (narration.text().len(), narration.restarts());
        if restart || !text.is_empty() {
            return Some(Ok(Event::Prose(ProseChunk { text: text.to_owned(), restart })));
        }
        self.end = end.is_some();
        end.clone().map(|end| end.map(Event::Played))
    }
}
