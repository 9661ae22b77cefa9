//! Importing a file that arrives in parts.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::{UploadFileRequest, UploadFileResponse};
use loremesh_runtime::limits::FILE_BYTES;
use loremesh_runtime::{Error, Result};
use tokio::time::timeout;
use tonic::Streaming;

use crate::Catalog;

/// An upload holds one of the few places for an import, so a stalled one is not waited for.
const PATIENCE: Duration = Duration::from_secs(30);

impl Catalog {
    pub(crate) async fn receive_file(
        &self,
        mut parts: Streaming<UploadFileRequest>,
    ) -> Result<UploadFileResponse> {
        let Some(UploadFileRequest { file: Some(mut file), total_bytes, chunk }) =
            next(&mut parts).await?
        else {
            return Err(Error::new(Code::InvalidArgument, "the first message must hold `file`"));
        };
        let total = usize::try_from(total_bytes).ok().filter(|total| *total <= FILE_BYTES);
        let total = total.ok_or_else(|| {
            let limit = FILE_BYTES >> 20;
            Error::new(Code::TooLarge, format!("an imported file may be {limit} MiB at most"))
        })?;
        file.content.reserve_exact(total.saturating_sub(file.content.len()));
        file.content.extend(chunk);
        while file.content.len() <= total
            && let Some(part) = next(&mut parts).await?
        {
            file.content.extend(part.chunk);
        }
        if file.content.len() != total {
            let sent = file.content.len();
            let message = format!("the upload announced {total} bytes, and sent {sent}");
            return Err(Error::new(Code::MalformedRequest, message));
        }
        Ok(UploadFileResponse { imported: Some(self.import_file(file).await?) })
    }
}

async fn next(parts: &mut Streaming<UploadFileRequest>) -> Result<Option<UploadFileRequest>> {
    let stalled = |_| Error::new(Code::Deadline, format!("the upload stalled for {PATIENCE:?}"));
    Ok(timeout(PATIENCE, parts.message()).await.map_err(stalled)??)
}
