//! Times the world engine, in process: `cargo bench --bench world`.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use loremesh_proto::turn::v1::{Command, Origin};
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::*;
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::file::kit::Scale;
use loremesh_world_engine::site_map::{Look, SiteMap, Size};
use loremesh_world_engine::{self as engine, CheckedKit, NewWorld, World};

const WORLDS: u32 = if cfg!(debug_assertions) { 1 } else { 9 };
const RUNS: u32 = if cfg!(debug_assertions) { 21 } else { 5001 };

fn main() -> Result<()> {
    let generating = median(WORLDS, |seed| generate(Scale::World, seed))?;
    println!("generating a world-scale world with its towns: {:.0} ms", generating / 1e3);
    let content = generate(Scale::World, 1)?;
    println!("loading it: {:.1} ms", median(WORLDS, |_| Ok(World::load(&content)?))? / 1e3);

    let largest = World::load(&content)?;
    let game = Game::start(&largest)?;
    let places = game.show(Subject::Overworld)?.overworld.unwrap_or_default().places;
    let settlements = places.iter().filter(|place| !place.size.is_empty()).count();
    let farthest = places.iter().max_by_key(|place| place.minutes).context("no places")?;
    let trip = median(RUNS, |_| game.walk(goal::Kind::PlaceId(farthest.id.clone())))?;
    println!("the longest trip, among {settlements} settlements: {trip:.1} µs");

    let capital = places.iter().max_by_key(|place| place.rank).context("no places")?;
    let game = game.turn(&[Command::new("place", Origin::Gm).with("name", &capital.name)])?;
    let town = game.show(Subject::Town)?.town.unwrap_or_default();
    let stop = town.stops.iter().max_by_key(|stop| stop.minutes).context("no buildings")?;
    let walk = median(RUNS, |_| game.walk(goal::Kind::BuildingId(stop.id.clone())))?;
    println!(
        "the longest walk from the square of a {}x{} town: {walk:.1} µs",
        town.width, town.height
    );

    let year = [Command::new("world", Origin::Gm).with("days", 360)];
    println!("a turn in which a year passes: {:.0} µs", median(RUNS, |_| game.turn(&year))?);
    let map = |seed: u32| Ok(SiteMap::generate(seed.into(), "Deep", Look::CaveRock, Size::Medium));
    println!("laying out a cave: {:.0} µs", median(RUNS, map)?);

    let smallest = World::load(&generate(Scale::Site, 1)?)?;
    for (when, before) in [("on the first day", &[][..]), ("after a year", &year)] {
        let (small, large) =
            (Game::start(&smallest)?.turn(before)?, Game::start(&largest)?.turn(before)?);
        let (small, large) =
            (median(RUNS, |_| small.turn(&[]))?, median(RUNS, |_| large.turn(&[]))?);
        println!(
            "the world's part of a turn {when}: {small:.1} µs in the smallest world, {large:.1} µs in the largest ({:.2} times)",
            large / small,
        );
    }
    Ok(())
}

fn generate(scale: Scale, seed: u32) -> Result<Vec<u8>> {
    let kit = CheckedKit::starter("high_fantasy")?.at_scale(scale);
    let new = NewWorld { name: "", kit, seed, grounding: Grounding::Expand, brief: None };
    Ok(new.generate().value.context("the world was refused")?.content)
}

/// In microseconds. `run` is given the number of the run.
fn median<T>(runs: u32, run: impl Fn(u32) -> Result<T>) -> Result<f64> {
    let time = |nth| {
        let started = Instant::now();
        black_box(run(nth)?);
        Ok(started.elapsed())
    };
    let mut times = (0..runs).map(time).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    Ok(times.get(times.len() / 2).context("no runs")?.as_secs_f64() * 1e6)
}

/// A game at one moment. Each call reads and writes its state, as the service's calls do.
struct Game<'w> {
    world: Option<&'w World>,
    state: Vec<u8>,
}

impl<'w> Game<'w> {
    fn start(world: &'w World) -> Result<Self> {
        let state = engine::start(Some(world), StartRequest::default())?.state;
        Ok(Self { world: Some(world), state })
    }

    fn show(&self, subject: Subject) -> Result<ShowResponse> {
        let (state, subject) = (self.state.clone(), subject.into());
        Ok(engine::show(self.world, ShowRequest { state, subject, ..Default::default() })?)
    }

    fn walk(&self, to: goal::Kind) -> Result<ActResponse> {
        let (state, act) = (self.state.clone(), Some(Act::Walk(Goal { kind: Some(to) })));
        Ok(engine::act(self.world, ActRequest { state, act, ..Default::default() })?)
    }

    fn turn(&self, tags: &[Command]) -> Result<Self> {
        let opening =
            ApplyRequest { state: self.state.clone(), opening: true, ..Default::default() };
        let mut state = engine::apply(self.world, opening)?.state;
        if !tags.is_empty() {
            let reply = ApplyRequest { state, commands: tags.to_vec(), ..Default::default() };
            state = engine::apply(self.world, reply)?.state;
        }
        let state =
            engine::advance(self.world, AdvanceRequest { state, ..Default::default() })?.state;
        Ok(Self { state, ..*self })
    }
}
