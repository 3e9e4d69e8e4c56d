//! A function's control flow, as a picture.

use std::collections::BTreeSet;

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use dxschema_shader::debug::Function;
use dxschema_text::terminal::counted;

use crate::html::{Html, html};

/// A larger graph cannot be read, and takes long to lay out.
const MOST_BLOCKS: usize = 120;
const MOST_EDGES: usize = 240;

const WIDTH: f64 = 104.0;
const HEIGHT: f64 = 38.0;
const MARGIN: f64 = 8.0;

/// Block `n` leads to the element `{id}b{n}`.
pub fn picture(id: &str, function: &Function) -> Html {
    let blocks = &function.blocks;
    let edges: BTreeSet<(usize, usize)> = blocks
        .iter()
        .enumerate()
        .flat_map(|(from, block)| block.successors.iter().map(move |&to| (from, to)))
        .collect();
    if blocks.len() > MOST_BLOCKS || edges.len() > MOST_EDGES {
        return html!(
            "<p class=\"note\">The graph of {} blocks and {} edges is too large to draw.</p>",
            blocks.len(),
            edges.len()
        );
    }
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for at in 0..blocks.len() {
        graph.set_node(at.to_string(), Some(NodeLabel { width: WIDTH, height: HEIGHT, ..NodeLabel::default() }));
    }
    for (from, to) in &edges {
        graph.set_edge(from.to_string(), to.to_string(), Some(EdgeLabel::default()), None);
    }
    let options = LayoutOptions {
        nodesep: 20.0,
        ranksep: 30.0,
        edgesep: 14.0,
        marginx: MARGIN,
        marginy: MARGIN,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let (mut shapes, mut corner) = (Html::default(), (0.0_f64, 0.0_f64));
    let mut include = |x: f64, y: f64| corner = (corner.0.max(x + MARGIN), corner.1.max(y + MARGIN));
    for &(from, to) in &edges {
        let points = graph.edge(&from.to_string(), &to.to_string(), None).map_or(&[][..], |edge| &edge.points);
        let [first, bends @ .., last] = points else { continue };
        points.iter().for_each(|point| include(point.x, point.y));
        // Each bend pulls the line towards itself, up to halfway to the next.
        let curve = |(at, bend): (usize, &dagre::Point)| {
            let (x, y) =
                bends.get(at + 1).map_or((last.x, last.y), |next| (bend.x.midpoint(next.x), bend.y.midpoint(next.y)));
            html!("Q{} {} {} {}", bend.x, bend.y, x, y)
        };
        let path = if bends.is_empty() {
            html!("L{} {}", last.x, last.y)
        } else {
            bends.iter().enumerate().map(curve).collect()
        };
        let class = if last.y < first.y || from == to { "edge back" } else { "edge" };
        shapes.push(html!(
            "<path class=\"{}\" d=\"M{} {}{}\" marker-end=\"url(#{}a)\"/>",
            class,
            first.x,
            first.y,
            path,
            id
        ));
    }
    for (at, block) in blocks.iter().enumerate() {
        let Some((x, y)) = graph.node(&at.to_string()).and_then(|node| node.x.zip(node.y)) else { continue };
        include(x + WIDTH / 2.0, y + HEIGHT / 2.0);
        shapes.push(html!(
            "<a href=\"#{}b{}\"><rect class=\"depth{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"5\"/>\
             <text x=\"{}\" y=\"{}\">{}</text><text class=\"faint\" x=\"{}\" y=\"{}\">{}</text></a>",
            id,
            at,
            block.loop_depth.min(2),
            x - WIDTH / 2.0,
            y - HEIGHT / 2.0,
            WIDTH,
            HEIGHT,
            x,
            y - 3.0,
            format!("{:.14}", block.label),
            x,
            y + 12.0,
            counted(block.lines.len(), "line")
        ));
    }
    html!(
        "<svg class=\"graph\" width=\"{}\" height=\"{}\" aria-label=\"Control flow. Blocks in loops are shaded.\">\
         <marker id=\"{}a\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"6\" markerHeight=\"6\" orient=\"auto\">\
         <path d=\"M0 0L8 4L0 8z\"/></marker>{}</svg>",
        corner.0,
        corner.1,
        id,
        shapes
    )
}
