//! What clients draw, each with what may be picked, so that none needs the game's rules.

mod map;
mod overworld;
mod town;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::world::v1::{PersonView, ShowRequest, ShowResponse, Subject};

use crate::Setting;
use crate::file::snapshot::Person;
use crate::scene::Scene;

/// Reads a map, or plans a walk.
pub fn show<'a>(
    setting: impl Into<Setting<'a>>,
    request: ShowRequest,
) -> Result<ShowResponse, Fault> {
    let scene = Scene::load(setting.into(), &[], &request.state)?;
    let mut shown = ShowResponse { season: scene.season().to_string(), ..ShowResponse::default() };
    match request.subject() {
        Subject::Overworld => shown.overworld = Some(overworld::view(&scene, request.gm_view)?),
        Subject::Town => shown.town = Some(town::view(&scene)?),
        Subject::Map => shown.map = Some(map::view(&scene, request.gm_view)?),
        Subject::SceneMaps => shown.scene_maps = scene.scene_map_views(request.gm_view),
        Subject::Trip => shown.trip = Some(scene.plan(&request.goal.unwrap_or_default())?.trip),
        Subject::Unspecified => {
            return Err(Fault::new(Code::InvalidArgument, "the request names no subject"));
        }
    }
    Ok(shown)
}

fn person(person: &Person) -> PersonView {
    let name = if person.named { person.name.clone() } else { String::new() };
    PersonView { id: person.id.clone(), name, role: person.role.clone() }
}
