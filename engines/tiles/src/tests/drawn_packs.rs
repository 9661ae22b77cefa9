//! Version 1 packs, and what both versions share.

use serde_json::{Value, json};

use super::{check, drawn_pack, errors, flat};

#[test]
fn a_sound_pack_has_no_problem() {
    let checked = check(&drawn_pack());
    assert_eq!(checked.problems, []);
    let pack = checked.value.unwrap();
    assert_eq!((&*pack.id, &*pack.family, pack.version), ("fen/reeds-2", "fantasy", 3));
}

#[test]
fn an_unknown_tile_is_dropped_unread_with_a_note() {
    let mut file = drawn_pack();
    file["tiles"]["forrest"] = json!("not even a list");
    file["tiles"]["bridge"] = json!([flat("0")]);
    let checked = check(&file);
    let notes: Vec<_> = checked.problems.iter().map(|problem| &*problem.message).collect();
    assert_eq!(
        notes,
        [
            "there is no tile \"forrest\", so it is dropped; did you mean \"forest\"?",
            "only an image pack can hold the tile \"bridge\", so it is dropped",
        ]
    );
    let kept: Value = serde_json::from_slice(&checked.value.unwrap().content).unwrap();
    assert_eq!(kept, drawn_pack());
}

#[test]
fn every_fault_is_reported_at_once() {
    let mut file = drawn_pack();
    file.as_object_mut().unwrap().remove("name");
    file["id"] = json!("Reeds");
    file["version"] = json!(0);
    file["palette"][1] = json!("#+12345");
    file["tiles"]["grass"][0].as_array_mut().unwrap().pop();
    file["tiles"]["party"][0][2] = json!("0000000000000002");
    file["tiles"]["party"][0][3] = json!("0");
    file["tiles"]["sea"] = json!([]);
    file["tiles"]["snow"] = json!(vec![flat("1"); 9]);
    file["tiles"]["tree"] = json!(7);
    let tiles = ["grass.0", "party.0.2", "party.0.3", "sea", "snow", "tree"];
    let mut expected = ["id", "name", "palette.1", "version"].map(String::from).to_vec();
    expected.splice(3..3, tiles.map(|tile| format!("tiles.{tile}")));
    assert_eq!(errors(&file), expected);
}

#[test]
fn a_palette_has_one_to_sixty_two_colours() {
    let mut file = drawn_pack();
    file["tiles"] = json!({ "grass": [flat("Z")] });
    file["palette"] = json!(vec!["#000000"; 62]);
    assert_eq!(errors(&file), [""; 0]);
    file["palette"] = json!(vec!["#000000"; 63]);
    assert_eq!(errors(&file), ["palette"]);
    file["tiles"] = json!({});
    file["palette"] = json!([]);
    assert_eq!(errors(&file), ["palette"]);
}

#[test]
fn another_version_or_too_long_a_pack_is_refused() {
    let mut file = drawn_pack();
    file["tiles"]["padding"] = json!("x".repeat(1_000_000));
    assert_eq!(check(&file).problems[0].code, "limit");
    file["tilePackVersion"] = json!(3);
    assert_eq!(errors(&file), ["tilePackVersion"]);
}
