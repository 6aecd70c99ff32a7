"""Several families side by side on one data set."""
