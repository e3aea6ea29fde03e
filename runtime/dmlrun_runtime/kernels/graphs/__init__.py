"""Searches, walks and matchings on graphs."""
