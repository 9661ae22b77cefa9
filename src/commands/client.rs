//! What the commands that call a server share.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use loremesh_runtime::settings::HttpUrl;
use loremesh_runtime::{Error, Peer};

/// How much of a file goes in one message.
pub const CHUNK_BYTES: usize = 256 << 10;

/// Which server to call, and as whom.
#[derive(clap::Args)]
pub struct Server {
    /// The server to call
    #[arg(long, global = true, value_name = "URL", default_value = "http://127.0.0.1:7420")]
    #[arg(value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: HttpUrl,
    /// The key to send to the server
    #[arg(long, global = true, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
}

impl Server {
    pub fn gateway(&self) -> Result<Peer> {
        connect(&self.server, self.key.as_deref())
    }
}

/// A running server, for a command to call with `key`.
pub fn connect(HttpUrl(server): &HttpUrl, key: Option<&str>) -> Result<Peer> {
    let gateway = Peer::remote("gateway", server)?;
    match key.map(str::trim).filter(|key| !key.is_empty()) {
        Some(key) => gateway.with_key(key).context("the key holds characters that no key has"),
        None => Ok(gateway),
    }
}

/// A call's answer, or its refusal in the server's own words.
pub async fn ask<T>(
    call: impl Future<Output = Result<tonic::Response<T>, tonic::Status>>,
) -> Result<T> {
    Ok(call.await.map_err(Error::from)?.into_inner())
}

/// Prints a line that holds other people's text, which must not steer the terminal.
pub fn print(line: impl AsRef<str>) -> Result<()> {
    Ok(super::print(harmless(line.as_ref()))?)
}

pub fn warn(line: impl AsRef<str>) {
    eprintln!("warning: {}", harmless(line.as_ref()));
}

fn harmless(line: &str) -> String {
    line.trim_end().replace(char::is_control, " ")
}

/// Prints rows in columns. The last may hold text in any script, as it needs no padding.
pub fn print_table<const N: usize>(rows: &[[String; N]]) -> Result<()> {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(String::len).max();
    let widths: Vec<_> = (0..N).filter_map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.len() + 2)));
        print(cells.collect::<String>())
    })
}

/// For sending a file. It shows only on a terminal.
pub fn progress_bar(name: String, total_bytes: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes} of {total_bytes}")?;
    Ok(ProgressBar::new(total_bytes).with_style(style).with_message(name))
}
