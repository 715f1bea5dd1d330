//! Finds where this housegen was installed from, so that a project's CI can install the same one.

use std::path::Path;
use std::process::Command;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// The file in which `cargo install` lists what it has put in the `bin` beside it.
const CARGO_RECORD: &str = ".crates2.json";

/// The source that this housegen was built from.
#[derive(Debug, PartialEq)]
pub struct Install {
    /// The URL of a git repository on the network.
    pub url: String,
    /// The commit that was built.
    pub revision: String,
}

impl Install {
    /// Finds this binary's source. A released binary has it compiled in, and for any other `cargo install` may have
    /// kept a record.
    pub fn find() -> Option<Self> {
        if let Some((url, revision)) = option_env!("HOUSEGEN_GIT").zip(option_env!("HOUSEGEN_REV")) {
            return Self::new(url, revision);
        }
        let program = std::env::current_exe().ok()?;
        let record = crate::pipeline::store::read(&program.parent()?.parent()?.join(CARGO_RECORD)).ok()?;
        let record: Value = serde_json::from_slice(&record).ok()?;
        record["installs"].as_object()?.keys().find_map(|package| Self::of_package(package))
    }

    /// Reads the source from a key of Cargo's record.
    /// Cargo writes `name version (source)`, where the source is `git+URL?query#commit` or `path+file://PATH`.
    fn of_package(package: &str) -> Option<Self> {
        let (_, source) = package.strip_prefix("housegen ")?.strip_suffix(')')?.split_once(" (")?;
        if let Some(path) = source.strip_prefix("path+file://") {
            // On Windows, the path's drive follows a slash.
            let path = if cfg!(windows) { path.trim_start_matches('/') } else { path };
            return Self::of_clone(Path::new(&*percent_decode_str(path).decode_utf8_lossy()));
        }
        let (url, commit) = source.strip_prefix("git+")?.rsplit_once('#')?;
        Self::new(url.split('?').next()?, commit)
    }

    /// Asks git for the origin and the current commit of a local clone.
    fn of_clone(folder: &Path) -> Option<Self> {
        let git = |arguments: &[&str]| {
            let output = Command::new("git").args(arguments).current_dir(folder).output().ok()?;
            String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
        };
        Self::new(git(&["remote", "get-url", "origin"])?.trim(), git(&["rev-parse", "HEAD"])?.trim())
    }

    /// Makes the URL one that a CI runner can fetch. A runner has no SSH key, so SSH becomes HTTPS. Any user name and
    /// password are dropped, since the workflow is committed. A path on this disk gives `None`.
    fn new(url: &str, revision: &str) -> Option<Self> {
        let (scheme, host, path) = match url.split_once("://") {
            Some((scheme, rest)) => rest.split_once('/').map(|(host, path)| (scheme, host, path))?,
            None => {
                // Git's short form for SSH is `user@host:path`.
                url.split_once(':').filter(|(host, _)| host.contains('@')).map(|(host, path)| ("ssh", host, path))?
            }
        };
        let host = host.rsplit('@').next()?;
        let url = match scheme {
            "http" | "https" => format!("{scheme}://{host}/{path}"),
            "ssh" => format!("https://{}/{path}", host.split(':').next()?),
            _ => return None,
        };
        Some(Self { url, revision: revision.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "https://example.org/team/housegen";

    #[test]
    fn a_git_install_gives_a_url_that_a_runner_can_fetch_and_no_password() {
        let of = |source: &str| Install::of_package(&format!("housegen 0.1.0 ({source})"));
        for url in [URL, "https://me:secret@example.org/team/housegen?tag=v1", "ssh://git@example.org:22/team/housegen"]
        {
            assert_eq!(of(&format!("git+{url}#0a1b")), Some(Install { url: URL.into(), revision: "0a1b".into() }));
        }
        assert_eq!(of("git+file:///home/me/housegen#0a1b"), None);
        assert_eq!(Install::of_package(&format!("other 1.0.0 (git+{URL}#0a1b)")), None);
    }

    #[cfg(unix)]
    #[test]
    fn an_install_from_a_clone_gives_its_origin_and_its_commit() {
        let clone = tempfile::tempdir().unwrap();
        let git = |arguments: &str| {
            let output = Command::new("git").args(arguments.split(' ')).current_dir(&clone).output().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        git("init");
        git("-c user.name=a -c user.email=a@example.org commit --no-gpg-sign --allow-empty -m first");
        let package = format!("housegen 0.1.0 (path+file://{})", clone.path().display());
        assert_eq!(Install::of_package(&package), None);
        git("remote add origin git@example.org:team/housegen");
        let revision = git("rev-parse HEAD").trim().into();
        assert_eq!(Install::of_package(&package), Some(Install { url: URL.into(), revision }));
    }
}
