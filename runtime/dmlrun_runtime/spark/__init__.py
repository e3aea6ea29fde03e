"""The Spark back end."""
