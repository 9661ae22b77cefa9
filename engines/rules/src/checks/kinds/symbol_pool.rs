//! `symbol-pool`: dice whose faces show symbols, which cancel each other.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
use loremesh_dice::Roller;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Resolver, check_dc, check_undivided};
use crate::checks::subject::Subject;
use crate::checks::throw::{Attempt, Details, Throw, die, joined};
use crate::format::{Critical, Keyed, LadderStep, named, one};
use crate::validate::{Rules, Scope};

/// What JavaScript's `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SymbolPool {
    pub symbols: Keyed<Symbol>,
    pub dice: Keyed<SymbolDie>,
    pub success: SuccessSymbol,
    pub pool: Hand,
    pub difficulty: Hand,
    pub boost: Option<Hand>,
    pub setback: Option<Hand>,
    pub critical_success: Option<String>,
    pub critical_failure: Option<String>,
    #[serde(default)]
    pub allow_own_upgrade: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Symbol {
    pub id: String,
    pub label: String,
    pub cancels: Option<String>,
    /// Also counts as one of this symbol.
    pub counts: Option<String>,
    pub text: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SymbolDie {
    pub id: String,
    pub label: String,
    pub faces: Vec<Vec<String>>,
}

named!(Symbol, SymbolDie);

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SuccessSymbol {
    pub symbol: String,
    #[serde(default = "one::<i32>")]
    pub needed: i32,
}

/// The dice of one role in the throw.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Hand {
    pub die: String,
    pub upgrade: Option<String>,
    pub max: Option<i32>,
    #[serde(default)]
    pub build: HandBuild,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HandBuild {
    #[default]
    LargerUpgraded,
    Sum,
}

impl SymbolPool {
    fn most_opposing(&self) -> i32 {
        self.difficulty.max.unwrap_or(5)
    }

    fn most_of(hand: &Option<Hand>) -> i32 {
        hand.as_ref().map_or(0, |hand| hand.max.unwrap_or(3))
    }

    /// The ids of the dice and how many of each, in the order thrown.
    fn gather(&self, attempt: &Attempt, details: &mut Details) -> [(Option<&String>, i32); 6] {
        let (ask, standing) = (attempt.ask, attempt.standing);
        let (ability, training) = attempt.reading.map_or((0.0, 0.0), |reading| {
            let training = match attempt.subject {
                Subject::Trained(training, skill) => reading.tier_worth(training, skill),
                Subject::Row(list, check, row) => list.number(row, &check.rating),
                Subject::Ability(_) | Subject::Unknown => 0.0,
            };
            (standing.abilities.iter().map(|id| reading.modifier(id)).sum(), training)
        });
        let (ability, training) = (ability.floor() as i32, training.floor() as i32);
        let (count, upgraded) = match self.pool.build {
            HandBuild::LargerUpgraded => (ability.max(training), ability.min(training)),
            HandBuild::Sum => (ability.saturating_add(training), 0),
        };
        let most = self.pool.max.unwrap_or(6);
        let mut count = count.max(0).saturating_add(standing.boon.dice).min(most).max(0);
        let mut upgraded = if self.pool.upgrade.is_some() { upgraded.clamp(0, count) } else { 0 };
        let mut own_upgrades = 0;
        while own_upgrades < ask.count("upgradeown", 2 * most)
            && self.allow_own_upgrade
            && upgraded < most
        {
            *(if upgraded < count { &mut upgraded } else { &mut count }) += 1;
            own_upgrades += 1;
        }

        let (most_boost, most_setback) = (Self::most_of(&self.boost), Self::most_of(&self.setback));
        let left_over = standing.number().saturating_sub(ability).saturating_sub(training);
        let bonus = ask.number("bonus").unwrap_or_default().min(most_boost).max(-most_setback);
        let edge = left_over.saturating_add(bonus).min(most_boost).max(-most_setback);
        let added_setback = ask.count("setback", most_setback + edge.min(0));
        let harder =
            if self.difficulty.upgrade.is_some() { ask.count("upgrade", attempt.dc) } else { 0 };
        details.signed("bonus", bonus);
        details.count("setback", added_setback);
        details.count("upgradeOwn", own_upgrades);
        [
            (self.pool.upgrade.as_ref(), upgraded),
            (Some(&self.pool.die), count - upgraded),
            (self.boost.as_ref().map(|hand| &hand.die), edge.max(0)),
            (self.difficulty.upgrade.as_ref(), harder),
            (Some(&self.difficulty.die), attempt.dc - harder),
            (self.setback.as_ref().map(|hand| &hand.die), added_setback - edge.min(0)),
        ]
    }

    /// What is left of each symbol once they have counted as others and cancelled.
    fn net<'s>(&'s self, shown: &[&'s Vec<String>]) -> BTreeMap<&'s str, i32> {
        let mut net: BTreeMap<&str, i32> = BTreeMap::new();
        for symbol in shown.iter().copied().flatten().filter_map(|id| self.symbols.by_id(id)) {
            [&symbol.id]
                .into_iter()
                .chain(&symbol.counts)
                .for_each(|id| *net.entry(id).or_default() += 1);
        }
        for (one, other) in self
            .symbols
            .iter()
            .filter_map(|symbol| Some((symbol.id.as_str(), symbol.cancels.as_deref()?)))
        {
            let cancelled = net.get(one).min(net.get(other)).copied().unwrap_or_default();
            [one, other].into_iter().for_each(|id| *net.entry(id).or_default() -= cancelled);
        }
        net
    }

    fn check_symbols(&self, at: &At) {
        at.declares("symbols", &self.symbols, 2..=10);
        for (at, symbol) in at.each("symbols", &self.symbols) {
            at.may_say("text", &symbol.text, 400);
            for (key, other) in [("cancels", &symbol.cancels), ("counts", &symbol.counts)] {
                at.may_name(key, "symbol", other, &self.symbols);
                at.key(key).require(other.as_ref() != Some(&symbol.id), "must be another symbol");
            }
            let counted = symbol
                .counts
                .as_ref()
                .and_then(|id| self.symbols.by_id(id))
                .filter(|other| other.id != symbol.id);
            at.key("counts").require(
                counted.is_none_or(|other| other.counts.is_none()),
                "that symbol itself counts as another",
            );
            let is_partner = |other: &&Symbol| {
                other.cancels.as_ref() == Some(&symbol.id)
                    || symbol.cancels.as_ref() == Some(&other.id)
            };
            at.require(
                self.symbols.iter().take(10).filter(is_partner).count() <= 1,
                "cancels with more than one other symbol",
            );
        }
    }
}

impl Resolver for SymbolPool {
    fn check(&self, _scope: &Scope, at: &At) {
        self.check_symbols(at);
        at.declares("dice", &self.dice, 2..=8);
        for (at, die) in at.each("dice", &self.dice) {
            at.key("faces").count(die.faces.len(), 2..=20);
            for (at, face) in at.each("faces", &die.faces) {
                at.count(face.len(), 0..=3);
                face.iter()
                    .enumerate()
                    .for_each(|(nth, id)| _ = at.index(nth).names("symbol", id, &self.symbols));
            }
        }
        at.key("success").key("symbol").names("symbol", &self.success.symbol, &self.symbols);
        at.key("success").key("needed").within(self.success.needed, 1..=100);
        at.may_name("criticalSuccess", "symbol", &self.critical_success, &self.symbols);
        at.may_name("criticalFailure", "symbol", &self.critical_failure, &self.symbols);
        let hands = [
            ("pool", Some(&self.pool), 12),
            ("difficulty", Some(&self.difficulty), 12),
            ("boost", self.boost.as_ref(), 6),
            ("setback", self.setback.as_ref(), 6),
        ];
        for (key, hand, most) in hands {
            let (at, Some(hand)) = (at.key(key), hand) else { continue };
            at.key("die").names("die", &hand.die, &self.dice);
            at.may_name("upgrade", "die", &hand.upgrade, &self.dice);
            at.may_be("max", hand.max, 0..=most);
        }
        at.key("allowOwnUpgrade").require(
            !self.allow_own_upgrade || self.pool.upgrade.is_some(),
            "needs \"upgrade\" in \"pool\"",
        );
    }

    fn check_step(&self, step: &LadderStep, at: &At) {
        check_dc(step, 0..=self.most_opposing(), at);
        check_undivided(step, at);
    }

    fn difficulties(&self, _ladder: &[LadderStep]) -> RangeInclusive<i32> {
        0..=self.most_opposing()
    }

    fn sides(&self) -> i32 {
        self.dice.by_id(&self.pool.die).map_or(0, |die| die.faces.len() as i32)
    }

    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw {
        let mut details = Details::default();
        let hands = self.gather(attempt, &mut details).into_iter().filter(|(_, count)| *count > 0);
        let hands: Vec<_> =
            hands.filter_map(|(id, count)| Some((self.dice.by_id(id?)?, count))).collect();
        let thrown: Vec<_> =
            hands.iter().flat_map(|(kind, count)| (0..*count).map(move |_| *kind)).collect();
        let rolls: Vec<_> =
            thrown.iter().map(|kind| die(roller, kind.faces.len() as i32)).collect();
        let shown: Vec<_> = thrown
            .iter()
            .zip(&rolls)
            .filter_map(|(kind, roll)| kind.faces.get(usize::try_from(roll - 1).ok()?))
            .collect();

        let net = self.net(&shown);
        let left: Vec<_> = self
            .symbols
            .iter()
            .filter_map(|symbol| {
                Some((symbol, *net.get(symbol.id.as_str()).filter(|count| **count > 0)?))
            })
            .collect();
        let total = net.get(self.success.symbol.as_str()).copied().unwrap_or_default();
        let shows = |critical: &Option<String>| {
            shown.iter().copied().flatten().any(|id| critical.as_ref() == Some(id))
        };
        let (triumphs, despairs) = (shows(&self.critical_success), shows(&self.critical_failure));

        let short: Vec<_> = left
            .iter()
            .map(|(symbol, count)| format!("{count}{}", loremesh_text::cut(&symbol.id, 1)))
            .collect();
        let words: Vec<_> =
            left.iter().map(|(symbol, count)| format!("{count} {}", symbol.label)).collect();
        let labels: BTreeMap<_, _> =
            self.symbols.iter().map(|symbol| (&symbol.id, &symbol.label)).collect();
        let whole = json!({"labels": labels, "faces": shown, "criticalSuccess": triumphs, "criticalFailure": despairs});
        details.set("symbols", short.join(" "));
        details.set(
            "symbolsInWords",
            if words.is_empty() { "no symbols are left".to_owned() } else { words.join(", ") },
        );
        details.set("thrown", joined(thrown.iter().map(|kind| &kind.id)));
        details.set("symbolDetails", utf8_percent_encode(&whole.to_string(), COMPONENT));

        let success = total >= self.success.needed;
        let critical = if success {
            triumphs.then_some(Critical::Success)
        } else {
            despairs.then_some(Critical::Failure)
        };
        let margin = total - self.success.needed + 1;
        let mut throw = Throw {
            success,
            critical,
            margin,
            details,
            ..Throw::new(rolls, self.sides(), total, attempt.dc)
        };
        if !hands.is_empty() {
            throw.dice = hands
                .iter()
                .map(|(kind, count)| format!("{count}d{}", kind.faces.len()))
                .collect::<Vec<_>>()
                .join("+");
        }
        throw
    }

    fn teaching(&self) -> Vec<String> {
        let offers = [
            (true, "dc is the number of opposing dice."),
            (
                self.difficulty.upgrade.is_some(),
                "upgrade=\"N\" makes N of the opposing dice worse.",
            ),
            (self.allow_own_upgrade, "upgradeOwn=\"N\" makes N of the character's dice better."),
            (self.boost.is_some(), "bonus=\"+N\" adds dice that help."),
            (self.setback.is_some(), "setback=\"N\" adds dice that hinder."),
        ];
        let meanings = self
            .symbols
            .iter()
            .filter_map(|symbol| Some(format!("{}: {}", symbol.label, symbol.text.as_ref()?)));
        offers
            .into_iter()
            .filter(|(offered, _)| *offered)
            .map(|(_, line)| line.to_owned())
            .chain(meanings)
            .collect()
    }
}
