//! Directed graphs over numbered nodes, and the walk that the analyses of blocks and of functions share.

/// The edges out of each node, in one list.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// Where the edges of each node start in `targets`, and then its length.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

/// What a depth-first walk meets.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// A node, for the first time. A root is its own parent.
    Enter { node: u32, parent: u32 },
    /// A node, after all that it leads to.
    Leave(u32),
}

impl Graph {
    /// The edges out of one node keep their order, and their repetitions.
    pub(super) fn new(nodes: usize, edges: &[(u32, u32)]) -> Self {
        Self::collect(nodes, edges.iter().copied())
    }

    /// The graph in which each of the edges points the other way.
    pub(super) fn reversed(nodes: usize, edges: &[(u32, u32)]) -> Self {
        Self::collect(nodes, edges.iter().map(|&(from, to)| (to, from)))
    }

    fn collect(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        edges.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; starts[nodes + 1] as usize];
        for (from, to) in edges {
            let next = &mut starts[from as usize + 1];
            targets[*next as usize] = to;
            *next += 1;
        }
        starts.pop();
        Self { starts, targets }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn targets(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.len() as u32).flat_map(|from| self.targets(from).iter().map(move |&to| (from, to)))
    }

    /// Visits all that the roots lead to, each node once.
    pub(super) fn walk(&self, roots: impl IntoIterator<Item = u32>, mut visit: impl FnMut(Step)) {
        let mut seen = vec![false; self.len()];
        let mut path = Vec::new();
        for root in roots {
            if std::mem::replace(&mut seen[root as usize], true) {
                continue;
            }
            visit(Step::Enter { node: root, parent: root });
            path.push((root, self.targets(root).iter()));
            while let Some((parent, targets)) = path.last_mut() {
                let parent = *parent;
                if let Some(&node) = targets.find(|&&node| !seen[node as usize]) {
                    seen[node as usize] = true;
                    visit(Step::Enter { node, parent });
                    path.push((node, self.targets(node).iter()));
                } else {
                    visit(Step::Leave(parent));
                    path.pop();
                }
            }
        }
    }

    /// All that the roots lead to. Apart from cycles, a node comes after its targets.
    pub(super) fn postorder(&self, roots: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.len());
        self.walk(roots, |step| {
            if let Step::Leave(node) = step {
                order.push(node);
            }
        });
        order
    }

    /// An edge that closes a cycle, among those that the roots lead to and for which `counts` is true.
    pub(super) fn closing_edge(
        &self,
        roots: impl IntoIterator<Item = u32>,
        mut counts: impl FnMut(u32, u32) -> bool,
    ) -> Option<(u32, u32)> {
        let mut is_left = vec![false; self.len()];
        self.postorder(roots).into_iter().find_map(|from| {
            let to = self.targets(from).iter().copied().find(|&to| !is_left[to as usize] && counts(from, to));
            is_left[from as usize] = true;
            Some((from, to?))
        })
    }
}
