//! An author who publishes the sample ruleset on a host of their own.

use loremesh_catalog::testing::{ADDRESS, Host, Reply};
use serde_json::json;

use super::{Workshop, sample};

/// The id of the package, and of its ruleset.
pub const PACKAGE: &str = "lantern-road";

/// Writes the folder `road`: this version of the sample ruleset, in German and Arabic too.
pub fn write_road(workshop: &Workshop, version: u32) {
    let mut ruleset = sample("ruleset");
    ruleset["version"] = version.into();
    ruleset["gm"]["checkGuidance"] = format!("These are the rules of printing {version}.").into();
    let german = json!({
        "_meta": { "locale": "de" },
        "package": { "name": "Laternenweg" },
        "ruleset": {
            "Lantern Road": "Laternenweg", "Hard Winter": "Harter Winter", "Health": "Gesundheit",
            "Honey Cake": "Honigkuchen", "pennies": "Pfennige", "chandler": "Krämer",
            "health": "keine Kennung",
        },
    });
    let arabic = json!({ "_meta": { "locale": "ar" }, "ruleset": { "Health": "الصحة" } });
    workshop.write("road/ruleset.json", ruleset);
    workshop.write("road/locales/de.json", german).write("road/locales/ar.json", arabic);
}

pub struct Publisher {
    pub workshop: Workshop,
    pub host: Host,
}

impl Publisher {
    /// With version 1.0.0 published.
    pub async fn start() -> Self {
        let publisher = Self { workshop: Workshop::new(), host: Host::start().await };
        publisher.publish(1);
        publisher
    }

    /// Packs this version, and serves an index of it.
    pub fn publish(&self, version: u32) {
        write_road(&self.workshop, version);
        let packed = self.workshop.run("rules pack road --out road.json");
        assert_eq!(packed.exit, 0, "{packed:?}");
        let index = format!("rules index road.json --out site --base-url {}", self.host.url);
        let written = self.workshop.run(&index);
        assert_eq!(written.exit, 0, "{written:?}");
        for path in written.out.lines() {
            self.restore(path.trim_start_matches("site").trim_start_matches(['/', '\\']));
        }
    }

    pub fn file(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.workshop.0.path().join("site").join(name)).unwrap()
    }

    /// Serves a file as it was published.
    pub fn restore(&self, name: &str) {
        self.host.serve(name, [Reply::File(self.file(name))]);
    }

    pub fn index_url(&self) -> String {
        format!("{}/catalog.json", self.host.url)
    }

    /// The settings with which a server trusts this host.
    pub fn trust(&self) -> [(&'static str, &str); 2] {
        let ca_file = self.host.ca_file().to_str().unwrap();
        [("LOREMESH_FETCH__TRUSTED_HOSTS", ADDRESS), ("LOREMESH_FETCH__CA_FILE", ca_file)]
    }
}
