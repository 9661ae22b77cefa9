//! TLS from PEM files, for the gateway's port and between the services.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::rustls::crypto::{CryptoProvider, aws_lc_rs};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::settings::{Gateway, MeshTls, WrongSetting, read_text};

const MESH: &str = "mesh.tls";

type Identity = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

/// For the gateway's port, if it has a certificate.
pub(crate) fn public_acceptor(gateway: &Gateway) -> Result<Option<TlsAcceptor>, WrongSetting> {
    let (table, tls) = ("gateway.tls", &gateway.tls);
    let identity = identity(table, &tls.cert_file, &tls.key_file)?;
    identity.map(|identity| acceptor(table, identity, None)).transpose()
}

/// For the port of a service behind the gateway, if it has a certificate.
pub(crate) fn mesh_acceptor(tls: &MeshTls) -> Result<Option<TlsAcceptor>, WrongSetting> {
    if let Some((identity, callers)) = mutual(tls)? {
        return acceptor(MESH, identity, Some(callers)).map(Some);
    }
    let identity = identity(MESH, &tls.cert_file, &tls.key_file)?;
    identity.map(|identity| acceptor(MESH, identity, None)).transpose()
}

/// For calling a peer at an `https` URL.
pub(crate) fn connector(tls: &MeshTls) -> Result<TlsConnector, WrongSetting> {
    let config =
        ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions();
    let config = config.map_err(wrong(MESH))?;
    let trusting = |roots| config.with_root_certificates(roots);
    let mut config = match (mutual(tls)?, &tls.ca_file) {
        (Some(((chain, key), roots)), _) => {
            trusting(roots).with_client_auth_cert(chain, key).map_err(wrong(MESH))?
        }
        (None, Some(file)) => trusting(roots(file)?).with_no_client_auth(),
        (None, None) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            trusting(roots).with_no_client_auth()
        }
    };
    config.alpn_protocols = vec![b"h2".into()];
    Ok(Arc::new(config).into())
}

fn mutual(tls: &MeshTls) -> Result<Option<(Identity, RootCertStore)>, WrongSetting> {
    if !tls.mutual {
        return Ok(None);
    }
    match (identity(MESH, &tls.cert_file, &tls.key_file)?, &tls.ca_file) {
        (Some(identity), Some(file)) => Ok(Some((identity, roots(file)?))),
        _ => Err(WrongSetting::new("mesh.tls.mutual", "it needs cert_file, key_file and ca_file")),
    }
}

fn acceptor(
    table: &str,
    (chain, key): Identity,
    callers: Option<RootCertStore>,
) -> Result<TlsAcceptor, WrongSetting> {
    let verifier = match callers {
        Some(roots) => WebPkiClientVerifier::builder_with_provider(roots.into(), crypto())
            .build()
            .map_err(wrong(table))?,
        None => WebPkiClientVerifier::no_client_auth(),
    };
    let config =
        ServerConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions();
    let config = config.map_err(wrong(table))?.with_client_cert_verifier(verifier);
    let mut config = config.with_single_cert(chain, key).map_err(wrong(table))?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Arc::new(config).into())
}

fn identity(
    table: &str,
    cert_file: &Option<PathBuf>,
    key_file: &Option<PathBuf>,
) -> Result<Option<Identity>, WrongSetting> {
    match (cert_file, key_file) {
        (None, None) => Ok(None),
        (Some(cert_file), Some(key_file)) => {
            let chain = certificates(&format!("{table}.cert_file"), cert_file)?;
            let key = pem(&format!("{table}.key_file"), key_file, |text| {
                PrivateKeyDer::from_pem_slice(text)
                    .map_err(|error| format!("it holds no key in PEM: {error}"))
            })?;
            Ok(Some((chain, key)))
        }
        _ => Err(WrongSetting::new(table, "set both cert_file and key_file")),
    }
}

fn roots(file: &Path) -> Result<RootCertStore, WrongSetting> {
    let (key, mut roots) = ("mesh.tls.ca_file", RootCertStore::empty());
    for root in certificates(key, file)? {
        roots.add(root).map_err(wrong(key))?;
    }
    Ok(roots)
}

fn certificates(key: &str, file: &Path) -> Result<Vec<CertificateDer<'static>>, WrongSetting> {
    pem(key, file, |text| {
        match CertificateDer::pem_slice_iter(text).collect::<Result<Vec<_>, _>>() {
            Ok(certificates) if !certificates.is_empty() => Ok(certificates),
            Ok(_) => Err("it holds no certificate in PEM".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    })
}

/// What `parse` makes of the file that the setting `key` names.
fn pem<T>(
    key: &str,
    file: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<T, WrongSetting> {
    let text = read_text(file).map_err(|error| error.to_string());
    text.and_then(|text| parse(text.as_bytes()))
        .map_err(|cause| WrongSetting::new(key, format!("{}: {cause}", file.display())))
}

fn crypto() -> Arc<CryptoProvider> {
    aws_lc_rs::default_provider().into()
}

fn wrong<E: Display>(key: &str) -> impl FnOnce(E) -> WrongSetting {
    move |cause| WrongSetting::new(key, cause)
}
