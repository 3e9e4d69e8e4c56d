//! The view of a whole build.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dxschema_shader::stats::Measure;
use dxschema_text::terminal::{grouped, listed, printable};

use crate::entry::Entry;
use crate::html::{Html, figure, html, left_out, section, signed, table, tiles};
use crate::options::Options;
use crate::{charts, shader};

/// The most rows of a list. The table of shaders has all, but shows only as many at once.
const MOST_ROWS: usize = 200;

/// The entries, and which of them have a view of their own.
struct Build<'a> {
    entries: &'a [Entry],
    has_view: &'a dyn Fn(usize) -> bool,
}

pub fn view(entries: &[Entry], options: &Options, has_view: &dyn Fn(usize) -> bool) -> Html {
    let build = Build { entries, has_view };
    let against = options.against.as_ref();
    html!(
        "<div id=\"overview\"><header><h1>{}</h1>{}</header>{}{}{}{}{}{}</div>\n",
        options.title,
        against.map(|earlier| html!("<p class=\"faint\">Against {}</p>", earlier)),
        build.totals(against.is_some()),
        against.map(|_| section("What changed", build.changes())),
        section("Sizes and costs", charts::both(entries, &build.longest(), &|at| build.link(at))),
        section("Findings", build.findings()),
        section("Shaders", build.shaders(against.is_some())),
        section("The same program", build.twins())
    )
}

impl Build<'_> {
    /// The places of the shaders that it has, those with the most instructions first.
    fn longest(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.entries.len()).filter(|&at| !self.entries[at].is_removed).collect();
        order.sort_by_key(|&at| Reverse(self.entries[at].instructions()));
        order
    }

    /// An entry's name, which leads to its view if it has one.
    fn link(&self, at: usize) -> Html {
        let name = &self.entries[at].name;
        if (self.has_view)(at) { html!("<a href=\"#s{}\">{}</a>", at, name) } else { html!("{}", name) }
    }

    fn totals(&self, is_compared: bool) -> Html {
        let sum =
            |of: &dyn Fn(&Entry) -> u64| grouped(self.entries.iter().filter(|entry| !entry.is_removed).map(of).sum());
        let growth = is_compared.then(|| ("growth", signed(self.entries.iter().map(Entry::growth).sum())));
        let all = [("shaders", sum(&|_| 1)), ("instructions", sum(&|entry| entry.instructions().into()))]
            .into_iter()
            .chain(growth)
            .chain([
                ("bytes", sum(&|entry| entry.stats.as_ref().map_or(0, |stats| stats.size))),
                ("errors", sum(&|entry| entry.errors() as u64)),
                ("warnings", sum(&|entry| (entry.findings.len() - entry.errors()) as u64)),
            ]);
        tiles(all.map(|(caption, figure)| (caption.to_owned(), figure)))
    }

    fn changes(&self) -> Html {
        let has_changed = |entry: &Entry| entry.is_added || entry.is_removed || entry.change.is_some();
        let mut changed: Vec<usize> = (0..self.entries.len()).filter(|&at| has_changed(&self.entries[at])).collect();
        if changed.is_empty() {
            return html!("<p>Nothing.</p>");
        }
        changed.sort_by_key(|&at| Reverse(self.entries[at].growth()));
        let row = |&at: &usize| {
            let entry = &self.entries[at];
            let what = match &entry.change {
                None => (if entry.is_added { "added" } else { "removed" }).to_owned(),
                Some(change) if !change.costs.is_empty() => listed(&change.costs, 3),
                Some(change) if !change.changes.is_empty() => listed(change.changes.iter().map(|own| &own.message), 2),
                Some(_) => "changed, at the same costs".to_owned(),
            };
            let line = entry
                .change
                .as_ref()
                .and_then(|change| change.lines.first())
                .map(|line| html!("<br><span class=\"faint\">mostly from <code>{}</code></span>", line.place));
            html!("<td>{}</td>{}<td>{}{}</td>", self.link(at), shader::growth(entry.growth()), what, line)
        };
        let rows = table(&["Shader", "#Growth", "Change"], changed.iter().take(MOST_ROWS).map(row));
        html!("{}{}", rows, left_out(changed.len(), MOST_ROWS, "changed shaders"))
    }

    fn findings(&self) -> Html {
        let mut all: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .flat_map(|(at, entry)| entry.findings.iter().map(move |own| (at, own)))
            .collect();
        all.sort_by_key(|(_, finding)| !finding.is_error());
        let rows = all
            .iter()
            .take(MOST_ROWS)
            .map(|&(at, finding)| html!("<td>{}</td>{}", self.link(at), shader::finding_cells(finding)));
        html!("{}{}", table(&["Shader", "Rule", "Finding"], rows), left_out(all.len(), MOST_ROWS, "findings"))
    }

    fn shaders(&self, is_compared: bool) -> Html {
        let order = self.longest();
        let title = |title: String, is_number: bool| {
            let sorted = (title == Measure::Instructions.to_string()).then(|| html!(" aria-sort=\"descending\""));
            html!(
                "<th{}{}><button type=\"button\">{}</button></th>",
                is_number.then(|| html!(" class=\"n\"")),
                sorted,
                title
            )
        };
        let numbers = Measure::MAIN
            .map(|own| own.to_string())
            .into_iter()
            .chain(is_compared.then(|| "growth".to_owned()))
            .chain(["findings".to_owned()]);
        let titles: Html = ["shader", "profile"]
            .map(|own| title(own.to_owned(), false))
            .into_iter()
            .chain(numbers.map(|own| title(own, true)))
            .collect();
        let row = |(position, &at): (usize, &usize)| {
            let entry = &self.entries[at];
            let cell =
                |measure| entry.stats.as_ref().map_or_else(|| html!("<td></td>"), |stats| figure(stats.get(measure)));
            html!(
                "<tr{}><td>{}</td><td>{}</td>{}{}{}</tr>\n",
                (position >= MOST_ROWS).then_some(" hidden"),
                self.link(at),
                entry.profile,
                Measure::MAIN.into_iter().map(cell).collect::<Html>(),
                is_compared.then(|| shader::growth(entry.growth())),
                figure(entry.findings.len() as u64)
            )
        };
        // A browser reads text much faster than rows, so the script makes the others when they are to be shown.
        let (rows, others): (Vec<_>, Vec<_>) =
            order.iter().enumerate().partition(|&(position, &at)| position < MOST_ROWS || (self.has_view)(at));
        let others: Html = others.into_iter().map(|(_, &at)| cells_as_text(&self.entries[at], is_compared)).collect();
        let views = order.iter().filter(|&&at| (self.has_view)(at)).count();
        let note = html!(
            "<p class=\"note\">To keep this page quick, only {} shaders have a view of their own, with bindings and code: those with \
             errors, then those that grew most, then the longest. For another, make a report of that file.</p>",
            views
        );
        html!(
            "<p class=\"controls\"><label>Filter <input id=\"filter\" type=\"search\" placeholder=\"name or profile\"></label>\
             <output id=\"shown\" for=\"filter\"></output></p>\
             <div class=\"scroll\"><table id=\"shaders\" data-most=\"{}\"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>\
             <div id=\"others\" hidden>{}</div>{}",
            MOST_ROWS,
            titles,
            rows.into_iter().map(row).collect::<Html>(),
            others,
            (views < order.len()).then_some(note)
        )
    }

    fn twins(&self) -> Html {
        let mut programs = BTreeMap::<_, Vec<&Entry>>::new();
        for entry in self.entries.iter().filter(|entry| !entry.is_removed) {
            entry.stats.iter().for_each(|stats| programs.entry(stats.program).or_default().push(entry));
        }
        let mut groups: Vec<_> = programs.into_values().filter(|group| group.len() > 1).collect();
        groups.sort_by_key(|group| (Reverse(group.len()), &group[0].name));
        let row = |group: &Vec<&Entry>| {
            html!("{}<td>{}</td>", figure(group.len() as u64), listed(group.iter().map(|entry| &entry.name), 6))
        };
        html!(
            "{}{}",
            table(&["#Files", "Names"], groups.iter().take(MOST_ROWS).map(row)),
            left_out(groups.len(), MOST_ROWS, "programs")
        )
    }
}

/// A row of the table of shaders as a line, with tabs between its cells.
fn cells_as_text(entry: &Entry, is_compared: bool) -> Html {
    let figures = Measure::MAIN.map(|measure| entry.stats.as_ref().map(|stats| grouped(stats.get(measure))));
    let figures = figures.into_iter().chain(is_compared.then(|| Some(signed(entry.growth()))));
    let figures: Html = figures.map(|figure| html!("{}\t", figure)).collect();
    html!("{}\t{}\t{}{}\n", printable(&entry.name), entry.profile, figures, entry.findings.len())
}
