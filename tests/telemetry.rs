//! Traces and metrics reach an OTLP collector.

use std::collections::BTreeSet;
use std::process::Command;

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
use opentelemetry_proto::tonic::metrics::v1::Metric;
use opentelemetry_proto::tonic::trace::v1::Span;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tonic::service::Routes;

use crate::support::Server;

struct Collector<T>(UnboundedSender<T>);

serve_calls!(TraceService, Collector<Span>, export(ExportTraceServiceRequest) -> ExportTraceServiceResponse;);
serve_calls!(MetricsService, Collector<Metric>, export(ExportMetricsServiceRequest) -> ExportMetricsServiceResponse;);

impl Collector<Span> {
    async fn export(
        &self,
        request: ExportTraceServiceRequest,
    ) -> tonic::Result<ExportTraceServiceResponse> {
        let scopes = request.resource_spans.into_iter().flat_map(|resource| resource.scope_spans);
        scopes.flat_map(|scope| scope.spans).for_each(|span| self.0.send(span).unwrap());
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

#[tokio::test(flavor = "multi_thread")]
async fn a_callers_trace_goes_on_through_every_hop_and_is_sent_at_shutdown() {
    let ((span_sender, mut spans), (metric_sender, mut metrics)) =
        (unbounded_channel(), unbounded_channel());
    let routes = Routes::new(TraceServiceServer::new(Collector(span_sender)));
    let routes =
        routes.add_service(MetricsServiceServer::new(Collector(metric_sender))).into_axum_router();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());

    let mut server = Server::with(&[("LOREMESH_TELEMETRY__OTLP_ENDPOINT", &endpoint)]);
    let game = server.counting_game().await;
    let begin =
        server.http.post(server.address("game/BeginTurn")).json(&json!({ "gameId": game.id }));
    let traceparent = format!("00-{}-{}-01", "ab".repeat(16), "cd".repeat(8));
    assert_eq!(begin.header("traceparent", traceparent).send().await.unwrap().status(), 200);
    Command::new("sh")
        .args(["-c", &format!("kill {}", server.process.child.id())])
        .status()
        .unwrap();
    assert!(server.process.child.wait().unwrap().success());

    let trace: Vec<_> = std::iter::from_fn(|| spans.try_recv().ok())
        .filter(|span| span.trace_id == [0xab; 16])
        .collect();
    let packages: BTreeSet<_> =
        trace.iter().filter_map(|span| span.name.split('.').nth(1)).collect();
    assert!(
        ["game", "rules", "story", "world"].iter().all(|name| packages.contains(name)),
        "{packages:?}"
    );
    let roots =
        trace.iter().filter(|span| trace.iter().all(|other| other.span_id != span.parent_span_id));
    assert_eq!(roots.map(|span| span.parent_span_id.as_slice()).collect::<Vec<_>>(), [[0xcd; 8]]);

    let lookups = std::iter::from_fn(|| metrics.try_recv().ok())
        .find(|it| it.name == "loremesh.rules.cache.lookups");
    let lookups = format!("{lookups:?}");
    assert!(lookups.contains("\"computed\"") && lookups.contains("\"memory\""), "{lookups}");
}
