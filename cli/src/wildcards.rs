//! Expands `*` and `?`, which no shell of Windows does. No file there has them in its name.

use std::ffi::OsString;

use glob::MatchOptions;

/// Each pattern gives way to the paths that match it, in order. A word that matches nothing stays, as in a Unix shell.
pub fn expand(words: Vec<OsString>) -> Vec<OsString> {
    words.into_iter().flat_map(|word| word.to_str().and_then(matches).unwrap_or_else(|| vec![word])).collect()
}

fn matches(word: &str) -> Option<Vec<OsString>> {
    // The question mark that starts a long path is no wildcard.
    if !word.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return None;
    }
    let options = MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // Brackets are ordinary characters there.
    let paths = glob::glob_with(&word.replace('[', "[[]"), options).ok()?;
    // A folder that cannot be listed is passed on, so that the command reports it.
    let paths: Vec<OsString> = paths.map(|path| path.unwrap_or_else(|error| error.path().into()).into()).collect();
    (!paths.is_empty()).then_some(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_give_way_to_their_files_and_other_words_stay() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("[old]");
        std::fs::create_dir(&folder).unwrap();
        let path = |name: &str| OsString::from(folder.join(name));
        for name in ["b.DXIL", "a.dxil", "a.hlsl"] {
            std::fs::write(path(name), "").unwrap();
        }
        let expanded = expand(vec!["-DAREA=2*2".into(), path("*.dxil"), path("?.hlsl"), path("*.pdb")]);
        assert_eq!(expanded, ["-DAREA=2*2".into(), path("a.dxil"), path("b.DXIL"), path("a.hlsl"), path("*.pdb")]);
    }
}
