//! What holds for any coins and any tags.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::Fair;
use crate::tests::properties::seeded;

fn worth(fair: &Fair) -> u64 {
    let totals = fair.table.members().into_iter().filter_map(|member| member.bag_totals);
    totals.flat_map(|totals| totals.purse).map(|money| money.worth).sum()
}

fn any_tag() -> impl Strategy<Value = String> {
    let actions = &[
        "add", "remove", "give", "equip", "unequip", "bind", "unbind", "use", "switch", "pay",
        "earn", "buy", "sell",
    ];
    let items = &[
        "Peat Brick",
        "gear/tonic",
        "Circlet",
        "Fetter",
        "Ferry Ride",
        "Sabre",
        "Dusk Lantern",
        "suns",
        "Kettle",
    ];
    let rest =
        &["", ", who=Oda", ", who=party", ", who=Zed", ", to=Oda", ", seller=forge", ", state=on"];
    (select(&actions[..]), select(&items[..]), select(&[1, 1, 2, 7, 9999][..]), select(&rest[..]))
        .prop_map(|(action, item, count, rest)| {
            format!("{action}, item={item}, count={count}{rest}")
        })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn paying_and_giving_change_keep_the_total_worth(
        values in btree_set(2..200u64, 0..5),
        held in vec(0..6u32, 10),
        debts in vec((0..5usize, 1..9u64, select(&["Ira", "Oda", "party"][..])), 1..12),
    ) {
        let values: Vec<_> = [1].into_iter().chain(values).collect();
        let units: Vec<_> = values.iter().map(|value| json!({"id": format!("c{value}"), "label": format!("c{value}"), "value": value})).collect();
        let bag = |counts: &[u32]| values.iter().zip(counts).map(|(value, count)| (format!("c{value}"), json!(count))).collect::<serde_json::Map<_, _>>();
        let patches = json!({
            "/items/currencies/-": {"id": "odd", "label": "Odd", "units": units},
            "/catalogs/1/entries/0/item/cost/unit": format!("c{}", values[values.len() / 2]),
        });
        let mut fair = Fair::under(patches, json!({"Ira": bag(&held[..5]), "Oda": bag(&held[5..])}));
        for (coin, count, who) in debts {
            let (before, value) = (worth(&fair), values[coin % values.len()]);
            let is_paid = fair.outcomes(&[&format!("pay, amount={count} c{value}, who={who}")]) == "ok";
            prop_assert_eq!(before - worth(&fair), if is_paid { count * value } else { 0 });
            prop_assert!(who != "party" || is_paid == (before >= count * value));
        }
    }

    #[test]
    fn a_refused_command_changes_nothing_and_no_command_overloads_a_bag(tags in vec(any_tag(), 1..40)) {
        let bags = json!({"Ira": {"suns": 9, "Fetter": 1, "Circlet": 1, "Sabre": 3}, "Oda": {"tallies": 9, "Peat Brick": 4}});
        let mut fair = Fair::new(bags);
        fair.venue.market_size = "village".into();
        for tag in &tags {
            let before = fair.table.state.clone();
            if !fair.outcomes(&[tag]).split(' ').any(|outcome| outcome == "ok") {
                prop_assert_eq!(&fair.table.state, &before, "{}", tag);
            }
        }
        for member in fair.table.members() {
            prop_assert!(member.bag_totals.unwrap().load.unwrap().weight <= 20.0);
        }
    }
}
