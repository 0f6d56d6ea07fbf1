-- A language model's embeddings, kept for as long as any study has the sequence.
CREATE TABLE data.sequence_vectors (
    model VARCHAR, md5 VARCHAR, vector FLOAT[] USING COMPRESSION uncompressed
);
