//! Answers the GM's story tags, left to right.

use loremesh_diagnostics::{Fault, did_you_mean};
use loremesh_proto::story::v1::{MarkRequest, MarkResponse, MarkedEvent};
use loremesh_proto::turn::v1::{Answer, Command, Origin};
use loremesh_tags::Tag;

use super::story::Story;
use super::{actions, view};
use crate::format::{FlagKind, FlagValue};
use crate::script::{Event, Flag, Script};

/// Answers each command in turn. With no script all are refused, and the state is carried through.
pub fn mark(script: &Script, request: MarkRequest) -> Result<MarkResponse, Fault> {
    let mut story = Story::load(script, &request.state, request.party.unwrap_or_default())?;
    let earlier_marks = story.memory.marked.len();
    let clocks: Vec<_> = script.tables.clocks.iter().map(|it| (it, story.value(it))).collect();
    let answers = request.commands.iter().map(|command| {
        if !script.is_written {
            return Refusal::NoStory.answer(subject(command));
        }
        let subject = subject(command).unwrap_or(Subject::Flag(""));
        let outcome = match subject {
            Subject::Event(id) => mark_event(&mut story, id),
            Subject::Flag(id) => mark_flag(&mut story, id, command),
        };
        outcome.unwrap_or_else(|refusal| refusal.answer(Some(subject)))
    });
    let answers = answers.collect();
    // The next turn announces a clock that these marks have filled, by a tag or through an event.
    for (flag, before) in clocks {
        if story.value(flag) != before {
            story.memory.before_marks.entry(flag.declared.id.clone()).or_insert(before.number());
        }
    }
    Ok(MarkResponse {
        answers,
        signals: story.signals(Origin::StoryMark),
        view: Some(view::of(&story)),
        facts: Some(view::facts(&story, request.story.as_ref())),
        marked: story.memory.marked.iter().skip(earlier_marks).map(|it| it.id.clone()).collect(),
        state: if script.is_written { story.save() } else { request.state },
    })
}

#[derive(Clone, Copy)]
enum Subject<'c> {
    Event(&'c str),
    Flag(&'c str),
}

fn subject(command: &Command) -> Option<Subject<'_>> {
    command.text("event").map(Subject::Event).or_else(|| command.text("flag").map(Subject::Flag))
}

fn mark_event(story: &mut Story<'_>, id: &str) -> Result<Answer, Refusal> {
    let events = &story.script.events;
    // Only what the GM already knows of is suggested.
    let theirs = events.iter().filter(|event| event.gm).map(|event| &event.id);
    let event = events.get(id).ok_or_else(|| Refusal::UnknownEvent(did_you_mean(id, theirs)))?;
    may_mark(story, event)?;
    let fired = actions::fire(story, event, Origin::StoryMark);
    story.memory.marked.push(MarkedEvent {
        id: event.id.clone(),
        branched: fired.branched,
        acts: fired.acts,
        ending: fired.ending.map(|ending| ending.shown.id.clone()).unwrap_or_default(),
    });
    Ok(Answer { pieces: fired.pieces })
}

/// Whether the GM may mark the event now. Its trigger is not consulted.
pub(super) fn may_mark(story: &Story<'_>, event: &Event) -> Result<(), Refusal> {
    let firing = story.firing(event);
    if !event.gm {
        Err(Refusal::NotYours)
    } else if story.ending().is_some() {
        Err(Refusal::Ended)
    } else if firing.ever && !event.repeat {
        Err(Refusal::Done)
    } else if firing.this_turn {
        Err(Refusal::ThisTurn)
    } else if !story.holds(&event.conditions) {
        Err(Refusal::Conditions)
    } else {
        Ok(())
    }
}

fn mark_flag(story: &mut Story<'_>, id: &str, command: &Command) -> Result<Answer, Refusal> {
    let flags = &story.script.flags;
    let flag = match flags.get(id) {
        None if !id.is_empty() => {
            let theirs = flags.iter().map(|it| &it.declared).filter(|flag| flag.gm);
            return Err(Refusal::UnknownFlag(did_you_mean(id, theirs.map(|flag| &flag.id))));
        }
        Some(flag) if !flag.declared.gm => return Err(Refusal::NotYours),
        _ if story.ending().is_some() => return Err(Refusal::Ended),
        None => return Err(Refusal::Unreadable(None)),
        Some(flag) => flag,
    };
    let value = new_value(story, flag, command);
    let value = value.ok_or(Refusal::Unreadable(Some(flag.declared.kind)))?;
    let set = format!("{id}={}", story.set(flag, value));
    Ok(Tag::new("story").with("flag", id).with("set", set).accepted().into())
}

fn new_value(story: &Story<'_>, flag: &Flag, command: &Command) -> Option<FlagValue> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    if let Some(amount) = command.get("add") {
        return story.sum(flag, number(amount)?);
    }
    let value = command.get("value")?;
    match flag.declared.kind {
        FlagKind::Bool => value.to_ascii_lowercase().parse().ok().map(FlagValue::Bool),
        FlagKind::Number => number(value).map(FlagValue::Number),
    }
}

/// Why a tag changes nothing. An unknown id carries the hint of a near one.
pub(super) enum Refusal {
    NoStory,
    UnknownEvent(String),
    UnknownFlag(String),
    NotYours,
    Ended,
    Done,
    ThisTurn,
    Conditions,
    /// The kind of the flag, if one was named.
    Unreadable(Option<FlagKind>),
}

impl Refusal {
    fn answer(self, subject: Option<Subject<'_>>) -> Answer {
        let tag = match subject {
            Some(Subject::Event(id)) => Tag::new("story").with("event", id),
            Some(Subject::Flag(id)) => Tag::new("story").with("flag", id),
            None => Tag::new("story"),
        };
        let (code, note) = self.explain();
        tag.refused(code).noting(note).into()
    }

    fn explain(self) -> (&'static str, String) {
        let (code, note) = match self {
            Self::UnknownEvent(hint) => {
                return ("unknown-event", format!("Mark only the events listed for you{hint}"));
            }
            Self::UnknownFlag(hint) => {
                return ("unknown-flag", format!("Set only the flags listed for you{hint}"));
            }
            Self::NoStory => ("no-story", "This game has no story, so write no story tags"),
            Self::NotYours => ("not-yours", "Only the engine changes that, so leave it alone"),
            Self::Ended => ("ended", "The story has ended, so write no more story tags"),
            Self::Done => ("done", "That event has already happened, and happens only once"),
            Self::ThisTurn => ("this-turn", "That event had already happened on that turn"),
            Self::Conditions => ("conditions", "That event could not happen then, so it has not"),
            Self::Unreadable(None) => ("unreadable", "A story tag needs event= or flag="),
            Self::Unreadable(Some(FlagKind::Bool)) => {
                ("unreadable", r#"That flag takes value="true" or value="false""#)
            }
            Self::Unreadable(Some(FlagKind::Number)) => {
                ("unreadable", r#"That flag takes a number in digits, as value="2" or add="-1""#)
            }
        };
        (code, note.to_owned())
    }
}
