-- How many proteins have each label?
SELECT label, count(accession) AS proteins
FROM label_schemes LEFT JOIN labels USING (study, label)
WHERE study = 'human-membrane'
GROUP BY label
ORDER BY proteins DESC;
