//! Creating, reading, listing, branching and deleting games.

use loremesh_proto::catalog::v1::PinSetupRequest;
use loremesh_proto::game::v1::*;
use loremesh_proto::shown::Shown;
use loremesh_proto::{rules, story, world};
use loremesh_runtime::{Page, Result};

use super::check_name;
use crate::Games;
use crate::store::{Bases, Entry, GameKey, GameRow, NewEntry, Once, Position, ROOT_ENTRY};
use crate::turn::introduce;

impl Games {
    pub(crate) async fn create_game(
        &self,
        request: CreateGameRequest,
    ) -> Result<CreateGameResponse> {
        check_name("name", &request.name)?;
        let once = Once::new(&GameKey::none()?, "create", &request.request_id, &request)?;
        let attempt = async {
            let (mut game, root, defined_intro) = self.set_up(request).await?;
            let intro =
                (!defined_intro.is_empty()).then(|| introduce(&mut game, &root, defined_intro));
            let head = intro.as_ref().map_or(&root, |(entry, _)| entry);
            let response =
                CreateGameResponse { game: Some(self.evaluators.describe(&game, head).await?) };
            let intro = intro.as_ref().map(|(entry, turn)| NewEntry {
                entry,
                turn: Some(turn),
                bases: Bases::NONE,
            });
            self.store.create(&game, &root, intro, &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }

    /// Pins a new game's documents, and asks the evaluators for its first states and for the text
    /// of its defined intro, if it has one.
    async fn set_up(&self, request: CreateGameRequest) -> Result<(GameRow, Entry, String)> {
        let seed = request.seed.unwrap_or_else(random_seed);
        let wanted = PinSetupRequest {
            ruleset_id: request.ruleset_id,
            ruleset_version: request.ruleset_version,
            layers: request.layers,
            world_id: request.world_id.clone(),
            story_id: request.story_id,
            people_id: request.people_id,
            overlay_id: request.overlay_id,
        };
        let pins = self.catalog.clone().pin_setup(wanted).await?.into_inner();
        let mut game = GameRow {
            key: GameKey::fresh()?,
            name: request.name,
            revision: ROOT_ENTRY,
            head: ROOT_ENTRY,
            setup: StoredSetup {
                ruleset: pins.ruleset,
                seed,
                people_digest: pins.people_digest,
                overlay_digest: pins.overlay_digest,
                media_digest: pins.media_digest,
                ..StoredSetup::default()
            },
            world_digest: pins.world_digest,
            story_digest: pins.story_digest,
        };

        let (party, scene_map_json) = (request.party.clone(), request.scene_map_json.clone());
        let kind = Some(played::Kind::Start(PlayedStart { party, scene_map_json }));
        let played = Some(Played { kind, dice: Vec::new() });
        let start = story::v1::StartRequest {
            story: Some(game.story_pin()),
            choice: request.intro,
            pack_default: pins.default_intro,
        };
        let story = self.evaluators.story().start(start).await?.into_inner();
        let told = self.evaluators.story_now(&game, &States::default(), &Carry::default()).await?;
        let start = rules::v1::StartRequest {
            ruleset: game.setup.ruleset.clone(),
            party: request.party,
            story: told.facts,
            people_digest: game.setup.people_digest.clone(),
        };
        let rules = self.evaluators.rules().start(start).await?.into_inner();
        let start = world::v1::StartRequest {
            world_digest: game.world_digest.clone(),
            seed,
            party: rules.party.clone(),
            scene_map_json: request.scene_map_json,
            story_digest: game.story_digest.clone(),
        };
        let world = self.evaluators.world().start(start).await?.into_inner();

        game.setup.shown = Some(Setup {
            ruleset_id: pins.ruleset_id,
            ruleset_version: pins.ruleset_version,
            layers: rules.applied_layers,
            world_id: request.world_id,
            test: request.test,
        });
        let root = Entry {
            id: ROOT_ENTRY,
            lineage: Lineage::default(),
            states: States { story: story.state, world: world.state, rules: rules.state },
            carry: Carry {
                seed,
                venue: world.venue,
                party: rules.party,
                played,
                ..Carry::default()
            },
        };
        Ok((game, root, story.defined_intro))
    }

    pub(crate) async fn get_game(&self, request: GetGameRequest) -> Result<GetGameResponse> {
        let Position { game, entry, .. } =
            self.store.head(&GameKey::named(&request.game_id)?).await?;
        Ok(GetGameResponse { game: Some(self.evaluators.describe(&game, &entry).await?) })
    }

    pub(crate) async fn get_party(&self, request: GetPartyRequest) -> Result<GetPartyResponse> {
        let Position { game, entry, .. } =
            self.store.head(&GameKey::named(&request.game_id)?).await?;
        let describe = rules::v1::DescribeRequest {
            ruleset: game.setup.ruleset,
            state: entry.states.rules,
            with_layout: request.with_layout,
        };
        let rules::v1::DescribeResponse { members, labels, layout_json } =
            self.evaluators.rules().describe(describe).await?.into_inner();
        let mut party = GetPartyResponse { members, labels, layout_json, locale: None };
        party.locale = self.translate(&mut party, game.setup.shown, &request.language).await?;
        Ok(party)
    }

    /// Shows a view of a game with this set-up in a reader's language.
    pub(super) async fn translate(
        &self,
        view: &mut impl Shown,
        setup: Option<Setup>,
        language: &str,
    ) -> Result<Option<rules::v1::Locale>> {
        let Setup { ruleset_id, ruleset_version, .. } = setup.unwrap_or_default();
        self.translator.translate(view, (&ruleset_id, ruleset_version), language).await.map(Some)
    }

    pub(crate) async fn list_games(&self, request: ListGamesRequest) -> Result<ListGamesResponse> {
        let page = Page::new(request.page_size, &request.page_token)?;
        let after =
            if page.after.is_empty() { GameKey::none()? } else { GameKey::named(&page.after)? };
        let mut games = self.store.list(&after, page.rows_to_read()).await?;
        let next_page_token = page.end(&mut games, |game| game.id.clone());
        Ok(ListGamesResponse { games, next_page_token })
    }

    pub(crate) async fn branch_game(
        &self,
        request: BranchGameRequest,
    ) -> Result<BranchGameResponse> {
        check_name("name", &request.name)?;
        let source = GameKey::named(&request.game_id)?;
        let once = Once::new(&source, "branch", &request.request_id, &request)?;
        let attempt = async {
            let mut start = self.store.position(&source, request.entry_id).await?;
            start.game.revision = start.entry.id;
            let mut branch = self.go_to(start).await?;
            branch.game.key = GameKey::fresh()?;
            if !request.name.is_empty() {
                branch.game.name = request.name;
            }
            let game = Some(self.evaluators.describe(&branch.game, &branch.entry).await?);
            let response = BranchGameResponse { game };
            self.store.branch(&source, branch.change(), &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }

    pub(crate) async fn delete_game(
        &self,
        request: DeleteGameRequest,
    ) -> Result<DeleteGameResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "delete", &request.request_id, &request)?;
        let response = DeleteGameResponse {};
        let attempt = async { self.store.delete(&key, &once, &response).await.map(|()| response) };
        self.store.once(&once, attempt).await
    }
}

fn random_seed() -> u64 {
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    high ^ low
}
