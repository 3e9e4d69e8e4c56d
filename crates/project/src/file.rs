//! The keys of a project file, each value with its place.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::project::Language;

pub type Word = Spanned<String>;

/// Limits, by the names of costs.
pub type Budget = BTreeMap<Word, u64>;

/// Read first, since a later version may have keys that this one refuses.
#[derive(Deserialize)]
pub struct Versioned {
    pub version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct File {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    pub shaders: Vec<Word>,
    pub hlsl_options: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub policy: Policy,
    #[serde(default)]
    pub budget: Budget,
    #[serde(default)]
    pub pipeline: BTreeMap<Word, Pipeline>,
    #[serde(default)]
    pub bindings: Bindings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Bindings {
    pub shaders: Option<Vec<Word>>,
    pub lang: Option<Language>,
    pub output: Option<Word>,
    pub namespace: Option<String>,
    pub structs: Vec<String>,
    pub all_structs: bool,
    pub types: BTreeMap<String, String>,
    pub headers: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    pub max_shader_model: Option<Word>,
    pub deny_features: Vec<Word>,
    pub deny_warnings: bool,
    pub allow_unsigned: bool,
    pub allow: Vec<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pipeline {
    pub stages: Spanned<Vec<Word>>,
    pub root_signature: Option<Word>,
    pub root_signature_name: Option<Word>,
    pub input_layout: Option<Vec<InputElement>>,
    pub render_targets: Option<Vec<Word>>,
    pub depth_stencil: Option<Word>,
    pub stream: Option<Spanned<u32>>,
    #[serde(default)]
    pub budget: Budget,
    #[serde(default)]
    pub allow: Vec<Word>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct InputElement {
    pub semantic: Word,
    pub format: Word,
    #[serde(default)]
    pub slot: u32,
    pub offset: Option<u32>,
    #[serde(default)]
    pub per_instance: bool,
}
