//! One figure of a shader's costs, and limits on such figures.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dxschema_diagnostic::{did_you_mean, quoted};
use dxschema_reflect::generated::stats::BUDGET_EXCEEDED;
use dxschema_runtime::{Error, Finding};

use super::{Counter, Stats};

/// One figure of [`Stats`]. It is displayed in words, such as `texture loads`, and parsed from those or from its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Measure {
    /// [`Stats::instructions`].
    Instructions,
    /// One of [`Stats::counters`].
    Counter(Counter),
    /// [`Stats::blocks`].
    Blocks,
    /// [`Stats::loops`].
    Loops,
    /// [`Stats::loop_depth`].
    LoopDepth,
    /// [`Stats::live_values`].
    LiveValues,
    /// [`Stats::group_shared_bytes`].
    GroupSharedBytes,
    /// [`Stats::size`].
    Size,
}

impl Measure {
    /// Those that tell most about a shader, for the columns of a table.
    pub const MAIN: [Self; 8] = [
        Self::Instructions,
        Self::Counter(Counter::SAMPLES),
        Self::Counter(Counter::TEXTURE_LOADS),
        Self::Blocks,
        Self::Loops,
        Self::LiveValues,
        Self::GroupSharedBytes,
        Self::Size,
    ];

    /// Each measure once, the [main](Self::MAIN) ones first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let counters =
            Counter::values().iter().filter(|&&own| own != Counter::INSTRUCTIONS).map(|&own| Self::Counter(own));
        Self::MAIN.into_iter().chain([Self::LoopDepth]).chain(counters.filter(|own| !Self::MAIN.contains(own)))
    }

    /// Its name in JSON. That of a counter is DXC's, such as `tex_load`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::Counter(counter) => counter.key_name().unwrap_or_default(),
            Self::Blocks => "blocks",
            Self::Loops => "loops",
            Self::LoopDepth => "loop_depth",
            Self::LiveValues => "live_values",
            Self::GroupSharedBytes => "group_shared_bytes",
            Self::Size => "size",
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match *self {
            Self::Counter(Counter::COMPARISONS) => "comparing samples".to_owned(),
            Self::Counter(counter) => {
                let spaced =
                    |letter: char| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase());
                counter.to_string().chars().flat_map(spaced).collect()
            }
            Self::GroupSharedBytes => "group-shared bytes".to_owned(),
            _ => self.key().replace('_', " "),
        };
        formatter.pad(words.trim_start())
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let spelled = |words: &str| words.to_lowercase().replace([' ', '-'], "_");
        let wanted = spelled(text);
        let is_wanted = |own: &Self| own.key() == wanted || spelled(&own.to_string()) == wanted;
        Self::all().chain([Self::Counter(Counter::INSTRUCTIONS)]).find(is_wanted).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|own| spelled(&own.to_string())).collect();
            let help = did_you_mean(&wanted, names.iter().map(String::as_str));
            let help = help.unwrap_or_else(|| format!("there are {}", names.join(", ")));
            Error::malformed(format_args!("{} is no cost; {help}", quoted(text)))
        })
    }
}

impl Stats {
    /// One of its figures.
    pub fn get(&self, measure: Measure) -> u64 {
        u64::from(match measure {
            Measure::Instructions => self.instructions,
            Measure::Counter(counter) => self.counters[counter],
            Measure::Blocks => self.blocks,
            Measure::Loops => self.loops,
            Measure::LoopDepth => self.loop_depth,
            Measure::LiveValues => self.live_values,
            Measure::GroupSharedBytes => self.group_shared_bytes,
            Measure::Size => return self.size,
        })
    }
}

/// The most that a shader may have of some measures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Budget(Vec<(Measure, u64)>);

impl Budget {
    /// Whether it limits nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An error for each limit that is passed.
    pub fn check(&self, stats: &Stats) -> Vec<Finding> {
        let passed = self.0.iter().filter(|&&(measure, most)| stats.get(measure) > most);
        let message = |&(measure, most): &(Measure, u64)| {
            format!("{measure}: {} is over the budget of {most}", stats.get(measure))
        };
        passed.map(|limit| BUDGET_EXCEEDED.finding(message(limit))).collect()
    }
}

/// Of two limits on one measure, the later counts.
impl FromIterator<(Measure, u64)> for Budget {
    fn from_iter<I: IntoIterator<Item = (Measure, u64)>>(limits: I) -> Self {
        Self(limits.into_iter().collect::<BTreeMap<_, _>>().into_iter().collect())
    }
}
