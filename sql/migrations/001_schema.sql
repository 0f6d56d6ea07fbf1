-- Format 1. A released migration never changes: add the next file instead.
-- `data` and `result` are internal. The interface is the views in sql/views.sql.
CREATE SCHEMA data;
CREATE SCHEMA result;

CREATE TABLE data.format AS SELECT 0 AS version, '' AS views;

-- `digests` maps each of a study's tables to the hash of its content.
CREATE TABLE data.studies (
    study VARCHAR PRIMARY KEY, info JSON, digests MAP(VARCHAR, VARCHAR), created TIMESTAMP
);
CREATE TABLE data.tables (digest VARCHAR PRIMARY KEY, name VARCHAR);
CREATE TABLE data.proteins (digest VARCHAR, accession VARCHAR, gene VARCHAR, name VARCHAR);
CREATE TABLE data.sequences (digest VARCHAR, accession VARCHAR, sequence VARCHAR);
CREATE TABLE data.scheme (digest VARCHAR, label VARCHAR, code VARCHAR);
CREATE TABLE data.labels (digest VARCHAR, accession VARCHAR, label VARCHAR);
CREATE TABLE data.benchmark (digest VARCHAR, accession VARCHAR, split VARCHAR);
CREATE TABLE data.domains (digest VARCHAR, accession VARCHAR, domain VARCHAR);
CREATE TABLE data.terms (digest VARCHAR, accession VARCHAR, kind VARCHAR, term VARCHAR);
CREATE TABLE data.nodes (digest VARCHAR, accession VARCHAR, node VARCHAR);
CREATE TABLE data.edges (
    digest VARCHAR, source VARCHAR, target VARCHAR, channel VARCHAR, weight FLOAT
);
CREATE TABLE data.aliases (digest VARCHAR, accession VARCHAR, alias VARCHAR);
CREATE TABLE data.vectors (digest VARCHAR, accession VARCHAR, vector FLOAT[]);
CREATE TABLE data.glossary (digest VARCHAR, id VARCHAR, name VARCHAR);

-- `inputs` maps each table read to its digest, and '@kind' to the revision of each algorithm used.
-- `layout` says where each part is: in a `result` table, or at a range of the joined chunks.
CREATE SEQUENCE data.artifact_ids;
CREATE TABLE data.artifacts (
    id BIGINT, key VARCHAR, kind VARCHAR, params JSON, inputs MAP(VARCHAR, VARCHAR),
    layout JSON, bytes BIGINT, created TIMESTAMP
);
CREATE TABLE data.chunks (artifact BIGINT, bytes BLOB USING COMPRESSION uncompressed);

CREATE TABLE result.embeddings (
    artifact BIGINT, id VARCHAR, vector FLOAT[] USING COMPRESSION uncompressed
);
CREATE TABLE result.metrics (
    artifact BIGINT, metric VARCHAR, label VARCHAR, value DOUBLE, low DOUBLE, high DOUBLE
);
CREATE TABLE result.predictions (
    artifact BIGINT, accession VARCHAR, label VARCHAR, probability FLOAT, predicted BOOLEAN,
    fold SMALLINT
);
CREATE TABLE result.calls (
    artifact BIGINT, accession VARCHAR, evidence VARCHAR, confidence VARCHAR, reliability FLOAT,
    note VARCHAR
);
CREATE TABLE result.feature_ranks (
    artifact BIGINT, rank INTEGER, feature VARCHAR, source VARCHAR, score DOUBLE
);
CREATE TABLE result.ifs_results (
    artifact BIGINT, features INTEGER, estimate VARCHAR, accuracy DOUBLE, exact_match DOUBLE
);

-- The cells of a search over a classifier's settings. `trees` is NULL for an SVM.
CREATE TABLE result.grid_results (
    artifact BIGINT, trees INTEGER, exact_match DOUBLE, accuracy DOUBLE, hamming_loss DOUBLE,
    integrated_score DOUBLE, converged BOOLEAN
);

-- A language model's embeddings, kept for as long as any study has the sequence.
CREATE TABLE data.sequence_vectors (
    model VARCHAR, md5 VARCHAR, vector FLOAT[] USING COMPRESSION uncompressed
);
