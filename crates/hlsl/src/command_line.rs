//! Reads DXC's command line, by the table `dxc_options.toml`.

use std::path::{Path, PathBuf};

use dxschema_diagnostic::quoted;
use dxschema_layout::cbuffer::Order;
use dxschema_runtime::root_signature_values::RootSignatureVersion;

use crate::generated::dxc_options::DxcOption;
use crate::{Error, Options, Result, Span};

/// What a command line for DXC says about the declarations of a source.
///
/// An option that changes a layout or a register is honoured or refused, and any other is passed over.
///
/// ```
/// use dxschema_hlsl::CommandLine;
///
/// let line = CommandLine::parse("-T ps_6_6 -E main /Zpr -O3 -Fo lit.dxil -Icommon lit.hlsl".split(' '))?;
/// assert_eq!(line.options.entry_point.as_deref(), Some("main"));
/// assert_eq!((line.include_folders, line.files), (vec!["common".into()], vec!["lit.hlsl".into()]));
/// # Ok::<(), dxschema_hlsl::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandLine {
    /// For [`read_sources`](crate::read_sources).
    pub options: Options,
    /// Those of `-I`, for [`Sources::with_includes`](crate::Sources::with_includes).
    pub include_folders: Vec<PathBuf>,
    /// `-pack-optimized`.
    pub pack_optimized: bool,
    /// The words that are no options.
    pub files: Vec<PathBuf>,
}

impl CommandLine {
    /// Reads the words after `dxc`.
    pub fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut line = Self::default();
        line.extend(words).map(|()| line)
    }

    /// Reads further words.
    pub fn extend(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let (mut words, mut seen) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let word = word.as_ref();
            let Some((option, joined)) = find(word) else {
                if word.starts_with('-') && word != "-" {
                    return Err(refusal(word, "is not an option of DXC"));
                }
                self.files.push(word.into());
                continue;
            };
            if let Some(reason) = option.refusal() {
                return Err(refusal(word, &format!("cannot be honoured: {reason}")));
            }
            if joined.split_whitespace().skip(1).any(|later| find(later).is_some()) {
                return Err(refusal(word, "holds several options; give each as a word of its own"));
            }
            let mut value = joined.to_owned();
            for _ in 0..words_after(option, joined) {
                words.next().ok_or_else(|| refusal(word, "needs a value"))?.as_ref().clone_into(&mut value);
            }
            self.apply(option, &value).ok_or_else(|| refusal(word, &format!("cannot take {}", quoted(&value))))?;
            seen.push(option);
        }
        if seen.contains(&DxcOption::ROW_MAJOR) && seen.contains(&DxcOption::COLUMN_MAJOR) {
            return Err(refusal("-Zpr", "contradicts `-Zpc`"));
        }
        Ok(())
    }

    /// How many more words belong to `word`, if it is one of DXC's options.
    #[doc(hidden)]
    pub fn values_of(word: &str) -> Option<usize> {
        find(word).map(|(option, joined)| words_after(option, joined))
    }

    /// It is `None` if the value does not suit the option.
    fn apply(&mut self, option: DxcOption, value: &str) -> Option<()> {
        let options = &mut self.options;
        let version = |profile: &str| {
            RootSignatureVersion::from_number_name(&profile.strip_prefix("rootsig_")?.replace('_', "."))
        };
        match option {
            DxcOption::DEFINE => options.define(value),
            DxcOption::INCLUDE => self.include_folders.push(value.into()),
            DxcOption::TARGET if version(value).is_none() => options.target = Some(value.parse().ok()?),
            DxcOption::TARGET | DxcOption::ROOT_SIGNATURE_VERSION => {
                options.root_signature_version = Some(version(value)?)
            }
            DxcOption::ENTRY_POINT => options.entry_point = Some(value.to_owned()),
            DxcOption::LANGUAGE if value == "202x" => options.language = Some(2029),
            DxcOption::LANGUAGE => {
                options.language = Some(value.parse().ok().filter(|year| matches!(year, 2016..=2018 | 2021))?);
            }
            DxcOption::OLD_LANGUAGE => options.language = options.language.or(Some(2016)),
            DxcOption::ROW_MAJOR => options.rules.default_order = Order::RowMajor,
            DxcOption::SMALL_TYPES => options.rules.native_16bit = true,
            DxcOption::LEGACY_MACROS => options.legacy_macro_expansion = true,
            DxcOption::BINDING_SPACE => options.auto_binding_space = Some(value.parse().ok()?),
            DxcOption::ROOT_SIGNATURE_MACRO => options.root_signature_macro = Some(value.to_owned()),
            DxcOption::PACK_OPTIMIZED => self.pack_optimized = true,
            _ => {}
        }
        Some(())
    }
}

/// The option that `word` starts with, and the rest of the word.
fn find(word: &str) -> Option<(DxcOption, &str)> {
    let name = word.strip_prefix(['-', '/'])?;
    let fitting = DxcOption::values().iter().flat_map(|&option| {
        let rests = option.spellings().unwrap_or_default().split(' ').filter_map(|own| name.strip_prefix(own));
        // Programs that call DXC's library often pass `-HV 2021` as one word.
        let has_value = move |rest: &str| option.joins() || rest.starts_with(' ') && option.words() == Some(1);
        rests.filter(move |rest| rest.is_empty() || has_value(rest)).map(move |rest| (option, rest))
    });
    let (option, rest) = fitting.min_by_key(|(_, rest)| rest.len())?;
    // `/Data/lit.hlsl` defines no macro.
    let has_folder = || rest.split('=').next().is_some_and(|start| start.contains('/'));
    let is_path = word.starts_with('/') && (has_folder() || Path::new(word).exists());
    (!is_path).then_some((option, rest.strip_prefix('=').unwrap_or(rest).trim_start()))
}

fn words_after(option: DxcOption, joined: &str) -> usize {
    if joined.is_empty() { option.words().unwrap_or(0).into() } else { 0 }
}

fn refusal(word: &str, reason: &str) -> Error {
    Error::new(Span::default(), format!("{} {reason}", quoted(word)))
}
