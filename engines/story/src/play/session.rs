//! How a game opens, and how it is carried into its next game session.

use loremesh_diagnostics::{Code, Fault, Report};
use loremesh_proto::story::v1::{
    NextSessionRequest, NextSessionResponse, StartRequest, StartResponse, StoryState, TurnMemory,
};
use loremesh_proto::turn::v1 as turn;

use super::story::{decode, encode};
use crate::check::check_intro;
use crate::format::{Intro, IntroMode};
use crate::script::Script;

/// Makes a new game's state. A creator's locked intro stands; any other yields to the player's.
pub fn start(script: &Script, request: StartRequest) -> Result<StartResponse, Fault> {
    let choice = request.choice.map(read).transpose()?;
    let creators = request.pack_default.map(read).transpose()?.unwrap_or(script.intro.clone());
    let is_locked = creators.as_ref().is_some_and(|intro| intro.locked);
    let Some(Intro { mode, text, .. }) = choice.filter(|_| !is_locked).unwrap_or(creators) else {
        return Ok(StartResponse::default());
    };
    let mut state = StoryState::default();
    let mut defined_intro = String::new();
    match mode {
        IntroMode::Defined => (state.intro_turns, defined_intro) = (1, text),
        IntroMode::Guided => state.turn = Some(TurnMemory { guidance: text, ..Default::default() }),
    }
    Ok(StartResponse { state: encode(&state), defined_intro })
}

/// `None` is the choice of no intro.
fn read(turn::Intro { mode, text, locked }: turn::Intro) -> Result<Option<Intro>, Fault> {
    let mode = match mode.as_str() {
        "none" => return Ok(None),
        "defined" => IntroMode::Defined,
        "guided" => IntroMode::Guided,
        _ => {
            let message = r#"an intro's mode must be "defined", "guided" or "none""#;
            return Err(Fault::new(Code::InvalidArgument, message));
        }
    };
    let (intro, report) = (Intro { mode, locked, text }, Report::default());
    check_intro(&report.root(), &intro);
    if report.has_errors() {
        return Err(Fault::refusing(Code::InvalidArgument, "the intro", &report.errors()));
    }
    Ok(Some(intro))
}

/// Forgets the prose and the rests of the game session. All that was recorded is kept, and so are
/// the GM's marks that are still to be delivered.
pub fn next_session(request: NextSessionRequest) -> Result<NextSessionResponse, Fault> {
    let mut state = decode(&request.state)?;
    state.met.clear();
    state.turn.get_or_insert_default().session_ended = true;
    Ok(NextSessionResponse { state: encode(&state) })
}
