//! `loremesh world draw`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use loremesh_cartography::{family, written};
use loremesh_catalog::Authored;
use loremesh_tiles::{Pack, Style};
use loremesh_world_engine::World;
use loremesh_world_engine::site_map::{Look, SiteMap, Size};

use super::{find_place, read_world, write};
use crate::files::Input;

#[derive(clap::Args)]
pub struct Arguments {
    world: PathBuf,
    /// A settlement or a site, by its id or name, in place of the overworld
    #[arg(long, value_name = "ID")]
    place: Option<String>,
    /// A tile pack, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    tiles: Option<PathBuf>,
    /// The look of the place's map, such as cave_ice, in place of the one that its name calls for
    #[arg(long, requires = "place", value_parser = look)]
    look: Option<Look>,
    /// The seed of the game, on which a generated map of a site depends
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
}

pub fn run(Arguments { world, place, tiles, look, seed, out }: Arguments) -> Result<()> {
    let (world, _) = read_world(&world)?;
    let pack = tiles.as_deref().map(read_pack).transpose()?;
    let loaded = World::load(&world.content)?;
    let snapshot = loaded.snapshot();
    let style = Style { family: family(&snapshot.kit), pack: pack.as_ref() };
    let Some(place) = place else {
        return write(&written::overworld(&world.name, snapshot)?.draw(style).png()?, Some(&out));
    };
    let place = find_place(snapshot, &place)?;
    let own_map = loaded.site_map(&place.id, seed);
    let picture = match (own_map, look, snapshot.towns.get(&place.id)) {
        (Some(map), None, _) => written::site(&map)?.draw(style),
        (Some(by_hand), Some(look), _) if by_hand.areas.is_empty() => {
            written::site(&SiteMap { look, ..by_hand })?.draw(style)
        }
        (_, Some(look), _) => {
            written::site(&SiteMap::generate(seed, &place.name, look, Size::default()))?.draw(style)
        }
        (None, None, Some(town)) => written::town(place, town)?.draw(style),
        (None, None, None) => bail!(
            "{:?} is not a settlement and has no map; --look draws the map that a GM could open there",
            place.name
        ),
    };
    write(&picture.png()?, Some(&out))
}

fn look(text: &str) -> Result<Look, String> {
    let looks: Vec<_> = Look::ALL.iter().map(Look::to_string).collect();
    text.parse().map_err(|_| format!("the looks are {}", looks.join(", ")))
}

fn read_pack(path: &Path) -> Result<Pack> {
    let file = Input::read(path)?;
    let inspection = file.inspect(None, None);
    match file.accept_with_warnings(inspection.checked)? {
        Authored::TilePack(pack) => Ok(pack),
        _ => bail!("{} is a {}, not a tile pack", path.display(), inspection.kind),
    }
}
