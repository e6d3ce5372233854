//! What the page needs of the rules, the notations and the review.
