//! Running a command of the binary in a folder of files.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::loremesh;

/// An author's folder.
pub struct Workshop(pub TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

impl Workshop {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, content: impl Display) -> &Self {
        self.write_bytes(name, content.to_string().as_bytes())
    }

    pub fn write_bytes(&self, name: impl AsRef<Path>, content: &[u8]) -> &Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs `loremesh` with arguments that are parted by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments, &[])
    }

    /// The same, with these environment variables.
    pub fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Ran {
        self.finish(loremesh().args(arguments.split(' ')).envs(variables.iter().copied()))
    }

    /// The same, with arguments that may hold spaces or any bytes.
    pub fn run_words(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Ran {
        self.finish(loremesh().args(arguments))
    }

    fn finish(&self, command: &mut Command) -> Ran {
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            exit: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}
