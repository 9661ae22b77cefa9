//! The three calls of the evaluator.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::rules::v1::{ApplyRequest, ApplyResponse, Phase, StartRequest, StartResponse};
use loremesh_proto::turn::v1::{Answer, Command, Piece, Release, Signal, Venue};

use crate::party::{self, Party};
use crate::refusal::Refusal;
use crate::{Overlay, People, Rulebook, checks, commands, fight, items, prompt};

/// What a game has from a map pack, beside its world and its story.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pack<'a> {
    pub people: Option<&'a People>,
    pub overlay: Option<&'a Overlay>,
}

/// What the tags of one call share.
pub(crate) struct Turn<'a> {
    pub book: Option<&'a Rulebook>,
    pub pack: Pack<'a>,
    pub party: Party,
    pub request: &'a ApplyRequest,
    pub roller: Roller,
    pub signals: Vec<Signal>,
    /// The places in the party of those who have failed a check in this reply.
    pub failed_checks: Vec<usize>,
    /// Whether a fight has taken a step.
    pub has_stepped: bool,
    /// A release that waited for a step, and follows this call's commands.
    pub due_release: Option<Release>,
}

impl Turn<'_> {
    /// Where the party is, and when.
    pub fn venue(&self) -> Option<&Venue> {
        self.request.venue.as_ref()
    }

    /// Companions and the fight follow whatever has changed the party.
    fn keep_up(&mut self) {
        self.party.keep_companions(self.book, self.pack, self.request.story.as_ref());
        fight::keep_up(self);
    }
}

type Answerer = fn(&mut Turn, &[&Command]) -> Vec<Answer>;

/// The story's commands run kind by kind in this order, as a turn begins.
const OPENING: [(&[&str], Answerer); 6] = [
    (&["party_change"], party::answer),
    (&["inventory"], items::answer),
    (&["save"], checks::answer_saves),
    (&["release"], fight::answer_release),
    (&["sheet"], commands::answer),
    (&["fight"], fight::answer),
];

/// Tags run kind by kind in this order, and each kind in reply order.
const REPLY: [(&[&str], Answerer); 6] = [
    (&["party_change"], party::answer),
    (&["skill_check"], checks::answer),
    (&["sheet"], commands::answer),
    (&["inventory", "loot"], items::answer),
    (&["fight"], fight::answer),
    (&["release"], fight::answer_release),
];

/// Makes a new game's party. `book` is `None` in a game with no ruleset.
pub fn start(
    book: Option<&Rulebook>,
    pack: Pack,
    request: StartRequest,
) -> Result<StartResponse, Fault> {
    let mut party = Party::new(book, &request.party)?;
    party.keep_companions(book, pack, request.story.as_ref());
    let applied_layers = book.map(|book| book.applied_layers().to_vec()).unwrap_or_default();
    Ok(StartResponse { party: Some(party.facts(book)), state: party.store(), applied_layers })
}

/// Answers each command, and in the opening phase writes the rules' part of the prompt.
pub fn apply(
    book: Option<&Rulebook>,
    pack: Pack,
    request: ApplyRequest,
) -> Result<ApplyResponse, Fault> {
    let is_opening = request.phase() == Phase::Opening;
    let stream = if is_opening { "rules.opening" } else { "rules.reply" };
    let mut turn = Turn {
        book,
        pack,
        party: Party::load(book, &request.state)?,
        request: &request,
        roller: Roller::new(request.seed, stream).scripted(request.dice.iter().copied()),
        signals: Vec::new(),
        failed_checks: Vec::new(),
        has_stepped: false,
        due_release: None,
    };
    if is_opening {
        turn.party.members.iter_mut().for_each(|member| member.begin_reply());
    }
    turn.keep_up();

    let mut answers = vec![None; request.commands.len()];
    for (names, answer) in if is_opening { OPENING } else { REPLY } {
        let of_name = |name| {
            request.commands.iter().enumerate().filter(move |(_, command)| command.name == name)
        };
        let (places, commands): (Vec<_>, Vec<_>) = names.iter().copied().flat_map(of_name).unzip();
        if commands.is_empty() {
            continue;
        }
        for (place, answer) in places.into_iter().zip(answer(&mut turn, &commands)) {
            if let Some(slot) = answers.get_mut(place) {
                *slot = Some(answer);
            }
        }
        turn.keep_up();
    }
    let answers = answers.into_iter().zip(&request.commands).map(|(answer, command)| {
        answer.unwrap_or_else(|| {
            Refusal::unsupported(&format!("The {} tag", command.name)).quoting(command).into()
        })
    });
    let mut answers: Vec<_> = answers.collect();
    if let Some((order, last)) = turn.due_release.take().zip(answers.last_mut()) {
        last.pieces.extend(fight::release(&mut turn, &order).into_iter().map(Piece::from));
    }

    let Turn { mut party, roller, signals, has_stepped, .. } = turn;
    let prompt = is_opening.then(|| {
        let mut prompt = prompt::sections(book, &party);
        prompt.turn.extend(items::market_section(book, &party, &request));
        prompt.turn.extend(fight::section(book, &party));
        party.mark_fight_told();
        prompt
    });
    let is_held = party.state.fight.as_ref().is_some_and(|fight| fight.held_ground.is_some());
    Ok(ApplyResponse {
        thrown: roller.thrown().to_vec(),
        dice: roller
            .finish()
            .map_err(|misfit| Fault::new(Code::InvalidArgument, misfit.to_string()))?,
        answers,
        signals,
        stepped_on_held_ground: has_stepped && is_held,
        party: Some(party.facts(book)),
        prompt,
        state: party.store(),
    })
}
