//! Maps.

use std::collections::BTreeSet;

use super::image_packs::{LEFT, RIGHT, image_pack};
use super::{check, drawn_pack};
use crate::colour::Colour;
use crate::*;

const FANTASY: Style = Style { family: Some(Family::Fantasy), pack: None };

/// Sea in the west and grass in the east.
fn coast() -> Overworld {
    let ground = Grid::from_fn(12, 6, |x, _| if x < 4 { Terrain::Sea } else { Terrain::Grass });
    Overworld {
        title: String::new(),
        ground,
        links: vec![],
        landmarks: vec![],
        regions: vec![],
        party: None,
    }
}

fn village(text: &str, at: Cell) -> Landmark {
    Landmark { name: Name { text: text.into(), at }, mark: Mark::Settlement(1) }
}

fn cellar(look: &str) -> Site {
    let ground = cells((6, 5), "#######....##.~..##....#######", |cell| cell).unwrap();
    Site { title: String::new(), look: look.into(), ground, props: vec![], names: vec![] }
}

fn in_cell(picture: &Picture, x: i32, y: i32) -> Colour {
    picture.0.get(x * 32 + 16, y * 32 + 16).unwrap()
}

/// The cells in which two pictures differ.
fn changes(one: &Picture, other: &Picture) -> BTreeSet<(i32, i32)> {
    let changed = one.0.cells().filter(|&(x, y, colour)| other.0.get(x, y) != Some(colour));
    changed.map(|(x, y, _)| (x / 32, y / 32)).collect()
}

#[test]
fn a_pack_replaces_the_art_and_what_it_leaves_out_is_plain() {
    let pack = check(&drawn_pack()).value.unwrap();
    let (own, plain) = (coast().draw(FANTASY), coast().draw(Style::default()));
    let packed = coast().draw(Style { pack: Some(&pack), ..FANTASY });
    assert_eq!(in_cell(&packed, 8, 3), Colour::rgb(0xff00ff));
    assert!(changes(&packed, &plain).iter().all(|(x, _)| *x >= 3));
    assert!(changes(&own, &plain).iter().any(|(x, _)| *x < 3));
}

#[test]
fn an_image_pack_is_cut_from_its_sheet() {
    let pack = check(&image_pack()).value.unwrap();
    let style = Style { pack: Some(&pack), ..FANTASY };
    assert_eq!(in_cell(&coast().draw(style), 8, 3), RIGHT);
    let lit = Site { props: vec![(3, (1, 1))], ..cellar("dungeon_crypt") };
    assert_eq!(in_cell(&lit.draw(style), 3, 2), LEFT);
}

#[test]
fn a_coast_does_not_follow_the_grid() {
    let picture = coast().draw(Style::default());
    let grass = in_cell(&picture, 8, 3);
    let shore = |y| (0..).find(|x| picture.0.get(*x, y) == Some(grass));
    assert!((0..192).map(shore).collect::<BTreeSet<_>>().len() > 3);
}

#[test]
fn a_road_goes_round_a_lake() {
    let mut world = coast();
    world.ground =
        Grid::from_fn(9, 7, |x, y| if x == 4 && y < 5 { Terrain::Lake } else { Terrain::Grass });
    let before = world.draw(Style::default());
    world.links = vec![Link { from: (1, 3), to: (7, 3), way: Way::Road }];
    let road = changes(&before, &world.draw(Style::default()));
    assert!(road.contains(&(4, 5)) && !road.contains(&(4, 3)), "{road:?}");
}

#[test]
fn a_name_in_any_script_is_written_and_the_same_each_time() {
    let named =
        |text| Overworld { landmarks: vec![village(text, (8, 2))], ..coast() }.draw(FANTASY);
    let pictures = ["", "?", "Zoë", "Ярослав", "Δελφοί", "葵"].map(named);
    for (nth, picture) in pictures.iter().enumerate() {
        assert!(pictures[..nth].iter().all(|earlier| earlier != picture), "{nth}");
    }
    assert!(named("Zoë") == pictures[2]);
}

#[test]
fn each_look_of_a_site_has_its_own_art_and_all_eight_props() {
    let looks = "cave_rock cave_ice cave_crystal cave_lava dungeon_crypt dungeon_sewer \
        dungeon_temple station_corridor station_lab station_engine station_hydro";
    let mut floors = BTreeSet::new();
    for look in looks.split(' ') {
        assert!(floors.insert(in_cell(&cellar(look).draw(FANTASY), 3, 2)), "{look}");
        let art = art::site(look);
        assert!((0..8).all(|kind| !art.shapes(&format!("dn_prop{kind}")).is_empty()), "{look}");
    }
}

#[test]
fn a_building_covers_its_lot_in_every_style() {
    let ground = Grid::from_fn(8, 7, |_, _| '.');
    let empty =
        Town { title: String::new(), ground, buildings: vec![], stalls: vec![], props: vec![] };
    let house = Building {
        corner: (2, 1),
        width: 3,
        height: 4,
        door: (3, 5),
        is_hall: false,
        name: None,
        trade: None,
    };
    let built = Town { buildings: vec![house], ..empty.clone() };
    for family in [None, Some(Family::Wuxia), Some(Family::Scifi)] {
        let style = Style { family, pack: None };
        let (before, after) = (empty.draw(style), built.draw(style));
        let covered = |(x, y)| in_cell(&before, 2 + x, 1 + y) != in_cell(&after, 2 + x, 1 + y);
        assert!(grid::area(3, 4).all(covered), "{family:?}");
    }
}

#[test]
fn what_lies_off_the_map_is_left_out_and_too_large_a_map_is_refused() {
    let far = (255, 255);
    let links = vec![Link { from: far, to: (255, 200), way: Way::Road }];
    let world = Overworld { links, landmarks: vec![village("", far)], party: Some(far), ..coast() };
    assert!(world.draw(FANTASY) == coast().draw(FANTASY));
    assert!(cells((257, 1), "", |cell| cell).is_err() && cells((0, 0), "", |cell| cell).is_err());
}
