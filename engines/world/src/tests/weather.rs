//! Weather is always possible where it is, and changes as often as the turn's action says.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use strum::VariantNames;

use super::table::{Table, refusals};
use super::vale;
use crate::weather::{Biome, Sky};

/// A place of each biome, its temperatures before any shift, and types that it never has.
const PLACES: [(&str, RangeInclusive<i32>, &str); 8] = [
    ("Glacier Camp", -30..=5, "rain heavy_rain storm sandstorm heat_wave"),
    ("Red Dunes", 15..=50, "rain heavy_rain storm snow blizzard hail fog"),
    ("High Peak", -10..=18, "sandstorm heat_wave"),
    ("Gull Harbour", 10..=30, "sandstorm blizzard"),
    ("Deep Jungle", 22..=38, "snow blizzard sandstorm"),
    (
        "Old Mines",
        12..=18,
        "cloudy overcast rain heavy_rain storm snow blizzard fog wind hail sandstorm heat_wave",
    ),
    ("Inner City", 8..=32, "sandstorm blizzard"),
    ("Hay Farm", 5..=28, "sandstorm blizzard"),
];

fn at(place: &str, seed: u64) -> Table<'static> {
    let mut table = Table::with(None, seed, &[]);
    table.turn("none", &[&format!("place name={place}")]);
    table
}

fn forced(table: &mut Table, sky: &str) -> String {
    table.turn("rest_long", &[&format!("weather type={sky}")]);
    table.weather().r#type
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn weather_is_always_possible_in_its_biome_and_season(
        seed: u64,
        turns in prop::collection::vec(
            (select(&PLACES[..]), prop::option::of(select(Sky::VARIANTS)), 0..3u32, prop::option::of(1..400i32)),
            1..12,
        ),
    ) {
        let mut table = Table::with(None, seed, &[]);
        for ((place, base, never), sky, days, day_by_hand) in turns {
            let mut tags = vec![format!("place name={place}"), format!("world days={}", days * 45)];
            tags.extend(sky.map(|sky| format!("weather type={sky}")));
            table.turn("rest_long", &tags.iter().map(String::as_str).collect::<Vec<_>>());
            table.set_clock(day_by_hand, "").unwrap();

            let weather = table.weather();
            prop_assert!(!never.split(' ').any(|sky| sky == weather.r#type), "{place}: {weather:?}");
            let shift = match table.view().season.as_str() { "summer" => 5, "autumn" => -3, "winter" => -10, _ => 0 };
            let possible = base.start() + shift - 10..=base.end() + shift + 8;
            prop_assert!(possible.contains(&weather.temperature), "{place}: {weather:?}");
            let suited = match weather.r#type.as_str() {
                "blizzard" => weather.wind == "gale" && weather.visibility == "poor",
                "fog" => weather.wind == "calm" && weather.visibility == "poor",
                // Snow forced on a warm place falls in the coldest air that the place has.
                "snow" => weather.temperature <= (base.start() + shift - 8).max(2),
                _ => true,
            };
            prop_assert!(suited, "{weather:?}");
        }
    }

    #[test]
    fn the_same_seed_gives_the_same_state(seed: u64) {
        prop_assert_eq!(at("Gull Harbour", seed).state, at("Gull Harbour", seed).state);
    }
}

#[test]
fn weather_changes_at_the_rate_of_the_turns_action() {
    const TURNS: usize = 3000;
    let rates = [
        ("rest_long", 60.0),
        ("travel", 35.0),
        ("explore", 20.0),
        ("rest_short", 15.0),
        ("shop", 8.0),
    ];
    for (action, rate) in rates {
        let mut table = at("High Peak", 1);
        let morning = table.state.clone();
        let before = table.weather();
        let changes = (0..TURNS).filter(|_| {
            table.state.clone_from(&morning);
            table.turn(action, &[]);
            table.weather() != before
        });
        let found = 100.0 * changes.count() as f64 / TURNS as f64;
        assert!((found - rate).abs() < 2.5, "{action}: {found}");
    }
}

#[test]
fn the_season_leans_the_weather() {
    let share = |day, sky: &str| {
        let rolls = (0..600).filter(|seed| {
            let mut table = Table::with(None, *seed, &[]);
            table.set_clock(Some(day), "").unwrap();
            table.turn("", &["world days=1"]);
            table.weather().r#type == sky
        });
        rolls.count()
    };
    assert_eq!(share(100, "snow"), 0);
    assert!(share(300, "snow") > 30);
    assert!(share(100, "clear") > share(200, "clear"));
}

#[test]
fn a_forced_type_becomes_the_nearest_that_the_biome_has() {
    let mut desert = at("Desert Post", 1);
    let became = ["blizzard", "stormy", "rain", "Heat-Wave"].map(|sky| forced(&mut desert, sky));
    assert_eq!(became, ["sandstorm", "sandstorm", "clear", "heat_wave"]);
    assert_eq!(forced(&mut at("The Crypt", 1), "storm"), "clear");
    assert_eq!(forced(&mut at("Arctic Post", 1), "rainy"), "snow");
    assert_eq!(refusals(&desert.turn("", &["weather type=frogs", "weather"])), ["unreadable"; 2]);
}

#[test]
fn a_biome_is_told_by_whole_words_in_a_fixed_order() {
    assert_eq!(Biome::told_by("Ice Caves of the Coast"), Some(Biome::Arctic));
    assert_eq!(Biome::told_by("the BEACHES"), Some(Biome::Coastal));
    assert_eq!(Biome::told_by("Deserted Spice Office"), None);
}

#[test]
fn in_a_world_the_ground_decides_when_the_name_does_not() {
    let world = vale::world();
    let mut table = Table::new(Some(&world));
    let places =
        [("Aldby", "rain"), ("Wolf Caves", "clear"), ("Norrend", "snow"), ("A Lone Hut", "snow")];
    for (place, sky) in places {
        table.turn("", &[&format!("place name={place}")]);
        assert_eq!(forced(&mut table, "rain"), sky, "{place}");
    }
}

#[test]
fn generated_fields_have_the_biome_of_the_wild_ground_round_them() {
    let biome = |generator: u32| {
        let world = super::shire::changed(|it| {
            it["generatorVersion"] = generator.into();
            it["kit"]["terrain"][0]["label"] = "Farmland".into();
        });
        world.place("p1").unwrap().biome().to_string()
    };
    assert_eq!([biome(crate::generate::GENERATOR_VERSION), biome(2)], ["arctic", "temperate"]);
}
