//! Compiles every `.proto` under `loremesh/` with protox, so that building needs no protoc.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=loremesh");
    let (compiler, bare) = (compile(true)?, compile(false)?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Encoded by protox, because prost would drop the options that state each call's role.
    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    fs::write(out.join("bare_descriptors.bin"), bare.encode_file_descriptor_set())?;

    let grpc = env::var_os("CARGO_FEATURE_GRPC").is_some();
    tonic_prost_build::configure()
        .btree_map(".")
        .boxed(".loremesh.turn.v1.Command.board")
        .boxed(".loremesh.turn.v1.Command.encounter")
        .boxed(".loremesh.turn.v1.Command.release")
        .boxed(".loremesh.turn.v1.Command.save")
        .build_client(grpc)
        .build_server(grpc)
        .build_transport(false)
        .emit_rerun_if_changed(false)
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}

fn compile(with_comments: bool) -> Result<protox::Compiler, Box<dyn Error>> {
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(with_comments).include_imports(true);
    compiler.open_files(protos_under(Path::new("loremesh"))?)?;
    Ok(compiler)
}

fn protos_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut protos = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            protos.extend(protos_under(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "proto") {
            protos.push(path);
        }
    }
    protos.sort();
    Ok(protos)
}
