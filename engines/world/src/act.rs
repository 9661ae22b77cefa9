//! What a client asks of the world between turns.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::{ActRequest, ActResponse};

use crate::Setting;
use crate::evaluate::market;
use crate::scene::Scene;

const IDLE_SECONDS_A_MINUTE: u32 = 5;

/// Walks, idles or changes the map. A refusal has changed nothing.
pub fn act<'a>(setting: impl Into<Setting<'a>>, request: ActRequest) -> Result<ActResponse, Fault> {
    let mut scene = Scene::load(setting.into(), market(&request.party), &request.state)?;
    let mut roller = Roller::new(request.seed, "act");
    let (mut signals, mut trip) = (request.signals, None);
    match request.act {
        Some(Act::Walk(goal)) => trip = Some(scene.walk(&goal, &mut signals, &mut roller)?),
        Some(Act::EnterMap(true)) => scene.go_down()?,
        Some(Act::EnterMap(false)) => scene.climb_out()?,
        Some(Act::IdleSeconds(seconds)) => idle(&mut scene, seconds)?,
        Some(Act::SaveSceneMapJson(json)) => scene.save_scene_map(&json)?,
        Some(Act::GenerateSceneMap(order)) => scene.generate_scene_map(&order, &mut roller)?,
        Some(Act::SwitchSceneMap(id)) => scene.switch_scene_map(&id)?,
        None => return Err(Fault::new(Code::InvalidArgument, "the request names no act")),
    }
    scene.settle_weather(&mut roller);
    Ok(ActResponse { venue: Some(scene.venue()), signals, trip, state: scene.store() })
}

/// The clock runs only on the overworld, so not while a map is open.
fn idle(scene: &mut Scene, seconds: u32) -> Result<(), Fault> {
    scene.require_world()?;
    if scene.map.is_none() {
        let seconds = scene.idle_seconds.saturating_add(seconds);
        scene.idle_seconds = seconds % IDLE_SECONDS_A_MINUTE;
        scene.pass((seconds / IDLE_SECONDS_A_MINUTE).into());
    }
    Ok(())
}
