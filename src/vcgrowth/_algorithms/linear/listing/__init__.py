"""The chambers themselves."""
