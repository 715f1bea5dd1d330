//! Writes single files atomically: a reader sees the old file or the new one, and never a part.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{StoreError, retry, write_error};

/// The temporary file for `NAME` is called `.NAME.housegen-RANDOM.tmp`. This is the part after `NAME`.
const TEMPORARY_MARK: &str = ".housegen-";
const TEMPORARY_ENDING: &str = ".tmp";

/// Writes a file through a temporary one beside it, and makes its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    replace(path, &|file| file.write_all(bytes)).map_err(write_error(path))
}

/// Replaces a file that people edit, and that no bake can make again. A symbolic link stays a link, the file keeps its
/// permissions, and the new bytes reach the disk before the old ones go.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let path = path.canonicalize().unwrap_or(path.into());
    let permissions = path.metadata().ok().map(|metadata| metadata.permissions());
    let fill = |file: &mut File| {
        if let Some(permissions) = &permissions {
            if permissions.readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only; check it out first"));
            }
            file.set_permissions(permissions.clone())?;
        }
        file.write_all(bytes)?;
        file.sync_all()
    };
    replace(&path, &fill).map_err(write_error(&path))
}

/// Fills a temporary file and renames it to `path`. After an error, dropping the temporary file removes it.
fn replace(path: &Path, fill: &dyn Fn(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let prefix = format!(".{}{TEMPORARY_MARK}", path.file_name().unwrap_or_default().display());
    // `tempfile_in` would make a file that only its owner can read. `File::create_new` follows the umask.
    let mut temporary =
        tempfile::Builder::new().prefix(&prefix).suffix(TEMPORARY_ENDING).make_in(folder, |at| File::create_new(at))?;
    fill(temporary.as_file_mut())?;
    // `persist` would try the rename only once.
    retry::rename(&temporary.into_temp_path(), path)
}

/// The name that a temporary file was to take, or `None` for any other file. A killed process leaves such a file.
pub(super) fn target_of_temporary(file_name: &str) -> Option<&str> {
    let (target, rest) = file_name.strip_prefix('.')?.rsplit_once(TEMPORARY_MARK)?;
    // A temporary file that an older housegen left has a process id in place of the random part and the ending.
    (rest.ends_with(TEMPORARY_ENDING) || rest.parse::<u32>().is_ok()).then_some(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temporary_file_is_known_by_its_name_and_is_removed_after_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let names = || Vec::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
        let fail = |_: &mut File| {
            assert_eq!(target_of_temporary(names()[0].to_str().unwrap()), Some("lod0.glb"));
            Err(ErrorKind::StorageFull.into())
        };
        assert!(replace(&folder.path().join("lod0.glb"), &fail).is_err());
        assert!(names().is_empty());
        assert_eq!(target_of_temporary(".lod0.glb.housegen-backup"), None);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_has_the_usual_permissions_and_a_rewritten_one_keeps_its_permissions_and_its_link() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [usual, written, link] = ["usual", "written", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        fs::write(&usual, "old").unwrap();
        write(&written, b"old").unwrap();
        assert_eq!(mode(&written), mode(&usual));

        fs::set_permissions(&written, fs::Permissions::from_mode(0o750)).unwrap();
        symlink(&written, &link).unwrap();
        rewrite(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(mode(&written), 0o750);
        assert_eq!(fs::read(&written).unwrap(), b"new");
    }
}
