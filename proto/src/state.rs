//! How an evaluator's state is stored: its format number as a varint, then the message.
//!
//! The game service keeps these bytes unread, because decoding would drop fields it does not know.

use prost::Message;
use prost::encoding::{decode_varint, encode_varint};

/// Why stored state cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("this game was saved in state format {found}, and this build reads up to {supported}")]
    Newer { found: u64, supported: u64 },
    #[error("the stored state is damaged: {0}")]
    Damaged(#[from] prost::DecodeError),
}

/// Writes `state` in the given format.
pub fn encode(format: u64, state: &impl Message) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_varint(format, &mut bytes);
    bytes.extend(state.encode_to_vec());
    bytes
}

/// Reads state written in format `supported` or an earlier one. No bytes are the default state.
pub fn decode<S: Message + Default>(supported: u64, mut bytes: &[u8]) -> Result<S, StateError> {
    if bytes.is_empty() {
        return Ok(S::default());
    }
    let found = decode_varint(&mut bytes)?;
    if found > supported {
        return Err(StateError::Newer { found, supported });
    }
    Ok(S::decode(bytes)?)
}
