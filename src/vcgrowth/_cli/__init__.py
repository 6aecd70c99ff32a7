"""The command: files in, tables and JSON out. It computes nothing itself."""
