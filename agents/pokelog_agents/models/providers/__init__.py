"""One module for each API: how a question is sent, and how its reply is read."""
