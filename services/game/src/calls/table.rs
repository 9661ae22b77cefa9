//! Several players, each speaking as a member of the party.

use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::game::v1::{GatheredMessage, SayRequest, SayResponse};
use loremesh_runtime::{Error, Result, caller};
use loremesh_text::fold;

use super::turns::MESSAGE_BYTES;
use super::{check_speaker, within_limit};
use crate::Games;
use crate::store::{Entry, GameKey, Once};

impl Games {
    pub(crate) async fn say(&self, mut request: SayRequest) -> Result<SayResponse> {
        let key = GameKey::named(&request.game_id)?;
        if request.text.trim().is_empty() {
            return Err(Error::new(Code::InvalidArgument, "text is required"));
        }
        within_limit("the message", &request.text, MESSAGE_BYTES)?;
        request.speaker = allowed_speaker(&request.speaker)?;
        let once = Once::new(&key, "say", &request.request_id, &request)?;
        let attempt = async {
            let speaker = member(&self.store.head(&key).await?.entry, &request.speaker)?;
            let message = GatheredMessage { number: 0, speaker, text: request.text };
            self.store.say(&key, message, &once).await
        };
        self.store.once(&once, attempt).await
    }
}

/// Whom the caller speaks as: the member of their key if it has one, and else `asked`.
pub(crate) fn allowed_speaker(asked: &str) -> Result<String> {
    check_speaker(asked)?;
    match &caller()?.member {
        Some(own) if asked.is_empty() || fold(asked) == fold(own) => Ok(own.clone()),
        Some(own) => Err(Error::new(Code::Forbidden, format!("this key speaks only as {own}"))),
        None => Ok(asked.to_owned()),
    }
}

/// The name of a member as the party at `entry` spells it. An empty name is the player's.
pub(crate) fn member(entry: &Entry, name: &str) -> Result<String> {
    let mut party = entry.carry.party.iter().flat_map(|party| &party.names);
    if name.is_empty() {
        return Ok(party.next().cloned().unwrap_or_default());
    }
    party.clone().find(|member| fold(member) == fold(name)).cloned().ok_or_else(|| {
        let hint = did_you_mean(name, party);
        Error::new(Code::InvalidArgument, format!("{name:?} is not in the party{hint}"))
    })
}
