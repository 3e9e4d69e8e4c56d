//! Builds trees from the parser's events, within limits.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::byte_lists::ByteLists;
use super::limits::{self, MAX_VALUES};
use super::mistake::{Mistake, Place, Result};
use super::node::{Content, Node};

/// The deepest model that can be decoded takes about two thirds of this.
const MAX_DEPTH: usize = 200;

/// How much aliases may repeat, in nodes and characters, on top of the length of the text.
const ALIAS_ALLOWANCE: usize = 1 << 20;

pub struct Document {
    pub tag: Option<String>,
    pub root: Node,
}

/// What reading a node costs once its aliases are followed.
#[derive(Clone, Copy, Default)]
struct Cost {
    size: usize,
    nodes: usize,
    depth: usize,
}

/// The documents of a text, each parsed when it is asked for.
pub struct Documents<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, Cost)>,
    alias_budget: usize,
    /// The nodes that aliases have repeated.
    repeated: usize,
    last: Place,
    byte_lists: ByteLists,
}

impl<'a> Documents<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        Self::with_byte_lists(text, ByteLists::new())
    }

    /// For a text in which these lists were emptied.
    pub fn with_byte_lists(text: &'a str, byte_lists: ByteLists) -> Result<Self> {
        limits::check_text(text)?;
        let alias_budget = ALIAS_ALLOWANCE + text.len();
        Ok(Self {
            parser: Parser::new_from_str(text),
            anchors: HashMap::new(),
            alias_budget,
            last: Place::default(),
            byte_lists,
            repeated: 0,
        })
    }

    /// Whether each emptied list on the lines read so far was a list to the parser too.
    pub fn has_met_every_byte_list(&self) -> bool {
        self.byte_lists.keys().all(|&line| line > self.last.line)
    }

    /// The next document that is not empty.
    pub fn next(&mut self) -> Result<Option<Document>> {
        loop {
            let event = self.event()?;
            let tag = match &event {
                Event::StreamEnd => return Ok(None),
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => continue,
                _ => tag_of(&event).filter(|tag| !tag.is_yaml_core_schema()).map(Tag::to_string),
            };
            let (root, _) = self.node(event, 0)?;
            if tag.is_some() || !root.is_null() {
                return Ok(Some(Document { tag, root }));
            }
        }
    }

    /// The document with this number, counted from 1.
    pub fn numbered(&mut self, number: usize) -> Result<Document> {
        let mut count = 0;
        while let Some(document) = self.next()? {
            count += 1;
            if count == number {
                return Ok(document);
            }
        }
        Err(match count {
            0 => Mistake::new(self.last, "there is no YAML document here"),
            _ => Mistake::new(self.last, format!("there is no document {number}: the text ends after {count}")),
        })
    }

    fn event(&mut self) -> Result<Event<'a>> {
        let Some(next) = self.parser.next_event() else { return Ok(Event::StreamEnd) };
        let (event, span) =
            next.map_err(|error| Mistake::new(*error.marker(), format!("this is not YAML: {}", error.info())))?;
        self.last = span.into();
        Ok(event)
    }

    /// The node that starts with `event`, inside `depth` collections.
    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<(Node, Cost)> {
        let mut place = self.last;
        let too_deep = || Mistake::new(place, format!("the document nests deeper than the limit of {MAX_DEPTH}"));
        let is_understood = |tag: &&Tag| tag.is_yaml_core_schema() && tag.suffix != "binary";
        if depth > MAX_DEPTH {
            return Err(too_deep());
        } else if let Some(tag) = tag_of(&event).filter(|tag| depth > 0 && !is_understood(tag)) {
            return Err(Mistake::new(place, format!("the tag `{}` has no meaning here", tag.suffix)));
        }
        let mut cost = Cost { size: 1, nodes: 1, depth: 0 };
        let (content, anchor) = match event {
            Event::Alias(anchor) => {
                let (node, cost) = self.alias(anchor)?;
                return if depth + cost.depth > MAX_DEPTH { Err(too_deep()) } else { Ok((node, cost)) };
            }
            Event::Scalar(text, style, anchor, tag) => {
                cost.size += text.len();
                let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                (if is_plain { Content::Plain(text.into_owned()) } else { Content::Quoted(text.into_owned()) }, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let elements = self.children(depth, &mut cost)?;
                let bytes = self.byte_lists.remove(&place.line);
                cost.size += bytes.as_ref().map_or(0, Vec::len);
                (bytes.map_or_else(|| Content::List(Rc::new(elements)), |bytes| Content::Bytes(Rc::new(bytes))), anchor)
            }
            Event::MappingStart(anchor, _) => {
                let entries = pair_up(self.children(depth, &mut cost)?)?;
                place = entries.first().map_or(place, |(key, _)| key.place);
                (Content::Mapping(Rc::new(entries)), anchor)
            }
            _ => return Err(Mistake::new(place, "the document ends in the middle of a value")),
        };
        let node = Node { place, content };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), cost));
        }
        Ok((node, cost))
    }

    fn children(&mut self, depth: usize, total: &mut Cost) -> Result<Vec<Node>> {
        let mut children = Vec::new();
        loop {
            let (child, cost) = match self.event()? {
                Event::SequenceEnd | Event::MappingEnd => return Ok(children),
                event => self.node(event, depth + 1)?,
            };
            *total = Cost {
                size: total.size + cost.size,
                nodes: total.nodes + cost.nodes,
                depth: total.depth.max(cost.depth + 1),
            };
            children.push(child);
        }
    }

    fn alias(&mut self, anchor: usize) -> Result<(Node, Cost)> {
        let mistake = |message: &str| Mistake::new(self.last, message);
        let (node, cost) =
            self.anchors.get(&anchor).ok_or_else(|| mistake("an alias cannot stand inside its own anchor"))?;
        let budget = self.alias_budget.checked_sub(cost.size);
        self.alias_budget =
            budget.ok_or_else(|| mistake("aliases repeat more than the limit of 1 MiB plus the text's length"))?;
        self.repeated += cost.nodes;
        if self.repeated > MAX_VALUES {
            return Err(mistake(&format!("aliases repeat more than the limit of {MAX_VALUES} values")));
        }
        Ok((Node { place: self.last, content: node.content.clone() }, *cost))
    }
}

fn tag_of<'e>(event: &'e Event<'_>) -> Option<&'e Tag> {
    match event {
        Event::Scalar(.., tag) | Event::SequenceStart(_, tag) | Event::MappingStart(_, tag) => tag.as_deref(),
        _ => None,
    }
}

/// The entries of a mapping from its keys and values in turn.
fn pair_up(children: Vec<Node>) -> Result<Vec<(Node, Node)>> {
    let mut seen = HashSet::with_capacity(children.len() / 2);
    for key in children.iter().step_by(2) {
        let text = key.scalar().ok_or_else(|| key.expected("a key"))?;
        if !seen.insert(text) {
            let first = children.iter().step_by(2).find(|first| first.scalar() == Some(text)).unwrap_or(key);
            let help = format!("it is first given on line {}", first.place.line);
            return Err(key.mistake(format!("duplicate key `{text:.80}`")).with_help(help));
        }
    }
    let mut children = children.into_iter();
    let entries = std::iter::from_fn(|| children.next().zip(children.next()));
    // The parser puts a value that is left out wherever the next token is.
    let is_left_out = |value: &Node| matches!(&value.content, Content::Plain(text) if text.is_empty());
    let placed = |(key, value): (Node, Node)| {
        let place = if is_left_out(&value) { key.place } else { value.place };
        (key, Node { place, ..value })
    };
    Ok(entries.map(placed).collect())
}
