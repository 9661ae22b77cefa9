//! Importing a file that arrives in parts.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::{UploadFileRequest, UploadFileResponse};
use loremesh_runtime::limits::FILE_BYTES;
use loremesh_runtime::{Error, Result, next_part};
use tonic::Streaming;

use crate::Catalog;

impl Catalog {
    pub(crate) async fn receive_file(
        &self,
        mut parts: Streaming<UploadFileRequest>,
    ) -> Result<UploadFileResponse> {
        let Some(UploadFileRequest { file: Some(mut file), total_bytes, chunk }) =
            next_part(&mut parts).await?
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
            && let Some(part) = next_part(&mut parts).await?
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
