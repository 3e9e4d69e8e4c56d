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

use dxschema_runtime::Container;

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
    pub bytes: Result<Cow<'a, [u8]>, dxschema_runtime::Error>,
}

/// The containers that are stored uncompressed anywhere in `file`, and then those in its C arrays, such as `dxc -Fh`,
/// `fxc /Fh` and `xxd -i` write. Each is followed by those inside its parts.
pub fn containers(file: &[u8]) -> impl Iterator<Item = Found<'_>> {
    let in_array = |(name, bytes): (String, Vec<u8>)| {
        let owned = |Found { offset, depth, bytes, .. }| Found {
            array: Some(name.clone()),
            offset,
            depth,
            bytes: bytes.map(|bytes| bytes.into_owned().into()),
        };
        search(&bytes, 0, 0).map(owned).collect::<Vec<_>>()
    };
    search(file, 0, 0).chain(arrays::read(file).into_iter().flat_map(in_array))
}

/// `bytes` lie at the offset `start`.
fn search(bytes: &[u8], start: usize, depth: usize) -> Box<dyn Iterator<Item = Found<'_>> + '_> {
    Box::new(Container::search(bytes).flat_map(move |(at, container)| {
        let offset = start + at;
        let parts = container.clone().ok().filter(|_| depth < MAX_DEPTH).into_iter().flat_map(|it| it.parts());
        let inside =
            parts.flat_map(move |part| search(part.data(), offset + part.end() - part.data().len(), depth + 1));
        std::iter::once(Found { array: None, offset, depth, bytes: container.map(|it| it.bytes().into()) })
            .chain(inside)
    }))
}
