"""The built-in simulations, each as a source of steps with its own colour scale."""
