//! The evaluator's calls. Each is a function of a setting and a request.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::turn::v1::{MarketSize, PartyFacts, Signal, signal};
use loremesh_proto::world::v1::{
    AdvanceRequest, AdvanceResponse, ApplyRequest, ApplyResponse, DescribeRequest,
    DescribeResponse, SetClockRequest, SetClockResponse, StartRequest, StartResponse,
};

use crate::action::Action;
use crate::morale::{Morale, MoraleEvent};
use crate::scene::Scene;
use crate::tags::{self, Applied, Closing};
use crate::{Setting, prompt};

const LAST_DAY_BY_HAND: i32 = 9999;

/// Makes a new game's state: day 1, 08:00, at the world's start.
pub fn start<'a>(
    setting: impl Into<Setting<'a>>,
    request: StartRequest,
) -> Result<StartResponse, Fault> {
    let mut scene = Scene::first(setting.into(), market(&request.party), request.seed);
    if !request.scene_map_json.is_empty() {
        scene.save_scene_map(&request.scene_map_json)?;
    }
    Ok(StartResponse { venue: Some(scene.venue()), view: Some(scene.view()), state: scene.store() })
}

/// Answers the commands that change the world or the party's place in it. The opening call also
/// makes the player's move on the scene map, and writes the prompt.
pub fn apply<'a>(
    setting: impl Into<Setting<'a>>,
    request: ApplyRequest,
) -> Result<ApplyResponse, Fault> {
    let mut scene = Scene::load(setting.into(), market(&request.party), &request.state)?;
    let moved_to = request.destination.map(|to| scene.move_on_scene_map(to)).transpose()?;
    // A walk is told as it ended, before the story moves anyone on.
    let journey = scene.journey.take_if(|_| request.opening);
    let told = journey.as_ref().map(|journey| prompt::journey(&scene, journey));
    let walk = journey.as_ref().and_then(|journey| tags::record_of_walk(&scene, journey));
    if request.opening {
        scene.telling_walk = journey.is_some_and(|it| {
            it.overworld_minutes > 0 || it.town_minutes > 0 || it.map_minutes > 0
        });
        scene.meet_those_named_in(&request.latest_reply);
    }

    scene.follow_story_seasons(&request.signals);
    scene.morale = morale_events(&request.signals).fold(scene.morale, Morale::after);

    let mut applied = Applied::default();
    let answers = request.commands.iter().map(|command| applied.answer(&mut scene, command).into());
    let answers = answers.collect();

    match scene.climate().carry_over(scene.weather).filter(|_| applied.days == 0) {
        Some(weather) => scene.weather = weather,
        None => {
            let stream = if request.opening { "opening weather" } else { "arrival weather" };
            scene.roll_weather(&mut Roller::new(request.seed, stream));
        }
    }
    let fight = request.party.as_ref().and_then(|party| party.fight.as_ref());
    Ok(ApplyResponse {
        answers,
        signals: applied.signals,
        venue: Some(scene.venue()),
        prompt: request.opening.then(|| prompt::sections(&scene, told, moved_to.is_some(), fight)),
        walk,
        move_line: moved_to.map(|label| format!("*moves to {label}*")).unwrap_or_default(),
        state: scene.store(),
    })
}

/// Ends a turn or a fight step: charges its time, and answers `time`, `weather` and `morale` commands.
pub fn advance<'a>(
    setting: impl Into<Setting<'a>>,
    request: AdvanceRequest,
) -> Result<AdvanceResponse, Fault> {
    let mut scene = Scene::load(setting.into(), market(&request.party), &request.state)?;
    scene.follow_story_seasons(&request.signals);
    let mut closing = Closing::default();
    let climate = scene.climate();
    let answers = request.commands.iter().map(|command| closing.answer(climate, command).into());
    let answers = answers.collect();

    let rest = || longest_rest(&request.signals);
    // The minutes of a walk and of a fight's rounds are counted apart.
    let is_counted = std::mem::take(&mut scene.telling_walk) || request.fighting;
    let is_free = request.between_turns || (is_counted && request.action.is_empty());
    let is_round = |signal: &&Signal| matches!(signal.kind, Some(signal::Kind::RoundPassed(_)));
    let rounds = request.signals.iter().filter(is_round).count() as u64;
    let asked = || if is_free { Action::None } else { Action::named(&request.action) };
    let action = closing.action.or_else(rest).unwrap_or_else(asked);
    scene.pass(action.minutes() + rounds * Action::CombatRound.minutes());
    for time in closing.times_of_day {
        scene.pass(scene.clock.minutes_until(time));
    }
    let events = morale_events(&request.signals).chain(closing.morale_events);
    scene.morale = events.fold(scene.morale, Morale::after);

    let climate = scene.climate();
    let mut roller = Roller::new(request.seed, "weather");
    let lasting = climate.carry_over(scene.weather);
    scene.weather = match closing.sky {
        Some(sky) => lasting
            .filter(|now| now.sky == sky)
            .unwrap_or_else(|| climate.roll_under(sky, &mut roller)),
        None => {
            let changes = !request.between_turns && roller.die(100) <= action.weather_chance();
            lasting.filter(|_| !changes).unwrap_or_else(|| climate.roll(&mut roller))
        }
    };
    Ok(AdvanceResponse {
        answers,
        venue: Some(scene.venue()),
        view: Some(scene.view()),
        state: scene.store(),
    })
}

/// Sets the clock by hand. Morale stays as it is, and the world takes the step of each new week.
pub fn set_clock<'a>(
    setting: impl Into<Setting<'a>>,
    request: SetClockRequest,
) -> Result<SetClockResponse, Fault> {
    let mut scene = Scene::load(setting.into(), market(&request.party), &request.state)?;
    let season = scene.season();
    if let Some(day) = request.day {
        scene.clock = scene.clock.on_day(day.clamp(1, LAST_DAY_BY_HAND).unsigned_abs());
    }
    if !request.time_of_day.is_empty() {
        let time = tags::choice("time of day", &request.time_of_day);
        scene.clock = scene.clock.at(time.map_err(|why| Fault::new(Code::InvalidArgument, why))?);
    }
    scene.catch_up();
    if scene.season() != season {
        scene.roll_weather(&mut Roller::new(scene.clock.0, "another season"));
    }
    Ok(SetClockResponse { venue: Some(scene.venue()), state: scene.store() })
}

/// Reads a state.
pub fn describe<'a>(
    setting: impl Into<Setting<'a>>,
    request: DescribeRequest,
) -> Result<DescribeResponse, Fault> {
    Ok(DescribeResponse { view: Some(Scene::load(setting.into(), &[], &request.state)?.view()) })
}

pub(crate) fn market(party: &Option<PartyFacts>) -> &[MarketSize] {
    party.as_ref().map_or(&[], |party| &party.market_sizes)
}

fn longest_rest(signals: &[Signal]) -> Option<Action> {
    let rests = signals.iter().filter_map(|signal| match &signal.kind {
        Some(signal::Kind::Rested(rest)) => Some(Action::of_rest(rest)),
        _ => None,
    });
    rests.max_by_key(|rest| rest.minutes())
}

/// The events that need no tag.
fn morale_events(signals: &[Signal]) -> impl Iterator<Item = MoraleEvent> {
    signals.iter().filter_map(|signal| match &signal.kind {
        Some(signal::Kind::QuestDone(_)) => Some(MoraleEvent::QuestCompleted),
        Some(signal::Kind::FightEnded(fight)) => match fight.outcome.as_str() {
            "victory" => Some(MoraleEvent::CombatVictory),
            "defeat" => Some(MoraleEvent::CombatDefeat),
            _ => None,
        },
        _ => None,
    })
}
