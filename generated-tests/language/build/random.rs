//! Grows a random schema: it tries careless additions, and keeps each that the checker accepts.

use dxschema_codegen::Schema;
use fastrand::Rng;

const ATTEMPTS: usize = 260;

/// Names that are keywords, or that generated code uses itself.
const FIELDS: &str = "a b n type match self crate gen r w c d it model view context index revision selector len tail \
                      support a_bits p_pool b_revision names tag version fields value some none f g latest sought";
const TYPES: &str = "Option Vec Box Result Self Some Default Tag List Name Reader Params Unknown Model U8 Support";
const INTEGERS: &str = "u8 u8 u16 u32 u32 u64 i8 i16 i32 i64";
const WIDTHS: &str = "u8 u16 u32 u64";
const LITERALS: &str = "0 0 1 1 2 3 4 255 256 -1 65535 0xFFFFFFFF 0xFFFFFFFFFFFFFFFF";

const VALUES: &str = r#"import = ["builtin:program"]
[enum.E]
repr = "u64"
columns.type = { type = "[E]" }
columns.f = { type = "F" }
columns.min_value = { type = "i8" }
rows = [{ value = 0, name = "A", type = ["B"], min_value = -128 }, { value = 1, name = "B", f = ["X", "Y"] }, { value = 2, name = "self" }, { name = "C", alias = "B", hlsl = "c" }]
[enum.S]
rows = [{ value = 1, name = "A" }, { value = 2, name = "B" }, { value = 3, name = "C" }, { value = 4, name = "D" }]
[flags.F]
rows = [{ bit = 0, name = "X" }, { bit = 1, name = "Y" }]
[formula.f]
params = ["type", "unused"]
is = "(type + 7) / 8"
[formula.g]
params = ["r"]
is = "f(r, 1) > 0""#;

#[derive(Clone)]
struct Item {
    name: String,
    /// The table's header and keys, up to the opening of its list of fields.
    head: String,
    fields: Vec<String>,
    /// Names that its expressions might use.
    names: Vec<String>,
    rules: String,
}

struct Grower {
    rng: Rng,
    items: Vec<Item>,
}

pub fn schema(seed: u64) -> String {
    let mut grower = Grower { rng: Rng::with_seed(seed), items: Vec::new() };
    for attempt in 0..ATTEMPTS {
        let before = grower.items.clone();
        grower.grow(attempt);
        if Schema::from_text("random.toml", &grower.text()).and_then(|schema| schema.c()).is_err() {
            grower.items = before;
        }
    }
    grower.text()
}

impl Grower {
    fn text(&self) -> String {
        let item = |item: &Item| format!("\n{} = [\n{}\n]\n{}", item.head, item.fields.join(",\n"), item.rules);
        VALUES.to_owned() + &self.items.iter().map(item).collect::<String>()
    }

    fn word(&mut self, words: &str) -> String {
        self.rng.choice(words.split(' ').collect::<Vec<&str>>()).unwrap_or_default().to_owned()
    }

    fn one_of(&mut self, choices: &[&str]) -> String {
        self.rng.choice(choices).copied().unwrap_or_default().to_owned()
    }

    /// Adds an item every so often, and in between adds to the latest, so that it can use all before it.
    fn grow(&mut self, attempt: usize) {
        if attempt.is_multiple_of(26) || self.items.is_empty() {
            let item = self.item(attempt);
            return self.items.push(item);
        }
        let last = self.items.len() - 1;
        if self.rng.usize(..4) == 0 {
            let rule = format!(
                "[rule.r{attempt}]\non = \"{}\"\nrequire = \"$C\"\nmessage = \"{{{{ {{$V}} {{$I}}\"\n",
                self.items[last].name
            );
            let rule = self.expand(&rule, 3);
            return self.items[last].rules += &rule;
        }
        let (first, second) = (self.word(FIELDS), self.word(FIELDS));
        let rising = self.one_of(&["$2 - 1", "($2 - 1) * 2", "2 + $2", "1 << $2", "max($2, 1)", "$2 == 0 ? 3 : $2"]);
        let template = self.field_template(last).replace("$Q", &rising).replace("$1", &first).replace("$2", &second);
        let field = self.expand(&template, 3);
        let item = &mut self.items[last];
        let at = if self.rng.usize(..3) == 0 { self.rng.usize(..=item.fields.len()) } else { item.fields.len() };
        item.fields.insert(at, field);
        item.names.extend([first, second].into_iter().filter(|name| template.contains(&format!("\"{name}\""))));
    }

    fn item(&mut self, attempt: usize) -> Item {
        let is_part = attempt > ATTEMPTS * 2 / 3;
        let name = if is_part { format!("P{attempt}") } else { self.word(TYPES) };
        let head = self.one_of(if is_part {
            &[
                "[part.@]\ntags = [\"#\"]\nfields",
                "[part.@]\ntags = [\"#\"]\nfill = 7\nendian = \"big\"\nfields",
                "[file.@]\nfields",
                "[file.@]\nalign = 8\nfields",
                "[file.@]\nfill = 7\nendian = \"big\"\nfields",
                "[part.@]\ntags = [\"#\"]\nsections = \"S\"\nfields",
            ]
        } else {
            &[
                "[record.@]\nfields",
                "[record.@]\nendian = \"big\"\nfields",
                "[record.@]\nplace = \"after\"\nfields",
                "[record.@]\ngrows = \"by-size\"\nfields",
                "[record.@]\nparams = { version = \"u32\" }\nfields",
                "[record.@]\nparams = { version = \"u32\" }\nendian = \"version & 1 == 0 ? big : little\"\nfields",
                "[union.@]\nby = \"E\"\nvariants",
                "[union.@]\nby = \"tag\"\nvariants",
                "[union.@]\nby = \"E\"\nsize = 4\nvariants",
            ]
        });
        let mut item = Item {
            head: head.replace('@', &name).replace('#', &format!("P{attempt}")),
            name,
            fields: Vec::new(),
            names: head.contains("version").then(|| "version".to_owned()).into_iter().collect(),
            rules: String::new(),
        };
        if head.starts_with("[record") && self.rng.bool() {
            item.fields.push(r#"{ type = "u16", bits = { low = "0..9", more = 12 } }"#.to_owned());
            item.names.extend(["low", "more"].map(str::to_owned));
        }
        if is_part {
            let place = if head.contains("sections") { "section = \"D\"" } else { "size_prefix = \"u8\"" };
            item.fields.push("{ name = \"version\", type = \"u8\" }".to_owned());
            item.fields.push(format!("{{ name = \"pool\", pool = \"cstr\", {place}, starts_empty = true }}"));
            item.names.extend(["version", "tag", "program_kind"].map(str::to_owned));
        }
        item
    }

    fn field_template(&mut self, item: usize) -> String {
        let single = r#"{ name = "$1", "#.to_owned()
            + &self.one_of(&[
                r#"type = "$N""#,
                r#"type = "$N", default = $L"#,
                r#"type = "$N", null = $L"#,
                r#"type = "$N", value = "$I""#,
                r#"type = "$W", as = "E", default = "B""#,
                r#"type = "$W", as = "E", null = 2"#,
                r#"type = "u8", as = "F", default = ["X", "Y"]"#,
                r#"type = "f32", default = -1.5"#,
                r#"type = "f64""#,
                r#"type = "tag""#,
                r#"type = "[$N; 2]""#,
                r#"type = "[[u8; 40]; 2]", as = "E""#,
                r#"type = "[$N; 2]", default = [$L, 1]"#,
                r#"type = "[[f32; 20]; 2]", default = 0.5"#,
                r#"type = "[u8; 2]", as = "F", default = [["X"], ["X", "Y"]]"#,
                r#"type = "$N", endian = "big""#,
                r#"type = "$N", magic = $L"#,
                r#"magic = "A\"\u0000""#,
                r#"type = "[$N]", ends_with = $L"#,
                r#"type = "[$E]", ends_with = "END!""#,
                r#"type = "[$E]", ends_with = "END!", offset = "u8", null = 0"#,
                r#"type = "[$N]", until = "it <= $I""#,
                r#"type = "[$E]", until = "$U""#,
                r#"type = "[$R]", until = "!it.more""#,
                r#"type = "[$R]", count_prefix = "u8", backwards = true"#,
                r#"type = "$T", offset = "u16", size_prefix = "u8", align = "min($I, 9)""#,
                r#"type = "$T", offset = "u16", size_prefix = "u8", align = 16"#,
                r#"type = "$T""#,
                r#"type = "$T", size_prefix = "$W""#,
                r#"type = "$T", size = "$I""#,
                r#"type = "$T", offset = "$W""#,
                r#"type = "$T", offset = "u8", null = 0, size_prefix = "u8", base = 1"#,
                r#"type = "$T", offset = "u8", from = "pool", null = 255"#,
                r#"type = "$R", select = "$V""#,
                r#"type = "$R", select = "$V", offset = "u8", null = 0"#,
                r#"type = "[$R]", count_prefix = "u8", stride_prefix = "u8""#,
                r#"type = "[$E]", count = "$I""#,
                r#"type = "[$E]", count_prefix = "u8", offset = "u8", null = 0, share = true"#,
                r#"type = "[$E]", count_prefix = "u8", section = "$S""#,
                r#"type = "[[$E]; 2]", count = "index + $I""#,
                r#"type = "[u8]", count_prefix = "u8", index = "$F""#,
                r#"type = "u8", index = "$F""#,
                "align = 4",
                "align = 4, fill = 0x20",
                r#"type = "$N", endian = "$C ? big : little""#,
                r#"type = "[$N]", count_prefix = "u16", endian = "$C ? little : big""#,
                r#"type = "$N", with = "leb128""#,
                r#"type = "[$N]", with = "leb128", count_prefix = "uleb128""#,
                r#"type = "u24", as = "E""#,
                r#"type = "[i24; 2]""#,
                r#"type = "$T", size_prefix = "uleb128""#,
                r#"type = "utf16", size_prefix = "u24""#,
                r#"type = "[$E]", size_prefix = "u16", with = "deflate""#,
                r#"type = "text", size_prefix = "u8", offset = "u16", with = { codec = "zlib", if = "$C" }"#,
                r#"type = "$W", checksum = "crc32", over = "$F""#,
                r#"type = "$W", checksum = "sum8", over = "$F..$F""#,
                r#"type = "$W", checksum = "adler32", over = "file""#,
                r#"type = "u16", copies = "$F.low""#,
                r#"type = "$T", size_prefix = "u8", offset = "u16", from = "record""#,
                r#"type = "$T", size_prefix = "u8", offset = "u16", base = "min($I, 300)""#,
                r#"type = "$T", size_prefix = "u8", offset = "200 + ($I & 3)""#,
                r#"type = "$R", offset = "end""#,
            ]);
        if self.items[item].head.contains("by = \"tag\"") {
            return single
                + &self.one_of(&[r#", when = ["ABCD"] }"#, r#", when = ["\u0000\u0000\u0000\u0000", "a'\\ "] }"#]);
        } else if self.items[item].head.contains("variants") {
            return single
                + &self.one_of(&[r#", when = ["A"] }"#, r#", when = ["B"] }"#, r#", when = ["self", "C"] }"#]);
        }
        let condition = self.one_of(&["", "", r#", if = "$C""#]);
        let group = self.one_of(&[
            r#"{ name = "$2", type = "$W"? }, { name = "$1", type = "[$E]", count = "$2"? }"#,
            r#"{ name = "$2", type = "$W"? }, { name = "$1", type = "$T", size = "$2"? }"#,
            r#"{ name = "$2", type = "$W"? }, { name = "$1", type = "$T", offset = "$2", size_prefix = "u8"? }"#,
            r#"{ name = "$2", type = "u8"? }, { name = "$1", type = "[$R]", count_prefix = "u8", stride = "$2" }"#,
            r#"{ name = "$2", type = "u16" }, { name = "$1", type = "[$E]", size_prefix = "u16", zlib = { if = "$C", size = "$2" } }"#,
            r#"{ name = "$2", type = "$W"$K? }, { name = "$1", type = "[$E]", count = "$Q"? }"#,
            r#"{ name = "$2", type = "$W"$K? }, { name = "$1", type = "$T", size = "$Q"? }"#,
            r#"{ name = "$2", type = "u8"$K }, { name = "$1", type = "$T", size = "$Q", offset = "u8", null = 0 }"#,
            r#"{ type = "$W", bits = [{ name = "$2", at = "2..7"$K }]? }, { name = "b$1", size = "$Q", fields = [{ name = "$1", type = "$T" }] }"#,
            r#"{ type = "$W", bits = [{ name = "$2", at = 5, computed = true }] }, { name = "$1", type = "$T", if = "$2" }"#,
            r#"{ type = "u8", bits = [{ name = "$2", at = 0$K }] }, { name = "$1", type = "[$R]", if = "$2", until = "!it.more" }"#,
            r#"{ type = "$W", bits = { $1 = "0..3", $2 = 7 }? }"#,
            r#"{ type = "u8", bits = [{ name = "$2", at = "0..8" }]? }, { name = "$1", type = "bytes", size = "$2" }"#,
            r#"{ type = "$W", bits = [{ name = "$1", at = "1..4", as = "E", default = "B" }]? }"#,
            r#"{ name = "$2", size_prefix = "u8", inclusive = true?, fields = [{ name = "$1", type = "$T" }] }"#,
            r#"{ name = "$2", size_prefix = "u8", sizes = [0, 2]?, fields = [{ name = "$1", type = "u16", since = 1 }] }"#,
            r#"{ name = "$2", type = "uleb128"$K? }, { name = "$1", type = "$T", size = "$Q"? }"#,
            r#"{ name = "$2", type = "u16"$K }, { name = "$1", type = "$T", size_prefix = "u8", offset = "$2 * 4 + 1" }"#,
            r#"{ name = "$2", type = "f16"? }, { name = "$1", type = "[f16]", count = "2" }"#,
            r#"{ name = "$2", type = "tag" }, { name = "$1", type = "$R", select = "$2" }"#,
            r#"{ name = "$2", type = "u8", as = "E" }, { name = "$1", type = "$R", select = "$2" }"#,
            r#"{ name = "$2"?, fields = [{ name = "$1", type = "$T" }] }"#,
        ]);
        if self.rng.usize(..4) == 0 { group.replace('?', &condition) } else { format!("{single}{condition} }}") }
    }

    /// Replaces each `$X` with a random instance of the nonterminal X.
    fn expand(&mut self, template: &str, depth: usize) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (symbol, rest) = piece.split_at(1);
            let last = self.items.len() - 1;
            let production = match symbol {
                "N" => self.word(INTEGERS),
                "W" => self.word(WIDTHS),
                "L" => self.word(LITERALS),
                "S" => self.word("A B C"),
                "K" => self.one_of(&["", "", ", computed = true", ", computed = false"]),
                "U" => self.one_of(&[
                    "it == 0",
                    "it.$M",
                    "it.$M == 0",
                    "len(it) == 0",
                    "it in ['ABCD', $V]",
                    "has(it) && $C",
                ]),
                "R" => self.items[self.rng.usize(..=last)].name.clone(),
                "T" => self.word("$R $R $R cstr text bytes"),
                "E" => self.word("$R $R $N cstr tag"),
                "F" => self.rng.choice(&self.items[last].names).map_or("0".to_owned(), String::clone),
                "M" => self
                    .rng
                    .choice(&self.items[self.rng.clone().usize(..=last)].names)
                    .map_or("X".to_owned(), String::clone),
                "V" if depth == 0 => "$F".to_owned(),
                "V" => self.one_of(&[
                    "$F",
                    "$F",
                    "$F",
                    "$F",
                    "$F.$M",
                    "$F[$I]",
                    "$F ?? $V",
                    "$F ?? B",
                    "($C ? $V : $V)",
                    "$F.revision",
                    "$F.min_value",
                    "$F.f",
                ]),
                "I" if depth == 0 => self.word("$F $L 1 2"),
                "I" => self.one_of(&[
                    "$V",
                    "$L",
                    "len($F)",
                    "number($V)",
                    "$I + $I",
                    "$I - ($I - $I)",
                    "($I & $I) * $I",
                    "$I % 3",
                    "$I << 2",
                    "$I >> $I",
                    "min($I, 1 << $I)",
                    "max($I, $I)",
                    "f($V, $I)",
                    "($C ? $I : $I)",
                ]),
                _ if depth == 0 => self.word("true has($F)"),
                _ => self.one_of(&[
                    "$V == $V",
                    "$V != $L",
                    "$I < $I",
                    "$V >= $L",
                    "$V <= $L",
                    "$V < 1.5",
                    "$V == B",
                    "A != $V",
                    "$V in [A, B, C]",
                    "$V in ['ABCD']",
                    "$V in [1, $I]",
                    "$I in [0, 1, 2, 3, 4, 5, 6, 7, $I]",
                    "$V == 'ABCD'",
                    "has($V)",
                    "!has($V)",
                    "known($V)",
                    "$V.X",
                    "$V",
                    "g($I)",
                    "!($C)",
                    "$C && ($C || $C)",
                    "($C) == ($C)",
                ]),
            };
            text += &self.expand(&production, depth.saturating_sub(1));
            text += rest;
        }
        text
    }
}
