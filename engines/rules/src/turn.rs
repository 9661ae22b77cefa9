//! The three calls of the evaluator.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::rules::v1::{ApplyRequest, ApplyResponse, Phase, StartRequest, StartResponse};
use loremesh_proto::turn::v1::{Answer, Command, Signal, Venue};

use crate::party::{self, Party};
use crate::refusal::Refusal;
use crate::{Rulebook, checks, commands, items, prompt};

/// What the tags of one call share.
pub(crate) struct Turn<'a> {
    pub book: Option<&'a Rulebook>,
    pub party: Party,
    pub request: &'a ApplyRequest,
    pub roller: Roller,
    pub signals: Vec<Signal>,
    /// The places in the party of those who have failed a check in this reply.
    pub failed_checks: Vec<usize>,
}

impl Turn<'_> {
    /// Where the party is, and when.
    pub fn venue(&self) -> Option<&Venue> {
        self.request.venue.as_ref()
    }
}

type Answerer = fn(&mut Turn, &[&Command]) -> Vec<Answer>;

/// Tags run kind by kind in this order, and each kind in reply order.
const KINDS: [(&[&str], Answerer); 4] = [
    (&["party_change"], party::answer),
    (&["skill_check"], checks::answer),
    (&["sheet"], commands::answer),
    (&["inventory", "loot"], items::answer),
];

/// Makes a new game's party. `book` is `None` in a game with no ruleset.
pub fn start(book: Option<&Rulebook>, request: StartRequest) -> Result<StartResponse, Fault> {
    let party = Party::new(book, &request.party)?;
    let applied_layers = book.map(|book| book.applied_layers().to_vec()).unwrap_or_default();
    Ok(StartResponse { party: Some(party.facts(book)), state: party.store(), applied_layers })
}

/// Answers each command, and in the opening phase writes the rules' part of the prompt.
pub fn apply(book: Option<&Rulebook>, request: ApplyRequest) -> Result<ApplyResponse, Fault> {
    let is_opening = request.phase() == Phase::Opening;
    let stream = if is_opening { "rules.opening" } else { "rules.reply" };
    let mut turn = Turn {
        book,
        party: Party::load(book, &request.state)?,
        request: &request,
        roller: Roller::new(request.seed, stream).scripted(request.dice.iter().copied()),
        signals: Vec::new(),
        failed_checks: Vec::new(),
    };
    if is_opening {
        turn.party.members.iter_mut().for_each(|member| member.begin_reply());
    }

    let mut answers = vec![None; request.commands.len()];
    for (names, answer) in KINDS {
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
    }
    let answers = answers.into_iter().zip(&request.commands).map(|(answer, command)| {
        answer.unwrap_or_else(|| {
            Refusal::unsupported(&format!("The {} tag", command.name)).quoting(command).into()
        })
    });

    let Turn { party, roller, signals, .. } = turn;
    Ok(ApplyResponse {
        dice: roller
            .finish()
            .map_err(|misfit| Fault::new(Code::InvalidArgument, misfit.to_string()))?,
        answers: answers.collect(),
        signals,
        stepped_on_held_ground: false,
        party: Some(party.facts(book)),
        prompt: is_opening.then(|| {
            let mut prompt = prompt::sections(book, &party);
            prompt.turn.extend(items::market_section(book, &party, &request));
            prompt
        }),
        state: party.store(),
    })
}
