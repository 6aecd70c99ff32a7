"""General algorithms that serve any family which can decide a labelling, or list them all."""
