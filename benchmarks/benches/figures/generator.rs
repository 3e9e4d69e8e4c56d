//! Generating the built-in tables, and schemas that are ten times as large.

use std::collections::HashMap;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use dxschema_codegen::project::Tables;
use dxschema_codegen::{Error, Options};

use crate::measure::{Process, race};

/// The argument with which this program generates the schemas that follow it, for callgrind to count.
pub const UNDER_CALLGRIND: &str = "--generate";

/// A file's stem and text.
type Table = (String, String);

pub fn generating() {
    let [time] = race(10, [&mut || generate(Tables::builtin())]);
    println!("the built-in tables: {time:.3} s");
    let builtin = builtin();
    let copies = |count: usize| (0..count).flat_map(|number| renamed(&builtin, number)).collect::<Vec<Table>>();
    compare("more files", copies);
    compare("one file", |count| {
        let items = |(_, text): &Table| text[text.find("\n[").unwrap()..].to_owned();
        vec![("all".to_owned(), copies(count).iter().map(items).collect())]
    });
    compare("one enum of 3,000 rows, used once for every ten", |count| {
        vec![("long".to_owned(), long_enum(3000 * count))]
    });
    compare("3,000 small records", |count| {
        let record =
            |at| format!("record.R{at}.fields = [{{ name = 'a', type = 'u32' }}, {{ name = 'b', type = 'u8' }}]\n");
        vec![("small".to_owned(), (0..3000 * count).map(record).collect())]
    });
    compare("one `in` of 1,600 choices", |count| {
        let choices: String = (0..1600 * count).map(|at| format!("{at}, ")).collect();
        let rule = format!("rule.among = {{ on = 'R', require = 'a in [{choices}]', message = '' }}");
        vec![("among".to_owned(), format!("record.R.fields = [{{ name = 'a', type = 'u32' }}]\n{rule}"))]
    });
}

fn generate(tables: Result<Tables, Error>) {
    black_box(tables.unwrap_or_else(|error| panic!("{error}")).modules(&Options::default()));
}

pub fn under_callgrind(paths: &[String]) {
    generate(Tables::load(&paths.iter().map(PathBuf::from).collect::<Vec<PathBuf>>()));
}

fn instructions(paths: &[PathBuf]) -> f64 {
    paths.iter().fold(Process::itself(UNDER_CALLGRIND), Process::arg).instructions(&[])
}

fn compare(name: &str, schema: impl Fn(usize) -> Vec<Table>) {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [small, large] = [(1, &folders[0]), (10, &folders[1])].map(|(count, folder)| {
        let write = |(stem, text): Table| {
            let path = folder.path().join(stem + ".toml");
            fs::write(&path, text).unwrap();
            path
        };
        schema(count).into_iter().map(write).collect::<Vec<PathBuf>>()
    });
    let growth = instructions(&large) / instructions(&small);
    let [small, large] = race(3, [&mut || generate(Tables::load(&small)), &mut || generate(Tables::load(&large))]);
    println!("{name}: {small:.3} s, and {large:.3} s at ten times: {:.1} times as long", large / small);
    println!("  {growth:.2} times the instructions");
}

fn builtin() -> Vec<Table> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../schema/tables/container")).unwrap();
    let table = |path: PathBuf| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    files.map(|file| table(file.unwrap().path())).collect()
}

/// A copy of `tables` whose files, items, rules and tags differ from those of every other `number`.
fn renamed(tables: &[Table], number: usize) -> Vec<Table> {
    let is_boundary = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mut new_words: HashMap<&str, String> = HashMap::new();
    for line in tables.iter().flat_map(|(_, text)| text.lines()) {
        let mut words = line.split(is_boundary).filter(|word| !word.is_empty());
        let (first, suffix) = (words.next().unwrap_or_default(), |word| (word, format!("{word}Copy{number}")));
        if line.starts_with('[') && first != "rule" {
            new_words.extend(words.next().map(suffix));
        } else if first == "numberings" {
            new_words.extend(words.skip_while(|word| *word != "name").nth(1).map(suffix));
        } else if first == "tags" {
            for tag in words {
                let new = format!("T{number}{:02}", new_words.keys().filter(|word| word.len() == 4).count());
                new_words.entry(tag).or_insert(new);
            }
        }
    }
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(is_boundary);
        new_words.get(word).map_or(word, String::as_str).to_owned() + &piece[word.len()..]
    };
    let copy = |(stem, text): &Table| {
        let text: String = text.split_inclusive(is_boundary).map(rename).collect();
        let text = text.replace("[rule.", &format!("[rule.copy{number}-")).replace(".toml", &format!("{number}.toml"));
        (format!("{stem}{number}"), text)
    };
    tables.iter().map(copy).collect()
}

fn long_enum(rows: usize) -> String {
    let row =
        |at| format!("{{ value = {at}, name = 'Row{at}', hlsl = 'row_{at}', next = 'Row{}' }},\n", (at + 1) % rows);
    let user = |at| {
        format!("record.User{at}.fields = [{{ name = 'kind', type = 'u32', as = 'Long', default = 'Row{at}' }}]\n")
    };
    let (users, rows): (String, String) = ((0..rows / 10).map(user).collect(), (0..rows).map(row).collect());
    format!("{users}[enum.Long]\ncolumns.next = {{ type = 'Long' }}\nrows = [\n{rows}]\n")
}
