//! Shows changed lines among their neighbours, as a unified diff does.

use super::align::{Line, Pair};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

/// Each run of changes, as lines that start with `-`, `+` or a space. An unchanged line has its later numbers.
pub fn around_changes(old: &[Line<'_>], new: &[Line<'_>], kept: &[Pair]) -> Vec<Vec<String>> {
    let (mut all, mut next) = (Vec::new(), (0, 0));
    for &(before, after) in kept.iter().chain([&(old.len(), new.len())]) {
        all.extend(old[next.0..before].iter().map(|line| ('-', line)));
        all.extend(new[next.1..after].iter().map(|line| ('+', line)));
        all.extend(new.get(after).map(|line| (' ', line)));
        next = (before + 1, after + 1);
    }
    let is_shown = |&at: &usize| {
        all[at.saturating_sub(CONTEXT)..].iter().take(at.min(CONTEXT) + 1 + CONTEXT).any(|line| line.0 != ' ')
    };
    let shown: Vec<usize> = (0..all.len()).filter(is_shown).collect();
    let hunk = |run: &[usize]| {
        let (mut hunk, mut named) = (Vec::new(), None);
        for &(sign, line) in run.iter().map(|&at| &all[at]) {
            if let Some(source) =
                line.source.as_ref().filter(|&source| sign != ' ' && named.replace(source) != Some(source))
            {
                hunk.push(format!(" ; {source}"));
            }
            hunk.push(format!("{sign}{}", line.text));
        }
        hunk
    };
    shown.chunk_by(|at, next| at + 1 == *next).map(hunk).collect()
}
