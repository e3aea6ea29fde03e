"""The library beside its Python peers. Each other module is a family of cases."""
