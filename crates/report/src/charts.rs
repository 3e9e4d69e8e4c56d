//! Pictures of a build's sizes and costs.

use std::collections::BTreeSet;

use dxschema_text::terminal::grouped;

use crate::entry::Entry;
use crate::html::{Html, html};

const MOST_BARS: usize = 10;

/// The corners of the area in which dots lie.
const LEFT: f64 = 62.0;
const RIGHT: f64 = 500.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 236.0;

/// `longest` has the places of the build's shaders, those with the most instructions first.
pub fn both(entries: &[Entry], longest: &[usize], link: &dyn Fn(usize) -> Html) -> Html {
    let most = longest.first().map_or(0, |&at| entries[at].instructions());
    if most == 0 {
        return Html::default();
    }
    let bar = |&at: &usize| {
        let instructions = entries[at].instructions();
        let share = 100.0 * f64::from(instructions) / f64::from(most);
        html!(
            "<li><span>{}</span><span><i style=\"width:{}%\"></i></span><span class=\"n\">{}</span></li>",
            link(at),
            share,
            grouped(instructions.into())
        )
    };
    html!(
        "<div class=\"columns\"><figure><figcaption>Most instructions</figcaption><ol class=\"bars\">{}</ol></figure>\
         <figure><figcaption>Bytes against instructions</figcaption>{}</figure></div>",
        longest.iter().take(MOST_BARS).map(bar).collect::<Html>(),
        scatter(longest.iter().map(|&at| &entries[at]).collect())
    )
}

/// Whole powers of ten.
struct Axis {
    least: u32,
    most: u32,
}

impl Axis {
    fn around(numbers: impl Iterator<Item = u64> + Clone) -> Self {
        let powers = numbers.map(|number| number.max(1).ilog10());
        Self { least: powers.clone().min().unwrap_or(0), most: powers.max().unwrap_or(0) + 1 }
    }

    fn place(&self, number: u64, from: f64, to: f64) -> f64 {
        from + (to - from) * ((number.max(1) as f64).log10() - f64::from(self.least))
            / f64::from(self.most - self.least)
    }

    fn ticks(&self) -> impl Iterator<Item = u64> {
        (self.least..=self.most).map(|power| 10u64.pow(power))
    }
}

fn scatter(entries: Vec<&Entry>) -> Html {
    let counted = entries.iter().filter_map(|entry| Some((entry, entry.stats.as_ref()?)));
    let across = Axis::around(counted.clone().map(|(_, stats)| stats.instructions.into()));
    let up = Axis::around(counted.clone().map(|(_, stats)| stats.size));
    let mut marks = Html::default();
    for (tick, x) in across.ticks().map(|tick| (grouped(tick), across.place(tick, LEFT, RIGHT))) {
        marks.push(html!(
            "<path d=\"M{} {}V{}\"/><text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
            x,
            TOP,
            BOTTOM,
            x,
            BOTTOM + 17.0,
            tick
        ));
    }
    for (tick, y) in up.ticks().map(|tick| (grouped(tick), up.place(tick, BOTTOM, TOP))) {
        marks.push(html!(
            "<path d=\"M{} {}H{}\"/><text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>",
            LEFT,
            y,
            RIGHT,
            LEFT - 6.0,
            y + 4.0,
            tick
        ));
    }
    // One dot stands for all that it would cover.
    let mut taken = BTreeSet::new();
    for (entry, stats) in counted {
        let (x, y) = (across.place(stats.instructions.into(), LEFT, RIGHT), up.place(stats.size, BOTTOM, TOP));
        if taken.insert(((x / 3.0) as u32, (y / 3.0) as u32, entry.errors() > 0)) {
            let about = format!(
                "{}: {} instructions, {} bytes",
                entry.name,
                grouped(stats.instructions.into()),
                grouped(stats.size)
            );
            let class = (entry.errors() > 0).then(|| html!(" class=\"error\""));
            marks.push(html!("<circle cx=\"{}\" cy=\"{}\" r=\"3.5\"{}><title>{}</title></circle>", x, y, class, about));
        }
    }
    html!(
        "<svg class=\"scatter\" viewBox=\"0 0 530 260\" role=\"img\" aria-label=\"A dot for each shader, on logarithmic axes\">{}</svg>",
        marks
    )
}
