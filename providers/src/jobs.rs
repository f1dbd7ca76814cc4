//! Public job boards.
