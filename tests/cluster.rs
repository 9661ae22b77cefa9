//! Six processes on PostgreSQL and Redis.

use serde_json::json;

use crate::support::{Cluster, add};
use crate::{durability, one_port};

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn the_gateway_alone_speaks_every_protocol() {
    let cluster = Cluster::start().await;
    one_port::speaks_every_protocol(&cluster).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn commits_through_two_replicas_are_applied_once() {
    let cluster = Cluster::start().await;
    let (other_door, _processes) = cluster.second_door();
    let game = cluster.counting_game().await;
    durability::races_have_one_winner(&game, &game.through(&other_door)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn a_turn_outlives_the_death_of_any_service() {
    let mut cluster = Cluster::start().await;
    let game = cluster.counting_game().await;
    let reply = format!("{} [inventory: item=Pebble]", add(1));
    for (turn, service) in (1..).zip(["story", "world", "rules", "game"]) {
        let token = game.begin(json!({})).await;
        cluster.kill(service);
        assert_eq!(
            game.commit(&token, &reply).await.unwrap_err().kind(),
            ("unavailable", "unavailable")
        );
        cluster.until_readiness_is(&format!("waiting for {service}")).await;

        cluster.revive(service);
        assert_eq!(game.commit(&token, &reply).await.unwrap()["game"]["flags"]["count"], turn);
    }
    cluster.kill("catalog");
    assert_eq!(
        game.play(&reply).await["game"]["flags"]["count"],
        5,
        "a running game needs no catalog"
    );
}
