//! How two shaders differ in what they cost, and which lines of their source account for it.

use std::collections::BTreeMap;

use dxschema_shader::Shader;
use dxschema_shader::stats::Measure;

use super::report::{CostChange, LineChange, Report};

/// What cannot be counted is left out, since comparing the instructions says why.
pub fn compare([old, new]: &[Shader; 2], report: &mut Report) {
    let Some((before, after)) = old.stats().ok().zip(new.stats().ok()) else { return };
    let change = |measure: Measure| CostChange {
        key: measure.key(),
        name: measure.to_string(),
        old: before.get(measure),
        new: after.get(measure),
    };
    report.costs = Measure::all()
        .filter(|&measure| measure != Measure::Size)
        .map(change)
        .filter(|own| own.old != own.new)
        .collect();
    report.lines = lines([old, new]).unwrap_or_default();
}

/// An edit moves the lines after it, so they are matched by their text if both shaders have that.
fn lines(shaders: [&Shader; 2]) -> Option<Vec<LineChange>> {
    let costs = [shaders[0].source_costs().ok()??, shaders[1].source_costs().ok()??];
    let sources = shaders.map(|shader| shader.sources().ok().flatten());
    let has_text = sources.iter().all(Option::is_some);
    let mut lines = BTreeMap::new();
    for (is_new, (costs, sources)) in [false, true].into_iter().zip(costs.iter().zip(sources)) {
        let sources = sources.unwrap_or_default();
        let text = sources.lines();
        for (line, cost) in costs.lines.iter().rev() {
            let text = text(line).filter(|_| has_text);
            let key = (line.file_name(), text.clone().ok_or(line.number));
            let change = lines.entry(key).or_insert(LineChange { place: String::new(), text, old: 0, new: 0 });
            change.place = line.to_string();
            *if is_new { &mut change.new } else { &mut change.old } += u64::from(cost.instructions);
        }
    }
    let mut lines: Vec<LineChange> = lines.into_values().filter(|line| line.old != line.new).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.old.abs_diff(line.new)));
    Some(lines)
}
