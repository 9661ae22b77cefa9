//! The fixed route of a turn.
//!
//! Before the GM writes: the story, the world, the rules. After: the story, the world, the rules
//! and the world again. Each step may write commands for those that follow it, and a step with
//! nothing to do is skipped.

mod fight;

use std::mem::take;

use loremesh_proto::game::v1::{Carry, Draft, Lineage, PlayerMessage, Prompt, States, StoredTurn};
use loremesh_proto::rules::v1::{self as rules, Phase};
use loremesh_proto::story::v1::{self as story, StoryView};
use loremesh_proto::turn::v1::{PartyFacts, PromptSections, Signal, StoryFacts};
use loremesh_proto::world::v1::{self as world, WorldView};
use loremesh_runtime::Result;

pub(crate) use self::fight::Stepped;
use super::intro;
use super::prompt::{self, Shares};
use super::slots::Slots;
use super::tags::Step;
use super::telling::spoken_text;
use crate::evaluators::Evaluators;
use crate::store::{GameRow, Position};

/// What a turn begins with.
pub(crate) struct Opening {
    pub messages: Vec<PlayerMessage>,
    pub action: String,
    pub destination: Option<world::Destination>,
    pub dice: Vec<u32>,
    /// The last turn before this one that is not blank.
    pub latest_reply: StoredTurn,
    /// The turn that is told again, if it is a defined intro.
    pub intro: Option<StoredTurn>,
}

/// A turn with every tag answered.
pub(crate) struct Closed {
    pub states: States,
    pub carry: Carry,
    pub turn: StoredTurn,
    pub story: Option<StoryView>,
    pub world: Option<WorldView>,
}

/// Half a turn on its way through the evaluators.
pub(crate) struct Route<'a> {
    evaluators: &'a Evaluators,
    game: &'a GameRow,
    phase: Phase,
    slots: Slots,
    states: States,
    carry: Carry,
    dice: Vec<u32>,
    /// What the story and the rules have signalled and the world has still to see.
    for_world: Vec<Signal>,
    story_facts: Option<StoryFacts>,
    stepped_on_held_ground: bool,
}

impl<'a> Route<'a> {
    /// Takes the turn after `parent` as far as the GM's prompt.
    pub async fn open(
        evaluators: &'a Evaluators,
        parent: &'a Position,
        opening: Opening,
    ) -> Result<(Draft, Prompt)> {
        let Opening { messages, action, destination, dice, latest_reply, intro } = opening;
        let lineage = parent.child_lineage();
        let lineage = Lineage { turn_count: lineage.turn_count.saturating_add(1), ..lineage };
        if let Some(intro) = intro {
            return Ok((intro::retell(parent, lineage, intro), Prompt::default()));
        }
        let mut carry = parent.child_carry();
        let opening_party = carry.party.clone();

        let spoken = spoken_text(&latest_reply);
        let request = story::OpenRequest {
            story: Some(parent.game.story_pin()),
            state: parent.entry.states.story.clone(),
            turn: lineage.turn_count,
            venue: carry.venue.clone(),
            party: carry.party.clone(),
            signals: take(&mut carry.signals),
            latest_reply: spoken.clone(),
            messages: messages.iter().map(|message| message.text.clone()).collect(),
        };
        let story = evaluators.story().open(request).await?.into_inner();

        let mut route = Self {
            evaluators,
            game: &parent.game,
            phase: Phase::Opening,
            slots: Slots::of_opening(story.opening),
            states: States { story: story.state, ..parent.entry.states.clone() },
            carry,
            dice,
            for_world: story.signals,
            story_facts: story.facts,
            stepped_on_held_ground: false,
        };
        let (world, move_line) = route.world(destination.clone(), spoken).await?;
        let shares = Shares { world, rules: route.rules("rules").await?, story: story.prompt };

        let turn = StoredTurn {
            messages,
            action,
            destination,
            move_line,
            opening: route.slots.into_parts(),
            fired: story.fired,
            knowledge: story.knowledge,
            ..StoredTurn::default()
        };
        let last_turn = (lineage.latest_reply == lineage.latest_turn).then_some(&latest_reply);
        let prompt = prompt::write(shares, last_turn, &turn);
        let draft = Draft {
            revision: parent.game.revision,
            lineage: Some(lineage),
            swipe: parent.swipes,
            states: Some(route.states),
            carry: Some(route.carry),
            opening_party,
            story: story.view,
            turn: Some(turn),
            dice: route.dice,
            happenings: story.happenings,
            story_facts: route.story_facts,
            ..Draft::default()
        };
        Ok((draft, prompt))
    }

    /// Answers the GM's reply to `draft`.
    pub async fn close(
        evaluators: &'a Evaluators,
        game: &'a GameRow,
        draft: Draft,
        reply: &str,
    ) -> Result<Closed> {
        let mut turn = draft.turn.unwrap_or_default();
        let (states, carry) = (draft.states.unwrap_or_default(), draft.carry.unwrap_or_default());
        if turn.intro {
            let (story, world) = evaluators.views(game, &states, &carry).await?;
            return Ok(Closed { states, carry, turn, story, world });
        }
        let began_in_a_fight = is_fighting(&draft.opening_party) || is_fighting(&carry.party);
        let mut story = draft.story;
        let mut route = Self {
            evaluators,
            game,
            phase: Phase::Reply,
            slots: Slots::of_reply(reply),
            states,
            carry,
            dice: draft.dice,
            for_world: Vec::new(),
            story_facts: draft.story_facts,
            stepped_on_held_ground: false,
        };

        let commands = route.slots.commands(Step::Story);
        if !commands.is_empty() {
            let request = story::MarkRequest {
                story: Some(game.story_pin()),
                state: take(&mut route.states.story),
                commands,
                venue: route.carry.venue.clone(),
                party: draft.opening_party,
            };
            let marked = evaluators.story().mark(request).await?.into_inner();
            route.slots.fill(Step::Story, marked.answers)?;
            route.states.story = marked.state;
            route.for_world = marked.signals;
            route.story_facts = marked.facts;
            (turn.marked, story) = (marked.marked, marked.view);
        }
        route.world(None, String::new()).await?;
        route.rules("rules").await?;
        let fighting = began_in_a_fight || is_fighting(&route.carry.party);
        let world = route.advance(turn.action.clone(), fighting, false).await?;
        route.release().await?;

        turn.reply = route.slots.into_parts();
        Ok(Closed { states: route.states, carry: route.carry, turn, story, world })
    }

    /// Answers with the prompt, and with the line that tells of the move to `destination`.
    async fn world(
        &mut self,
        destination: Option<world::Destination>,
        latest_reply: String,
    ) -> Result<(Option<PromptSections>, String)> {
        let opening = self.phase == Phase::Opening;
        let commands = self.slots.commands(Step::World);
        if commands.is_empty() && !opening {
            return Ok(Default::default());
        }
        let request = world::ApplyRequest {
            world_digest: self.game.world_digest.clone(),
            state: take(&mut self.states.world),
            opening,
            commands,
            signals: if opening { take(&mut self.for_world) } else { Vec::new() },
            party: self.carry.party.clone(),
            seed: self.seed("apply"),
            story_digest: self.game.story_digest.clone(),
            destination,
            latest_reply,
        };
        let applied = self.evaluators.world().apply(request).await?.into_inner();
        self.slots.fill(Step::World, applied.answers)?;
        self.states.world = applied.state;
        self.carry.venue = applied.venue;
        self.carry.signals.extend(applied.signals);
        if let Some(walk) = applied.walk {
            self.slots.open_with(walk);
        }
        Ok((applied.prompt, applied.move_line))
    }

    /// `call` names the rolls.
    async fn rules(&mut self, call: &str) -> Result<Option<PromptSections>> {
        let mut commands = self.slots.commands(Step::Rules);
        if commands.is_empty() && self.phase == Phase::Reply {
            return Ok(None);
        }
        self.lay_boards(&mut commands).await?;
        let request = rules::ApplyRequest {
            ruleset: self.game.setup.ruleset.clone(),
            state: take(&mut self.states.rules),
            phase: self.phase.into(),
            commands,
            venue: self.carry.venue.clone(),
            seed: self.seed(call),
            game_seed: self.game.setup.seed,
            dice: take(&mut self.dice),
            story: self.story_facts.clone(),
            people_digest: self.game.setup.people_digest.clone(),
            overlay_digest: self.game.setup.overlay_digest.clone(),
        };
        let applied = self.evaluators.rules().apply(request).await?.into_inner();
        self.slots.fill(Step::Rules, applied.answers)?;
        self.states.rules = applied.state;
        self.carry.party = applied.party;
        self.stepped_on_held_ground = applied.stepped_on_held_ground;
        fight::keep_for_story(&mut self.carry.signals, &applied.signals);
        self.for_world.extend(applied.signals);
        self.dice = applied.dice;
        self.carry.played.get_or_insert_default().dice.extend(applied.thrown);
        Ok(applied.prompt)
    }

    async fn advance(
        &mut self,
        action: String,
        fighting: bool,
        between_turns: bool,
    ) -> Result<Option<WorldView>> {
        let request = world::AdvanceRequest {
            world_digest: self.game.world_digest.clone(),
            state: take(&mut self.states.world),
            commands: self.slots.commands(Step::Advance),
            signals: take(&mut self.for_world),
            action,
            party: self.carry.party.clone(),
            seed: self.seed("advance"),
            story_digest: self.game.story_digest.clone(),
            fighting,
            between_turns,
        };
        let advanced = self.evaluators.world().advance(request).await?.into_inner();
        self.slots.fill(Step::Advance, advanced.answers)?;
        self.states.world = advanced.state;
        self.carry.venue = advanced.venue;
        Ok(advanced.view)
    }

    /// A seed for one call of this turn alone, so that no two calls repeat each other's rolls.
    fn seed(&self, call: &str) -> u64 {
        loremesh_dice::derive_seed(self.carry.seed, &format!("{} {call}", self.phase.as_str_name()))
    }
}

fn is_fighting(party: &Option<PartyFacts>) -> bool {
    party.as_ref().is_some_and(|party| party.fight.is_some())
}
