//! Replaces a source file whole or not at all.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Puts `new` in place of `old`. The path has no links in it, so a link to the file stays one.
pub fn replace(file: &Path, old: &str, new: &str) -> io::Result<()> {
    let permissions = fs::metadata(file)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Only within a file system is a rename atomic.
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    draft.write_all(new.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    keep_owner(file, &draft);
    draft.as_file().sync_all()?;
    if fs::read(file)? != old.as_bytes() {
        return Err(io::Error::other("it changed while it was being formatted"));
    }
    draft.persist(file)?;
    Ok(())
}

/// For root in a container. Other users may not give a file away, and then it becomes theirs.
#[cfg(unix)]
fn keep_owner(file: &Path, draft: &tempfile::NamedTempFile) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if let Ok(old) = fs::metadata(file) {
        _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &Path, _: &tempfile::NamedTempFile) {}
