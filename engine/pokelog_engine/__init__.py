"""Rules, dice, views and search. Pure: no log, clock or command line."""
