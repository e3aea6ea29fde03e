title: Classes of opcodes

# The kernels that run a cell operator of each arity, and an aggregate of a fold in each direction.
classes:
  unary: {kernel: [cells.scalars.unary, compressed.cells.unary, cells.cellwise.unary]}
  binary: {kernel: [cells.scalars.binary, compressed.cells.binary, compressed.cells.scalar_on_left, cells.cellwise.binary]}
  ternary: {kernel: [cells.scalars.ternary, cells.cellwise.ternary]}
  nary: {kernel: [cells.scalars.nary, cells.cellwise.nary]}
  aggregate_all: {kernel: [compressed.aggregates.of_all, aggregates.aggregate.of_all]}
  aggregate_row: {kernel: [compressed.aggregates.of_row, aggregates.aggregate.of_row]}
  aggregate_col: {kernel: [compressed.aggregates.of_col, aggregates.aggregate.of_col]}
