//! How a script's flags, events, fights and endings depend on each other.

use std::collections::BTreeSet;

use loremesh_story_engine::format::{Condition, Trigger, Verb};
use loremesh_text::{number, one_line};

use crate::model::Model;
use crate::reach::Reach;
use crate::reasons::Reasons;
use crate::{Campaign, Kind};

/// A script as a directed graph.
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Flag,
    Event,
    Fight,
    Ending,
}

struct Node {
    shape: Shape,
    id: String,
    /// A second line.
    detail: String,
    is_unreachable: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: usize,
    to: usize,
    label: String,
    /// Whether `to` waits for `from`. Otherwise `from` brings it about.
    is_condition: bool,
}

impl Graph {
    /// What can never happen is marked.
    pub fn of(campaign: &Campaign) -> Self {
        let (model, story) = (Model::of(campaign), &campaign.story);
        let unreachable = Reasons { model: &model, reach: &Reach::of(&model) }.unreachable();
        let node = |shape, kind, id: &String, detail: &str| Node {
            shape,
            id: id.clone(),
            detail: detail.to_owned(),
            is_unreachable: unreachable.iter().any(|it| it.kind == kind && it.id == *id),
        };
        let flags = story.flags.iter().map(|flag| {
            let title =
                flag.quest.as_ref().map(|it| &it.title).or(flag.clock.as_ref().map(|it| &it.title));
            let otherwise = if flag.gm { "set by the GM" } else { "" };
            node(Shape::Flag, Kind::Quest, &flag.id, title.map_or(otherwise, String::as_str))
        });
        let events = story.events.iter().map(|event| {
            let or = if event.gm && !matches!(event.when, Trigger::Gm) { ", or GM" } else { "" };
            let again = if event.repeat { ", repeats" } else { "" };
            let detail = format!("{}{or}{again}", campaign.trigger_words(&event.when));
            node(Shape::Event, Kind::Event, &event.id, &detail)
        });
        let fights =
            story.fights.iter().map(|it| node(Shape::Fight, Kind::Fight, &it.id, &it.name));
        let endings =
            story.endings.iter().map(|it| node(Shape::Ending, Kind::Ending, &it.id, &it.title));
        let nodes = flags.chain(events).chain(fights).chain(endings).collect();
        let mut graph = Self { nodes, edges: Vec::new() };
        graph.connect(campaign);
        graph
    }

    fn connect(&mut self, campaign: &Campaign) {
        let find =
            |shape, id: &str| self.nodes.iter().position(|it| it.shape == shape && it.id == id);
        let (mut edges, mut drawn) = (Vec::new(), BTreeSet::new());
        for event in &campaign.story.events {
            let Some(here) = find(Shape::Event, &event.id) else { continue };
            let mut join = |shape, id: &str, label: String, is_condition| {
                let Some(other) = find(shape, id) else { return };
                let (from, to) = if is_condition { (other, here) } else { (here, other) };
                let edge = Edge { from, to, label, is_condition };
                if drawn.insert(edge.clone()) {
                    edges.push(edge);
                }
            };
            if let Trigger::Fight { outcome, fight: Some(id) } = &event.when {
                join(Shape::Fight, id, outcome.id().into(), true);
            }
            let own = event.conditions.iter().map(|it| ("", it));
            let of_actions =
                event.actions.iter().flat_map(|it| &it.conditions).map(|it| ("in part: ", it));
            for (lead, condition) in own.chain(of_actions) {
                let (or, members) = match condition {
                    Condition::Any(members) => ("or ", members.as_slice()),
                    only => ("", std::slice::from_ref(only)),
                };
                for member in members {
                    if let Condition::Flag { flag, is, value } = member {
                        join(Shape::Flag, flag, format!("{lead}{or}{is} {value}"), true);
                    }
                }
            }
            for action in &event.actions {
                match &action.verb {
                    Verb::Set { flag, value } => {
                        join(Shape::Flag, flag, format!("set {value}"), false)
                    }
                    Verb::Add { flag, amount } => {
                        join(Shape::Flag, flag, format!("add {}", number(*amount)), false);
                    }
                    Verb::Fight(id) => join(Shape::Fight, id, String::new(), false),
                    Verb::Ending(id) => join(Shape::Ending, id, String::new(), false),
                    _ => {}
                }
            }
        }
        self.edges = edges;
    }

    /// As a Mermaid flowchart.
    pub fn mermaid(&self) -> String {
        let nodes = self.nodes.iter().enumerate().map(|(n, node)| {
            let (open, close) = match node.shape {
                Shape::Flag => ("([", "])"),
                Shape::Event => ("[", "]"),
                Shape::Fight => ("{{", "}}"),
                Shape::Ending => ("[[", "]]"),
            };
            let class = if node.is_unreachable { ":::unreachable" } else { "" };
            format!("  n{n}{open}\"{}\"{close}{class}", node.label(for_mermaid, "<br/>"))
        });
        let edges = self.edges.iter().map(|Edge { from, to, label, is_condition }| {
            let arrow = if *is_condition { "-.->" } else { "-->" };
            match label.as_str() {
                "" => format!("  n{from} {arrow} n{to}"),
                label => format!("  n{from} {arrow}|\"{}\"| n{to}", for_mermaid(label)),
            }
        });
        let style = "  classDef unreachable stroke:#c00,stroke-dasharray:4,color:#c00".to_owned();
        let lines =
            ["flowchart LR".to_owned()].into_iter().chain(nodes).chain(edges).chain([style]);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// In Graphviz's language.
    pub fn dot(&self) -> String {
        let nodes = self.nodes.iter().enumerate().map(|(n, node)| {
            let shape = match node.shape {
                Shape::Flag => "ellipse",
                Shape::Event => "box",
                Shape::Fight => "hexagon",
                Shape::Ending => "doubleoctagon",
            };
            let style =
                if node.is_unreachable { ", style=dashed, color=red, fontcolor=red" } else { "" };
            format!("  n{n} [shape={shape}, label=\"{}\"{style}];", node.label(for_dot, "\\n"))
        });
        let edges = self.edges.iter().map(|Edge { from, to, label, is_condition }| {
            let style = if *is_condition { ", style=dotted" } else { "" };
            format!("  n{from} -> n{to} [label=\"{}\"{style}];", for_dot(label))
        });
        let lines: Vec<_> = nodes.chain(edges).collect();
        format!("digraph story {{\n  rankdir=LR;\n{}\n}}", lines.join("\n"))
    }
}

impl Node {
    fn label(&self, escape: fn(&str) -> String, line_break: &str) -> String {
        match self.detail.as_str() {
            "" => escape(&self.id),
            detail => format!("{}{line_break}{}", escape(&self.id), escape(detail)),
        }
    }
}

/// Mermaid reads HTML, Markdown and directives inside a label, so all other marks become codes.
fn for_mermaid(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if !letter.is_ascii_punctuation() || ",.'=-".contains(letter) => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    let text: String = one_line(text).chars().map(escape).collect();
    // It takes any line with "direction LR" in it, even in quotes, for that statement alone.
    text.replace("direction", "directio#110;")
}

fn for_dot(text: &str) -> String {
    one_line(text).replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"")
}
