-- Which pathways are richest in single-pass receptors?
SELECT term AS reactome_pathway, count(*) AS proteins,
    avg((label LIKE 'single-pass%')::INTEGER) AS single_pass_share
FROM terms JOIN labels USING (study, accession)
WHERE study = 'human-membrane' AND kind = 'pathway'
GROUP BY term
HAVING count(*) >= 15
ORDER BY single_pass_share DESC
LIMIT 20;
