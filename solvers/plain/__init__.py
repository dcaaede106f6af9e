"""Both days in array code, for any library: the simple equivalents of the C and CUDA cores."""
