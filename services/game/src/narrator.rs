//! The narrator: the operator's model or, with none, one that tells only what the engine knows.

mod built_in;
mod chat;
mod documents;
mod hold;
mod play;
mod progress;

use std::sync::atomic::{AtomicBool, Ordering};

use loremesh_narrator::{Message, Model, Reply};
use loremesh_proto::game::v1::{self as api, GetNarratorRequest, GetNarratorResponse};
use loremesh_runtime::{Result, caller, settings};

use self::progress::Progress;
use crate::Games;

pub(crate) struct Narrator {
    model: Option<Model>,
    prompt_tokens: u32,
    /// Set by the settings, or for good by the first reply that does.
    starts_in_reasoning: AtomicBool,
}

impl Narrator {
    pub fn new(settings: &settings::Narrator) -> anyhow::Result<Self> {
        Ok(Self {
            model: Model::new(settings)?,
            prompt_tokens: settings.prompt_tokens.get(),
            starts_in_reasoning: AtomicBool::new(settings.starts_in_reasoning),
        })
    }

    /// Asks `model` for a turn's reply, and narrates it into `progress` as it comes.
    async fn ask(&self, model: &Model, chat: &[Message], progress: &Progress) -> Result<Reply> {
        if self.starts_in_reasoning.load(Ordering::Relaxed) {
            progress.withhold();
        }
        let narrate = |text: &str| {
            progress.narrate(text);
            self.starts_in_reasoning.fetch_or(progress.has_restarted(), Ordering::Relaxed);
        };
        match model.reply(chat, narrate).await {
            Ok(reply) => Ok(reply),
            Err(failure) if caller()?.is_player() => Err(failure.for_player().into()),
            Err(failure) => Err(loremesh_diagnostics::Fault::from(failure).into()),
        }
    }
}

fn shown(model: Option<&Model>) -> api::Narrator {
    api::Narrator { is_model: model.is_some(), model: model.map_or("", Model::name).to_owned() }
}

impl Games {
    pub(crate) async fn get_narrator(&self, _: GetNarratorRequest) -> Result<GetNarratorResponse> {
        Ok(GetNarratorResponse { narrator: Some(shown(self.narrator.model.as_ref())) })
    }
}
