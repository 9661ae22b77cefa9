//! What a game should be after each call: its tree, in memory, with no storage and no faults.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub const PLAYER: &str = "Ira";
const FOE_HEALTH: u32 = 30;
const ROOT: u64 = 1;

/// A call that changes a game. A number names a draft, a text or a member, and is used only once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Create,
    Say(u32),
    Begin { draft: u32, regenerate: bool, exclusive: bool },
    Commit { draft: u32, reply: u32 },
    Cancel { draft: u32 },
    Select { swipe: usize },
    Rewind { turn: usize },
    SaveCheckpoint(char),
    RestoreCheckpoint(char),
    DeleteCheckpoint(char),
    SetClock { day: u32 },
    AddMember(u32),
    RemoveMember(u32),
    SaveStory { edition: u32 },
    StartFight,
    Strike,
    Flee,
    Branch { entry: u64 },
    Delete,
}

/// Part of the answer, or the code of the refusal.
pub type Expected = Result<Value, &'static str>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tree {
    pub exists: bool,
    pub revision: u64,
    head: u64,
    /// Each under the revision that made it.
    pub entries: BTreeMap<u64, Entry>,
    pub drafts: BTreeMap<u32, Draft>,
    /// The exclusive draft.
    pub holder: Option<u32>,
    checkpoints: BTreeMap<char, u64>,
    /// All that was ever said, of which turns have taken the first `heard`.
    said: Vec<u32>,
    heard: usize,
    pub members: Vec<u32>,
    party_edits: u32,
    edition: u32,
    /// A game that has just been branched off.
    pub branch: Option<Box<Tree>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    parent: u64,
    turn: Option<Turn>,
    /// The story's counter, the world's clock and the rules' fight: something of each state.
    count: u32,
    day: u32,
    pub foe_health: Option<u32>,
    party_edits: u32,
}

#[derive(Debug, Clone, PartialEq)]
struct Turn {
    messages: Vec<u32>,
    reply: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub revision: u64,
    parent: u64,
    messages: Vec<u32>,
    heard: usize,
    committed: bool,
}

/// What a reply adds to the counter, and how many days it passes.
pub fn effects(reply: u32) -> (u32, u32) {
    (1 + reply % 7, reply % 2)
}

impl Tree {
    /// Whether an exclusive draft stands in the way, which `apply` leaves aside.
    pub fn is_held_against(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Say(_) | Cancel { .. } | Branch { .. } => false,
            SaveCheckpoint(_) | DeleteCheckpoint(_) => false,
            Commit { draft, .. } => self.holder.is_some_and(|holder| holder != draft),
            _ => self.holder.is_some(),
        }
    }

    pub fn apply(&mut self, action: Action) -> Expected {
        if !self.exists && action != Action::Create {
            return Err("unknown-game");
        }
        match action {
            Action::Create => {
                self.exists = true;
                self.add(Entry { day: 1, ..Entry::default() });
            }
            Action::Say(text) => {
                self.said.push(text);
                return Ok(json!({ "message": { "number": self.said.len().to_string() } }));
            }
            Action::Begin { draft, regenerate, exclusive } => {
                let begun = if regenerate { self.retelling()? } else { self.next_turn(draft) };
                self.drafts.insert(draft, begun);
                self.holder = exclusive.then_some(draft).or(self.holder);
                return Ok(json!({}));
            }
            Action::Commit { draft, reply } => {
                self.commit(draft, reply)?;
                return Ok(json!({ "game": self.game(), "turn": self.turns()[0] }));
            }
            Action::Cancel { draft } => {
                self.drafts.retain(|number, it| *number != draft || it.committed);
                self.holder = self.holder.filter(|holder| *holder != draft);
                return Ok(json!({}));
            }
            Action::Select { swipe } => {
                let latest = *self.line_of_turns().last().ok_or("no-turn")?;
                self.go_to(*self.swipes(latest).get(swipe).ok_or("unknown-entry")?);
            }
            Action::Rewind { turn: 0 } => self.go_to(ROOT),
            Action::Rewind { turn } => {
                self.go_to(*self.line_of_turns().get(turn - 1).ok_or("unknown-entry")?);
            }
            Action::SaveCheckpoint(name) => {
                self.checkpoints.insert(name, self.head);
                return Ok(json!({ "checkpoint": { "entryId": self.head.to_string() } }));
            }
            Action::RestoreCheckpoint(name) => {
                self.go_to(*self.checkpoints.get(&name).ok_or("unknown-checkpoint")?);
            }
            Action::DeleteCheckpoint(name) => {
                self.checkpoints.remove(&name).ok_or("unknown-checkpoint")?;
                return Ok(json!({}));
            }
            Action::SetClock { day } => self.add(Entry { day, ..self.child_of(self.head) }),
            Action::AddMember(member) => {
                self.members.push(member);
                self.party_edits += 1;
                self.go_to(self.head);
            }
            Action::RemoveMember(member) => {
                let place = self.members.iter().position(|it| *it == member);
                self.members.remove(place.ok_or("invalid-party")?);
                self.party_edits += 1;
                self.go_to(self.head);
            }
            Action::SaveStory { edition } => {
                self.edition = edition;
                self.go_to(self.head);
            }
            Action::StartFight | Action::Strike | Action::Flee => {
                let foe_health = match (action, self.at_head().foe_health) {
                    (Action::StartFight, None) => Some(FOE_HEALTH),
                    (Action::Strike, Some(health)) => Some(health - 1),
                    (Action::Flee, Some(_)) => None,
                    _ => return Err("fight-refused"),
                };
                self.add(Entry { foe_health, ..self.child_of(self.head) });
            }
            Action::Branch { entry } => {
                let branch = Box::new(self.branch_at(entry));
                return Ok(json!({ "game": self.branch.insert(branch).game() }));
            }
            Action::Delete => {
                *self = Self::default();
                return Ok(json!({}));
            }
        }
        Ok(json!({ "game": self.game() }))
    }

    fn next_turn(&self, message: u32) -> Draft {
        Draft {
            revision: self.revision,
            parent: self.head,
            messages: [&self.said[self.heard..], &[message]].concat(),
            heard: self.said.len(),
            committed: false,
        }
    }

    fn retelling(&self) -> Result<Draft, &'static str> {
        let told = &self.entries[self.line_of_turns().last().ok_or("no-turn")?];
        Ok(Draft {
            revision: self.revision,
            parent: told.parent,
            messages: told.turn.clone().unwrap().messages,
            heard: self.heard,
            committed: false,
        })
    }

    fn commit(&mut self, draft: u32, reply: u32) -> Result<(), &'static str> {
        let draft = self.drafts.get_mut(&draft).ok_or("unknown-token")?;
        if draft.revision != self.revision {
            return Err("game-changed");
        }
        draft.committed = true;
        let Draft { parent, messages, heard, .. } = draft.clone();
        let (before, (added, days)) = (self.child_of(parent), effects(reply));
        let turn = Some(Turn { messages, reply });
        self.add(Entry { turn, count: before.count + added, day: before.day + days, ..before });
        self.heard = heard;
        Ok(())
    }

    fn branch_at(&self, entry: u64) -> Self {
        let mut branch = Self {
            exists: true,
            revision: entry,
            entries: self.line_to(entry).map(|id| (id, self.entries[&id].clone())).collect(),
            members: self.members.clone(),
            party_edits: self.party_edits,
            edition: self.edition,
            ..Self::default()
        };
        branch.go_to(entry);
        branch
    }

    fn child_of(&self, parent: u64) -> Entry {
        Entry { parent, turn: None, party_edits: self.party_edits, ..self.entries[&parent].clone() }
    }

    fn add(&mut self, entry: Entry) {
        self.entries.insert(self.revision + 1, entry);
        self.go_to(self.revision + 1);
    }

    /// An entry from before an edit of the party gets a child that has the edit.
    fn go_to(&mut self, id: u64) {
        if self.entries[&id].party_edits < self.party_edits {
            return self.add(self.child_of(id));
        }
        (self.revision, self.head, self.holder) = (self.revision + 1, id, None);
    }

    pub fn at_head(&self) -> &Entry {
        &self.entries[&self.head]
    }

    /// An entry and its ancestors.
    fn line_to(&self, id: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(id), |id| (*id != ROOT).then(|| self.entries[id].parent))
    }

    /// The turns that lead to the head, oldest first.
    pub fn line_of_turns(&self) -> Vec<u64> {
        let mut turns: Vec<_> =
            self.line_to(self.head).filter(|id| self.entries[id].turn.is_some()).collect();
        turns.reverse();
        turns
    }

    pub fn swipes(&self, turn: u64) -> Vec<u64> {
        let is_swipe = |it: &Entry| it.turn.is_some() && it.parent == self.entries[&turn].parent;
        self.entries.iter().filter(|(_, it)| is_swipe(it)).map(|(id, _)| *id).collect()
    }

    /// What `wire::read` should find.
    pub fn view(&self) -> Value {
        if !self.exists {
            return Value::Null;
        }
        let checkpoint = |(name, id): (_, &u64)| json!({ "name": name, "entryId": id.to_string() });
        json!({
            "game": self.game(),
            "turns": self.turns(),
            "checkpoints": self.checkpoints.iter().map(checkpoint).collect::<Value>(),
            "foeHealth": self.at_head().foe_health,
        })
    }

    fn game(&self) -> Value {
        let members = self.members.iter().map(|member| format!("Member {member}"));
        json!({
            "revision": self.revision.to_string(),
            "head": self.head.to_string(),
            "turnCount": self.line_of_turns().len(),
            "flags": { "count": self.at_head().count, (format!("edition_{}", self.edition)): false },
            "clock": { "day": self.at_head().day },
            "party": std::iter::once(PLAYER.to_owned()).chain(members).collect::<Value>(),
            "fight": self.at_head().foe_health.map(|_| json!({})),
        })
    }

    /// Newest first.
    fn turns(&self) -> Vec<Value> {
        let turn = |(before, id): (usize, u64)| {
            let Turn { messages, reply } = self.entries[&id].turn.as_ref().unwrap();
            let message = |number| json!({ "text": format!("Message {number}.") });
            let swipes = self.swipes(id);
            json!({
                "id": id.to_string(),
                "number": before + 1,
                "messages": messages.iter().map(message).collect::<Value>(),
                "narration": format!("Reply {reply}."),
                "refusals": [],
                "swipe": swipes.iter().position(|it| *it == id),
                "swipeCount": swipes.len(),
            })
        };
        self.line_of_turns().into_iter().enumerate().rev().map(turn).collect()
    }
}
