-- Which domains all but guarantee a membrane type?
WITH known AS (
    SELECT domain, name, label, count(DISTINCT accession) OVER (PARTITION BY domain) AS total
    FROM domains JOIN labels USING (study, accession)
    WHERE study = 'human-membrane'
)
SELECT name, domain, label, count(*) / total AS share, count(*) AS proteins
FROM known
WHERE label <> 'soluble' AND total >= 10
GROUP BY name, domain, label, total
HAVING share >= 0.95
ORDER BY proteins DESC;
