"""The differential test on sets too large for brute force."""
