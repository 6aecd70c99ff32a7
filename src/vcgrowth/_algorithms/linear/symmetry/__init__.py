"""Find the linear symmetries of vectors, and count chambers over the orbits of flats."""
