//! Traces, metrics and logs: what they hold, and what they never do.

use std::collections::BTreeSet;
use std::time::Duration;

use loremesh_runtime::serve_calls;
use opentelemetry_proto::tonic::collector::metrics::v1::metrics_service_server::{
    MetricsService, MetricsServiceServer,
};
use opentelemetry_proto::tonic::collector::metrics::v1::{
    ExportMetricsServiceRequest, ExportMetricsServiceResponse,
};
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{
    TraceService, TraceServiceServer,
};
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use opentelemetry_proto::tonic::common::v1::any_value::Value::StringValue;
use opentelemetry_proto::tonic::metrics::v1::Metric;
use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tonic::service::Routes;

use crate::support::{Holder, Process, Replicas, Workshop, loremesh};

struct Collector<T>(UnboundedSender<T>);

serve_calls!(TraceService, Collector<(String, Span)>, export(ExportTraceServiceRequest) -> ExportTraceServiceResponse;);
serve_calls!(MetricsService, Collector<Metric>, export(ExportMetricsServiceRequest) -> ExportMetricsServiceResponse;);

impl Collector<(String, Span)> {
    async fn export(
        &self,
        request: ExportTraceServiceRequest,
    ) -> tonic::Result<ExportTraceServiceResponse> {
        for spans in request.resource_spans {
            let name =
                spans.resource.unwrap().attributes.into_iter().find(|it| it.key == "service.name");
            let Some(StringValue(service)) = name.unwrap().value.unwrap().value else { panic!() };
            for span in spans.scope_spans.into_iter().flat_map(|scope| scope.spans) {
                self.0.send((service.clone(), span)).unwrap();
            }
        }
        Ok(Default::default())
    }
}

impl Collector<Metric> {
    async fn export(
        &self,
        request: ExportMetricsServiceRequest,
    ) -> tonic::Result<ExportMetricsServiceResponse> {
        let scopes =
            request.resource_metrics.into_iter().flat_map(|resource| resource.scope_metrics);
        scopes.flat_map(|scope| scope.metrics).for_each(|metric| self.0.send(metric).unwrap());
        Ok(Default::default())
    }
}

/// An OTLP endpoint, and what it has received.
struct Received {
    endpoint: String,
    /// Each with the name of the service that sent it.
    spans: UnboundedReceiver<(String, Span)>,
    metrics: UnboundedReceiver<Metric>,
}

impl Received {
    async fn listen() -> Self {
        let ((span_sender, spans), (metric_sender, metrics)) =
            (unbounded_channel(), unbounded_channel());
        let routes = Routes::new(TraceServiceServer::new(Collector(span_sender)))
            .add_service(MetricsServiceServer::new(Collector(metric_sender)));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, routes.into_axum_router()).into_future());
        Self { endpoint, spans, metrics }
    }
}

fn all<T>(received: &mut UnboundedReceiver<T>) -> Vec<T> {
    std::iter::from_fn(|| received.try_recv().ok()).collect()
}

fn traceparent() -> String {
    format!("00-{}-{}-01", "ab".repeat(16), "cd".repeat(8))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_is_one_trace_through_all_six_processes_and_their_queries() {
    let mut received = Received::listen().await;
    let mut mesh = Replicas::start(1, &[("LOREMESH_TELEMETRY__OTLP_ENDPOINT", &received.endpoint)]);
    let (client, mut gateway) = mesh.gateway(&[]);
    let game = client.counting_game().await;
    // With its cache cold, the story service must go to the catalog.
    mesh.replica("story", 0).stop();
    mesh.revive("story", 0);
    let begin =
        client.http.post(client.address("game/BeginTurn")).json(&json!({ "gameId": game.id }));
    let begun = begin.header("traceparent", traceparent()).send().await.unwrap();
    assert_eq!(begun.status(), 200);
    assert!(begun.headers()["traceresponse"].to_str().unwrap().contains(&"ab".repeat(16)));
    mesh.processes.values_mut().flatten().chain([&mut gateway]).for_each(Process::stop);

    let mut trace = all(&mut received.spans);
    trace.retain(|(_, span)| span.trace_id == [0xab; 16]);
    let services = |is_wanted: fn(&Span) -> bool| -> Vec<_> {
        let wanted = trace.iter().filter(|(_, span)| is_wanted(span));
        BTreeSet::from_iter(wanted.map(|(service, _)| service.as_str())).into_iter().collect()
    };
    assert_eq!(services(|_| true), ["catalog", "game", "gateway", "rules", "story", "world"]);
    assert_eq!(services(|span| span.name == "query"), ["catalog", "game"]);
    let is_root = |span: &Span| trace.iter().all(|(_, other)| other.span_id != span.parent_span_id);
    let roots = trace.iter().filter(|(_, span)| is_root(span));
    let roots: Vec<_> =
        roots.map(|(service, span)| (service.as_str(), &span.parent_span_id[..])).collect();
    assert_eq!(roots, [("gateway", &[0xcd; 8][..])]);

    let metrics = all(&mut received.metrics);
    let lookups =
        format!("{:?}", metrics.iter().find(|it| it.name == "loremesh.rules.cache.lookups"));
    assert!(lookups.contains("\"computed\"") && lookups.contains("\"memory\""), "{lookups}");
}

#[tokio::test(flavor = "multi_thread")]
async fn logs_spans_and_metrics_hold_no_key_and_nothing_that_was_said() {
    const SAID: &str = "whisper";
    let (mut received, folder) = (Received::listen().await, Workshop::new());
    let (log, secret) = (folder.0.path().join("log"), format!("a-key-that-is-a-{SAID}-too"));
    let mut serve = loremesh();
    serve.args(["serve", "--listen", "127.0.0.1:0"]).current_dir(&folder.0).envs([
        ("LOREMESH_KEYS__ADMIN", secret.as_str()),
        ("LOREMESH_LOG__FORMAT", "json"),
        ("LOREMESH_LOG__LEVEL", "debug"),
        ("LOREMESH_TELEMETRY__METRICS_LISTEN", "127.0.0.1:0"),
        ("LOREMESH_TELEMETRY__OTLP_ENDPOINT", &received.endpoint),
    ]);
    let mut server = Process::spawn(serve.stderr(std::fs::File::create(&log).unwrap()));
    let gm = Holder::new(&server.url, &secret, "").mint(json!({ "role": "ROLE_GM" })).await;
    let game = gm.counting_game().await;
    let token = game.begin(json!({ "message": SAID })).await;
    game.commit(&token, &format!("A {SAID}. [inventory: item={SAID}]")).await.unwrap();
    assert!(game.refused("GetGame", json!({ SAID: 1 })).await.message.contains(SAID));
    game.refused(SAID, json!({})).await;
    let stranger = Holder::new(&server.url, SAID, "");
    let knock = stranger.http.post(stranger.address("game/GetGame")).json(&json!({}));
    assert_eq!(knock.header("traceparent", traceparent()).send().await.unwrap().status(), 401);

    let read_log = || std::fs::read_to_string(&log).unwrap();
    let url = read_log().split([' ', '"']).find(|it| it.ends_with("/metrics")).unwrap().to_owned();
    let mut page = String::new();
    for _ in 0..300 {
        page = gm.http.get(&url).send().await.unwrap().text().await.unwrap();
        if page.matches("unauthenticated").count() > 1 && page.contains("total{code=\"unauth") {
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    for sample in [
        r#"loremesh_refusals_total{code="unauthenticated",service="gateway"} 1"#,
        r#"loremesh_call_duration_seconds_bucket{call="loremesh.game.v1.GameService/BeginTurn",code="ok",service="game",le="+Inf"} 1"#,
        r#"loremesh_turn_duration_seconds_count{phase="commit"} 1"#,
        r#"loremesh_cache_lookups_total{cache="Rulebook",result="miss"} 1"#,
    ] {
        assert!(page.lines().any(|line| line == sample), "{sample} is not in\n{page}");
    }
    server.stop();

    let lines: Vec<Value> =
        read_log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let refusal = lines.iter().find(|line| line["code"] == "unauthenticated").unwrap();
    assert_eq!(refusal["span"]["trace_id"], "ab".repeat(16));
    let (spans, metrics) = (all(&mut received.spans), all(&mut received.metrics));
    assert!(!spans.is_empty() && !metrics.is_empty());
    for output in [read_log(), page, format!("{spans:?}"), format!("{metrics:?}")] {
        assert!(!output.contains(SAID) && !output.contains(&gm.secret), "{output}");
    }
}
