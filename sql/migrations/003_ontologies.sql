-- Format 3.

CREATE TABLE data.taxa (
    digest VARCHAR, accession VARCHAR, taxon VARCHAR
);
CREATE TABLE data.ontology (
    digest VARCHAR, term VARCHAR, name VARCHAR, aspect VARCHAR, definition VARCHAR
);
CREATE TABLE data.relations (
    digest VARCHAR, term VARCHAR, relation VARCHAR, target VARCHAR
);
CREATE TABLE data.codes (
    digest VARCHAR, accession VARCHAR, label VARCHAR, code VARCHAR
);
CREATE TABLE data.earlier (
    digest VARCHAR, accession VARCHAR, label VARCHAR
);

-- Earlier studies have each of these tables empty.
CREATE TEMP TABLE added AS FROM (VALUES
    ('cf9e23e7e2dcf965042e9d79', 'taxa'),
    ('2b50e0bc42bb80c6bfbbcf30', 'ontology'),
    ('6faa2d820d21607bd0a0cf7c', 'relations'),
    ('2b1b5b50b14888c8c9a7963a', 'codes'),
    ('c26e3bd997e306185d75e4f4', 'earlier')
) added(digest, name);
INSERT INTO data.tables FROM added WHERE EXISTS (FROM data.studies);
UPDATE data.studies
SET digests = map_concat(digests, (SELECT map(list(name), list(digest)) FROM added));
DROP TABLE added;

-- Of an ontology's term: whether the protein is annotated with it or with one below it.
ALTER TABLE result.predictions ADD COLUMN annotated BOOLEAN;
