-- Which proteins are likely kinases, but have no experiment to show it?
WITH likely AS (
    SELECT study, accession, probability FROM predictions
    WHERE study = 'human-go' AND label = 'GO:0016301'  -- kinase activity: see ontology_terms
        AND NOT annotated AND NOT outdated
    ORDER BY probability DESC LIMIT 100
)
SELECT gene, name, probability FROM likely JOIN proteins USING (study, accession)
WHERE study = 'human-go' ORDER BY probability DESC;
