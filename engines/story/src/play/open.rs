//! Begins a turn: settles what time and fights have brought, delivers the GM's marks, runs the
//! cascade and writes the prompt.

use loremesh_diagnostics::Fault;
use loremesh_proto::story::v1::{OpenRequest, OpenResponse, TurnMemory};
use loremesh_proto::turn::v1::{Origin, PromptSections, Signal, signal};
use loremesh_text::fold;

use super::prompt::Briefing;
use super::route::Route;
use super::story::{Story, decode, encode};
use super::telling::Telling;
use super::triggers::{LONGEST_CASCADE, Occasion, is_quiet};
use super::{actions, deeds, exposures, fights, ground, knowledge, prompt, view};
use crate::format::Clock;
use crate::script::{Event, Flag, Script};
use crate::words::Found;

/// Does the story's part before the GM writes.
pub fn open(script: &Script, mut request: OpenRequest) -> Result<OpenResponse, Fault> {
    if script.is_written {
        return play(script, request, |_, _, _| ());
    }
    // With no script the state is carried through, for the day that there is one again.
    let mut state = std::mem::take(&mut request.state);
    let mut stored = decode(&state)?;
    if let Some(turn) = &mut stored.turn
        && (turn.session_ended || !turn.guidance.is_empty())
    {
        request.state = state;
        (turn.guidance, turn.session_ended) = Default::default();
        state = encode(&stored);
    }
    Ok(OpenResponse { state, ..play(script, request, |_, _, _| ())? })
}

/// `probe` is shown each event that is about to fire, and then `None`.
pub(super) fn play(
    script: &Script,
    request: OpenRequest,
    probe: impl FnMut(&Story<'_>, &Occasion<'_>, Option<&Event>),
) -> Result<OpenResponse, Fault> {
    let (signals, venue) = (&request.signals, request.venue.unwrap_or_default());
    let party = request.party.unwrap_or_default();
    let player = party.names.first().cloned();
    let mut story = Story::load(script, &request.state, party)?;
    let last_turn = story.begin_turn();
    let unfilled = unfilled_clocks(&story, &last_turn);

    let same_session = !last_turn.session_ended;
    let said = script.phrases.search(same_session.then_some(request.latest_reply.as_str()));
    remember_names(&mut story, &said);
    let last_place = std::mem::take(&mut story.state.place_id);
    let ends = (last_place.as_str(), venue.place_id.as_str());
    let route = Route::retrace(&mut story, ends, signals, &last_turn);
    let mut occasion = Occasion {
        turn: request.turn,
        day: venue.clock.map_or(1, |clock| clock.day),
        quiet_replies: quiet_replies(&mut story, request.turn, &route, &last_turn, signals),
        quiet_event_fired: false,
        rests: if same_session { rests(signals) } else { Vec::new() },
        deeds: deeds::witness(&mut story, signals),
        fights: fights::ended(signals).collect(),
        broken: fights::broken_in(signals).collect(),
        said: &said,
        route,
    };

    let mut telling = Telling::new(player.as_deref());
    if story.ending().is_none() {
        fights::spend(&mut story, signals).iter().for_each(|spend| spend.tell(&mut telling));
        if let Some(clock) = venue.clock {
            exposures::endure(&mut story, &occasion.route.here, clock, &mut telling);
        }
        ground::survey(&mut story, &occasion.route.here, signals, &mut telling);
        fights::recall(&story, signals, &mut telling);
    }
    for mark in &last_turn.marked {
        telling.mark(&story, mark);
    }
    cascade(&mut story, &mut occasion, &mut telling, probe);
    occasion.route.here.id.clone_into(&mut story.state.place_id);

    let asked = script.phrases.search(request.messages.iter().map(String::as_str));
    let in_scene = |phrase| said.has(phrase) || asked.has(phrase);
    let knowledge = &knowledge::choose(&story, in_scene);
    let filled = &filled_clocks(&story, &unfilled);
    let briefing = Briefing { guidance: &last_turn.guidance, filled, knowledge, in_scene };
    let turn = prompt::sections(&story, &telling, briefing);
    let happenings = telling.happenings.iter().copied();
    let happenings = happenings.chain(filled.iter().map(|clock| clock.full.as_str()));

    Ok(OpenResponse {
        happenings: happenings.chain(telling.epilogue).map(str::to_owned).collect(),
        opening: telling.into_opening(),
        signals: story.signals(Origin::StoryEvent),
        prompt: Some(PromptSections { standing: script.standing.clone(), turn }),
        view: Some(view::of(&story)),
        facts: Some(view::facts(&story, request.story.as_ref())),
        fired: story.memory.fired.clone(),
        knowledge: knowledge.iter().map(|entry| entry.id.clone()).collect(),
        state: story.save(),
    })
}

/// The search starts again from the top after each event, which may have unlocked an earlier one.
fn cascade<'a>(
    story: &mut Story<'a>,
    occasion: &mut Occasion<'a>,
    telling: &mut Telling<'a>,
    mut probe: impl FnMut(&Story<'_>, &Occasion<'_>, Option<&Event>),
) {
    while story.memory.fired.len() < LONGEST_CASCADE
        && story.ending().is_none()
        && let Some(event) = occasion.next_event(story)
    {
        probe(story, occasion, Some(event));
        let fired = actions::fire(story, event, Origin::StoryEvent);
        story.memory.fired.push(event.id.clone());
        occasion.quiet_event_fired |= is_quiet(event);
        for place in &fired.moves {
            occasion.route.follow(story, place);
        }
        telling.event(story, event, fired);
    }
    probe(story, occasion, None);
}

fn remember_names(story: &mut Story<'_>, said: &Found) {
    for person in story.script.people.iter().filter(|person| said.has(person.phrase)) {
        if let Err(gap) = story.state.met.binary_search(&person.id) {
            story.state.met.insert(gap, person.id.clone());
        }
    }
}

/// Counts from the last eventful turn, so that a quiet turn leaves the state as it is.
fn quiet_replies(
    story: &mut Story<'_>,
    turn: u32,
    route: &Route<'_>,
    last: &TurnMemory,
    signals: &[Signal],
) -> u32 {
    let fought = story.party.fight.is_some() || fights::ended(signals).next().is_some();
    let told = !last.fired.is_empty() || !last.marked.is_empty();
    let replies = turn.saturating_sub(1);
    if route.walked {
        story.state.last_eventful_turn = turn;
    } else if route.moved_in_reply || fought || told {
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
    let flags = story.script.tables.clocks.iter().map(|flag| &**flag);
    let unfilled = flags.filter(|flag| {
        flag.declared.clock.as_ref().is_some_and(|clock| {
            let before = last_turn.before_marks.get(&flag.declared.id).copied();
            clock.filled(before.unwrap_or(story.value(flag).number())) < clock.segments
        })
    });
    unfilled.collect()
}

/// Those of them that are full now.
fn filled_clocks<'s>(story: &Story<'s>, unfilled: &[&'s Flag]) -> Vec<&'s Clock> {
    let filled = unfilled.iter().filter_map(|flag| {
        let clock = flag.declared.clock.as_ref()?;
        (clock.filled(story.value(flag).number()) == clock.segments).then_some(clock)
    });
    filled.collect()
}
