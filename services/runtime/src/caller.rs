//! Who makes a call. The gateway learns it from the key, and each hop passes it on.

use std::sync::Arc;

use http::{HeaderMap, HeaderName, HeaderValue};
use loremesh_proto::access::v1::Role;
use loremesh_proto::catalog::v1::Key;
use prost::Message;

/// The tenant of a server with no key. Its admins manage the other tenants' keys.
pub const DEFAULT_TENANT: &str = "default";

/// A [`Key`], in hex because a member's name may be any text.
pub(crate) const CALLER: HeaderName = HeaderName::from_static("x-loremesh-caller");

/// Who makes a call.
#[derive(Debug)]
pub struct Caller {
    pub tenant: Arc<str>,
    pub role: Role,
    /// The only game that they reach.
    pub game_id: Option<String>,
    /// The only member of the party whom they speak and act for.
    pub member: Option<String>,
    /// None on a server with no key.
    pub key_id: Option<String>,
    /// Encoded once, for all the hops.
    header: Option<HeaderValue>,
}

impl Caller {
    /// An admin who holds no key.
    pub fn admin_of(tenant: &str) -> Self {
        Self::from(Key { tenant: tenant.into(), role: Role::Admin.into(), ..Key::default() })
    }

    /// Whether they may see only what the players may know.
    pub fn is_player(&self) -> bool {
        self.role < Role::Gm
    }

    pub(crate) fn read(headers: &HeaderMap) -> Option<Self> {
        let header = headers.get(CALLER)?;
        let key = Key::decode(hex::decode(header).ok()?.as_slice()).ok()?;
        Some(Self::new(key, Some(header.clone())))
    }

    pub(crate) fn header(&self) -> Option<HeaderValue> {
        self.header.clone()
    }

    fn new(key: Key, header: Option<HeaderValue>) -> Self {
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        Self {
            role: key.role(),
            tenant: key.tenant.into(),
            game_id: given(key.game_id),
            member: given(key.member),
            key_id: given(key.id),
            header,
        }
    }
}

impl From<Key> for Caller {
    fn from(key: Key) -> Self {
        let key = Key { name: String::new(), create_time: None, ..key };
        let header = hex::encode(key.encode_to_vec()).try_into().ok();
        Self::new(key, header)
    }
}
