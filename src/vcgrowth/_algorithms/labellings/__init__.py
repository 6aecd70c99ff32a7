"""Unions and products of lists of labellings, on packed bits."""
