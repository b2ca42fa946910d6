//! The plugin's npm packages, packed from this executable and the JavaScript that it carries.

use std::{collections::BTreeMap, path::Path};

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use skillhelm_message::{Class, Result, text};

pub const NAME: &str = "dsh-skillhelm";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// As Node names them.
const PLATFORMS: [&str; 5] = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];
const NOTICES: [&str; 2] = ["LICENSE", "THIRD-PARTY-NOTICES.md"];
const MANIFEST: &str = "package.json";

const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

type Files = BTreeMap<String, Vec<u8>>;

pub fn platform() -> String {
    use std::env::consts::{ARCH, OS};
    let os = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    format!("{os}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

fn plugin_files() -> Result<Files> {
    let mut files: Files = EMBEDDED.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.to_vec())).collect();
    if cfg!(debug_assertions) {
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugin/dist");
        for node in skillhelm_fs::walk(&built, &[]).flatten().filter(|node| node.metadata.is_file()) {
            files.insert(node.name, fs_err::read(node.path)?);
        }
    }
    if let Some(adapter) = files.get_mut("host.js") {
        // DSH restarts an upgraded plugin only if its code differs, and a release may change the engine alone.
        adapter.extend(format!("// {NAME} {VERSION}\n").bytes());
        return Ok(files);
    }
    let message = text!(
        "This debug build has no plugin. Run `npm run build`, or build with --release.",
        "此调试版本不含插件。请运行 `npm run build`，或使用 --release 构建。"
    );
    Err(Class::Failed.error("no-plugin", message))
}

fn executable() -> Result<(String, Vec<u8>)> {
    Ok((format!("bin/skillhelm{}", std::env::consts::EXE_SUFFIX), fs_err::read(std::env::current_exe()?)?))
}

fn with_manifest(mut files: Files, additions: Value) -> Result<Files> {
    let mut manifest: serde_json::Map<String, Value> =
        files.get(MANIFEST).map_or(Ok(Default::default()), |bytes| serde_json::from_slice(bytes))?;
    manifest.insert("version".to_owned(), VERSION.into());
    manifest.extend(additions.as_object().cloned().unwrap_or_default());
    files.insert(MANIFEST.to_owned(), serde_json::to_vec_pretty(&manifest)?);
    Ok(files)
}

/// The same files always give the same bytes.
fn tarball(files: &Files) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::new(3)));
    for (name, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(if name.starts_with("bin/") { 0o755 } else { 0o644 });
        header.set_mtime(0);
        archive.append_data(&mut header, format!("package/{name}"), bytes.as_slice())?;
    }
    Ok(archive.into_inner()?.finish()?)
}

/// The plugin with this executable inside.
pub fn self_contained() -> Result<Vec<u8>> {
    let mut files = with_manifest(plugin_files()?, json!({}))?;
    files.extend([executable()?]);
    tarball(&files)
}

/// The plugin for a registry, where the installer picks the one binary package that fits.
pub fn for_registry() -> Result<Vec<u8>> {
    let binaries: BTreeMap<String, &str> =
        PLATFORMS.iter().map(|platform| (format!("{NAME}-{platform}"), VERSION)).collect();
    tarball(&with_manifest(plugin_files()?, json!({ "optionalDependencies": binaries }))?)
}

pub fn binary_package() -> Result<Vec<u8>> {
    let (platform, mut files) = (platform(), plugin_files()?);
    let (os, cpu) = platform.split_once('-').unwrap_or_default();
    files.retain(|name, _| NOTICES.contains(&name.as_str()));
    files.extend([executable()?]);
    let description = format!("The Skillhelm engine for {platform}");
    tarball(&with_manifest(
        files,
        json!({ "name": format!("{NAME}-{platform}"), "description": description, "license": "MIT", "os": [os], "cpu": [cpu] }),
    )?)
}
