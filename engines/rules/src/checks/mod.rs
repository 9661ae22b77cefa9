//! The `skill_check` tag.

mod subject;

use loremesh_diagnostics::{At, Shape};
use loremesh_proto::turn::v1::{Answer, Check, Command, Record, segment};
use loremesh_tags::Tag;
use serde::Deserialize;
use serde_json::Value;

use self::subject::{Subject, find_ability, plain};
use crate::format::{DiceSet, Unread};
use crate::refusal::Refusal;
use crate::turn::Turn;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[default]
    DiceSum,
    DicePool,
    DiceHighest,
    RollAgainst,
    SymbolPool,
}

#[derive(Debug, Default)]
pub enum Mechanic {
    Sum(DiceSum),
    #[default]
    Unsupported,
}

#[derive(Debug, Deserialize)]
pub struct DiceSum {
    pub dice: Option<DiceSet>,
    pub advantage: Unread,
    pub naturals: Unread,
}

impl Mechanic {
    pub(crate) fn read(kind: Kind, keys: &Value, at: &At) -> Option<Self> {
        if kind == Kind::DiceSum {
            return at.read(keys, Shape::Lenient).map(Self::Sum);
        }
        at.key("kind").warn("unsupported", "checks of this kind are not rolled");
        Some(Self::Unsupported)
    }
}

pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let answer = |command: &&Command| {
        roll(turn, command).unwrap_or_else(|refusal| refusal.quoting(command)).into()
    };
    commands.iter().map(answer).collect()
}

fn roll(turn: &mut Turn, command: &Command) -> Result<Record, Refusal> {
    let unsupported = || Refusal::unsupported("This check");
    let book = turn.book.ok_or_else(unsupported)?;
    let Mechanic::Sum(sum) = &book.rules.resolution.method.mechanic else {
        return Err(unsupported());
    };
    let malformed = || Refusal::new("malformed", "A check needs skill= and dc= or difficulty=.");
    let skill = command.text("skill").ok_or_else(malformed)?;
    let mut ladder = book.rules.resolution.common.difficulty_ladder.iter();
    let step = command
        .text("difficulty")
        .and_then(|name| ladder.find(|step| plain(&step.label) == plain(name)));
    let dc = command
        .text("dc")
        .and_then(|dc| dc.parse().ok())
        .or(step.and_then(|step| step.dc))
        .ok_or_else(malformed)?;
    let place = turn.party.find(command.text("who"))?;
    let member = turn.party.member(place)?;
    let reading = member.read(book);
    let with = command.text("with").and_then(|name| find_ability(reading.layout, name));
    let subject = Subject::find(&reading, skill, command.text("with"));
    let modifier = subject.number(&reading, with.map(|ability| ability.id.as_str())) as i32;
    let DiceSet { count, sides } = sum.dice.unwrap_or(DiceSet { count: 1, sides: 20 });
    let rolls: Vec<_> =
        (0..count.min(10)).map(|_| turn.roller.die(sides.min(1000)) as i32).collect();
    let used: i32 = rolls.iter().sum();
    let (total, dice) = (used.saturating_add(modifier), format!("{count}d{sides}"));
    let result = if total >= dc { "success" } else { "failure" };
    if total < dc {
        turn.failed_checks.push(place);
    }
    let faces: Vec<_> = rolls.iter().map(i32::to_string).collect();
    let tag =
        Tag::new("skill_check").with("skill", skill).with("dc", dc).with("rolls", faces.join("|"));
    let tag = tag
        .with("used", used)
        .with("modifier", modifier)
        .with("total", total)
        .with("result", result);
    let note = format!(
        "{}, {}: {total} against {dc}, {result}.",
        member.name(),
        loremesh_text::one_line(skill)
    );
    let record = tag.with("resolution", "sum").with("dice", &dice).record().noting(note);
    let (who, skill, result) = (member.name().to_owned(), skill.to_owned(), result.to_owned());
    Ok(record.shown_as(segment::Kind::Check(Check {
        who,
        skill,
        difficulty: dc,
        dice,
        rolls,
        modifier,
        total,
        result,
    })))
}
