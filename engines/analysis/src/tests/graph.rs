//! A script, drawn.

use serde_json::json;

use super::*;
use crate::Graph;

fn graph(title: &str) -> Graph {
    let events =
        [event("count", "gm", &[], add(1.0)), event("close", "flags", &["n > 1"], end("good"))];
    let own = json!({"fights": [], "endings": [{"id": "good", "title": title, "epilogue": "So."}]});
    Graph::of(&campaign(&script(events, with(own, only_n(json!({})))), Files::default()))
}

#[test]
fn mermaid_shows_what_sets_and_reads_each_flag_and_what_is_unreachable() {
    let expected = r##"flowchart LR
  n0(["n"])
  n1["count<br/>GM"]
  n2["close<br/>flags"]:::unreachable
  n3[["good<br/>Dawn"]]:::unreachable
  n1 -->|"add 1"| n0
  n0 -.->|"#62; 1"| n2
  n2 --> n3
  classDef unreachable stroke:#c00,stroke-dasharray:4,color:#c00"##;
    assert_eq!(graph("Dawn").mermaid(), expected);
}

#[test]
fn an_authors_text_stays_text() {
    assert!(graph("In direction TB").mermaid().contains("<br/>In directio#110; TB"));
    let graph = graph(r#"<b>"Ä" & `x`\N"#);
    assert!(
        graph.mermaid().contains(r##"n3[["good<br/>#60;b#62;#34;Ä#34; #38; #96;x#96;#92;N"]]"##)
    );
    assert!(graph.dot().contains(r#"label="good\n<b>\"Ä\" &amp; `x`\\N", style=dashed"#));
}
