//! What the protos say of each call: who may make it, and whether it can be repeated.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use loremesh_proto::BARE_DESCRIPTORS;
use loremesh_proto::access::v1::Role;
use prost_reflect::prost_types::method_options::IdempotencyLevel;
use prost_reflect::{DescriptorPool, DynamicMessage, MethodDescriptor, Value};

/// The build wrote the descriptors, and a test reads them.
static POOL: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(BARE_DESCRIPTORS).unwrap_or_default());

static BY_PATH: LazyLock<BTreeMap<String, Rpc>> = LazyLock::new(|| {
    let methods = POOL.services().flat_map(|service| service.methods().collect::<Vec<_>>());
    methods.map(Rpc::new).map(|rpc| (rpc.path.clone(), rpc)).collect()
});

/// One call of the API.
pub struct Rpc {
    pub method: MethodDescriptor,
    /// As in `/loremesh.game.v1.GameService/GetGame`.
    pub path: String,
    /// Only the other services may make it.
    pub is_internal: bool,
    /// The least role that may make it, if its proto states one.
    pub role: Option<Role>,
    /// Making it twice is as making it once, whatever it carries.
    pub is_idempotent: bool,
}

impl Rpc {
    fn new(method: MethodDescriptor) -> Self {
        let service = method.parent_service();
        let is_internal = option(&service.options(), "internal").is_some();
        let role = option(&method.options(), "role").and_then(|role| role.as_enum_number());
        let level = method.method_descriptor_proto().options.as_ref();
        let is_stated_idempotent =
            level.is_some_and(|it| it.idempotency_level() != IdempotencyLevel::IdempotencyUnknown);
        Self {
            path: format!("/{}/{}", service.full_name(), method.name()),
            is_internal,
            role: role.and_then(|role| role.try_into().ok()).filter(|it| *it != Role::Unspecified),
            is_idempotent: is_internal || is_stated_idempotent,
            method,
        }
    }

    /// Its name in spans and metrics.
    pub fn name(&self) -> &str {
        self.path.trim_start_matches('/')
    }
}

/// Reads the descriptors now. Left to the first call, every service on its way would do so in turn.
pub(crate) fn load() {
    LazyLock::force(&BY_PATH);
}

/// Every message and service of the API.
pub fn pool() -> &'static DescriptorPool {
    &POOL
}

/// Every call, by path.
pub fn all() -> impl Iterator<Item = &'static Rpc> {
    BY_PATH.values()
}

/// The call at exactly this path.
pub fn find(path: &str) -> Option<&'static Rpc> {
    BY_PATH.get(path)
}

fn option(options: &DynamicMessage, name: &str) -> Option<Value> {
    let extension = POOL.get_extension_by_name(&format!("loremesh.access.v1.{name}"))?;
    let value = options.get_extension(&extension).into_owned();
    (!value.is_default_for_extension(&extension)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_call_states_its_role_or_is_internal() {
        let unclear = all().filter(|rpc| rpc.is_internal == rpc.role.is_some());
        assert_eq!(unclear.map(Rpc::name).collect::<Vec<_>>(), [""; 0]);

        let begin = find("/loremesh.game.v1.GameService/BeginTurn").unwrap();
        assert_eq!((begin.role, begin.is_idempotent), (Some(Role::Gm), false));
        assert!(find("/loremesh.story.v1.StoryEvaluatorService/Open").unwrap().is_internal);
    }

    #[test]
    fn every_read_is_marked_as_safe_to_repeat() {
        let is_read =
            |rpc: &&Rpc| ["Get", "List"].iter().any(|verb| rpc.method.name().starts_with(verb));
        let unmarked = all().filter(is_read).filter(|rpc| !rpc.is_idempotent);
        assert_eq!(unmarked.map(Rpc::name).collect::<Vec<_>>(), [""; 0]);
    }
}
