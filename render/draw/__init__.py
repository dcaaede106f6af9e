"""Drawing steps as pictures: layers over a geometry, in the panels of a figure."""
