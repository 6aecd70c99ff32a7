"""What every layer uses: argument checks, limits, types, results and small mathematics."""
