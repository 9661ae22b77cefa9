use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::response::Response;
use axum::routing::post;
use http::Request;
use http_body_util::BodyExt;
use tokio::time::{Instant, sleep};
use tower::ServiceExt;

use crate::{Exposure, Readiness, limits, node, tenant};

const IMPORT: &str = "/loremesh.catalog.v1.CatalogService/ImportFile";
const UPLOAD: &str = "/loremesh.catalog.v1.CatalogService/UploadFile";

async fn sleep_as_asked(milliseconds: String) {
    sleep(Duration::from_millis(milliseconds.parse().unwrap())).await;
}

fn service(exposure: Exposure) -> Router {
    let routes = Router::new()
        .route("/tenant", post(async || tenant().map(|tenant| tenant.to_string())))
        .route("/slow", post(async || sleep(Duration::from_secs(3600)).await))
        .route("/sleep", post(sleep_as_asked))
        .route(UPLOAD, post(sleep_as_asked))
        .route("/panic", post(async || -> &str { panic!("planted") }))
        .route(IMPORT, post(async || sleep(Duration::from_secs(60)).await));
    node("test", exposure, routes, Readiness::always())
}

async fn call(service: &Router, path: &str, headers: &[(&str, &str)], body: Vec<u8>) -> Response {
    let request =
        headers.iter().fold(Request::post(path), |request, (k, v)| request.header(*k, *v));
    service.clone().oneshot(request.body(Body::from(body)).unwrap()).await.unwrap()
}

async fn text(response: Response) -> String {
    String::from_utf8(response.into_body().collect().await.unwrap().to_bytes().into()).unwrap()
}

#[tokio::test]
async fn only_an_internal_service_believes_a_claim_to_a_tenant() {
    let other = crate::Caller::admin_of("other").header().unwrap();
    let claim = [("x-loremesh-caller", other.to_str().unwrap())];
    assert_eq!(call(&service(Exposure::Public), "/tenant", &claim, vec![]).await.status(), 400);
    assert_eq!(
        text(call(&service(Exposure::Internal), "/tenant", &claim, vec![]).await).await,
        "other"
    );
    assert_eq!(call(&service(Exposure::Internal), "/tenant", &[], vec![]).await.status(), 400);
}

#[tokio::test]
async fn a_request_id_is_echoed_or_made() {
    let service = service(Exposure::Internal);
    let echoed = call(&service, "/tenant", &[("x-request-id", "mine")], vec![]).await;
    assert_eq!(echoed.headers()["x-request-id"], "mine");
    let made = call(&service, "/tenant", &[("x-request-id", "not fit")], vec![]).await;
    assert_eq!(made.headers()["x-request-id"].len(), 32);
}

#[tokio::test(start_paused = true)]
async fn a_call_ends_at_the_sooner_of_two_deadlines() {
    let service = service(Exposure::Internal);
    let asked = [
        (("connect-timeout-ms", "3000"), 3),
        (("grpc-timeout", "2S"), 2),
        (("grpc-timeout", "1H"), 10),
    ];
    for (header, seconds) in asked {
        let start = Instant::now();
        assert_eq!(call(&service, "/slow", &[header], vec![]).await.status(), 504);
        assert_eq!(start.elapsed().as_secs(), seconds);
    }
    let grpc = call(&service, "/slow", &[("content-type", "application/grpc")], vec![]).await;
    assert_eq!(grpc.headers()["grpc-status"], "4");
}

#[tokio::test(start_paused = true)]
async fn a_call_has_ten_seconds_and_an_import_two_minutes() {
    let service = service(Exposure::Internal);
    for (path, seconds) in [("/sleep", 10), (UPLOAD, 120)] {
        let taking = |ms: u32| call(&service, path, &[], ms.to_string().into_bytes());
        assert_eq!(taking(seconds * 1000).await.status(), 200);
        let late = text(taking(seconds * 1000 + 2).await).await;
        assert!(late.contains(&format!("longer than its {seconds}.000 s")), "{late}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_third_import_is_refused_while_two_run() {
    let service = service(Exposure::Internal);
    let import = || call(&service, IMPORT, &[], vec![]);
    let (first, second, third) = tokio::join!(biased; import(), import(), import());
    assert_eq!([first.status(), second.status(), third.status()], [200, 200, 429]);
    assert_eq!(import().await.status(), 200);
}

#[tokio::test]
async fn a_message_is_judged_by_the_size_that_it_announces() {
    let service = service(Exposure::Internal);
    for (length, refused) in [(limits::MESSAGE_BYTES, false), (limits::MESSAGE_BYTES + 1, true)] {
        let json = call(&service, "/tenant", &[], vec![b' '; length]).await;
        assert_eq!(text(json).await.contains("16 MiB at most (too-large)"), refused);
        let prefix = [&[0], &(length as u32).to_be_bytes()[..]].concat();
        let grpc = call(&service, "/tenant", &[("content-type", "application/grpc")], prefix).await;
        assert_eq!(grpc.headers().get("grpc-status").is_some_and(|status| status == "8"), refused);
    }
}

#[tokio::test]
async fn a_panic_is_an_internal_error() {
    let response = call(&service(Exposure::Public), "/panic", &[], vec![]).await;
    assert!(text(response).await.starts_with(r#"{"code":"internal""#));
}
