//! The file of an exported game.
//!
//! It is [`MAGIC`], the format's version in two bytes, the records, a length of zero, and the
//! SHA-256 of all that came before. A record is its length in four bytes, then an `ArchiveRecord`.
//! Numbers are big-endian.

mod line;
mod tree;

use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::ArchiveRecord;
pub(crate) use loremesh_proto::game::v1::archive_record::Kind as Record;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Error, Result};
use prost::Message;
use sha2::{Digest, Sha256};

pub use self::line::{Line, LineEntry};
pub(crate) use self::tree::Tree;

const MAGIC: &[u8] = b"loremesh-game\n";
/// Rises whenever an older Loremesh would lose part of a game by reading it.
const VERSION: u16 = 1;
const CHUNK_BYTES: usize = 256 << 10;
const PART_BYTES: usize = 1 << 20;
const MOST_FILE_BYTES: u64 = 4 << 30;

/// The file that holds these records, in parts. If they fail, it never gets its end.
pub(crate) fn write(
    records: impl Stream<Item = Result<Record>> + Unpin,
) -> impl Stream<Item = Result<Vec<u8>>> {
    let start = [MAGIC, &VERSION.to_be_bytes()].concat();
    let batches = stream::try_unfold(Some((records, Sha256::new(), start)), |state| async move {
        let Some((mut records, mut sum, mut chunk)) = state else { return Ok(None) };
        while chunk.len() < CHUNK_BYTES {
            let Some(record) = records.next().await else {
                chunk.extend(0u32.to_be_bytes());
                let sum = sum.chain_update(&chunk).finalize();
                chunk.extend(sum);
                return Ok(Some((chunk, None)));
            };
            let record = ArchiveRecord { kind: Some(record?) }.encode_to_vec();
            chunk.extend(u32::try_from(record.len()).map_err(Error::internal)?.to_be_bytes());
            chunk.extend(record);
        }
        sum.update(&chunk);
        Ok::<_, Error>(Some((chunk, Some((records, sum, Vec::new())))))
    });
    // One turn may be larger than a message that a client reads by default.
    let parts = |batch: Vec<u8>| {
        let parts: Vec<Result<_>> =
            batch.chunks(PART_BYTES).map(|part| Ok(part.to_vec())).collect();
        stream::iter(parts)
    };
    batches.map_ok(parts).try_flatten()
}

/// Reads a file as its parts arrive.
pub(crate) struct Reader<S> {
    chunks: S,
    buffer: Vec<u8>,
    /// How much of the buffer has been read.
    used: usize,
    bytes_read: u64,
    sum: Sha256,
}

impl<S: Stream<Item = Result<Vec<u8>>> + Unpin> Reader<S> {
    /// Refuses another kind of file, or a newer format.
    pub async fn open(chunks: S) -> Result<Self> {
        let mut reader =
            Self { chunks, buffer: Vec::new(), used: 0, bytes_read: 0, sum: Sha256::new() };
        if !reader.fill(MAGIC.len()).await? || reader.take(MAGIC.len()).await? != MAGIC {
            return Err(Error::new(Code::DamagedExport, "the file is not an exported game"));
        }
        match u16::from_be_bytes(reader.array().await?) {
            0 => Err(damaged("its format has no version")),
            VERSION => Ok(reader),
            newer => {
                let message =
                    format!("the file is of format {newer}, and {VERSION} is the newest here");
                Err(Error::new(Code::NewerFormat, message))
            }
        }
    }

    /// The next record. Only `None` says that the file, with all its records, is intact.
    pub async fn next(&mut self) -> Result<Option<Record>> {
        match u32::from_be_bytes(self.array().await?) as usize {
            0 => self.end().await.map(|()| None),
            length @ ..=MESSAGE_BYTES => {
                let record = ArchiveRecord::decode(self.take(length).await?).ok();
                record
                    .and_then(|it| it.kind)
                    .map(Some)
                    .ok_or_else(|| damaged("a record cannot be read"))
            }
            _ => Err(damaged("a record is longer than any can be")),
        }
    }

    async fn end(&mut self) -> Result<()> {
        let sum = self.sum.clone().finalize().to_vec();
        if self.take(sum.len()).await? != sum {
            return Err(damaged("its checksum is wrong"));
        }
        if self.fill(1).await? { Err(damaged("it goes on after its end")) } else { Ok(()) }
    }

    async fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).await?.try_into().map_err(Error::internal)
    }

    async fn take(&mut self, length: usize) -> Result<&[u8]> {
        self.bytes_read += length as u64;
        if self.bytes_read > MOST_FILE_BYTES {
            let limit = MOST_FILE_BYTES >> 30;
            let message = format!("an exported game may be {limit} GiB at most");
            return Err(Error::new(Code::TooLarge, message));
        }
        self.fill(length).await?;
        let bytes = self.buffer.get(self.used..self.used + length);
        let bytes = bytes.ok_or_else(|| damaged("it is cut short"))?;
        self.used += length;
        self.sum.update(bytes);
        Ok(bytes)
    }

    /// Waits for `length` unread bytes, and returns false if the file ends first.
    async fn fill(&mut self, length: usize) -> Result<bool> {
        while self.buffer.len() - self.used < length {
            let Some(chunk) = self.chunks.next().await else { return Ok(false) };
            self.buffer.drain(..std::mem::take(&mut self.used));
            self.buffer.extend(chunk?);
        }
        Ok(true)
    }
}

pub(crate) fn damaged(fault: &str) -> Error {
    Error::new(Code::DamagedExport, format!("the file is damaged: {fault}"))
}

#[cfg(test)]
mod tests;
