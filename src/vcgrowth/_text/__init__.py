"""Rules and limits written for people, which the command and the report share."""
