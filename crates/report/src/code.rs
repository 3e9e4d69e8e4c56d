//! The listing beside its graph and its source, with findings at their lines.

use std::collections::{BTreeMap, HashMap};

use dxschema_runtime::Finding;
use dxschema_shader::debug::{Function, SourceFile, SourceLine, Sources};

use crate::graph;
use crate::html::{Html, html, left_out, section};

/// The most lines of one shader's listing, and of its source.
const MOST_LINES: usize = 5_000;
const MOST_FUNCTIONS: usize = 50;

/// A finding's rule, in the colour of its severity.
pub fn rule(finding: &Finding) -> Html {
    html!("<span class=\"{}\">{}[{}]</span>", finding.severity.to_string(), finding.severity.to_string(), finding.rule)
}

pub fn sections(id: &str, functions: &[Function], findings: &[Finding], sources: &Sources) -> Html {
    let mut listing = Listing { findings: HashMap::new(), text: &sources.lines(), room: MOST_LINES };
    findings.iter().for_each(|finding| listing.findings.entry(Spot::of(finding)).or_default().push(finding));
    let mut code = Html::default();
    for (at, function) in functions.iter().take(MOST_FUNCTIONS).enumerate() {
        let id = format!("{id}f{at}");
        let graph =
            (function.blocks.len() > 1).then(|| html!("<div class=\"flow\">{}</div>", graph::picture(&id, function)));
        let rows = listing.rows(&id, function, functions.len() == 1);
        code.push(html!("<h3>{}</h3><div class=\"code\">{}<div class=\"scroll\" tabindex=\"0\"><table class=\"listing\">{}</table></div></div>", function.name, graph, rows));
    }
    let lines = || functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.lines);
    code.push(html!("{}", left_out(lines().count(), MOST_LINES - listing.room, "instructions")));
    let mut counts = BTreeMap::<&SourceLine, usize>::new();
    lines().filter_map(|line| line.source.as_ref()).for_each(|line| *counts.entry(line).or_default() += 1);
    let mut room = MOST_LINES;
    let files = sources.files.iter().take(MOST_FUNCTIONS).map(|file| source(file, &counts, &mut room)).collect();
    html!("{}{}", section("Code", code), section("Source", files))
}

/// How a finding names its instruction.
#[derive(PartialEq, Eq, Hash)]
enum Spot<'a> {
    /// For DXIL: its function, its text and its line in the source.
    Text(&'a str, &'a str, Option<u32>),
    /// For FXC, such as `instructions[7]`.
    Field(String),
}

impl<'a> Spot<'a> {
    fn of(finding: &'a Finding) -> Self {
        let text = finding
            .place
            .as_ref()
            .and_then(|own| Some(Self::Text(own.function.as_ref()?, own.instruction.as_ref()?, own.line)));
        text.unwrap_or_else(|| Self::Field(finding.field.clone()))
    }
}

struct Listing<'a> {
    findings: HashMap<Spot<'a>, Vec<&'a Finding>>,
    text: &'a dyn Fn(&SourceLine) -> Option<String>,
    room: usize,
}

impl<'a> Listing<'a> {
    /// Beside its text there is room only for a line's number.
    fn source(&self, line: &SourceLine) -> Html {
        match (self.text)(line) {
            Some(text) => html!(
                "<span title=\"{}: {}\"><span class=\"faint\">{}</span> {}</span>",
                line.to_string(),
                text,
                line.number,
                text
            ),
            None => html!("<span class=\"faint\">{}</span>", line.to_string()),
        }
    }

    fn rows(&mut self, id: &str, function: &'a Function, is_alone: bool) -> Html {
        let (mut rows, mut index) = (Html::default(), 0);
        for (at, block) in function.blocks.iter().enumerate() {
            if function.blocks.len() > 1 && self.room > 0 {
                let depth = (block.loop_depth > 0)
                    .then(|| html!(" <span class=\"faint\">in a loop of depth {}</span>", block.loop_depth));
                rows.push(html!(
                    "<tr id=\"{}b{}\" class=\"label\"><th colspan=\"2\">{}{}</th></tr>\n",
                    id,
                    at,
                    block.label,
                    depth
                ));
            }
            let mut previous = None;
            for line in block.lines.iter().take(self.room) {
                let source = line.source.as_ref().filter(|&source| previous.replace(source) != Some(source));
                let source = source.map(|source| self.source(source));
                // DXC's comments repeat the names of the operands, but for the operation's own.
                let (code, comment) = line
                    .text
                    .rsplit_once("  ; ")
                    .map_or((&line.text[..], None), |(code, comment)| (code, comment.split('(').next()));
                let comment = comment.map(|comment| html!("<span class=\"faint\">  ; {}</span>", comment));
                rows.push(html!("<tr><td>{}</td><td>{}{}</td></tr>\n", source, code, comment));
                let by_text =
                    Spot::Text(&function.name, line.text.trim(), line.source.as_ref().map(|source| source.number));
                let spots =
                    [by_text].into_iter().chain(is_alone.then(|| Spot::Field(format!("instructions[{index}]"))));
                for finding in spots.filter_map(|spot| self.findings.remove(&spot)).flatten() {
                    rows.push(html!(
                        "<tr class=\"finding\"><td></td><td>{} {}</td></tr>\n",
                        rule(finding),
                        finding.message
                    ));
                }
                index += 1;
            }
            self.room -= block.lines.len().min(self.room);
        }
        rows
    }
}

/// A file, with how many instructions each line has become.
fn source(file: &SourceFile, counts: &BTreeMap<&SourceLine, usize>, room: &mut usize) -> Html {
    let counts: BTreeMap<u32, usize> =
        counts.iter().filter(|(line, _)| file.holds(line)).map(|(line, &count)| (line.number, count)).collect();
    let text = String::from_utf8_lossy(&file.contents);
    let (count, shown) = (text.lines().count(), text.lines().count().min(*room));
    *room -= shown;
    let row = |(number, line): (u32, &str)| {
        html!(
            "<tr><td class=\"n faint\">{}</td><td class=\"n count\">{}</td><td>{}</td></tr>\n",
            number,
            counts.get(&number),
            format!("{line:.1000}")
        )
    };
    html!(
        "<details{}><summary>{}</summary><div class=\"scroll\" tabindex=\"0\"><table class=\"source\">\
         <tr><th>Line</th><th>Instructions</th><th></th></tr>{}</table></div>{}</details>",
        (!counts.is_empty()).then_some(" open"),
        file.path,
        (1..).zip(text.lines().take(shown)).map(row).collect::<Html>(),
        left_out(count, shown, "lines")
    )
}
