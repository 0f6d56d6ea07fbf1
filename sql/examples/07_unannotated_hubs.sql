-- Which well-connected mouse proteins have no function yet?
WITH ends AS (
    SELECT study, unnest([source, target]) AS node
    FROM ppi_edges
    WHERE study = 'mouse-function' AND channel = 'combined'
)
SELECT gene, accession, count(*) AS partners
FROM ends JOIN proteins USING (study, node)
ANTI JOIN labels USING (study, accession)
GROUP BY gene, accession
ORDER BY partners DESC
LIMIT 25;
