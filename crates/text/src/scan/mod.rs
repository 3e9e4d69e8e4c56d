//! Finds the containers inside archives, effects and C headers.
//!
//! ```
//! let shader = dxschema::ContainerBuf::new().to_bytes()?;
//! let header = format!("const BYTE g_main[] = {{ {} }};", format!("{shader:?}").trim_matches(['[', ']']));
//! let found: Vec<_> = dxschema_text::scan::containers(header.as_bytes()).collect();
//! assert_eq!((found[0].array.as_deref(), found[0].bytes.as_deref()), (Some("g_main"), Ok(&shader[..])));
//! # Ok::<(), dxschema::Error>(())
//! ```

mod arrays;

use std::borrow::Cow;
use std::io::{self, Read};

use dxschema_runtime::container::ContainerHeader;
use dxschema_runtime::{Container, Error, Record};

use self::arrays::{Array, Arrays};

/// The largest container that [`each`] holds in memory, and the largest array.
const MAX_SIZE: usize = 256 << 20;
/// How much [`each`] reads at a time.
const CHUNK: usize = 1 << 20;
const HEADER_SIZE: usize = 32;

/// How many containers may lie around one that is found. An effect or a library is one. Each level repeats the output.
const MAX_DEPTH: usize = 4;

/// A container, or what starts as one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// The name of the C array that holds it, if one does. It may be empty.
    pub array: Option<String>,
    /// Its offset in the file, or in that array.
    pub offset: usize,
    /// How many of the containers before it lie around it.
    pub depth: usize,
    /// Its bytes, or why it cannot be parsed.
    pub bytes: Result<Cow<'a, [u8]>, Error>,
}

/// The containers that are stored uncompressed anywhere in `file`, and then those in its C arrays, such as `dxc -Fh`,
/// `fxc /Fh` and `xxd -i` write. Each is followed by those inside its parts.
pub fn containers(file: &[u8]) -> impl Iterator<Item = Found<'_>> {
    search(file, 0, 0).chain(Arrays::new(MAX_SIZE).push(file, true).into_iter().flat_map(in_array))
}

/// Like [`containers`] for a stream of any length, of which it holds little more than one container at a time.
///
/// A container or array of more than 256 MiB is found with an error. It stops at the first error of `visit` or of reading.
pub fn each<E: From<io::Error>>(stream: impl Read, visit: impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
    each_by(stream, CHUNK, visit)
}

fn each_by<E: From<io::Error>>(
    mut stream: impl Read,
    chunk: usize,
    mut visit: impl FnMut(Found<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut window, mut arrays) = (Window::default(), Arrays::new(MAX_SIZE));
    loop {
        let known = window.bytes.len();
        let is_last = stream.by_ref().take(chunk as u64).read_to_end(&mut window.bytes)? < chunk;
        let ended = arrays.push(&window.bytes[known..], is_last);
        if is_last || window.bytes.len() >= window.wanted {
            window.advance(is_last, &mut visit)?;
        }
        ended.into_iter().flat_map(in_array).try_for_each(&mut visit)?;
        if is_last {
            return Ok(());
        }
    }
}

/// The bytes of a stream that have been read and not yet searched.
#[derive(Default)]
struct Window {
    bytes: Vec<u8>,
    /// The offset of the first.
    start: usize,
    /// How many there must be before searching is of use.
    wanted: usize,
}

impl Window {
    /// Visits all that is whole, and keeps only what may belong to more.
    fn advance<E>(&mut self, is_last: bool, visit: &mut impl FnMut(Found<'_>) -> Result<(), E>) -> Result<(), E> {
        let mut done = self.bytes.len().saturating_sub(HEADER_SIZE - 1);
        self.wanted = 0;
        for (at, mut found) in Container::search(&self.bytes) {
            let size =
                <ContainerHeader as Record>::view(&self.bytes[at..]).map_or(0, |header| header.file_size as usize);
            if size > self.bytes.len() - at && !is_last {
                if size <= MAX_SIZE {
                    // With room to spare, a run of false headers does not move the window once for each.
                    (done, self.wanted) = (at, size + size / 4);
                    break;
                }
                found = Err(too_large());
            }
            done = done.max(at + found.as_ref().map_or(0, |_| size));
            with_inner(self.start + at, found, 0).try_for_each(&mut *visit)?;
        }
        self.bytes.drain(..done);
        self.start += done;
        Ok(())
    }
}

fn too_large() -> Error {
    Error::limit(format_args!("it is larger than the limit of {} MiB", MAX_SIZE >> 20))
}

fn in_array<'a>(Array { name, bytes, is_cut }: Array) -> Vec<Found<'a>> {
    let owned = |Found { offset, depth, bytes, .. }| Found {
        array: Some(name.clone()),
        offset,
        depth,
        bytes: bytes.map(|bytes| bytes.into_owned().into()),
    };
    let rest = is_cut.then(|| Found { array: None, offset: bytes.len(), depth: 0, bytes: Err(too_large()) });
    search(&bytes, 0, 0).chain(rest).map(owned).collect()
}

/// `bytes` lie at the offset `start`.
fn search(bytes: &[u8], start: usize, depth: usize) -> Box<dyn Iterator<Item = Found<'_>> + '_> {
    Box::new(Container::search(bytes).flat_map(move |(at, container)| with_inner(start + at, container, depth)))
}

fn with_inner(offset: usize, container: Result<Container<'_>, Error>, depth: usize) -> impl Iterator<Item = Found<'_>> {
    let parts = container.clone().ok().filter(|_| depth < MAX_DEPTH).into_iter().flat_map(|it| it.parts());
    let inside = parts.flat_map(move |part| search(part.data(), offset + part.end() - part.data().len(), depth + 1));
    std::iter::once(Found { array: None, offset, depth, bytes: container.map(|it| it.bytes().into()) }).chain(inside)
}

#[cfg(test)]
mod tests {
    use dxschema_runtime::ContainerBuf;

    use super::*;

    #[test]
    fn a_stream_gives_the_same_wherever_it_is_cut() {
        let (inner, mut outer) = (ContainerBuf::new().to_bytes().unwrap(), ContainerBuf::new());
        outer.set_data(b"NEST", inner.clone());
        let outer = outer.to_bytes().unwrap();
        let numbers = format!("{inner:?}").trim_matches(['[', ']']).replacen(',', ", /* a */ // b\n", 1);
        let header = format!("const BYTE g_main[] = {{ {numbers} }};");
        let archive = [b"DXBC", &outer[..], &inner, header.as_bytes(), &outer[..40], &outer, &outer[..50]].concat();
        let utf16: Vec<u8> = format!("\u{feff}{header}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let key = |found: Found<'_>| (found.array, found.offset, found.depth, found.bytes.ok().map(Cow::into_owned));
        for (file, count) in [(archive, 8), (utf16, 1)] {
            let mut whole: Vec<_> = containers(&file).map(key).collect();
            whole.sort();
            assert_eq!(whole.len(), count);
            for chunk in 4..80 {
                let mut found = Vec::new();
                each_by(&file[..], chunk, |it| {
                    found.push(key(it));
                    io::Result::Ok(())
                })
                .unwrap();
                found.sort();
                assert_eq!(found, whole, "{chunk}");
            }
        }
    }
}
