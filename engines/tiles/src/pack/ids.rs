//! The ids that a pack may give tiles for.

use strum::VariantArray;

use crate::Terrain;

/// The parts of a roof, row by row.
pub(crate) const ROOF_PARTS: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];

const THINGS: &str = "marker0 marker1 marker2 marker3 ruin party town_ground street square wall \
    wall_window wall_door stall well tree folk";
const INDOORS: &str = "floor wall door bed table chair counter shelf hearth crate barrel altar \
    bench workbench furnace desk bookshelf rack rug plant lamp longtable bed_double bed_bunk";
const IMAGE_THINGS: &str = "house hall site bridge hedge edge_water edge_road edge_street \
    edge_square edge_dn_liquid dn_floor dn_wall dn_liquid dn_wall_face dn_wall_top dn_door_wall";
const SEASONS: [&str; 4] = ["spring", "summer", "autumn", "winter"];

fn looks() -> impl Iterator<Item = String> {
    Terrain::VARIANTS.iter().map(|look| look.id().to_owned())
}

/// The tiles of a drawn pack.
pub(crate) fn drawn() -> Vec<String> {
    let roofs = ["roof", "hall"].map(|roof| ROOF_PARTS.map(|part| format!("{roof}_{part}")));
    looks()
        .chain(THINGS.split(' ').map(str::to_owned))
        .chain(roofs.into_iter().flatten())
        .chain(INDOORS.split(' ').map(|thing| format!("in_{thing}")))
        .collect()
}

/// The tiles of an image pack.
pub(crate) fn image() -> Vec<String> {
    let fringes = || looks().map(|look| format!("fringe_{look}"));
    let seasonal = looks().chain(fringes()).chain(["town_ground", "tree"].map(str::to_owned));
    (drawn().into_iter().chain(fringes()))
        .chain(IMAGE_THINGS.split(' ').map(str::to_owned))
        .chain((0..8).flat_map(|n| [format!("town_prop{n}"), format!("dn_prop{n}")]))
        .chain(seasonal.flat_map(|id| SEASONS.map(|season| format!("{id}@{season}"))))
        .collect()
}
