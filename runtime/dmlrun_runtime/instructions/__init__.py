"""The types that the generated parser, printer and opcode table are made of."""
