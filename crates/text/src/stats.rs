//! A shader's costs, for people and as JSON.

use dxschema_shader::debug::Sources;
use dxschema_shader::stats::{Cost, Measure, SourceCosts, Stats};
use serde_json::{Map, Value, json};

use crate::terminal::{FAINT, HEADING, NAME, Table, grouped, paint, printable};
use crate::words::Hex;

/// The object that `dxschema stats --json` prints, without the file.
pub fn json(stats: &Stats) -> Value {
    let figure = |measure: Measure| (measure.key().to_owned(), stats.get(measure).into());
    let mut object = Map::from_iter([("hash".to_owned(), Hex(&stats.hash).to_string().into())]);
    object.insert("program".to_owned(), Hex(&stats.program).to_string().into());
    object.extend(Measure::all().filter(|measure| !matches!(measure, Measure::Counter(_))).map(figure));
    object.insert(
        "counters".to_owned(),
        Value::Object(stats.counters.iter().map(|(own, _)| figure(Measure::Counter(own))).collect()),
    );
    object.into()
}

/// The keys `lines` and `functions`, which that object has for a shader with debug information.
pub fn source_json(costs: &SourceCosts) -> Map<String, Value> {
    let with = |mut object: Value, cost: &Cost| {
        for (key, figure) in
            [("instructions", cost.instructions), ("samples", cost.samples), ("accesses", cost.accesses)]
        {
            object[key] = figure.into();
        }
        object
    };
    let lines = costs.lines.iter().map(|(line, cost)| with(json!({"file": *line.file, "line": line.number}), cost));
    let functions = costs.functions.iter().map(|(name, cost)| with(json!({"name": name}), cost));
    Map::from_iter([("lines".to_owned(), lines.collect()), ("functions".to_owned(), functions.collect())])
}

/// Styled lines with every figure, but for the counters that are zero.
#[doc(hidden)]
pub fn styled(stats: &Stats) -> String {
    let mut out = String::new();
    let (counters, others): (Vec<_>, Vec<_>) =
        Measure::all().partition(|measure| matches!(measure, Measure::Counter(_)));
    let mut counters: Vec<Measure> = counters.into_iter().filter(|&counter| stats.get(counter) > 0).collect();
    counters.sort_by_key(|&counter| std::cmp::Reverse(stats.get(counter)));
    for (title, measures) in [("", others), ("By kind", counters)] {
        out.extend((!title.is_empty() && !measures.is_empty()).then(|| format!("\n{}\n", paint(HEADING, title))));
        out.extend(measures.into_iter().map(|measure| format!("{:>9}  {measure}\n", grouped(stats.get(measure)))));
    }
    out
}

/// Styled tables of the `most` functions and lines that cost most. `sources` gives the lines their text.
#[doc(hidden)]
pub fn source_styled(costs: &SourceCosts, sources: &Sources, most: usize) -> String {
    let text = sources.lines();
    let functions = costs.functions.iter().map(|(name, cost)| (cost, paint(NAME, printable(name)), String::new()));
    let lines = costs.lines.iter().map(|(line, cost)| {
        (cost, paint(NAME, printable(&line.to_string())), printable(&text(line).unwrap_or_default()))
    });
    let mut out = String::new();
    let rows: [(_, _, Vec<_>); 2] = [
        ("function", costs.functions.len(), functions.take(most).collect()),
        ("line", costs.lines.len(), lines.take(most).collect()),
    ];
    for (title, count, rows) in rows {
        out += &format!("\n{}\n", paint(HEADING, format_args!("By {title}")));
        let mut table = Table::new(&["instructions", "samples", "accesses", title]);
        for (cost, name, text) in rows {
            let [instructions, samples, accesses] =
                [cost.instructions, cost.samples, cost.accesses].map(|own| grouped(own.into()));
            table.row([format!("{instructions:>12}"), format!("{samples:>7}"), format!("{accesses:>8}"), name, text]);
        }
        table.write(&mut out, 2);
        out.extend((count > most).then(|| paint(FAINT, format_args!("  and {} more", count - most)) + "\n"));
    }
    out
}
