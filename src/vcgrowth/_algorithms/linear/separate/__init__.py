"""Whether one sign vector is a chamber, with a proof either way."""
