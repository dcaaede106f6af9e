"""The simulations and their input parsers. They do no I/O or drawing, and are not public API."""
