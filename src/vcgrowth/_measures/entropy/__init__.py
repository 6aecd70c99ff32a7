"""The entropy on a source."""
