//! Moving a game to a later version of its ruleset. Earlier entries migrate as they are read.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::PinSetupRequest;
use loremesh_proto::game::v1::{Setup, UpgradeRulesetRequest, UpgradeRulesetResponse};
use loremesh_proto::rules::v1::CompareRequest;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_runtime::{Error, Result};

use crate::Games;
use crate::store::{GameKey, Once};

impl Games {
    pub(crate) async fn upgrade_ruleset(
        &self,
        request: UpgradeRulesetRequest,
    ) -> Result<UpgradeRulesetResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "upgrade ruleset", &request.request_id, &request)?;
        let attempt = async {
            let mut head = self.store.head(&key).await?;
            let is_fighting = head.entry.carry.party.as_ref().is_some_and(|it| it.fight.is_some());
            if is_fighting && !request.dry_run {
                return Err(Error::new(Code::FightRunning, "end the fight before the upgrade"));
            }
            let setup = &mut head.game.setup;
            let (Some(old), Some(shown)) = (setup.ruleset.clone(), setup.shown.as_mut()) else {
                return Err(Error::new(Code::InvalidArgument, "the game has no ruleset"));
            };
            let (digest, ruleset_version) =
                self.later_version(shown, request.ruleset_version).await?;
            // The choice of layers never changes: one that a version lacks is only out of force.
            let new = RulesetPin { digest, ..old.clone() };
            let compare = CompareRequest {
                old: Some(old),
                new: Some(new.clone()),
                state: head.entry.states.rules.clone(),
            };
            let compared = self.evaluators.rules().compare(compare).await?.into_inner();

            let mut dropped_layers = std::mem::replace(&mut shown.layers, compared.applied_layers);
            dropped_layers.retain(|layer| !shown.layers.contains(layer));
            let response = UpgradeRulesetResponse {
                game: None,
                ruleset_version,
                members: compared.members,
                dropped_layers,
            };
            if request.dry_run {
                return Ok(response);
            }
            shown.ruleset_version = ruleset_version;
            setup.ruleset = Some(new);
            // An empty edit makes each entry's party facts be worked out again under the new rules.
            let absorbed = self.absorb(&head, Vec::new()).await?;
            self.append_edit(head, &[], absorbed, &once, |game| UpgradeRulesetResponse {
                game,
                ..response
            })
            .await
        };
        self.store.once(&once, attempt).await
    }

    /// The digest and the number of the version wanted. Migrations lead only forward.
    async fn later_version(&self, setup: &Setup, ruleset_version: u32) -> Result<(String, u32)> {
        let wanted = PinSetupRequest {
            ruleset_id: setup.ruleset_id.clone(),
            ruleset_version,
            ..Default::default()
        };
        let found = self.catalog.clone().pin_setup(wanted).await?.into_inner();
        if found.ruleset_version < setup.ruleset_version {
            let message = format!(
                "the game is on version {}, and cannot go back to {}",
                setup.ruleset_version, found.ruleset_version
            );
            return Err(Error::new(Code::InvalidArgument, message));
        }
        Ok((found.ruleset.unwrap_or_default().digest, found.ruleset_version))
    }
}
