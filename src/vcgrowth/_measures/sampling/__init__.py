"""Where samples come from, and how many of them are counted or fitted."""
