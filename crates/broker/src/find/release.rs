//! The makers' release archive, checked against its checksum before it is unpacked.

use std::env::consts::{ARCH, OS};
use std::error::Error;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use briefwire_domain::sha256;
use flate2::read::GzDecoder;

use super::PROGRAM;

const RELEASES: &str = "https://github.com/nats-io/nats-server/releases/download";
const VERSION: &str = "v2.10.29";
const LARGEST_DOWNLOAD: usize = 64 << 20;

/// The makers' name for each platform, and the SHA-256 of its archive.
const BUILDS: [(&str, &str); 4] = [
    ("linux-amd64", "e314da74a83a1d3876db8814c27eb990fe729640fd6452025b441bcede8390da"),
    ("linux-arm64", "da4b27942ecfb4c5f0c54553d2e7f470ddda9d7581cfe8131b351a0e223ed401"),
    ("darwin-amd64", "330c9e2f41ba8cc04c5b08c95ff3a1c4e7ff724dd3856039985de2ffe79aa9fc"),
    ("darwin-arm64", "d7d8277882679d072c12f200c7b7006ee19aece00d2a0d75c3fbf2bf7fbd08ba"),
];

#[derive(Debug)]
pub struct Release {
    pub base: String,
    /// `None` where we know of no build for this machine.
    pub build: Option<Build>,
}

#[derive(Debug)]
pub struct Build {
    pub platform: &'static str,
    pub sha256: String,
}

impl Release {
    pub fn pinned(base: Option<String>) -> Self {
        let arch = ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
        let own = format!("{}-{arch}", OS.replace("macos", "darwin"));
        let build = BUILDS.into_iter().find(|(platform, _)| *platform == own);
        let build = build.map(|(platform, sha256)| Build { platform, sha256: sha256.into() });
        Self { base: base.unwrap_or_else(|| RELEASES.into()), build }
    }

    pub async fn fetch(&self, work: &Path) -> Result<PathBuf, String> {
        let build = self.build.as_ref().ok_or(format!("none is known for {OS} on {ARCH}"))?;
        let name = format!("{PROGRAM}-{VERSION}-{}.tar.gz", build.platform);
        let archive = self.download(&name).await?;
        let actual = sha256(&archive);
        if actual != build.sha256 {
            return Err(format!("{name} has the checksum {actual}, not {}", build.sha256));
        }
        let program = work.join(PROGRAM);
        unpack(&archive, &program).map_err(|cause| format!("cannot unpack {name}: {cause}"))?;
        Ok(program)
    }

    async fn download(&self, name: &str) -> Result<Vec<u8>, String> {
        let url = format!("{}/{VERSION}/{name}", self.base.trim_end_matches('/'));
        get(&url).await.map_err(|error| {
            let error: &dyn Error = &*error;
            let chain = std::iter::successors(Some(error), |&error| error.source());
            format!("cannot download {name}: {}", chain.last().unwrap_or(error))
        })
    }
}

async fn get(url: &str) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    // Fails only if the process has chosen its provider already.
    #[allow(deprecated, reason = "ring is the provider that the workspace builds")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder()
        .user_agent(concat!("briefwire/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .timeout(Duration::from_secs(300))
        .build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > LARGEST_DOWNLOAD {
            return Err(format!("it is larger than {} MiB", LARGEST_DOWNLOAD >> 20).into());
        }
    }
    Ok(body)
}

/// Takes the one file that we want, so no path in the archive decides where anything is written.
fn unpack(archive: &[u8], program: &Path) -> io::Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() && entry.path()?.ends_with(PROGRAM) {
            let mut file =
                File::options().create_new(true).write(true).mode(0o755).open(program)?;
            return io::copy(&mut entry, &mut file).map(drop);
        }
    }
    Err(io::Error::other(format!("it holds no {PROGRAM}")))
}
