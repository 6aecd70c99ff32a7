"""The chamber nearest to a sign vector."""
