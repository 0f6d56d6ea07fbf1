-- Which domains all but guarantee a membrane type?
WITH known AS (
    SELECT domain, name, label, count(*) AS proteins,
        count(*) / sum(count(*)) OVER (PARTITION BY domain) AS share
    FROM domains JOIN labels USING (study, accession)
    WHERE study = 'human-membrane'
    GROUP BY domain, name, label
)
SELECT name, domain, label, share, proteins
FROM known
WHERE share >= 0.95 AND proteins >= 10 AND label <> 'soluble'
ORDER BY proteins DESC;
