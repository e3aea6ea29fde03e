"""DML text to graphs: the parser, the lowering of statements and builtins, and the library."""
