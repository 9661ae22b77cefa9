//! Services take calls only from each other: by a secret, TLS or mutual TLS.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::json;

use crate::support::{Client, Replicas, Server, Workshop};

/// An authority's certificate, and a certificate and key that it signed.
struct Certificates {
    ca: String,
    cert: String,
    key: String,
    _folder: Workshop,
}

impl Certificates {
    fn for_host(host: &str) -> Self {
        let mut ca = CertificateParams::default();
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.distinguished_name.push(DnType::CommonName, "A test's authority");
        let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let cert = CertificateParams::new([host.to_owned()]).unwrap().signed_by(&key, &ca).unwrap();
        let folder = Workshop::new();
        let file = |name: &str, pem: String| {
            folder.write(name, pem).0.path().join(name).display().to_string()
        };
        let (ca, cert) = (file("ca.pem", ca.pem()), file("cert.pem", cert.pem()));
        Self { ca, cert, key: file("key.pem", key.serialize_pem()), _folder: folder }
    }

    fn for_the_mesh(&self) -> [(&str, &str); 3] {
        [
            ("LOREMESH_MESH__TLS__CERT_FILE", &self.cert),
            ("LOREMESH_MESH__TLS__KEY_FILE", &self.key),
            ("LOREMESH_MESH__TLS__CA_FILE", &self.ca),
        ]
    }
}

/// Whether a gateway with these settings gets a turn played.
async fn gets_through(mesh: &Replicas, settings: &[(&str, &str)]) -> bool {
    let (client, _gateway) = mesh.gateway(settings);
    let is_answered = client.try_call("game/ListGames", json!({})).await.is_ok();
    if is_answered {
        client.counting_game().await.play("Onward. [inventory: item=Pebble]").await;
    }
    is_answered
}

/// Without TLS or any credentials, a probe is answered and a call is not.
async fn answers_only_probes(url: &str) {
    let url = url.replace("https:", "http:");
    let plain = Client::new(&url);
    assert_eq!(plain.try_call("game/ListGames", json!({})).await.unwrap_err().code, "untrusted");
    assert_eq!(plain.http.get(format!("{url}/readyz")).send().await.unwrap().status(), 200);
    assert_eq!(Workshop::new().run(&format!("health {url}")).out, "ready\n");
}

#[tokio::test]
async fn a_service_demands_the_secret() {
    let secret = |secret| [("LOREMESH_MESH__SECRET", secret)];
    let mesh = Replicas::start(1, &secret("known-to-all-six-services"));
    assert!(gets_through(&mesh, &[]).await);
    assert!(!gets_through(&mesh, &secret("known-to-all-six-service")).await);
    assert!(!gets_through(&mesh, &secret("")).await);
    answers_only_probes(&mesh.processes["game"][0].url).await;
}

#[tokio::test]
async fn a_caller_checks_the_services_authority_and_name() {
    let (ours, theirs) =
        (Certificates::for_host("127.0.0.1"), Certificates::for_host("other.test"));
    let mesh = Replicas::start(1, &ours.for_the_mesh());
    assert!(gets_through(&mesh, &[]).await);
    assert!(!gets_through(&mesh, &[("LOREMESH_MESH__TLS__CA_FILE", &theirs.ca)]).await);
    answers_only_probes(&mesh.processes["game"][0].url).await;
    assert!(!gets_through(&Replicas::start(1, &theirs.for_the_mesh()), &[]).await);
}

#[tokio::test]
async fn with_mutual_tls_a_service_checks_its_caller() {
    let (ours, theirs) = (Certificates::for_host("127.0.0.1"), Certificates::for_host("127.0.0.1"));
    let mutual = |is_on| [("LOREMESH_MESH__TLS__MUTUAL", is_on)];
    let mesh = Replicas::start(1, &[&ours.for_the_mesh()[..], &mutual("true")].concat());
    assert!(gets_through(&mesh, &[]).await);
    assert!(!gets_through(&mesh, &mutual("false")).await);
    assert!(!gets_through(&mesh, &theirs.for_the_mesh()[..2]).await);
    answers_only_probes(&mesh.processes["game"][0].url).await;
}

#[tokio::test]
async fn the_gateway_serves_its_own_port_over_tls() {
    let ours = Certificates::for_host("127.0.0.1");
    let server = Server::with(&[
        ("LOREMESH_GATEWAY__TLS__CERT_FILE", &ours.cert),
        ("LOREMESH_GATEWAY__TLS__KEY_FILE", &ours.key),
    ]);
    let root = reqwest::Certificate::from_pem(&std::fs::read(&ours.ca).unwrap()).unwrap();
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([root]).build().unwrap();
    Client { url: server.url.clone(), http }.create(json!({})).await;
    let command = format!("keys list --server {}", server.url);
    assert_eq!(Workshop::new().run_with(&command, &[("SSL_CERT_FILE", &ours.ca)]).exit, 0);
    answers_only_probes(&server.url).await;
}

#[test]
fn a_wrong_tls_setting_is_named() {
    let (ours, theirs) = (Certificates::for_host("127.0.0.1"), Certificates::for_host("127.0.0.1"));
    for (wrong, named) in [
        (("LOREMESH_MESH__TLS__CERT_FILE", "missing.pem"), "mesh.tls.cert_file: missing.pem"),
        (("LOREMESH_MESH__TLS__CERT_FILE", &ours.key), "holds no certificate"),
        (("LOREMESH_MESH__TLS__KEY_FILE", &ours.cert), "holds no key"),
        (("LOREMESH_MESH__TLS__KEY_FILE", &theirs.key), "mesh.tls"),
        (("LOREMESH_MESH__TLS__KEY_FILE", ""), "set both"),
    ] {
        let settings = [&ours.for_the_mesh()[..], &[wrong]].concat();
        let ran = Workshop::new().run_with("serve story --listen 127.0.0.1:0", &settings);
        assert!(ran.exit == 1 && ran.err.contains(named), "{ran:?}");
    }
}
