//! One player at one game: playing its turns, and going back over them.

use anyhow::Result;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::play_turn_response::Event;
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Peer};

use super::command::{COMMANDS, Command};
use super::screen::{Screen, Tone};
use super::telling;
use crate::commands::client::ask;

pub type Games = GameServiceClient<Peer>;

const NO_MODEL: &str = "No model is set, so the story moves only as you walk (/places, /go) or take \
    the GM's seat (/prompt, /gm). LOREMESH_NARRATOR__URL names a model.";

pub struct Seat {
    pub games: Games,
    /// As last seen.
    pub game: Game,
    pub screen: Screen,
    pub speaker: String,
    pub language: String,
    has_model: bool,
}

impl Seat {
    pub fn new(games: Games, game: Game, speaker: String, language: String) -> Self {
        Self { games, game, screen: Screen::default(), speaker, language, has_model: false }
    }

    /// Shows where the game stands, or opens it.
    pub async fn welcome(&mut self) -> Result<()> {
        let narrator = ask(self.games.get_narrator(GetNarratorRequest {})).await?.narrator;
        self.has_model = narrator.is_some_and(|narrator| narrator.is_model);
        let party = self.game.party.join(", ");
        self.screen.line(Tone::Heading, format!("{} {party}", self.game.name).trim())?;
        let advice =
            "Say what you do. An empty line lets the story go on, and /help lists the rest.";
        self.screen.line(Tone::Aside, advice)?;
        if !self.has_model {
            self.screen.line(Tone::Aside, NO_MODEL)?;
        }
        self.obey(if self.game.turn_count == 0 { Command::Say("") } else { Command::Last }).await
    }

    pub async fn obey(&mut self, command: Command<'_>) -> Result<()> {
        // Others may have played since.
        let game_id = self.game.id.clone();
        let game = ask(self.games.get_game(GetGameRequest { game_id })).await?.game;
        self.see(game);
        let turn = PlayTurnRequest::default();
        match command {
            Command::Say(text) => self.play(PlayTurnRequest { message: text.into(), ..turn }).await,
            Command::Gm(reply) => {
                self.play(PlayTurnRequest { gm_reply: reply.into(), ..turn }).await
            }
            Command::Again => self.play(PlayTurnRequest { regenerate: true, ..turn }).await,
            Command::Swipe(number) => self.swipe(number).await,
            Command::Undo => self.undo().await,
            Command::Last => self.show_last().await,
            Command::Sheet(who) => self.show_sheet(who).await,
            Command::Journal => self.show_journal(),
            Command::Time => self.show_time(),
            Command::Prompt => self.show_prompt().await,
            Command::Places => self.show_places().await,
            Command::Go(place) => self.go(place).await,
            Command::Enter => self.enter().await,
            Command::Leave => self.leave().await,
            Command::Help | Command::Quit => self.help(),
        }
    }

    pub fn see(&mut self, game: Option<Game>) {
        self.game = game.unwrap_or_else(|| self.game.clone());
    }

    /// Plays a turn and, if a model's reply rolled a check, one more to tell its result.
    pub async fn play(&mut self, request: PlayTurnRequest) -> Result<()> {
        // Going on after a new swipe would put it out of reach of the next.
        let goes_on = self.has_model && request.gm_reply.is_empty() && !request.regenerate;
        if self.play_one(request).await? && goes_on {
            self.play_one(PlayTurnRequest { go_on: true, ..Default::default() }).await?;
        }
        self.show_fight().await
    }

    /// Says whether the turn awaits a check's result.
    async fn play_one(&mut self, request: PlayTurnRequest) -> Result<bool> {
        let game_id = self.game.id.clone();
        let (speaker, language) = (self.speaker.clone(), self.language.clone());
        let request = PlayTurnRequest { game_id: game_id.clone(), speaker, language, ..request };
        let said = request.message.clone();
        let mut events = ask(self.games.play_turn(request)).await?;
        let mut opening = 0;
        loop {
            let event = tokio::select! {
                event = events.message() => event.map_err(Error::from)?,
                _ = tokio::signal::ctrl_c() => {
                    ask(self.games.stop_turn(StopTurnRequest { game_id: game_id.clone() })).await?;
                    continue;
                }
            };
            let Some(PlayTurnResponse { event }) = event else { return Ok(false) };
            match event {
                Some(Event::Opened(TurnOpened { opening: told, mut messages, .. })) => {
                    messages.pop_if(|own| own.text == said);
                    telling::messages(&mut self.screen, &messages)?;
                    let segments = told.unwrap_or_default().segments;
                    opening = segments.len();
                    telling::segments(&mut self.screen, &segments)?;
                    self.screen.gap()?;
                }
                Some(Event::Prose(ProseChunk { text, restart })) => {
                    if restart {
                        self.screen
                            .paragraph(Tone::Aside, "(That was the model's reasoning.)\n")?;
                    }
                    self.screen.write(Tone::Plain, &text)?;
                }
                Some(Event::Played(played)) => return self.end_turn(played, opening),
                Some(Event::Heartbeat(_)) | None => {}
            }
        }
    }

    /// Shows what the streamed prose lacked. The first `opening` segments have been shown.
    fn end_turn(&mut self, played: TurnPlayed, opening: usize) -> Result<bool> {
        let TurnPlayed { turn, game, usage, awaits_result, cut_short } = played;
        let turn = turn.unwrap_or_default();
        let unshown = turn.segments.iter().skip(opening).filter(|it| !telling::is_prose(it));
        telling::segments(&mut self.screen, unshown)?;
        for refusal in &turn.refusals {
            // A model is told of its own mistakes, and a player need not be.
            if usage.is_none() {
                self.screen.line(Tone::Alarm, &format!("Refused: {}", refusal.tag))?;
            }
        }
        let journal = self.game.story.clone();
        self.see(game);
        if self.game.story != journal {
            self.show_journal()?;
        }
        let tokens =
            usage.map(|it| format!(" · {} + {} tokens", it.prompt_tokens, it.completion_tokens));
        let cut = if cut_short { " · cut short" } else { "" };
        let footer = telling::footer(&turn, &self.game) + &tokens.unwrap_or_default() + cut;
        self.screen.paragraph(Tone::Aside, &footer)?;
        Ok(awaits_result)
    }

    async fn last_turn(&mut self) -> Result<Option<Turn>> {
        let (game_id, language) = (self.game.id.clone(), self.language.clone());
        let request = ListTurnsRequest { game_id, page_size: 1, language, ..Default::default() };
        Ok(ask(self.games.list_turns(request)).await?.turns.pop())
    }

    async fn show_last(&mut self) -> Result<()> {
        let Some(turn) = self.last_turn().await? else {
            return Ok(self.screen.paragraph(Tone::Aside, "The game is at its start.")?);
        };
        telling::messages(&mut self.screen, &turn.messages)?;
        telling::segments(&mut self.screen, &turn.segments)?;
        Ok(self.screen.paragraph(Tone::Aside, &telling::footer(&turn, &self.game))?)
    }

    async fn swipe(&mut self, number: Option<u32>) -> Result<()> {
        let Turn { swipe, swipe_count, .. } = self.last_turn().await?.unwrap_or_default();
        if swipe_count < number.unwrap_or(2) {
            let advice = "The last turn has no such telling. /again makes another.";
            return Ok(self.screen.line(Tone::Alarm, advice)?);
        }
        let swipe = number.map_or((swipe + 1) % swipe_count, |number| number - 1);
        let request =
            SelectSwipeRequest { game_id: self.game.id.clone(), swipe, ..Default::default() };
        let game = ask(self.games.select_swipe(request)).await?.game;
        self.see(game);
        self.show_last().await
    }

    async fn undo(&mut self) -> Result<()> {
        let (game_id, turn) = (self.game.id.clone(), self.game.turn_count.saturating_sub(1));
        let game = ask(self.games.rewind(RewindRequest { game_id, turn, ..Default::default() }))
            .await?
            .game;
        self.see(game);
        self.show_last().await
    }

    fn help(&mut self) -> Result<()> {
        for (name, rest, does) in COMMANDS {
            self.screen.line(Tone::Plain, &format!("{:<15}{does}", format!("/{name} {rest}")))?;
        }
        Ok(self.screen.line(Tone::Aside, "Ctrl-C stops the narrator, or else leaves.")?)
    }
}
