//! The evaluator's calls. Each is a function of a world and a request.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::turn::v1::{MarketSize, PartyFacts, Signal, signal};
use loremesh_proto::world::v1::{
    AdvanceRequest, AdvanceResponse, ApplyRequest, ApplyResponse, DescribeRequest,
    DescribeResponse, SetClockRequest, SetClockResponse, StartRequest, StartResponse,
};

use crate::action::Action;
use crate::scene::Scene;
use crate::tags::{self, Applied, Closing};
use crate::{World, prompt};

const LAST_DAY_BY_HAND: i32 = 9999;

/// Makes a new game's state: day 1, 08:00, at the world's start.
pub fn start(world: Option<&World>, request: StartRequest) -> Result<StartResponse, Fault> {
    let mut roller = Roller::new(request.seed, "first weather");
    let scene = Scene::first(world, market(&request.party), &mut roller);
    Ok(StartResponse { venue: Some(scene.venue()), view: Some(scene.view()), state: scene.store() })
}

/// Answers `place` and `world` commands. The opening call also writes the prompt.
pub fn apply(world: Option<&World>, request: ApplyRequest) -> Result<ApplyResponse, Fault> {
    let mut scene = Scene::load(world, market(&request.party), &request.state)?;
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
    Ok(ApplyResponse {
        answers,
        signals: applied.signals,
        venue: Some(scene.venue()),
        prompt: request.opening.then(|| prompt::sections(&scene)),
        state: scene.store(),
    })
}

/// Ends a turn: charges its time, and answers `time`, `weather` and `morale` commands.
pub fn advance(world: Option<&World>, request: AdvanceRequest) -> Result<AdvanceResponse, Fault> {
    let mut scene = Scene::load(world, market(&request.party), &request.state)?;
    let mut closing = Closing::default();
    let biome = scene.climate().biome;
    let answers = request.commands.iter().map(|command| closing.answer(biome, command).into());
    let answers = answers.collect();

    let rest = || longest_rest(&request.signals);
    let action = closing.action.or_else(rest).unwrap_or_else(|| Action::named(&request.action));
    scene.pass(action.minutes());
    for time in closing.times_of_day {
        scene.pass(scene.clock.minutes_until(time));
    }
    for event in closing.morale_events {
        scene.morale = scene.morale.after(event);
    }

    let climate = scene.climate();
    let mut roller = Roller::new(request.seed, "weather");
    let lasting = climate.carry_over(scene.weather);
    scene.weather = match closing.sky {
        Some(sky) => lasting
            .filter(|now| now.sky == sky)
            .unwrap_or_else(|| climate.roll_under(sky, &mut roller)),
        None => {
            let changes = roller.die(100) <= action.weather_chance();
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

/// Sets the clock by hand. No time passes, so morale stays as it is.
pub fn set_clock(
    world: Option<&World>,
    request: SetClockRequest,
) -> Result<SetClockResponse, Fault> {
    let mut scene = Scene::load(world, market(&request.party), &request.state)?;
    let season = scene.clock.season();
    if let Some(day) = request.day {
        scene.clock = scene.clock.on_day(day.clamp(1, LAST_DAY_BY_HAND).unsigned_abs());
    }
    if !request.time_of_day.is_empty() {
        let time = tags::choice("time of day", &request.time_of_day);
        scene.clock = scene.clock.at(time.map_err(|why| Fault::new(Code::InvalidArgument, why))?);
    }
    if scene.clock.season() != season {
        scene.roll_weather(&mut Roller::new(scene.clock.0, "another season"));
    }
    Ok(SetClockResponse { venue: Some(scene.venue()), state: scene.store() })
}

/// Reads a state.
pub fn describe(
    world: Option<&World>,
    request: DescribeRequest,
) -> Result<DescribeResponse, Fault> {
    Ok(DescribeResponse { view: Some(Scene::load(world, &[], &request.state)?.view()) })
}

fn market(party: &Option<PartyFacts>) -> &[MarketSize] {
    party.as_ref().map_or(&[], |party| &party.market_sizes)
}

fn longest_rest(signals: &[Signal]) -> Option<Action> {
    let rests = signals.iter().filter_map(|signal| match &signal.kind {
        Some(signal::Kind::Rested(rest)) => Some(Action::of_rest(rest)),
        _ => None,
    });
    rests.max_by_key(|rest| rest.minutes())
}
