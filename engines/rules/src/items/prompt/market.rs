//! What is for sale here, in a bounded number of words.

use crate::items::market::MarketDay;
use crate::items::{Seller, Thing};

/// How many wares are named in all. They are shared out among the sellers.
const MOST_WARES: usize = 60;
const MOST_PER_LIST: usize = 12;

pub(super) fn for_sale(day: &MarketDay) -> String {
    let stalls = day.stalls(None);
    let most = (MOST_WARES / stalls.len().max(1)).min(MOST_PER_LIST);
    let mut lines = vec![match stalls.len() {
        0 => format!("Nobody trades in this {}.", day.size.label),
        _ => format!("For sale in this {}, with the usual price of one:", day.size.label),
    }];
    lines.extend(stalls.into_iter().map(|stall| stall_line(day, stall, most)));
    if let Some(purse) = day.purse().filter(|_| day.market.buy_back.is_some()) {
        lines.push(format!("The sellers can pay out {purse} more today."));
    }
    lines.join("\n")
}

fn stall_line(day: &MarketDay, stall: Option<&Seller>, most: usize) -> String {
    let wares = day.wares(stall).take(most).map(|ware| (&ware.thing, day.left(ware)));
    let mut line =
        format!("- {}: {}", heading(stall), list(day, wares, day.wares(stall).count(), most));
    let mut stock = stall.map(|seller| day.stock(seller)).unwrap_or_default();
    stock.retain(|(thing, left)| *left > 0 && day.asking_price(thing).is_some());
    if !stock.is_empty() {
        let shown = stock.iter().take(most).map(|(thing, left)| (*thing, Some(*left)));
        line += &format!(". Today only: {}", list(day, shown, stock.len(), most));
    }
    line
}

fn heading(stall: Option<&Seller>) -> String {
    match stall {
        Some(Seller { label, only: Some(only), .. }) => format!("{label} (only to {})", only.label),
        Some(seller) => seller.label.clone(),
        None => "anybody".to_owned(),
    }
}

fn list<'t>(
    day: &MarketDay,
    shown: impl Iterator<Item = (&'t Thing, Option<u32>)>,
    count: usize,
    most: usize,
) -> String {
    let offer = |(thing, left): (&Thing, Option<u32>)| {
        let left = left.map(|left| format!(", {left} left")).unwrap_or_default();
        Some(format!("{} ({}{left})", thing.label, day.asking_price(thing)?))
    };
    let mut offers: Vec<_> = shown.filter_map(offer).collect();
    offers.extend((count > most).then(|| format!("and {} more, sold by name", count - most)));
    if offers.is_empty() { "no regular wares".to_owned() } else { offers.join("; ") }
}
