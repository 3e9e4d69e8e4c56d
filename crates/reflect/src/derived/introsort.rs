//! A sort that orders equal keys as DXC's does on Linux.
//!
//! DXC sorts signature records with C++'s unstable `std::sort`, and its validator compares the result byte for byte.
//! Up to 16 records the order is the stable one.

/// Ranges up to this long are left to the final, stable pass.
const SHORT: usize = 16;

/// Musser's introsort, with the median of the second, middle and last items as pivot.
pub(super) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    partition(items, 2 * items.len().max(1).ilog2(), key);
    items.sort_by_key(key);
}

fn partition<T, K: Ord>(items: &mut [T], depth: u32, key: impl Fn(&T) -> K + Copy) {
    if items.len() <= SHORT || depth == 0 {
        return;
    }
    let (second, middle, last) = (1, items.len() / 2, items.len() - 1);
    let is_less = |left: usize, right: usize| key(&items[left]) < key(&items[right]);
    let median = match (is_less(second, middle), is_less(middle, last), is_less(second, last)) {
        (true, true, _) | (false, false, false) => middle,
        (true, false, true) | (false, true, false) => last,
        _ => second,
    };
    items.swap(0, median);
    let pivot = key(&items[0]);
    let (mut low, mut high) = (1, last);
    loop {
        // One of the three samples stops each scan.
        while key(&items[low]) < pivot {
            low += 1;
        }
        while pivot < key(&items[high]) {
            high -= 1;
        }
        if low >= high {
            break;
        }
        items.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (lesser, greater) = items.split_at_mut(low);
    partition(lesser, depth - 1, key);
    partition(greater, depth - 1, key);
}

#[cfg(test)]
mod tests {
    fn sorted(count: u32) -> Vec<u32> {
        let mut items: Vec<u32> = (0..count).collect();
        super::sort_by_key(&mut items, |item| item * 7 % 11);
        items
    }

    #[test]
    fn a_short_list_keeps_equal_keys_in_order() {
        assert_eq!(sorted(16), [0, 11, 8, 5, 2, 13, 10, 7, 4, 15, 1, 12, 9, 6, 3, 14]);
    }

    /// The expected orders were printed by a C++ program built with GCC.
    #[test]
    fn a_longer_list_comes_out_as_from_std_sort() {
        assert_eq!(sorted(17), [0, 11, 8, 16, 5, 2, 13, 10, 7, 4, 15, 12, 1, 9, 6, 3, 14,]);
        assert_eq!(
            sorted(40),
            [
                11, 22, 0, 33, 30, 19, 8, 5, 38, 16, 27, 13, 24, 35, 2, 10, 32, 21, 7, 18, 29, 15, 26, 37, 4, 23, 34,
                12, 1, 20, 31, 9, 28, 17, 6, 39, 25, 14, 36, 3,
            ]
        );
    }
}
