-- Which proteins are likely kinases, but have no experiment to show it?
SELECT gene, p.name, probability
FROM predictions JOIN proteins p USING (study, accession)
JOIN ontology_terms t ON t.study = predictions.study AND t.term = label
WHERE predictions.study = 'human-go' AND t.name = 'kinase activity' AND NOT annotated
    AND NOT outdated
ORDER BY probability DESC LIMIT 100;
