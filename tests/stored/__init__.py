"""Files that releases wrote, an archive each. Never write them again: users hold such files."""
