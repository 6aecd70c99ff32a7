"""The public functions. Each checks its arguments, asks a family, and builds its result."""
