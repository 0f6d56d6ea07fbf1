-- Which partners of EGFR are in the membrane, and how?
SELECT gene, accession, label
FROM ppi_edges e
JOIN proteins p ON p.study = e.study AND p.node = if(source = 'EGFR', target, source)
JOIN labels l USING (accession)
WHERE e.study = 'human-membrane' AND l.study = e.study
    AND channel = 'combined' AND 'EGFR' IN (source, target) AND label <> 'soluble'
ORDER BY label, gene;
