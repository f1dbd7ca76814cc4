//! Merging ranked lists.

/// The first of each list, then the second of each, and so on.
pub fn in_turns<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut ranked: Vec<_> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}
