//! Everything that the one port serves, and what it does not.

use futures_util::stream;
use loremesh_proto::catalog::v1::key_service_client::KeyServiceClient;
use loremesh_proto::catalog::v1::{GetCallerRequest, Key};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{
    CommitTurnRequest, CreateGameRequest, CreateGameResponse, GetGameRequest,
};
use loremesh_proto::world::v1::StartRequest;
use loremesh_proto::world::v1::world_evaluator_service_client::WorldEvaluatorServiceClient;
use prost::Message;
use serde_json::json;
use tonic::Code;
use tonic::transport::Channel;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

use crate::support::{Client, Server, framed};

async fn channel(server: &Client) -> Channel {
    Channel::from_shared(server.url.clone()).unwrap().connect().await.unwrap()
}

#[tokio::test]
async fn it_speaks_every_protocol() {
    speaks_every_protocol(&Server::start()).await;
}

pub async fn speaks_every_protocol(server: &Client) {
    for path in ["/", "/healthz", "/readyz"] {
        assert_eq!(
            server.http.get(format!("{}{path}", server.url)).send().await.unwrap().status(),
            200,
            "{path}"
        );
    }

    let health =
        server.http.post(format!("{}/grpc.health.v1.Health/Check", server.url)).json(&json!({}));
    assert_eq!(
        Client::read(health.send().await.unwrap()).await.unwrap(),
        json!({ "status": "SERVING" })
    );

    let mut games = GameServiceClient::new(channel(server).await);
    let created = games.create_game(CreateGameRequest::default()).await.unwrap();
    assert_eq!(created.metadata().get_all("x-request-id").iter().count(), 1);
    let game = server
        .call("game/GetGame", json!({ "gameId": created.into_inner().game.unwrap().id }))
        .await;
    assert_eq!(
        (&game["game"]["turnCount"], &game["game"]["setup"]["layers"]),
        (&json!(0), &json!([]))
    );
    let missing = games.get_game(GetGameRequest { game_id: "nobody".into() }).await.unwrap_err();
    assert_eq!(missing.code(), Code::NotFound);
    let huge = CommitTurnRequest { reply: "a".repeat(16 << 20), ..Default::default() };
    assert_eq!(games.commit_turn(huge).await.unwrap_err().code(), Code::ResourceExhausted);

    let web = async |message: &[u8]| {
        let frame = framed(message);
        let request = server
            .http
            .post(server.address("game/CreateGame"))
            .header("content-type", "application/grpc-web+proto");
        request.body(frame).send().await.unwrap()
    };
    let request = CreateGameRequest { name: "From a browser".into(), ..Default::default() };
    let body = web(&request.encode_to_vec()).await.bytes().await.unwrap();
    let (message, trailers) =
        body[5..].split_at(u32::from_be_bytes(body[1..5].try_into().unwrap()) as usize);
    assert_eq!(CreateGameResponse::decode(message).unwrap().game.unwrap().name, "From a browser");
    assert!(String::from_utf8_lossy(trailers).contains("grpc-status:0"));
    assert_eq!(web(b"\xff not protobuf").await.headers()["grpc-status"], "3");
}

#[tokio::test]
async fn the_same_answer_is_the_same_json_text() {
    let server = Server::start();
    let game = server.counting_game().await;
    let first = game.call("GetParty", json!({})).await.to_string();
    assert_eq!(game.call("GetParty", json!({})).await.to_string(), first);
}

#[tokio::test]
async fn health_and_reflection_know_the_public_services() {
    let server = Server::start();
    let list = ServerReflectionRequest {
        message_request: Some(MessageRequest::ListServices(String::new())),
        ..Default::default()
    };
    let answers = ServerReflectionClient::new(channel(&server).await)
        .server_reflection_info(stream::iter([list]))
        .await;
    let answer = answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::ListServicesResponse(listed)) = answer else { panic!("{answer:?}") };
    let names: Vec<_> = listed
        .service
        .into_iter()
        .map(|it| it.name)
        .filter(|name| name.starts_with("loremesh"))
        .collect();
    assert!(names.contains(&"loremesh.game.v1.GameService".to_owned()), "{names:?}");
    assert!(
        !names.iter().any(|name| name.contains("Evaluator") || name.contains("Content")),
        "{names:?}"
    );

    let mut health = HealthClient::new(channel(&server).await);
    for service in names.into_iter().chain([String::new()]) {
        assert_eq!(
            health.check(HealthCheckRequest { service }).await.unwrap().get_ref().status(),
            ServingStatus::Serving
        );
    }
    let unknown = health.check(HealthCheckRequest { service: "other".into() }).await;
    assert_eq!(unknown.unwrap_err().code(), Code::NotFound);
}

#[tokio::test]
async fn internal_calls_and_claims_to_a_tenant_do_not_get_through() {
    let server = Server::start();
    let evaluator = WorldEvaluatorServiceClient::new(channel(&server).await)
        .start(StartRequest::default())
        .await;
    assert_eq!(evaluator.unwrap_err().code(), Code::Unimplemented);

    let claim = Key { tenant: "other".into(), ..Key::default() }.encode_to_vec();
    let claim: String = claim.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut request = tonic::Request::new(GetCallerRequest {});
    request.metadata_mut().insert("x-loremesh-caller", claim.parse().unwrap());
    let caller = KeyServiceClient::new(channel(&server).await).get_caller(request).await;
    assert_eq!(caller.unwrap().get_ref().tenant, "default");
}
