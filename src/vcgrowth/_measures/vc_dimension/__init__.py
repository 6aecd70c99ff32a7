"""The VC dimension on a source."""
