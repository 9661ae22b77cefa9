//! The sample campaign, which a new library starts with.

use loremesh_proto::catalog::v1::ImportFileRequest;
use loremesh_runtime::Result;

use crate::Catalog;
use crate::calls::Shelf;

const RULESET: &str = include_str!("../samples/ruleset.json");
const WORLD: &str = include_str!("../samples/world.json");
const STORY: &str = include_str!("../samples/story.json");

impl Catalog {
    /// Stores the sample campaign, once. A start that was cut short is finished by the next.
    pub(crate) async fn offer_samples(&self) -> Result<()> {
        if self.store.is_sampled().await? {
            return Ok(());
        }
        let world_with_story = WORLD.replacen('{', &format!("{{\"story\": {STORY},"), 1);
        for (name, content) in
            [("ruleset.json", RULESET.to_owned()), ("world.json", world_with_story)]
        {
            let file = ImportFileRequest {
                name: name.into(),
                content: content.into(),
                ..Default::default()
            };
            self.import(file, Shelf::Samples).await?;
        }
        self.store.mark_sampled().await
    }
}
