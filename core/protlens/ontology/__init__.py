"""An ontology as a graph, and CAFA's scores over it."""
