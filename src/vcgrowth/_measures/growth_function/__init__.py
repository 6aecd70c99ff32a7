"""The growth function on a source."""
