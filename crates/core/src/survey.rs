//! An even sample, for where a part may stand for the whole.

/// At most `most` indexes below `count`, evenly spread and rising.
pub fn survey(count: usize, most: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).map(move |at| at * count / taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_all_of_a_few_and_a_spread_of_many() {
        let taken =
            [(0, 4), (9, 0), (3, 4), (10, 4)].map(|(n, most)| Vec::from_iter(survey(n, most)));
        assert_eq!(taken, [vec![], vec![], vec![0, 1, 2], vec![0, 2, 5, 7]]);
    }
}
