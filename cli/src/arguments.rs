//! Prepares the command line for clap: reads each `@FILE`, and wraps the options that are spelled as DXC's.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Result, bail};
use dxschema_hlsl::CommandLine;

use crate::{CannotRun, files, help, hlsl_file};

/// How many times files of arguments may be read, since one may name others, or itself.
const MAX_FILES: usize = 256;

/// The words of a command line, starting with the program's name, as `command` can parse them.
pub fn expand(words: impl IntoIterator<Item = OsString>, command: &clap::Command) -> Result<Vec<OsString>> {
    wrap_dxc_options(read_files(words)?, command)
}

fn read_files(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>> {
    let (mut waiting, mut done, mut count): (Vec<_>, Vec<OsString>, _) = (words.into_iter().collect(), Vec::new(), 0);
    waiting.reverse();
    while let Some(word) = waiting.pop_if(|word| word != "--") {
        // A file may well be called `@2x.dxil`.
        let path = word.to_str().and_then(|word| word.strip_prefix('@')).map(Path::new);
        let Some(path) = path.filter(|path| !done.is_empty() && (path.exists() || !Path::new(&word).exists())) else {
            done.push(word);
            continue;
        };
        count += 1;
        if count > MAX_FILES {
            bail!(CannotRun(format!("@{} passes the limit of {MAX_FILES} files of arguments", path.display())));
        }
        let text = files::read_text(path).map_err(|error| CannotRun(crate::describe(&error)))?;
        let lines: Vec<_> = text.lines().flat_map(|line| line.split('\r')).collect();
        for (at, line) in lines.into_iter().enumerate().rev() {
            let unclosed = || CannotRun(format!("{}:{}: a quote is never closed", path.display(), at + 1));
            waiting.extend(split(line).ok_or_else(unclosed)?.into_iter().rev().map(OsString::from));
        }
    }
    done.extend(waiting.into_iter().rev());
    Ok(done)
}

/// The words of a line, unless a quote is left open. A backslash is part of a path unless it escapes a double quote.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars().filter(|_| !line.trim_start().starts_with('#')).peekable();
    while let Some(next) = characters.next() {
        match (next, quote) {
            ('\\', None | Some('"')) => {
                let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&'\\')).count();
                // As on Windows, those before a quote count in pairs.
                let before_quote = characters.peek() == Some(&'"');
                let word = word.get_or_insert_default();
                word.push_str(&"\\".repeat(if before_quote { count / 2 } else { count }));
                word.extend(characters.next_if(|_| before_quote && count % 2 == 1));
            }
            _ if quote == Some(next) => quote = None,
            ('"' | '\'', None) if next == '"' || word.is_none() => {
                (quote, _) = (Some(next), word.get_or_insert_default())
            }
            (_, None) if next.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(next),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// Makes each of DXC's options a value of one hidden option, if the command reads HLSL.
fn wrap_dxc_options(words: Vec<OsString>, program: &clap::Command) -> Result<Vec<OsString>> {
    let mut words = words.into_iter().peekable();
    let mut done: Vec<_> = words.next().into_iter().collect();
    let Some(named) = words.peek().and_then(|word| program.find_subcommand(word)).map(help::built) else {
        return Ok(done.into_iter().chain(words).collect());
    };
    done.extend(words.next());
    let mut command = &named;
    while let Some(inner) = words.peek().and_then(|word| command.find_subcommand(word)) {
        command = inner;
        done.extend(words.next());
    }
    let reads_hlsl = command.get_arguments().any(|argument| argument.get_long() == Some(hlsl_file::DXC_OPTION));
    while let Some(word) = words.next_if(|word| reads_hlsl && word != "--") {
        let text = word.to_str().unwrap_or_default();
        let is_named = |own: &&clap::Arg| match text.strip_prefix("--") {
            Some(long) => own.get_long() == Some(long),
            None => own.get_short().is_some_and(|short| text == format!("-{short}")),
        };
        let values = CommandLine::values_of(text);
        // Clap would blame one letter of an unknown option, or the value of one that is refused.
        let is_own =
            |letter| "-h".contains(letter) || command.get_arguments().any(|own| own.get_short() == Some(letter));
        if values.map_or_else(|| text.chars().nth(1).is_some_and(|letter| !is_own(letter)), |values| values == 0) {
            CommandLine::parse([text]).map_err(|error| CannotRun(error.to_string()))?;
        }
        // Clap knows `-I` too, and takes a folder whose name is not Unicode.
        match values.filter(|&values| values == 0 || words.peek().is_none_or(|it| it.to_str().is_some())) {
            Some(values) => done.extend([word].into_iter().chain(words.by_ref().take(values)).map(|it| wrap(&it))),
            None => {
                let own = command.get_arguments().find(is_named);
                let values = usize::from(own.is_some_and(|own| own.get_action().takes_values()));
                done.extend([word].into_iter().chain(words.by_ref().take(values)));
            }
        }
    }
    done.extend(words);
    Ok(done)
}

fn wrap(word: &OsStr) -> OsString {
    let mut wrapped = OsString::from(format!("--{}=", hlsl_file::DXC_OPTION));
    wrapped.push(word);
    wrapped
}
