//! The sample's folder is embedded whole, so a new file in it must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=samples");
}
