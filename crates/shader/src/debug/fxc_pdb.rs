//! The source files and the command line in the PDB that FXC embeds as `SPDB`.

use std::collections::HashMap;

use dxschema_runtime::definition_values::CompileFlags;
use dxschema_runtime::{Error, Result, pdb};

/// This stream has a header, and then a hash table from names to the numbers of other streams.
const DIRECTORY_STREAM: usize = 1;
const DIRECTORY_HEADER: usize = 28;

/// The stream with every path, in the order in which the files were read. It has a header too.
const PATHS: &[u8] = b"/names";
const PATHS_HEADER: usize = 12;

/// A file's stream is named by this and its path in lower case.
const FILE_PREFIX: &[u8] = b"/src/files/";

/// The first key of the record that lists the compiler's settings, as keys and values in turn.
const FLAGS_KEY: &[u8] = b"hlslFlags\0";

/// A path, and the bytes of its file.
type File = (Vec<u8>, Vec<u8>);

/// The files, the main one first, and FXC's arguments.
pub(super) fn read(file: &[u8]) -> Result<(Vec<File>, Vec<String>)> {
    let mut streams = pdb::streams(file, |_| true)?;
    let directory = streams.get(DIRECTORY_STREAM).cloned().unwrap_or_default();
    let mut named =
        named_streams(&directory).ok_or_else(|| Error::truncated("the PDB's list of named streams is cut short"))?;
    let mut take = |name: &[u8]| streams.get_mut(named.remove(name)?).map(std::mem::take);
    let paths = take(PATHS).unwrap_or_default();
    let stored = |path: &[u8]| Some((path.to_vec(), take(&[FILE_PREFIX, &path.to_ascii_lowercase()].concat())?));
    let files = strings(paths.get(PATHS_HEADER..).unwrap_or_default()).filter_map(stored).collect();
    let settings = streams
        .iter()
        .find_map(|stream| Some(&stream[stream.windows(FLAGS_KEY.len()).position(|own| own == FLAGS_KEY)?..]));
    Ok((files, arguments(settings.unwrap_or_default())))
}

fn strings(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == 0)
}

fn named_streams(directory: &[u8]) -> Option<HashMap<&[u8], usize>> {
    let (size, rest) = directory.get(DIRECTORY_HEADER..)?.split_first_chunk()?;
    let (names, table) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
    let mut words = table.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize);
    let (count, _capacity) = (words.next()?, words.next()?);
    // Two sets of bits say which places are taken, and which were freed.
    for _ in 0..2 {
        let length = words.next()?;
        words.by_ref().take(length).for_each(drop);
    }
    let starts = strings(names).scan(0, |at, name| Some((std::mem::replace(at, *at + name.len() + 1), name)));
    let mut starts: HashMap<usize, &[u8]> = starts.collect();
    (0..count).map(|_| Some((starts.remove(&words.next()?)?, words.next()?))).collect()
}

fn arguments(settings: &[u8]) -> Vec<String> {
    let mut texts = strings(settings).map(String::from_utf8_lossy);
    let mut arguments = Vec::new();
    while let Some((key, value)) = texts.next().filter(|key| !key.is_empty()).zip(texts.next()) {
        match &*key {
            "hlslTarget" => arguments.extend(["-T".to_owned(), value.into_owned()]),
            "hlslEntry" => arguments.extend(["-E".to_owned(), value.into_owned()]),
            "hlslDefines" => {
                arguments.extend(value.split(" /D").skip(1).flat_map(|own| ["-D".to_owned(), own.trim().to_owned()]))
            }
            "hlslFlags" => {
                let mut flags = CompileFlags(u32::from_str_radix(value.trim_start_matches("0x"), 16).unwrap_or(0));
                let level_2 = CompileFlags::OPTIMIZATION_LEVEL0 | CompileFlags::OPTIMIZATION_LEVEL3;
                if flags.contains(level_2) {
                    flags = flags.difference(level_2);
                    arguments.push("-O2".to_owned());
                }
                arguments.extend(flags.iter().filter_map(|flag| Some(format!("-{}", flag.option()?))));
            }
            _ => {}
        }
    }
    arguments
}
