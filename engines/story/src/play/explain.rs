//! Says why each event fired on a turn or did not, by watching the turn's own cascade.

mod requirements;

use loremesh_diagnostics::{Code, Fault, did_you_mean};
use loremesh_proto::story::v1::{
    ExplainRequest, ExplainResponse, Explanation, Requirement, Verdict,
};

use super::open;
use super::story::Story;
use super::triggers::{LONGEST_CASCADE, Occasion, is_quiet};
use crate::script::{Event, Script, Trigger};

/// Begins the turn as [`open`](super::open()) would, and keeps nothing but the reasons.
pub fn explain(script: &Script, request: ExplainRequest) -> Result<ExplainResponse, Fault> {
    let ExplainRequest { open, event_id, marked } = request;
    if !event_id.is_empty() && script.events.get(&event_id).is_none() {
        let hint = did_you_mean(&event_id, script.events.ids());
        let message = format!("the game's story has no event {event_id:?}{hint}");
        return Err(Fault::new(Code::InvalidArgument, message));
    }
    let asked = script.events.iter().filter(|event| event_id.is_empty() || event.id == event_id);
    let mut watches: Vec<_> = asked.map(Watch::new).collect();
    let opened = open::play(script, open.unwrap_or_default(), |story, occasion, next| {
        watches.iter_mut().for_each(|watch| watch.look(story, occasion, next));
    })?;
    let events = watches.into_iter().filter_map(|watch| watch.explanation).map(|explanation| {
        if marked.contains(&explanation.event_id) {
            let summary = "The GM marked it in the reply.".to_owned();
            // A mark needs no trigger, and its conditions were judged later, in the reply.
            let (verdict, requirements) = (Verdict::Marked.into(), Vec::new());
            Explanation { verdict, summary, requirements, ..explanation }
        } else {
            explanation
        }
    });
    Ok(ExplainResponse { events: events.collect(), fired: opened.fired })
}

/// One event, followed through a cascade.
struct Watch<'s> {
    event: &'s Event,
    /// The id of the last event that fired while this one was ready.
    passed_over_for: Option<String>,
    explanation: Option<Explanation>,
}

impl<'s> Watch<'s> {
    fn new(event: &'s Event) -> Self {
        Self { event, passed_over_for: None, explanation: None }
    }

    /// `next` is about to fire. If it is `None`, the cascade is over.
    fn look(&mut self, story: &Story<'_>, occasion: &Occasion<'_>, next: Option<&Event>) {
        if self.explanation.is_some() {
            return;
        }
        if let Some(next) = next.filter(|next| next.index != self.event.index) {
            if occasion.is_ready(story, self.event) {
                self.passed_over_for = Some(next.id.clone());
            }
            return;
        }
        let requirements = requirements::of(story, occasion, self.event);
        let (verdict, summary) = match (next, story.memory.fired.last()) {
            (Some(_), None) => (Verdict::Fired, "It fired first.".to_owned()),
            (Some(_), Some(last)) => (Verdict::Fired, format!("It fired after {last:?}.")),
            (None, _) => self.excuse(story, occasion, &requirements),
        };
        let (event_id, verdict) = (self.event.id.clone(), verdict.into());
        self.explanation = Some(Explanation { event_id, verdict, summary, requirements });
    }

    fn excuse(
        &self,
        story: &Story<'_>,
        occasion: &Occasion<'_>,
        requirements: &[Requirement],
    ) -> (Verdict, String) {
        let (event, fired) = (self.event, &story.memory.fired);
        let never_again =
            matches!(event.trigger, Trigger::Start | Trigger::Turn(_) | Trigger::Day(_));
        if story.firing(event).ever && !event.repeat {
            return (Verdict::Done, "It had already happened, and does not repeat.".to_owned());
        }
        if story.firing(event).ever && never_again {
            let summary = "It had already happened, and its trigger is met only once.";
            return (Verdict::Done, summary.to_owned());
        }
        if let (Some(ending), None) = (story.ending(), fired.last()) {
            let summary = format!("The story had already ended, with {:?}.", ending.shown.id);
            return (Verdict::CutOff, summary);
        }
        let unmet = requirements.iter().filter(|requirement| !requirement.met);
        let unmet = unmet.map(|it| format!("{}, but {}", it.wanted, it.found));
        let unmet = unmet.collect::<Vec<_>>().join("; and ");
        if unmet.is_empty() {
            return self.crowded_out(story, occasion);
        }
        match &self.passed_over_for {
            Some(rival) => (
                Verdict::Outranked,
                format!("It was ready until {rival:?} fired ahead of it. It needs {unmet}."),
            ),
            None if occasion.is_met(story, event) => {
                (Verdict::Blocked, format!("Its trigger was met. It needs {unmet}."))
            }
            None => (Verdict::NotTriggered, format!("It needs {unmet}.")),
        }
    }

    /// Why an event did not fire though it had all that it needs.
    fn crowded_out(&self, story: &Story<'_>, occasion: &Occasion<'_>) -> (Verdict, String) {
        let mut fired = story.memory.fired.iter().filter_map(|id| story.script.events.get(id));
        let quiet = fired.clone().find(|it| is_quiet(it) && !occasion.is_ready(story, self.event));
        if let Some(rival) = quiet {
            let summary = format!(
                "Only one rest, travel or idle event fires on a turn, and {:?} did, with priority \
                 {} to its {}.",
                rival.id, rival.priority, self.event.priority
            );
            return (Verdict::Outranked, summary);
        }
        let summary = match (story.ending(), fired.next_back()) {
            (Some(ending), Some(last)) => {
                format!(
                    "It was ready, but {:?} ended the story with {:?}.",
                    last.id, ending.shown.id
                )
            }
            _ => {
                format!("It was ready, but {LONGEST_CASCADE} events had fired, the most on a turn.")
            }
        };
        (Verdict::CutOff, summary)
    }
}
