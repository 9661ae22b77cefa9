//! What a game is sent in play, and what it has come to hold.

use anyhow::{Result, ensure};
use futures_util::{TryStreamExt, stream};
use loremesh_proto::game::v1::*;
use loremesh_proto::rules::v1::NewMember;

use crate::mesh::{Mesh, narration, sample_setup};
use crate::{Cost, cost};

const USUAL_REPLY_BYTES: usize = 1500;

/// A turn, and the next one, which reads its reply. `refused` says whether any tag should be.
async fn turn(mesh: &Mesh, message: &str, reply: &str, refused: bool) -> Result<Cost> {
    let work = async |game: String| {
        let refusals = mesh.play(&game, message, reply).await?.refusals;
        ensure!(refusals.is_empty() != refused, "the first refusal is {:?}", refusals.first());
        mesh.play(&game, "", "So.").await.map(drop)
    };
    cost(async || mesh.create(sample_setup()).await, work).await
}

pub async fn message(mesh: &Mesh, bytes: usize) -> Result<Cost> {
    turn(mesh, &narration(bytes), "So.", false).await
}

pub async fn prose(mesh: &Mesh, bytes: usize) -> Result<Cost> {
    turn(mesh, "", &narration(bytes), false).await
}

pub async fn tags(mesh: &Mesh, count: usize) -> Result<Cost> {
    let pair = |number| {
        format!(
            "[skill_check: skill=Haul dc=9] So. [world: fact=place name=\"Hut {number}\" in=Pennyford]"
        )
    };
    turn(mesh, "", &(0..count / 2).map(pair).collect::<String>(), false).await
}

pub async fn bad_tags(mesh: &Mesh, count: usize) -> Result<Cost> {
    turn(mesh, "", &"a [a: b=c]".repeat(count), true).await
}

pub async fn days(mesh: &Mesh, count: usize) -> Result<Cost> {
    turn(mesh, "", &"[world: days=36]".repeat(count / 36), false).await
}

pub async fn party(mesh: &Mesh, size: usize) -> Result<Cost> {
    let member = |number| NewMember { name: format!("Member {number}"), ..Default::default() };
    let work = async |party| {
        let game_id = mesh.create(CreateGameRequest { party, ..sample_setup() }).await?;
        mesh.play(&game_id, "", "[sheet: who=party op=damage pool=hp amount=1]").await?;
        mesh.games().get_party(GetPartyRequest { game_id, ..Default::default() }).await?;
        anyhow::Ok(())
    };
    cost(async || Ok((0..size).map(member).collect::<Vec<_>>()), work).await
}

pub async fn foes(mesh: &Mesh, count: usize) -> Result<Cost> {
    let work = async |game_id: String| {
        let creatures = vec!["Toll Eel".into(); count];
        let start = StartFightRequest { game_id: game_id.clone(), creatures, ..Default::default() };
        mesh.games().start_fight(start).await?;
        mesh.play(&game_id, "", "[fight: round=next] [fight: outcome=victory]").await.map(drop)
    };
    cost(async || mesh.create(sample_setup()).await, work).await
}

async fn played_for(mesh: &Mesh, turns: usize) -> Result<String> {
    let (game, reply) = (mesh.create(sample_setup()).await?, narration(USUAL_REPLY_BYTES));
    for _ in 0..turns {
        mesh.play(&game, "We go on.", &reply).await?;
    }
    Ok(game)
}

pub async fn history(mesh: &Mesh, turns: usize) -> Result<Cost> {
    let (game_id, page_size) = (played_for(mesh, turns).await?, turns.try_into()?);
    let list = ListTurnsRequest { game_id, page_size, ..Default::default() };
    let work = async |list: ListTurnsRequest| {
        ensure!(mesh.games().list_turns(list).await?.into_inner().turns.len() == turns);
        Ok(())
    };
    cost(async || Ok(list.clone()), work).await
}

async fn exported(mesh: &Mesh, game_id: String) -> Result<tonic::Streaming<ExportGameResponse>> {
    Ok(mesh.games().export_game(ExportGameRequest { game_id }).await?.into_inner())
}

pub async fn export(mesh: &Mesh, turns: usize) -> Result<Cost> {
    let game = played_for(mesh, turns).await?;
    let work = async |game: String| {
        let mut parts = exported(mesh, game).await?;
        while parts.message().await?.is_some() {}
        anyhow::Ok(())
    };
    cost(async || Ok(game.clone()), work).await
}

pub async fn import(mesh: &Mesh, turns: usize) -> Result<Cost> {
    let file = exported(mesh, played_for(mesh, turns).await?).await?;
    let part = |ExportGameResponse { chunk }| ImportGameRequest {
        chunk,
        new_id: true,
        ..Default::default()
    };
    let parts: Vec<_> = file.map_ok(part).try_collect().await?;
    let work = async |parts: Vec<ImportGameRequest>| {
        mesh.games().import_game(stream::iter(parts)).await?;
        anyhow::Ok(())
    };
    cost(async || Ok(parts.clone()), work).await
}
