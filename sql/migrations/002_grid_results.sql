-- Format 2: the cells of a search over a classifier's settings. `trees` is NULL for an SVM.
CREATE TABLE result.grid_results (
    artifact BIGINT, trees INTEGER, exact_match DOUBLE, accuracy DOUBLE, hamming_loss DOUBLE,
    integrated_score DOUBLE, converged BOOLEAN
);
