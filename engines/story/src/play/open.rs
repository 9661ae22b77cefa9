//! Begins a turn: delivers the GM's marks, runs the cascade and writes the prompt.

use loremesh_diagnostics::Fault;
use loremesh_proto::story::v1::{OpenRequest, OpenResponse, TurnMemory};
use loremesh_proto::turn::v1::{Origin, PromptSections, Signal, signal};
use loremesh_text::fold;

use super::route::Route;
use super::story::Story;
use super::telling::Telling;
use super::triggers::{Occasion, is_quiet};
use super::{actions, deeds, knowledge, prompt, view};
use crate::script::{Flag, Script};
use crate::words::Found;

/// The most events that the engine fires on one turn.
const LONGEST_CASCADE: usize = 32;

/// Does the story's part before the GM writes. With no script, the state is carried through.
pub fn open(script: Option<&Script>, request: OpenRequest) -> Result<OpenResponse, Fault> {
    let Some(script) = script else {
        let (prompt, view) = (Some(PromptSections::default()), Some(view::empty()));
        return Ok(OpenResponse { state: request.state, prompt, view, ..Default::default() });
    };
    let (party, venue) = (request.party.unwrap_or_default(), request.venue.unwrap_or_default());
    let mut story = Story::load(script, &request.state, &party)?;
    let completed = story.state.completed.len();
    let last_turn = story.begin_turn();
    let unfilled = unfilled_clocks(&story, &last_turn);

    let said = script.phrases.search([request.latest_reply.as_str()]);
    remember_names(&mut story, &said);
    let last_place = std::mem::take(&mut story.state.place_id);
    let ends = (last_place.as_str(), venue.place_id.as_str());
    let route = Route::retrace(&mut story, ends, &request.signals, &last_turn);
    let mut occasion = Occasion {
        turn: request.turn,
        day: venue.clock.map_or(1, |clock| clock.day),
        quiet_replies: quiet_replies(&mut story, request.turn, &route, &last_turn),
        quiet_event_fired: false,
        rests: rests(&request.signals),
        deeds: deeds::witness(&mut story, &request.signals),
        said: &said,
        route,
    };

    let mut telling = Telling::new(party.names.first().map(String::as_str));
    for mark in &last_turn.marked {
        telling.mark(&story, mark);
    }
    cascade(&mut story, &mut occasion, &mut telling);
    occasion.route.here.id.clone_into(&mut story.state.place_id);

    let known = knowledge::choose(&story, &said, &request.messages);
    let turn = prompt::sections(&story, &telling, &unfilled, &known);

    Ok(OpenResponse {
        opening: telling.into_opening(),
        signals: story.completions(completed, Origin::StoryEvent),
        prompt: Some(PromptSections { standing: script.standing.clone(), turn }),
        view: Some(view::of(&story)),
        fired: story.memory.fired.clone(),
        knowledge: known.iter().map(|entry| entry.id.clone()).collect(),
        state: story.save(),
    })
}

/// The search starts again from the top after each event, which may have unlocked an earlier one.
fn cascade<'a>(story: &mut Story<'a>, occasion: &mut Occasion<'a>, telling: &mut Telling<'a>) {
    while story.memory.fired.len() < LONGEST_CASCADE
        && story.ending().is_none()
        && let Some(event) = occasion.next_event(story)
    {
        let fired = actions::fire(story, event, Origin::StoryEvent);
        story.memory.fired.push(event.id.clone());
        occasion.quiet_event_fired |= is_quiet(event);
        for place in &fired.moves {
            occasion.route.follow(story, place);
        }
        telling.event(story, event, fired);
    }
}

fn remember_names(story: &mut Story<'_>, said: &Found) {
    for person in story.script.people.iter().filter(|person| said.has(person.phrase)) {
        if let Err(gap) = story.state.met.binary_search(&person.id) {
            story.state.met.insert(gap, person.id.clone());
        }
    }
}

/// Counts from the last eventful turn, so that a quiet turn leaves the state as it is.
fn quiet_replies(story: &mut Story<'_>, turn: u32, route: &Route<'_>, last: &TurnMemory) -> u32 {
    let replies = turn.saturating_sub(1);
    if route.walked {
        story.state.last_eventful_turn = turn;
    } else if route.moved_in_reply || !last.fired.is_empty() || !last.marked.is_empty() {
        story.state.last_eventful_turn = replies;
    }
    replies.saturating_sub(story.state.last_eventful_turn)
}

fn rests(signals: &[Signal]) -> Vec<String> {
    let names = signals.iter().filter_map(|signal| match &signal.kind {
        Some(signal::Kind::Rested(rest)) => Some([fold(&rest.id), fold(&rest.label)]),
        _ => None,
    });
    names.flatten().collect()
}

/// The clocks that were not full when the GM last got a prompt.
fn unfilled_clocks<'s>(story: &Story<'s>, last_turn: &TurnMemory) -> Vec<&'s Flag> {
    let flags = story.script.flags.iter().map(|flag| &**flag);
    let unfilled = flags.filter(|flag| {
        flag.declared.clock.as_ref().is_some_and(|clock| {
            let before = last_turn.before_marks.get(&flag.declared.id).copied();
            clock.filled(before.unwrap_or(story.value(flag).number())) < clock.segments
        })
    });
    unfilled.collect()
}
