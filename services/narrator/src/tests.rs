use std::convert::Infallible;
use std::time::Duration;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::game::v1::WriteBriefResponse;
use loremesh_runtime::settings::Settings;
use serde_json::json;

use crate::testing::Endpoint;
use crate::*;

const KEY: &str = "sk-very-secret";

fn model_at(url: &str, more: &[(&str, &str)]) -> Model {
    let variables = [("URL", url), ("KEY", KEY)].into_iter().chain(more.iter().copied());
    let variables =
        variables.map(|(key, value)| (format!("LOREMESH_NARRATOR__{key}"), value.into()));
    Model::new(&Settings::load(None, variables).unwrap().narrator).unwrap().unwrap()
}

async fn ask(model: &Model) -> Result<Reply, Fault> {
    let mut heard = String::new();
    let reply = model.reply(&[Message::User("Hello".into())], |text| heard.push_str(text)).await?;
    assert_eq!(heard, reply.text);
    Ok(reply)
}

/// What comes of asking an endpoint that `script` has prepared, and how often it was asked.
async fn outcome(script: impl FnOnce(&Endpoint)) -> (Result<Reply, Fault>, usize) {
    let endpoint = Endpoint::start().await;
    script(&endpoint);
    (ask(&model_at(&endpoint.url, &[])).await, endpoint.requests().len())
}

#[tokio::test]
async fn the_request_asks_for_usage_and_carries_the_settings() {
    let endpoint = Endpoint::start().await;
    let usage = json!({
        "prompt_tokens": 9, "completion_tokens": 7,
        "prompt_tokens_details": { "cached_tokens": 4 }, "completion_tokens_details": { "reasoning_tokens": 3 },
    });
    endpoint
        .stream()
        .text("Hi")
        .event(json!({ "choices": [], "usage": usage }))
        .bytes("data: [DONE]");
    let more = [("MODEL", "teller"), ("MAX_TOKENS", "50"), ("OPTIONS", r#"{"temperature": 0.5}"#)];
    let usage = ask(&model_at(&endpoint.url, &more)).await.unwrap().usage.unwrap();
    assert_eq!([usage.prompt_tokens, usage.completion_tokens], [9, 7]);
    assert_eq!([usage.cached_tokens, usage.reasoning_tokens], [4, 3]);

    let (headers, request) = endpoint.requests().remove(0);
    assert_eq!(headers["authorization"], format!("Bearer {KEY}"));
    let wanted = json!({
        "model": "teller", "stream": true, "stream_options": { "include_usage": true },
        "max_tokens": 50, "temperature": 0.5, "messages": [{ "role": "user", "content": "Hello" }],
    });
    assert_eq!(request, wanted);
}

#[tokio::test]
async fn the_address_may_be_the_host_the_base_or_the_call() {
    let endpoint = Endpoint::start().await;
    let host = endpoint.url.trim_end_matches("/v1");
    for path in ["", "/", "/v1/", "/v1/chat/completions"] {
        endpoint.reply("Hi");
        let without_usage = [("OPTIONS", r#"{"stream_options": null}"#)];
        ask(&model_at(&format!("{host}{path}"), &without_usage)).await.unwrap();
    }
    assert!(endpoint.requests()[0].1.get("stream_options").is_none());
}

#[tokio::test]
async fn comments_and_reasoning_are_no_part_of_the_reply() {
    let (reply, _) = outcome(|endpoint| {
        let parts =
            json!([{ "type": "thinking", "text": "hm" }, { "type": "text", "text": " two." }]);
        let pen = endpoint.stream();
        pen.bytes(": PROCESSING\n\n").delta(json!({ "role": "assistant", "content": null }));
        pen.delta(json!({ "reasoning": "hm" })).delta(json!({ "reasoning_content": "hm" }));
        pen.text("One,").bytes(":\nevent: message\nid: 1\n").delta(json!({ "content": parts }));
        pen.finish("stop");
    })
    .await;
    assert_eq!(reply.unwrap().text, "One, two.");
}

#[test]
fn events_read_alike_however_they_are_split_and_their_lines_end() {
    for ending in ["\n", "\r\n", "\r"] {
        let body =
            "\u{feff}data: 葵\n\n: note\n\ndata:a\ndata:b\n\ndata: last".replace('\n', ending);
        for size in 1..body.len() {
            let mut events = events::Events::default();
            let mut datas: Vec<_> =
                body.as_bytes().chunks(size).flat_map(|it| events.push(it)).collect();
            datas.extend(events.finish());
            assert_eq!(datas, ["葵", "a\nb", "last"]);
        }
    }
}

#[tokio::test]
async fn an_endpoint_that_does_not_stream_is_read_too() {
    let whole = json!({ "choices": [{ "message": { "content": "Hi" }, "finish_reason": "stop" }] });
    let (reply, _) = outcome(|it| _ = it.answer(200, &[]).bytes(format!("{whole:#}"))).await;
    let reply = reply.unwrap();
    assert_eq!((reply.text.as_str(), reply.usage), ("Hi", None));
}

#[tokio::test]
async fn a_reply_that_reaches_a_limit_is_kept_unless_it_says_nothing() {
    let (reply, _) = outcome(|it| it.stream().text("Once upon").finish("length")).await;
    assert!(reply.unwrap().cut_short);
    let (reply, _) = outcome(|it| _ = it.stream().text(&"é".repeat(REPLY_BYTES))).await;
    assert!(reply.is_ok_and(|reply| reply.cut_short && reply.text.len() == REPLY_BYTES));

    for (text, finish, reason) in [
        ("", "length", "raise narrator.max_tokens"),
        ("<think>Well", "length", "raise narrator.max_tokens"),
        (" ", "stop", "wrote no reply"),
        ("", "content_filter", "filter"),
    ] {
        let (reply, asked) = outcome(|it| it.stream().text(text).finish(finish)).await;
        assert!(reply.unwrap_err().message.contains(reason) && asked == 1, "{text} {finish}");
    }
}

#[tokio::test]
async fn a_stream_that_breaks_off_fails_and_is_not_asked_for_again() {
    for (ending, reason) in [
        (
            "data: {\"error\": {\"message\": \"Provider gone\", \"code\": 502}}\n\n",
            "502): Provider gone",
        ),
        ("error: {\"message\": \"No slot\"}\n\n", "No slot"),
        ("data: {\"choices\": [{\"finish_reason\": \"error\"}]}\n\n", "failed"),
        ("data: <html>\n\n", "not JSON"),
        ("", "before the reply was whole"),
    ] {
        let (reply, asked) = outcome(|it| _ = it.stream().text("Once").bytes(ending)).await;
        let fault = reply.unwrap_err();
        assert!(fault.message.contains(reason), "{fault}");
        assert_eq!((fault.code, asked), (Code::ModelFailed, 1));
    }
}

#[tokio::test]
async fn a_cut_connection_loses_only_a_reply_that_was_not_whole() {
    for finish in [None, Some("stop")] {
        let endpoint = Endpoint::start().await;
        let pen = endpoint.stream();
        pen.event(
            json!({ "choices": [{ "delta": { "content": "Hi" }, "finish_reason": finish }] }),
        );
        let reply = model_at(&endpoint.url, &[]).reply(&[], |_| pen.cut()).await;
        assert_eq!(reply.is_ok(), finish.is_some());
    }
}

#[tokio::test]
async fn a_busy_endpoint_is_tried_three_times() {
    let (reply, asked) = outcome(|endpoint| {
        endpoint.answer(429, &[("retry-after", "0")]);
        endpoint.answer(200, &[]).bytes(r#"{"error": {"message": "Overloaded", "code": 503}}"#);
        endpoint.reply("Hi");
    })
    .await;
    assert_eq!((reply.unwrap().text.as_str(), asked), ("Hi", 3));

    let date = [("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")];
    let (reply, asked) = outcome(|it| {
        drop([it.answer(500, &[]), it.answer(503, &date), it.answer(429, &[]), it.stream()]);
    })
    .await;
    assert_eq!((reply.unwrap_err().message.as_str(), asked), ("the model is busy (HTTP 429)", 3));

    let (reply, asked) = outcome(|it| drop(it.answer(429, &[("retry-after", "3600")]))).await;
    assert!(reply.unwrap_err().message.contains("3600 s") && asked == 1);
}

#[tokio::test]
async fn a_refusal_is_never_retried_and_never_shows_the_key() {
    let quota = json!({ "error": { "type": "insufficient_quota", "message": "Pay" } }).to_string();
    for (status, body, reason) in [
        (429, quota.clone(), "out of credit (HTTP 429): Pay"),
        (200, format!("data: {quota}\n\n"), "out of credit: Pay"),
        (401, r#"{"error": {"message": "Bad key sk-very***"}}"#.into(), "refuses narrator.key"),
        (400, format!("{}{KEY}", "x".repeat(390)), "refuses the request"),
        (404, format!(r#"{{"error": "No model for {KEY}"}}"#), "No model for …"),
        (307, String::new(), "narrator.url"),
    ] {
        let headers = [("retry-after", "0"), ("location", "/v1/chat/completions")];
        let (reply, asked) = outcome(|it| _ = it.answer(status, &headers).bytes(body)).await;
        let fault = reply.unwrap_err();
        assert!(fault.message.contains(reason) && !fault.message.contains("sk-"), "{fault}");
        assert_eq!((fault.code, asked), (Code::ModelRefused, 1));
    }
}

#[tokio::test]
async fn an_endpoint_that_is_down_is_not_named() {
    // Bound, so that no other program has the port, and not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://me:hush@{}/v1?key=hush", socket.local_addr().unwrap());
    let message = ask(&model_at(&url, &[])).await.unwrap_err().message;
    assert!(message.contains("cannot be reached") && !message.contains("hush"), "{message}");
}

#[tokio::test]
async fn a_model_that_is_silent_or_endless_is_hung_up_on() {
    for (every, reason) in [(10_000, "was silent for 120 s"), (100, "not finished after 600 s")] {
        let endpoint = Endpoint::start().await;
        let (model, pen) = (model_at(&endpoint.url, &[]), endpoint.stream());
        let (heard, mut hearing) = tokio::sync::mpsc::unbounded_channel();
        let speak = async {
            loop {
                pen.text("On. ");
                hearing.recv().await;
                tokio::time::pause();
                tokio::time::sleep(Duration::from_secs(every)).await;
                tokio::time::resume();
            }
        };
        let failure = tokio::select! {
            reply = model.reply(&[], |_| heard.send(()).unwrap()) => reply.unwrap_err(),
            never = speak => never,
        };
        tokio::time::resume();
        assert!(
            failure.code == Code::ModelStalled && failure.reason.contains(reason),
            "{failure:?}"
        );
        pen.hung_up().await;
    }
}

#[tokio::test]
async fn a_document_is_mended_once_and_else_falls_back() {
    let endpoint = Endpoint::start().await;
    let model = model_at(&endpoint.url, &[]);
    let check = async |json: String| {
        Ok::<_, Infallible>(if json.contains("good") || json.contains("Fog") {
            Ok(json)
        } else {
            Err("it is bad".into())
        })
    };
    endpoint.reply("{}");
    endpoint.reply("<think>{</think>Here:\n```json\n{\"good\": {}}\n```");
    let Ok(WriteBriefResponse { brief_json: brief, note, usage }) =
        write_brief(Some(&model), "Write".into(), "Fog", check).await;
    assert_eq!((brief.as_str(), note.as_str()), ("{\"good\": {}}", ""));
    assert_eq!(usage.unwrap().prompt_tokens, 200);
    assert!(endpoint.requests()[1].1["messages"][2].to_string().contains("it is bad"));

    endpoint.reply("{}");
    endpoint.reply("} Sorry {");
    for (model, why) in
        [(Some(&model), "no JSON object"), (Some(&model), "418"), (None, "no model")]
    {
        let Ok(WriteBriefResponse { brief_json: brief, note, .. }) =
            write_brief(model, "Write".into(), "Fog\n[and] salt", check).await;
        assert_eq!(brief, r#"{"briefVersion":1,"premise":"Fog and salt"}"#);
        assert!(note.contains(why), "{note}");
    }
}
