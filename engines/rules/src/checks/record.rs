//! A check, written back into the reply.

use loremesh_proto::turn::v1::{Check, Record, segment};
use loremesh_tags::Tag;
use loremesh_text::{cut, one_line};

use super::ask::Ask;
use super::standing::Standing;
use super::throw::{Details, Throw, joined};
use crate::format::{Band, Mode};
use crate::refusal::{LONGEST_VALUE, Refusal};

/// The order of the attributes that follow `dice`.
const ORDER: &str = "threshold who with bonus spend auto use rerolled penalty explode double \
    complication adjust reroll effects from automatic outcome faces unmodified compare exact \
    exactLabel highest zeroDice setback upgradeOwn darkOutcome symbols thrown symbolDetails \
    against tens dark darkLabel darkHighest for";

pub(super) fn rolled(
    ask: &Ask,
    who: &str,
    standing: &Standing,
    throw: &Throw,
    band: Option<&Band>,
) -> Record {
    let (skill, who) =
        (one_line(ask.text("skill").unwrap_or_default()), one_line(cut(who, LONGEST_VALUE)));
    let mut details = Details([throw.details.0.as_slice(), &standing.details.0].concat());
    details.maybe("who", ask.text("who").map(|_| &who));
    details.signed("effects", standing.effects);
    details.maybe("from", (!standing.sources.is_empty()).then(|| standing.sources.join("; ")));
    details.maybe("outcome", band.map(|band| &band.label));
    details.maybe("for", ask.text("for").map(|purpose| cut(purpose, LONGEST_VALUE)));

    let mode =
        throw.mode.map(|mode| if mode == Mode::Advantage { "advantage" } else { "disadvantage" });
    let tag = Tag::new("skill_check")
        .with("skill", &skill)
        .with("dc", throw.dc)
        .with("rolls", joined(&throw.rolls))
        .with("used", throw.used)
        .with("modifier", throw.modifier)
        .with("total", throw.total)
        .with("result", throw.result())
        .maybe("mode", mode)
        .with("resolution", if throw.counts_successes { "successes" } else { "sum" })
        .with("dice", &throw.dice);
    let tag = ORDER.split(' ').fold(tag, |tag, key| tag.maybe(key, details.get(key)));
    let note = one_line(&format!("{who}, {skill}: {}", told(throw, &details, band)));
    tag.record().noting(note).shown_as(segment::Kind::Check(Check {
        who,
        skill,
        difficulty: throw.dc,
        dice: throw.dice.clone(),
        rolls: throw.rolls.clone(),
        modifier: throw.modifier,
        total: throw.total,
        result: throw.result().to_owned(),
    }))
}

/// The result, as the GM is told it on the next turn.
fn told(throw: &Throw, details: &Details, band: Option<&Band>) -> String {
    let how = match (details.get("automatic"), details.get("symbolsInWords")) {
        (Some(_), _) => format!("automatic, from {}", details.get("from").unwrap_or_default()),
        (_, Some(symbols)) => symbols.to_owned(),
        _ if throw.counts_successes => format!("{} of {} successes needed", throw.total, throw.dc),
        _ => format!("{} against {}", throw.total, throw.dc),
    };
    let mut sentences = vec![format!("{} ({how})", throw.result().replace('_', " "))];
    sentences.extend(band.map(|band| format!("Outcome: {}", band.label)));
    sentences.extend(band.and_then(|band| band.text.clone()));
    sentences.extend(details.get("complication").map(|_| "There is a complication".to_owned()));
    sentences.extend(details.get("exactLabel").map(|label| format!("{label} came up")));
    sentences.extend(
        details
            .get("darkHighest")
            .and(details.get("darkLabel"))
            .map(|label| format!("{label} was highest")),
    );
    let sentences: Vec<_> =
        sentences.iter().map(|sentence| sentence.trim_end_matches('.')).collect();
    sentences.join(". ") + "."
}

/// A check that was not rolled keeps what it asked, and loses any result that the GM gave it.
pub(super) fn unrolled(ask: &Ask, who: Option<&str>, refusal: &Refusal) -> Record {
    let asked = ["skill", "dc", "difficulty"].map(|key| (key, ask.text(key)));
    let quoted = asked.into_iter().chain([("who", who)]);
    refusal.on(quoted.fold(Tag::new("skill_check"), |tag, (key, value)| {
        tag.maybe(key, value.map(|value| cut(value, LONGEST_VALUE)))
    }))
}
