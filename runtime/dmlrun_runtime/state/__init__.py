"""The state of one run: its session, and where its values live."""
