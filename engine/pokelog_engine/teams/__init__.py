"""Teams: picks, their legality, the set library and the shipped teams."""
