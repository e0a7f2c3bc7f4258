"""The append-only log: its events, writer, reader and replay."""
