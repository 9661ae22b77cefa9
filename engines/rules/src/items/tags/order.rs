//! One action on one thing, and how it is answered.

use loremesh_proto::turn::v1::{Command, ItemChange, Origin, Record, segment};
use loremesh_tags::Tag;
use loremesh_text::cut;

use crate::items::Thing;
use crate::party::Member;
use crate::refusal::{LONGEST_VALUE, Refusal};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Add,
    Remove,
    Give,
    Equip,
    Unequip,
    Bind,
    Unbind,
    Use,
    Switch,
    Pay,
    Earn,
    Buy,
    Sell,
    Reveal,
    Inspect,
}

const ACTIONS: [(&str, Action); 15] = [
    ("add", Action::Add),
    ("remove", Action::Remove),
    ("give", Action::Give),
    ("equip", Action::Equip),
    ("unequip", Action::Unequip),
    ("bind", Action::Bind),
    ("unbind", Action::Unbind),
    ("use", Action::Use),
    ("switch", Action::Switch),
    ("pay", Action::Pay),
    ("earn", Action::Earn),
    ("buy", Action::Buy),
    ("sell", Action::Sell),
    ("reveal", Action::Reveal),
    ("inspect", Action::Inspect),
];

impl Action {
    /// A missing or unknown action is an add, and an add with a recipient is a give.
    pub fn of(command: &Command) -> Self {
        let mut words =
            command.text("action").into_iter().chain(command.words.iter().map(|word| &**word));
        let known =
            words.find_map(|word| ACTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)));
        match known.map_or(Self::Add, |(_, action)| *action) {
            Self::Add if command.text("to").is_some() => Self::Give,
            action => action,
        }
    }

    fn name(self) -> &'static str {
        ACTIONS.iter().find(|(_, action)| *action == self).map_or("", |(name, _)| name)
    }
}

pub(super) struct Order<'c> {
    pub command: &'c Command,
    pub action: Action,
    /// The name as written, until the action has found what it means.
    pub thing: Thing,
    pub count: u32,
}

impl<'c> Order<'c> {
    pub fn who(&self) -> Option<&'c str> {
        self.command.text("who")
    }

    /// A player's own doing, which a curse can stop where it cannot stop the GM.
    pub fn is_from_player(&self) -> bool {
        self.command.origin() == Origin::Client
    }

    pub fn refused(&self, count: u32, refusal: &Refusal) -> Record {
        let to = self.command.text("to").filter(|_| self.action == Action::Give);
        refusal.on(self.tag(count, self.who(), to))
    }

    /// `moved` came into or left the member's bag, or changed state in it.
    pub fn done(&self, member: &Member, moved: u32) -> Done {
        self.done_by(Some(member.name()), None, moved, member.bag.count(&self.thing))
    }

    pub fn done_by(&self, who: Option<&str>, to: Option<&str>, moved: u32, held: u32) -> Done {
        Done {
            tag: self.tag(moved, who, to).with("result", "ok").with("now", held),
            change: ItemChange {
                who: who.unwrap_or_default().to_owned(),
                action: self.action.name().to_owned(),
                item: self.thing.label.clone(),
                count: moved,
                held,
                from_story: self.command.origin().is_story(),
                to: to.unwrap_or_default().to_owned(),
                price: String::new(),
            },
        }
    }

    fn tag(&self, count: u32, who: Option<&str>, to: Option<&str>) -> Tag {
        let from_story = self.command.origin().is_story();
        let summary = self.command.text("summary").filter(|_| from_story && self.thing.is_plain());
        Tag::new("inventory")
            .with("action", self.action.name())
            .with("item", &self.thing.label)
            .with("count", count)
            .maybe("who", who.map(|who| cut(who, LONGEST_VALUE)))
            .maybe("to", to.map(|to| cut(to, LONGEST_VALUE)))
            .maybe("summary", summary)
            .maybe("source", from_story.then_some("story"))
    }
}

/// The answer to an order that went through, to which its action may add.
#[must_use]
pub(super) struct Done {
    tag: Tag,
    change: ItemChange,
}

impl Done {
    /// Adds an attribute, unless its value is empty.
    pub fn with(self, key: &str, value: &str) -> Self {
        Self { tag: self.tag.maybe(key, Some(value).filter(|value| !value.is_empty())), ..self }
    }

    pub fn priced(mut self, price: String) -> Self {
        self = self.with("price", &price);
        self.change.price = price;
        self
    }

    pub fn record(self) -> Record {
        self.tag.record().shown_as(segment::Kind::Item(self.change))
    }
}
