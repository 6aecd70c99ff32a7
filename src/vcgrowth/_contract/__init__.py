"""What every family promises, checked against brute force on one small case at a time."""
