//! Views do not allocate. This needs `unsafe`, which the main workspace forbids.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dxschema_benchmarks::walk;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn walking_signatures_and_bindings_allocates_nothing() {
    for (path, bytes) in corpus::containers() {
        assert_eq!(allocations(|| assert!(walk::with_views(&bytes).is_ok())), 0, "{}", path.display());
        // This shows that allocations are counted.
        assert_ne!(allocations(|| assert!(walk::with_dxbc(&bytes).is_some())), 0);
    }
}
