"""What a family is, and the base classes that several of them share."""
