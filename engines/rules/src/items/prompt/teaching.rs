//! The tags for items that a game accepts, and no others.

use crate::Rulebook;
use crate::items::{Item, Items, Market};

const MOVING: &str = r#"When someone gains or loses a thing, write a tag. Without who, it is the player.
[inventory: action="add" item="Name" count="1" who="Name" source="where it came from"]
[inventory: action="remove" item="Name" count="1" who="Name"]
[inventory: action="give" item="Name" count="1" who="Name" to="Name"] only within the party"#;

pub(crate) fn teaching(book: Option<&Rulebook>) -> String {
    let mut lines = vec![MOVING.to_owned()];
    if let Some((book, items)) = book.and_then(|book| Some((book, book.rules.items.as_ref()?))) {
        lines.extend((!items.native).then(|| "Only the ruleset's own items can be added.".into()));
        lines.extend(handling(book, items));
        lines.extend(money(book));
        let market = items.market.as_ref().filter(|_| !book.goods.mint.currencies.is_empty());
        lines.extend(market.map(trade));
        lines.extend(loot(book, items));
    }
    lines.join("\n")
}

fn handling(book: &Rulebook, items: &Items) -> Vec<String> {
    let any =
        |has: fn(&Item) -> bool| book.goods.names.items(&book.rules).any(|(_, item)| has(item));
    let tag = |action: &str, rest: &str| {
        format!(r#"[inventory: action="{action}" item="Name" who="Name"{rest}"#)
    };
    let binding = items.binding.as_ref().map_or("", |binding| &binding.label);
    let lines = [
        any(|item| !item.slots.is_empty())
            .then(|| tag("equip", r#"] to wear or wield it; "unequip" undoes it"#)),
        any(|item| item.binds.is_some())
            .then(|| tag("bind", &format!(r#"] for {binding}; "unbind" undoes it"#))),
        any(|item| item.usage.is_some())
            .then(|| tag("use", "] spends a consumable; apply what it does with other tags")),
        any(|item| item.toggle.is_some())
            .then(|| tag("switch", r#" state="on"] or "off", for an item shown as on or off"#)),
    ];
    lines.into_iter().flatten().collect()
}

fn money(book: &Rulebook) -> Option<String> {
    let currencies = &book.goods.mint.currencies;
    let example = currencies.first()?.coins.last()?.counted(3);
    let families = currencies.iter().filter_map(|currency| {
        let (smallest, larger) = currency.coins.split_last()?;
        let values = larger
            .iter()
            .rev()
            .map(|coin| format!("{} ({} each)", coin.thing.label, smallest.counted(coin.value)));
        Some(
            [smallest.thing.label.clone()].into_iter().chain(values).collect::<Vec<_>>().join(", "),
        )
    });
    Some(format!(
        "[inventory: action=\"pay\" amount=\"{example}\" who=\"Name\"] change is made for you; who=\"party\" pools every purse\n\
         [inventory: action=\"earn\" amount=\"{example}\" who=\"Name\"]\n\
         Coins: {}.",
        families.collect::<Vec<_>>().join(". Not exchanged for those: ")
    ))
}

fn trade(market: &Market) -> String {
    let seller = if market.sellers.is_empty() { "" } else { r#" seller="Name""# };
    let mut text = format!(
        "At a market, one tag both pays and delivers, so write no pay or add with it.\n\
         [inventory: action=\"buy\" item=\"Name\" count=\"1\" who=\"Name\"{seller}]"
    );
    let others: Vec<_> = market
        .prices
        .iter()
        .filter(|level| !level.default)
        .map(|level| format!("{:?}", level.id))
        .collect();
    if !others.is_empty() {
        text += &format!(" for an unusual price, add level={}", others.join(" or "));
    }
    if market.buy_back.is_some() {
        text += &format!(
            "\n[inventory: action=\"sell\" item=\"Name\" count=\"1\" who=\"Name\"{seller}]"
        );
    }
    text
}

fn loot(book: &Rulebook, items: &Items) -> Option<String> {
    let tables =
        items.loot_tables.iter().filter(|table| !book.narrowing.stock_tables.contains(&table.id));
    let tables: Vec<_> = tables.map(|table| format!("{} ({})", table.id, table.label)).collect();
    (!tables.is_empty()).then(|| {
        format!(
            "[loot: table=\"id\" who=\"Name\"] rolls and adds a find, so do not say what it is. Tables: {}.",
            tables.join(", ")
        )
    })
}
