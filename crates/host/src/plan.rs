//! Decides where each type and constant stands: once for all shaders, or in the namespace of each that has it.

use std::collections::{HashMap, HashSet};

use crate::names::{Label, Names, Style};
use crate::shader::{self, Shader};
use crate::types::Types;

/// A type or a constant, as one language writes it.
pub struct Item {
    /// The names that it declares. Its own is the first.
    pub labels: Vec<Label>,
    /// The items that it refers to, which come before it.
    pub needs: Vec<usize>,
}

/// A place at which an item is declared.
#[derive(PartialEq, Eq)]
pub struct Home {
    /// The shader whose namespace it is in.
    pub shader: Option<usize>,
    /// An identifier for each label.
    pub names: Vec<String>,
}

/// Where everything stands.
pub struct Plan {
    /// For each item, where it is defined, and then where it is repeated under an alias.
    pub homes: Vec<Vec<Home>>,
    /// Each item with one of its homes, after those that it needs, and with the shader that it is written beside.
    pub order: Vec<(Option<usize>, usize, usize)>,
}

/// The items that each shader uses: first the values of `types`, and then the structs that `item_of` makes of its
/// definitions.
pub fn uses(types: &Types<'_>, item_of: impl Fn(usize) -> Option<usize>) -> Vec<Vec<usize>> {
    let each = types.used.iter().map(|used| {
        let structs = used.definitions.iter().filter_map(|&definition| Some(types.values.len() + item_of(definition)?));
        let mut items: Vec<_> = used.values.iter().copied().chain(structs).collect();
        items.sort_unstable();
        items.dedup();
        items
    });
    each.collect()
}

impl Plan {
    /// A name that means one item in all shaders stands outside their namespaces. Any other stands only inside them, so
    /// that no use of it can reach another shader's item. `inner_names` are those that such a namespace has already.
    pub fn new(items: &[Item], uses: &[Vec<usize>], inner_names: &[&str]) -> Self {
        let named: Vec<_> = uses.iter().map(|used| name(items, used)).collect();
        let (mut first_meanings, mut contested) = (HashMap::new(), HashSet::new());
        for (number, (_, names)) in named.iter().flatten().collect::<HashSet<_>>().into_iter().enumerate() {
            contested.extend(names.iter().filter(|&name| *first_meanings.entry(name).or_insert(number) != number));
        }
        let mut homes: Vec<Vec<Home>> = items.iter().map(|_| Vec::new()).collect();
        for (shader, named) in named.iter().enumerate() {
            let all = named.iter().flat_map(|(_, names)| names).map(String::as_str);
            let mut scope = Names::without(all.chain(inner_names.iter().copied()));
            for (item, names) in named {
                let is_inside = names.iter().any(|name| contested.contains(name));
                let place = |(name, label): (&String, &Label)| match is_inside && inner_names.contains(&name.as_str()) {
                    true => scope.add(name, label.style),
                    false => name.clone(),
                };
                let names = names.iter().zip(&items[*item].labels).map(place).collect();
                let home = Home { shader: is_inside.then_some(shader), names };
                if is_inside || !homes[*item].contains(&home) {
                    homes[*item].push(home);
                }
            }
        }
        let (mut turns, mut order) = (Vec::new(), Vec::new());
        for (at, (item, homes)) in items.iter().zip(&homes).enumerate() {
            let own = homes.first().and_then(|home| home.shader);
            let turn = item.needs.iter().map(|&needed| turns[needed]).fold(own, Ord::max);
            turns.push(turn);
            order.extend(homes.iter().enumerate().map(|(nth, home)| (turn.max(home.shader), at, nth)));
        }
        order.sort_unstable();
        Self { homes, order }
    }

    /// The namespace of each shader. None is `reserved`, or has the name of an item beside it.
    pub fn namespaces(&self, shaders: &[Shader], style: Style, reserved: &[&str]) -> Vec<String> {
        let outside = self.homes.iter().flatten().filter(|home| home.shader.is_none()).flat_map(|home| &home.names);
        Names::without(outside.map(String::as_str).chain(reserved.iter().copied()))
            .add_all(&shader::labels(shaders, style))
    }
}

/// Each item that one shader uses, with its identifiers.
fn name(items: &[Item], used: &[usize]) -> Vec<(usize, Vec<String>)> {
    let labels: Vec<_> = used.iter().flat_map(|&item| items[item].labels.iter().cloned()).collect();
    let mut names = Names::default().add_all(&labels).into_iter();
    used.iter().map(|&item| (item, names.by_ref().take(items[item].labels.len()).collect())).collect()
}
