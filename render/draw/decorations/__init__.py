"""The parts of a figure that hold no cells: its title, legend, chart, caption and labels."""
