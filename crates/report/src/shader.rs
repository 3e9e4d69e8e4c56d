//! The view of one shader.

use dxschema_runtime::Finding;
use dxschema_shader::Shader;
use dxschema_shader::stats::{Cost, Measure, Stats};
use dxschema_text::terminal::grouped;

use crate::entry::Entry;
use crate::html::{Html, figure, html, left_out, section, signed, table, tiles};
use crate::options::Options;
use crate::{code, interface};

/// The most rows of a table of costs.
const MOST_COSTS: usize = 12;
const MOST_FINDINGS: usize = 200;

pub fn view(id: &str, entry: &Entry, shader: &Shader, options: &Options, is_one_of_several: bool) -> Html {
    let sources = options.embed_source.then(|| shader.sources().ok()?).flatten().unwrap_or_default();
    let findings = table(&["Rule", "Finding"], entry.findings.iter().take(MOST_FINDINGS).map(finding_cells));
    let unreadable = |error: dxschema_runtime::Error| html!("<p class=\"note\">{}</p>", error.to_string());
    html!(
        "<article id=\"{}\"{}><header>{}<h1>{}</h1><p class=\"faint\">{}</p></header>{}{}{}{}{}{}</article>\n",
        id,
        is_one_of_several.then(|| html!(" class=\"linked\"")),
        is_one_of_several.then(|| html!("<a href=\"#overview\">← All shaders</a>")),
        entry.name,
        entry.profile,
        entry.stats.as_ref().map(|stats| tiles(Measure::MAIN.map(|own| (own.to_string(), grouped(stats.get(own)))))),
        section("What changed", change(entry, options)),
        section("Findings", html!("{}{}", findings, left_out(entry.findings.len(), MOST_FINDINGS, "findings"))),
        entry.stats.as_ref().map(|stats| section("Costs", costs(stats, shader))),
        shader.reflect().map_or_else(unreadable, |reflection| interface::sections(&reflection)),
        entry.stats.as_ref().map(|_| shader.code().map_or_else(unreadable, |functions| code::sections(
            id,
            &functions,
            &entry.findings,
            &sources
        )))
    )
}

/// A cell with how many instructions something has more.
pub fn growth(growth: i64) -> Html {
    html!("<td class=\"n {}\">{}</td>", ["fewer", "faint", "more"][(growth.signum() + 1) as usize], signed(growth))
}

/// Its rule, its message, and its line without the file's folders.
pub fn finding_cells(finding: &Finding) -> Html {
    let line = finding
        .place
        .as_ref()
        .and_then(|place| Some(format!("{}:{}", place.file.as_ref()?.rsplit(['/', '\\']).next()?, place.line?)));
    let line = line.map(|line| html!(" <code class=\"faint\">{}</code>", line));
    html!("<td>{}</td><td>{}{}</td>", code::rule(finding), finding.to_string(), line)
}

fn change(entry: &Entry, options: &Options) -> Html {
    let Some(change) = &entry.change else {
        let words = if entry.is_added { "It is new." } else { "Nothing." };
        return options.against.iter().map(|_| html!("<p>{}</p>", words)).collect();
    };
    let costs = change.costs.iter().map(|cost| html!("<td>{}</td>{}{}", cost.name, figure(cost.old), figure(cost.new)));
    let lines = change.lines.iter().take(MOST_COSTS).map(|line| {
        let text = line.text.as_ref().filter(|_| options.embed_source);
        html!("{}<td><code>{}</code></td><td><code>{}</code></td>", growth(line.growth()), line.place, text)
    });
    html!(
        "<div class=\"columns\">{}{}</div><ul>{}</ul>{}",
        table(&["Cost", "#Before", "#After"], costs),
        table(&["#Instructions", "Line", ""], lines),
        change.changes.iter().take(MOST_FINDINGS).map(|own| html!("<li>{}</li>", own.message)).collect::<Html>(),
        left_out(change.changes.len(), MOST_FINDINGS, "changes")
    )
}

fn costs(stats: &Stats, shader: &Shader) -> Html {
    let mut kinds: Vec<Measure> =
        Measure::all().filter(|&own| matches!(own, Measure::Counter(_)) && stats.get(own) > 0).collect();
    kinds.sort_by_key(|&own| std::cmp::Reverse(stats.get(own)));
    let kinds = kinds.into_iter().map(|own| html!("<td>{}</td>{}", own.to_string(), figure(stats.get(own))));
    let by_source = shader.source_costs().ok().flatten().unwrap_or_default();
    let row = |name: String, cost: &Cost| {
        html!("<td><code>{}</code></td>{}{}", name, figure(cost.instructions), figure(cost.samples))
    };
    html!(
        "<div class=\"columns\">{}{}{}</div>",
        table(&["Kind", "#Count"], kinds),
        table(
            &["Function", "#Instructions", "#Samples"],
            by_source.functions.iter().take(MOST_COSTS).map(|(name, cost)| row(name.clone(), cost))
        ),
        table(
            &["Line", "#Instructions", "#Samples"],
            by_source.lines.iter().take(MOST_COSTS).map(|(line, cost)| row(line.to_string(), cost))
        )
    )
}
