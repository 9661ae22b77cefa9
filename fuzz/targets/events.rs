//! A model's stream gives the same events wherever the network cuts it.

#![no_main]

// The crate that it is private to would bring the HTTP and SQL stacks along.
#[path = "../../services/narrator/src/events.rs"]
mod events;

use events::Events;

fn events_of(body: &[u8], chunk_bytes: usize) -> Vec<String> {
    let mut reader = Events::default();
    let mut events: Vec<_> = body.chunks(chunk_bytes).flat_map(|it| reader.push(it)).collect();
    events.extend(reader.finish());
    assert_eq!(reader.held(), 0);
    events
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let whole = events_of(body, usize::MAX);
    assert!(whole.iter().all(|data| !data.is_empty()));
    for chunk_bytes in [1, 2, 7] {
        assert_eq!(events_of(body, chunk_bytes), whole);
    }
    if !body.contains(&b'\r') {
        let lines: Vec<_> = body.split(|byte| *byte == b'\n').collect();
        assert_eq!(events_of(&lines.join(&b"\r\n"[..]), 1), whole);
    }
});

loremesh_fuzz::fuzz_pieces!(&["data: ", "error: ", ": ping", "\n", "\n\n", "\r", "{}", "\u{feff}"]);
