//! Findings as lines for people, as JSON, and in the forms that build systems and code review read.
//!
//! Each takes the file that was checked. A finding that knows its line of HLSL is placed there instead.

use std::collections::BTreeSet;

use dxschema_diagnostic::printable;
use dxschema_runtime::{Finding, Place};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::terminal::{ERROR, WARNING, paint};

/// The file, line and column that a finding is shown at.
struct Origin<'a> {
    file: Option<&'a str>,
    line: Option<u32>,
    column: Option<u32>,
    /// The file that was checked, if that is another.
    checked: Option<&'a str>,
}

impl<'a> Origin<'a> {
    fn of(file: Option<&'a str>, finding: &'a Finding) -> Self {
        match finding.place.as_deref() {
            Some(&Place { file: Some(ref source), line, column, .. }) => {
                Self { file: Some(source), line, column: line.and(column), checked: file.filter(|file| file != source) }
            }
            _ => Self { file, line: None, column: None, checked: None },
        }
    }

    fn numbers(&self) -> impl Iterator<Item = String> {
        self.line.iter().chain(&self.column).map(u32::to_string)
    }

    /// The message, then its function and its instruction. Each is safe to print.
    fn lines(&self, finding: &Finding) -> Vec<String> {
        let place = finding.place.as_deref();
        let function = place.and_then(|place| place.function.as_ref()).map(|function| format!("`{function}`"));
        let owners: Vec<&str> = function.as_deref().into_iter().chain(self.checked).collect();
        let owner = (!owners.is_empty()).then(|| format!("in {}", owners.join(" of ")));
        let lines = [Some(finding.to_string()), owner, place.and_then(|place| place.instruction.clone())];
        lines.iter().flatten().map(|line| printable(line)).collect()
    }
}

/// `file:line:column: error[rule]: message`, in a terminal's colours. Further lines are indented.
pub fn styled(file: Option<&str>, finding: &Finding) -> String {
    let origin = Origin::of(file, finding);
    let start: String = origin.file.map(printable).into_iter().chain(origin.numbers()).map(|it| it + ":").collect();
    let style = if finding.is_error() { ERROR } else { WARNING };
    let title = paint(style, format_args!("{}[{}]:", finding.severity, finding.rule));
    let space = if start.is_empty() { "" } else { " " };
    format!("{start}{space}{title} {}", origin.lines(finding).join("\n    "))
}

/// `file(line,column): error rule: message`, on one line, as MSBuild and Visual Studio read it.
pub fn msbuild(file: Option<&str>, finding: &Finding) -> String {
    let origin = Origin::of(file, finding);
    let numbers = origin.numbers().collect::<Vec<_>>().join(",");
    let numbers = if numbers.is_empty() { numbers } else { format!("({numbers})") };
    let (file, message) = (printable(origin.file.unwrap_or("dxschema")), origin.lines(finding).join("; "));
    format!("{file}{numbers}: {} {}: {message}", finding.severity, finding.rule)
}

/// A workflow command of GitHub Actions, which becomes an annotation.
pub fn github(file: Option<&str>, finding: &Finding) -> String {
    let origin = Origin::of(file, finding);
    let path = origin.file.map(|file| printable(&file.replace('\\', "/")));
    let path = path.map(|path| path.replace('%', "%25").replace(':', "%3A").replace(',', "%2C"));
    let place = ["file", "line", "col"].into_iter().zip(path.into_iter().chain(origin.numbers()));
    let place: String = place.map(|(key, value)| format!("{key}={value},")).collect();
    let message = origin.lines(finding).join("\n").replace('%', "%25").replace('\n', "%0A");
    format!("::{} {place}title={}::{message}", finding.severity, finding.rule)
}

/// A list of objects. Each message starts with its location in the container, which `part` and `field` repeat.
pub fn json(findings: &[Finding]) -> Value {
    let object = |finding: &Finding| {
        let place = finding.place.as_deref().cloned().unwrap_or_default();
        json!({
            "rule": finding.rule,
            "severity": finding.severity.to_string(),
            "message": finding.to_string(),
            "dxv": finding.dxv,
            "part": finding.part.map(|tag| tag.to_string()),
            "field": Some(&finding.field).filter(|field| !field.is_empty()),
            "function": place.function,
            "instruction": place.instruction,
            "source": place.file.map(|file| json!({ "file": file, "line": place.line, "column": place.column })),
        })
    };
    findings.iter().map(object).collect()
}

/// A whole SARIF 2.1.0 log, with a description of each rule that is broken.
pub fn sarif<'a>(findings: impl IntoIterator<Item = (&'a str, &'a Finding)>) -> Value {
    let (mut broken, mut results) = (BTreeSet::new(), Vec::new());
    for (file, finding) in findings {
        let origin = Origin::of(Some(file), finding);
        let mut location = json!({ "artifactLocation": { "uri": uri(origin.file.unwrap_or(file)) } });
        for (key, number) in [("startLine", origin.line), ("startColumn", origin.column)] {
            number.into_iter().for_each(|number| location["region"][key] = number.into());
        }
        broken.insert(finding.rule);
        results.push(json!({
            "ruleId": finding.rule,
            "level": finding.severity.to_string(),
            "message": { "text": origin.lines(finding).join("\n") },
            "locations": [{ "physicalLocation": location }],
        }));
    }
    let rules = dxschema_shader::validate::rules().filter(|rule| broken.contains(rule.id));
    let rules: Value = rules.map(|rule| json!({ "id": rule.id, "shortDescription": { "text": rule.doc } })).collect();
    let driver = json!({ "name": "dxschema", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    })
}

/// A path from any system as a URI, which stays relative if the path is. Debug information has those of its author's.
fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.replace('\\', "/");
    let (start, rest) = match path.as_bytes() {
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => (format!("file:///{}", &path[..2]), &path[2..]),
        [b'/', b'/', ..] => ("file:".to_owned(), &*path),
        [b'/', ..] => ("file://".to_owned(), &*path),
        _ => (String::new(), path.trim_start_matches("./")),
    };
    format!("{start}{}", utf8_percent_encode(rest, ESCAPED))
}

#[cfg(test)]
mod tests {
    use dxschema_runtime::Rule;

    use super::*;
    use crate::terminal::unstyled;

    fn findings() -> [Finding; 2] {
        let (mut in_code, mut place) =
            (Rule::error("digest-wrong", "").finding("100% wrong\n::error::"), Place::default());
        (place.file, place.line, place.column) = (Some(r"C:\my game\a,b.hlsl".to_owned()), Some(13), Some(5));
        (place.function, place.instruction) = (Some("main".to_owned()), Some("ret void".to_owned()));
        in_code.place = Some(Box::new(place));
        [in_code, Rule::warning("part-unknown", "").finding("odd").in_part(b"MINE")]
    }

    #[test]
    fn a_line_starts_with_the_source_where_that_is_known() {
        let lines =
            |form: fn(Option<&str>, &Finding) -> String| findings().map(|it| unstyled(&form(Some("a.dxil"), &it)));
        let plain = "C:\\my game\\a,b.hlsl:13:5: error[digest-wrong]: 100% wrong\\n::error::\n    in `main` of a.dxil\n    ret void";
        assert_eq!(lines(styled), [plain, "a.dxil: warning[part-unknown]: MINE: odd"]);
        let build =
            r"C:\my game\a,b.hlsl(13,5): error digest-wrong: 100% wrong\n::error::; in `main` of a.dxil; ret void";
        assert_eq!(lines(msbuild), [build, "a.dxil: warning part-unknown: MINE: odd"]);
        let action = "::error file=C%3A/my game/a%2Cb.hlsl,line=13,col=5,title=digest-wrong::100%25 wrong\\n::error::\
                      %0Ain `main` of a.dxil%0Aret void";
        assert_eq!(lines(github), [action, "::warning file=a.dxil,title=part-unknown::MINE: odd"]);
    }

    #[test]
    fn sarif_has_locations_and_the_rules_that_are_broken() {
        let run = &sarif(findings().iter().map(|finding| ("./out/é.dxil", finding)))["runs"][0];
        let location = |at: usize| &run["results"][at]["locations"][0]["physicalLocation"];
        let region = json!({ "startLine": 13, "startColumn": 5 });
        assert_eq!(
            *location(0),
            json!({ "artifactLocation": { "uri": "file:///C:/my%20game/a%2Cb.hlsl" }, "region": region })
        );
        assert_eq!(*location(1), json!({ "artifactLocation": { "uri": "out/%C3%A9.dxil" } }));
        assert_eq!(
            (&run["results"][1]["level"], &run["tool"]["driver"]["rules"][1]["id"]),
            (&"warning".into(), &"part-unknown".into())
        );
    }
}
