//! Which texts of a view come from the ruleset and are shown to a player, so may be translated.

use std::collections::BTreeMap;

use prost_types::Value;
use prost_types::value::Kind;

use crate::game::v1::{GetPartyResponse, ListCatalogEntriesResponse, Telling, Turn};
use crate::rules::v1::*;
use crate::turn::v1::{FightLine, Segment, segment};

/// A view, or a part of one, that holds display strings. Ids, refs and people's names are none.
pub trait Shown {
    /// Adds its display strings to `texts`.
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>);

    /// Writes again whatever is made of those strings, once they have been translated.
    fn compose(&mut self) {}
}

impl Shown for String {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        texts.extend(Some(self).filter(|text| !text.is_empty()));
    }
}

impl<T: Shown> Shown for Option<T> {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        self.iter_mut().for_each(|part| part.gather(texts));
    }

    fn compose(&mut self) {
        self.iter_mut().for_each(T::compose);
    }
}

impl<T: Shown> Shown for Vec<T> {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        self.iter_mut().for_each(|part| part.gather(texts));
    }

    fn compose(&mut self) {
        self.iter_mut().for_each(T::compose);
    }
}

impl<T: Shown> Shown for BTreeMap<String, T> {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        self.values_mut().for_each(|part| part.gather(texts));
    }
}

impl Shown for Value {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        match &mut self.kind {
            Some(Kind::StringValue(word)) => word.gather(texts),
            Some(Kind::ListValue(list)) => list.values.gather(texts),
            _ => {}
        }
    }
}

impl Shown for Segment {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        match &mut self.kind {
            Some(segment::Kind::Check(check)) => check.skill.gather(texts),
            Some(segment::Kind::Item(change)) => change.item.gather(texts),
            Some(segment::Kind::Sheet(change)) => change.target.gather(texts),
            Some(segment::Kind::Fight(step)) => step.lines.gather(texts),
            _ => {}
        }
    }

    fn compose(&mut self) {
        if let Some(segment::Kind::Fight(step)) = &mut self.kind {
            step.lines.compose();
        }
    }
}

impl Shown for Fighter {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        texts.extend(self.foe.then_some(&mut self.label));
        self.conditions.gather(texts);
        self.actions.gather(texts);
    }
}

impl Shown for FightLine {
    fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
        if !self.member {
            self.who.gather(texts);
        }
        self.what.gather(texts);
        self.pattern.gather(texts);
    }

    fn compose(&mut self) {
        self.fill_blanks();
    }
}

macro_rules! shown {
    ($($view:ty: $($field:ident),+;)*) => {$(
        impl Shown for $view {
            fn gather<'v>(&'v mut self, texts: &mut Vec<&'v mut String>) {
                $(self.$field.gather(texts);)+
            }

            fn compose(&mut self) {
                $(self.$field.compose();)+
            }
        }
    )*};
}

shown! {
    GetPartyResponse: members, labels;
    ListCatalogEntriesResponse: catalogs, entries;
    Turn: segments;
    Telling: segments;
    CatalogInfo: label, filters;
    CatalogEntry: label, summary, filters;
    Fight: fighters, log;
    FoeAction: label;
    Member: bag, bag_totals;
    Stack: label, worth;
    BagTotals: purse, load;
    Load: unit;
    Money: coins;
    Coins: label;
    Market: size_label, sellers, purse, bids;
    Seller: label, only, wares, stock;
    Ware: label, summary, price;
    Bid: label, price;
    LayerInfo: label, summary;
    LayerDiff: fields, difficulty_ladder, hidden_entries, removed_coins, prices, removed_sellers,
        unsold_items, replaced_loot_tables;
    Affected: label;
    NarrowedField: label;
    Difficulty: label;
    RestatedPrice: label;
}
