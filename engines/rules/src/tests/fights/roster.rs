use loremesh_proto::turn::v1::{Adjustment, Call, Foe};
use serde_json::json;

use super::{encounter, fighting, foe, pair};
use crate::tests::companions::people;

const GHOUL: &str = "/catalogs/2/entries/0/creature";
const KING: &str = "/catalogs/2/entries/3/creature";

#[test]
fn foes_are_found_by_ref_label_or_id_and_namesakes_are_numbered() {
    let table = fighting("foes/wisp; GHOUL; 2 Ghouls; bog-king; Bo; foes/kraken", json!({}));
    assert_eq!(table.foes(), ["Wisp", "Ghoul 1", "Ghoul 2", "Ghoul 3", "Bog King", "Bo 1"]);
    assert!(table.fight().log.iter().any(|it| it.text == "foes/kraken is left out of the fight."));
}

#[test]
fn a_start_is_refused_in_a_fight_with_no_known_foe_and_past_the_limit() {
    let mut table = pair(json!({}), [json!({}), json!({})]);
    let tags = [
        "start=foes/kraken",
        "start=Wisp x257",
        "start=",
        "start=Wisp x256",
        "start=Wisp",
        "join=Wisp",
    ];
    let tags = tags.map(|tag| format!("fight: {tag}"));
    let records = table.play(&tags.each_ref().map(String::as_str), &[]);
    let codes: Vec<_> = records.iter().map(|record| record.refusal.as_str()).collect();
    assert_eq!(codes, ["unknown-creature", "limit", "malformed", "", "fight-running", "limit"]);
}

#[test]
fn a_foe_that_the_ruleset_lacks_has_the_health_given_or_none() {
    let mut table = fighting("Bandit; Wisp, health=7", json!({}));
    assert_eq!([table.fighter("Bandit").health, table.fighter("Wisp").health], [Some(7), Some(4)]);
    let joined = table.expect("fight: join=Wolf", &[], "now=\"Wolf\"");
    assert!(joined.note.contains("Ghoul, Wisp"), "{}", joined.note);
    let tags = ["fight: target=Wolf, damage=99", "fight: defeat=Wolf", "fight: defeat=Ira"];
    assert_eq!(table.outcomes(&tags, &[]), ["up", "dead", "not-a-foe"]);
}

#[test]
fn health_and_inventory_are_rolled_as_the_fight_starts_and_the_rest_drops_on_a_victory() {
    let inventory = json!([
        { "item": "gear/pin", "chance": 50, "count": "1d4" },
        { "item": "gear/cloak", "chance": 50 },
        { "table": "forge_lot", "count": 2 },
    ]);
    let mut patches = json!({});
    patches[format!("{GHOUL}/health")] = json!({ "dice": "2d6", "flat": 1 });
    patches[format!("{GHOUL}/inventory")] = inventory;
    patches[format!("{GHOUL}/loot")] = json!(null);
    let mut table = pair(patches, [json!({}), json!({})]);
    table.play(&["fight: start=Ghoul x2"], &[3, 4, 50, 3, 51, 1, 1, 1, 4, 1]);
    assert_eq!(
        [table.fighter("Ghoul 1").health, table.fighter("Ghoul 2").health],
        [Some(8), Some(3)]
    );
    table.play(&["fight: target=Ghoul 1, damage=8", "fight: outcome=victory"], &[]);
    let bag = table.members().remove(0).bag;
    let count =
        |label: &str| bag.iter().filter(|it| it.label == label).map(|it| it.count).sum::<u32>();
    assert_eq!(["Pin", "Cloak", "Sabre"].map(count), [3, 0, 2]);
}

#[test]
fn a_creature_with_a_sheet_takes_its_numbers_from_it() {
    let sheet = json!({ "abilities": { "grace": 14 }, "fields": { "level": 3 } });
    let mut patches = json!({});
    patches[GHOUL] = json!({ "tier": "minor", "sheet": sheet });
    let table = fighting("Ghoul", patches);
    assert_eq!(table.fighter("Ghoul").health, Some(28));
    assert_eq!(table.fighter("Ghoul").defense, table.fighter("Ira").defense.map(|own| own + 2));
}

#[test]
fn adjustments_are_laid_over_each_other_as_far_as_the_partys_level_reaches() {
    let calls = |action: &str, creature: &str| {
        vec![Call { action: action.into(), creature: creature.into() }]
    };
    let adjustments = vec![
        Adjustment { max_hp: Some(9), calls: calls("summon", "Ghoul"), ..Adjustment::default() },
        Adjustment {
            from_level: 1,
            legendary_resistance: Some(0),
            calls: calls("SUMMON", "foes/wraith"),
            max_hp: None,
        },
        Adjustment { from_level: 2, max_hp: Some(90), ..Adjustment::default() },
    ];
    for (people, resistance, called) in
        [(None, 2, "Ghoul 1, Ghoul 2"), (Some(people()), 0, "Wraith 1, Wraith 2")]
    {
        let mut table = pair(json!({}), [json!({}), json!({})]);
        table.people = people;
        let king = Foe { adjustments: adjustments.clone(), ..foe("Bog King", 1) };
        assert_eq!(table.open(vec![encounter("king", vec![king])], &[])[0].text, "[state: combat]");
        let king = table.fighter("Bog King");
        assert_eq!((king.health, king.legendary_resistance), (Some(9), resistance));
        assert_eq!(table.told().contains("Legendary Resistance"), resistance > 0);
        assert_eq!(table.outcomes(&["fight: call=Summon, by=king"], &[]), [called]);
    }
}

#[test]
fn at_most_eight_are_summoned_at_once_and_they_may_follow_their_caller() {
    let mut patches = json!({});
    patches[format!("{KING}/actions/1/calls")] =
        json!({ "creature": "foes/wisp", "count": { "dice": "1d12" }, "initiative": "after" });
    let mut table = fighting("Bog King", patches);
    table.play(&["fight: call=summon, by=Bog King"], &[12]);
    let fight = table.fight();
    let order: Vec<_> =
        fight.turn_order.iter().map(|it| fight.fighters[*it as usize].name.as_str()).collect();
    assert!(order.join(",").contains("Bog King,Wisp 1,Wisp 2,"), "{order:?}");
    assert_eq!(table.foes().len(), 9);
    table.play(&["fight: call=summon, by=Bog King"; 31], &[8; 31]);
    assert_eq!(table.foes().len(), 256);
    assert_eq!(table.outcomes(&["fight: call=crush, by=Bog King"], &[]), ["unknown-action"]);
}

#[test]
fn a_storys_fight_replaces_a_running_one_and_takes_the_gms_foes_if_it_has_none() {
    let mut table = fighting("Wisp", json!({}));
    table.open(vec![encounter("bank", vec![foe("foes/kraken", 2)])], &[]);
    assert!(table.told().contains("no foes yet"));
    table.play(&["fight: start=Ghoul"], &[]);
    assert_eq!((table.fight().id.as_str(), table.foes()), ("bank", vec!["Ghoul".to_owned()]));
}

#[test]
fn a_member_who_joins_or_leaves_does_so_in_the_fight_too() {
    let mut table = fighting("Wisp", json!({}));
    let tags =
        ["party_change: character=Cy, change=add", "party_change: character=Bo, change=remove"];
    table.play(&tags, &[]);
    let tags = ["fight: target=Cy, damage=3", "fight: target=Bo, damage=3"];
    assert_eq!(table.outcomes(&tags, &[]), ["17/20", "unknown-target"]);
}
