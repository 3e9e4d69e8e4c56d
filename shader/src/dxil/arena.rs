//! Lists that share one vector, so that reading a module allocates a few times and not once per record.

/// One list's place in the vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: usize,
    end: usize,
}

impl Span {
    #[inline]
    pub fn push<T>(arena: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = arena.len();
        arena.extend(items);
        Self { start, end: arena.len() }
    }

    /// What was appended to `arena` since it had `start` items.
    #[inline]
    pub fn since<T>(start: usize, arena: &[T]) -> Self {
        Self { start, end: arena.len() }
    }

    /// Stores operands that are characters.
    #[inline]
    pub fn push_text(arena: &mut Vec<u8>, operands: &[u64]) -> Self {
        Self::push(arena, operands.iter().map(|&character| character as u8))
    }

    #[inline]
    pub fn of<T>(self, arena: &[T]) -> &[T] {
        &arena[self.start..self.end]
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }
}
