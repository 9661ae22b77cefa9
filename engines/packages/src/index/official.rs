//! Marinara's own index, whose files must all lie in its own repository.

use super::{Download, Index};

const REPOSITORY: &str = "https://raw.githubusercontent.com/Pasta-Devs/Marinara-Agents/";

impl Index {
    /// The index as served from `url`. An official one is refused whole if it points anywhere else,
    /// and its downloads come from its own branch. Any other may name any host.
    pub fn served_from(mut self, url: &str) -> Result<Self, String> {
        let Some((branch @ ("main" | "staging"), _)) =
            url.strip_prefix(REPOSITORY).and_then(|path| path.split_once("/catalog/"))
        else {
            return Ok(self);
        };
        for entry in &mut self.entries {
            let name = entry.manifest.file_name();
            let archive = name.replace(".ruleset.json", ".zip");
            pin(&mut entry.artifact, branch, &name)
                .or_else(|_| pin(&mut entry.artifact, branch, &archive))?;
            for (language, pack) in &mut entry.locales {
                pin(&mut pack.file, branch, &entry.manifest.pack_name(language))?;
            }
        }
        Ok(self)
    }
}

fn pin(file: &mut Download, branch: &str, name: &str) -> Result<(), String> {
    let on = |branch| format!("{REPOSITORY}{branch}/artifacts/{name}");
    if file.url != on("main") && file.url != on(branch) {
        return Err(format!("it lists {}, which is not among its own artifacts", file.url));
    }
    file.url = on(branch);
    Ok(())
}
