//! What an output path leads to, and how each such thing is written.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::is_stream;
use crate::unless_pipe_closed;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
const DRAFT_PREFIX: &str = ".tmp";
const DRAFT_LETTERS: usize = 6;

/// Writes all of an output. It may be called several times.
type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub(super) enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that is named by an open descriptor. It keeps what it holds.
    Open(PathBuf),
    /// A regular file or a free name, with links resolved.
    File(PathBuf),
}

impl Destination {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            return Ok(Self::StandardOutput);
        }
        // Links are followed one by one, because `/dev/stdout` leads through a descriptor to whatever file that has open.
        let mut path = std::path::absolute(path)?;
        if is_windows_device(&path) {
            return Ok(Self::Open(path));
        }
        for _ in 0..MAX_LINKS {
            if let Some(descriptor) = Self::of_descriptor(&path) {
                return Ok(descriptor);
            }
            match fs::read_link(&path) {
                Ok(target) => path.set_file_name(target),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Open(path)),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }

    fn of_descriptor(path: &Path) -> Option<Self> {
        let folder = path.parent()?.canonicalize().ok()?;
        let is_own = Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder);
        match path.file_name()?.to_str()? {
            "1" if is_own => Some(Self::StandardOutput),
            "2" if is_own => Some(Self::StandardError),
            _ => (is_own || (folder.starts_with("/proc") && folder.ends_with("fd"))).then(|| Self::Open(path.into())),
        }
    }

    /// The file that is there already, if there is one.
    pub(super) fn existing(&self) -> Option<Handle> {
        match self {
            Self::StandardOutput => Handle::stdout().ok(),
            Self::StandardError => Handle::stderr().ok(),
            // Opening a pipe would wait for a writer.
            Self::Open(path) | Self::File(path) => path.is_file().then(|| Handle::from_path(path).ok())?,
        }
    }

    pub(super) fn write(&self, content: Content<'_>) -> io::Result<()> {
        let send = |stream: &mut dyn Write| unless_pipe_closed(content(stream).and_then(|()| stream.flush()));
        match self {
            Self::StandardOutput => send(&mut io::stdout().lock()),
            Self::StandardError => send(&mut io::stderr().lock()),
            Self::Open(path) => send(&mut File::options().append(true).open(path)?),
            Self::File(path) => replace(path, content),
        }
    }
}

/// Made absolute, `NUL` is `\\.\NUL`, as a pipe is `\\.\pipe\name`. But `\\.\C:` starts the path of an ordinary file.
fn is_windows_device(path: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

fn replace(path: &Path, content: Content<'_>) -> io::Result<()> {
    let permissions = path.metadata().ok().map(|metadata| metadata.permissions());
    if let Some(permissions) = &permissions {
        // Renaming asks only the folder for leave, so the file is asked here.
        if permissions.readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        File::options().write(true).open(path)?;
    }
    // A build system then has nothing to make again.
    if holds(path, content) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    let draft = match unnamed_draft(folder, content, permissions.as_ref()) {
        Ok(draft) => draft,
        Err(_) => {
            // `File::create_new` gives the permissions of any new file, where `tempfile`'s own are private.
            let draft = name_draft(folder, |name| File::create_new(name))?;
            fill(draft.as_file(), content, permissions.as_ref())?;
            draft.into_temp_path()
        }
    };
    draft.persist(path).map_err(|error| error.error)
}

/// Whether the file at `path` has exactly this content.
fn holds(path: &Path, content: Content<'_>) -> bool {
    /// Takes only the bytes that come next in a file.
    struct Same(BufReader<File>);

    impl Write for Same {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let old = self.0.fill_buf()?;
            let length = old.len().min(bytes.len());
            if old[..length] != bytes[..length] {
                return Err(io::ErrorKind::InvalidData.into());
            }
            self.0.consume(length);
            Ok(length)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    File::open(path)
        .map(BufReader::new)
        .map(Same)
        .is_ok_and(|mut same| content(&mut same).is_ok() && same.0.fill_buf().is_ok_and(<[u8]>::is_empty))
}

/// Writes a file that gets its name only once it is whole, so that an interruption leaves nothing behind. Not every
/// file system can.
#[cfg(target_os = "linux")]
fn unnamed_draft(
    folder: &Path,
    content: Content<'_>,
    permissions: Option<&Permissions>,
) -> io::Result<tempfile::TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let file = File::from(open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666))?);
    fill(&file, content, permissions)?;
    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(name_draft(folder, |name| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?))?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn unnamed_draft(_: &Path, _: Content<'_>, _: Option<&Permissions>) -> io::Result<tempfile::TempPath> {
    Err(io::ErrorKind::Unsupported.into())
}

fn fill(mut file: &File, content: Content<'_>, permissions: Option<&Permissions>) -> io::Result<()> {
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions.clone()))?;
    content(&mut file)
}

fn name_draft<T>(folder: &Path, create: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS).make_in(folder, create)
}

/// Whether a file has the name of an output that is still being written, or whose writing was interrupted.
pub fn is_draft(name: &OsStr) -> bool {
    let letters = name.as_encoded_bytes().strip_prefix(DRAFT_PREFIX.as_bytes());
    letters.is_some_and(|letters| letters.len() == DRAFT_LETTERS && letters.iter().all(u8::is_ascii_alphanumeric))
}
