"""SQL queries, through SQLAlchemy."""
