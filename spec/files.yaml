title: Files

layouts:
  Declare:
    fields: ["out: result_name", "path: word", "temporary: bool", "data_type: word", "format: word"]
    tails:
      - {fields: []}
      - {fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "schema?: word"]}
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "header: bool", "sep: word",
          "fill: bool", "default: number", "na_strings: word", "schema?: word"]
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "header: bool", "sep: word",
          "sparse: bool", "schema?: word"]
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "sep: word", "index_sep: word",
          "spare?: word"]
  ReadScalar:
    fields: ["out: result", "path: operand"]
  Write:
    fields: ["x: operand", "path: operand", "format: operand"]
    tails:
      - {fields: ["description: operand = ''", "blocksize?: int"]}
      - {exec: CP, fields: ["header: bool", "sep: word", "sparse: bool", "description: operand = ''", "blocksize?: int"]}
      - {exec: CP, fields: ["sep: word", "index_sep: word", "sparse: bool", "description: operand = ''", "blocksize?: int"]}
      - {exec: CP, dialect: "2.0", fields: ["sparse: bool", "description: operand = ''"]}
      - {exec: CP, dialect: "3.4", fields: ["dataset: word", "description: operand = ''", "blocksize: int"]}
      - exec: SPARK
        fields: ["header: bool", "sep: word", "sparse: bool", "from_matrix: bool", "description: operand = ''",
          "blocksize?: int"]
      - exec: SPARK
        fields: ["sep: word", "index_sep: word", "sparse: bool", "from_matrix: bool", "description: operand = ''",
          "blocksize?: int"]
  RemoveFile:
    fields: ["x: operand", "delete: operand"]
  Attach:
    fields: ["x: operand", "path: operand"]
  Partition:
    fields: ["x: operand", "out: result", "scheme: word"]
  CloseFile:
    fields: ["path: operand", "delete: operand"]
    tails:
      - {fields: []}
      - {fields: ["x: operand", "format: word", "header?: bool", "sep?: word"]}
  Save:
    fields: ["parameters*: parameter"]

opcodes:
  - {opcode: "load", type: ParameterizedBuiltin, own: true, effects: true, views: [],
    kernel: io.files.kernels.load, doc: "DML's `read`, whose arguments may be computed.",
    example: {dml: "write(as.matrix(2), 'x.csv'); print(sum(read('x.csv')))", prints: "2.0"}}
  - {opcode: "save", type: ParameterizedBuiltin, layout: Save, own: true, effects: true, kernel: io.files.kernels.save,
    doc: "DML's `write`, whose arguments may be computed.",
    example: {dml: "write(7, 'n'); print(read('n') + 1)", prints: "8"}}
  - {opcode: "createvar", type: Variable, layout: Declare, link: declare, effects: true, kernel: io.files.kernels.declare,
    doc: "Ties a variable to a file, which is read when the variable is first used, unless it is temporary.",
    example: {run: "CP°createvar°X°absent.csv°false°MATRIX°csv", fails: "cannot read absent.csv"}}
  - {opcode: "read", type: Variable, layout: ReadScalar, effects: true, kernel: io.files.kernels.read_scalar,
    doc: "The scalar in a file, of the type that the output declares.",
    example: {prints: "7.0", run: "CP°write°7·SCALAR·INT64·true°n·SCALAR·STRING·true°text·SCALAR·STRING·true°·SCALAR·STRING·true‡\
      CP°read°a·SCALAR·FP64°n·SCALAR·STRING·true‡CP°print°a·SCALAR·FP64°o·SCALAR·STRING"}}
  - {opcode: "write", type: Variable, types: {SPARK: Write}, layout: Write, exec: [CP, SPARK], effects: true,
    kernel: io.files.kernels.save, doc: "Replaces a file and its .mtd together.",
    example: {prints: "true", run: "CP°write°true·SCALAR·BOOLEAN·true°b·SCALAR·STRING·true°text·SCALAR·STRING·true°·SCALAR·STRING·true‡\
      CP°read°a·SCALAR·STRING°b·SCALAR·STRING·true‡CP°print°a·SCALAR·STRING°o·SCALAR·STRING"}}
  - {opcode: "rmfilevar", type: Variable, layout: RemoveFile, link: release, effects: true,
    doc: "Frees a variable. With TRUE it deletes the variable's file, and with FALSE it brings that file up to date.",
    example: {prints: "7", run: "CP°createvar°a°n°false°SCALAR°text‡CP°+°3·SCALAR·INT64·true°4·SCALAR·INT64·true°\
      a·SCALAR·INT64‡CP°rmfilevar°a·SCALAR·INT64°false·SCALAR·BOOLEAN·true‡CP°read°b·SCALAR·INT64°n·SCALAR·STRING·true‡\
      CP°print°b·SCALAR·INT64°o·SCALAR·STRING"}}
  - {opcode: "attachfiletovar", type: Variable, layout: Attach, link: attach, effects: true,
    doc: "Ties a variable to another file: the one that it is read from if still unused, and that `rmfilevar` acts on.",
    example: {fails: "cannot read new.csv",
      run: "CP°createvar°X°old.csv°false°MATRIX°csv‡CP°attachfiletovar°X·MATRIX·FP64°new.csv·SCALAR·STRING·true"}}
  - {opcode: "closefile", type: Variable, layout: CloseFile, own: true, effects: true, kernel: io.files.kernels.close,
    doc: "What `rmfilevar` does once the file is known: deletes it, or else writes the value if there is one.",
    example: {fails: "is a folder and not an earlier output",
      run: "CP°write°7·SCALAR·INT64·true°kept/n·SCALAR·STRING·true°text·SCALAR·STRING·true°·SCALAR·STRING·true‡\
      CP°closefile°kept·SCALAR·STRING·true°true·SCALAR·BOOLEAN·true"}}
  - {opcode: "partition", type: Partition, kernel: io.files.partitions.partition,
    doc: "Moves a matrix to a temporary file, by row or by column, from which `rightIndex` reads only what it needs.",
    example: {given: {x: [[1, 2], [3, 4]], scheme: COLUMN_WISE}, gives: [[1, 2], [3, 4]]}}

builtins:
  - call: >-
      read(iofilename, data_type?, value_type?, format?, rows?, cols?, nnz?, rows_in_block?, cols_in_block?, schema?,
      header?, sep?, fill?, default?, naStrings?, indSep?, dataset?, quotes?)
    into: >-
      `load`(path=iofilename, data_type=data_type, value_type=value_type, format=format, rows=rows, cols=cols, nnz=nnz,
      rows_in_block=rows_in_block, cols_in_block=cols_in_block, schema=schema, header=header, sep=sep, fill=fill,
      default=default, naStrings=`list`(naStrings), indSep=indSep, dataset=dataset, quotes=quotes, out=data_type)
    doc: "A matrix, frame, scalar or list from a file. See [Files](../files.md)."
  - {call: "{f}(iofilename, options=...)", each: {f: {readMM: mm, read.csv: csv}},
    into: "read(iofilename, options, format='{f}')", doc: "`read` in that format."}
  - call: >-
      write(x, iofilename, format?, header?, sep?, sparse?, indSep?, dataset?, description?, cols_in_block = 1000,
      rows_in_block = cols_in_block, data_type?, value_type?, rows?, cols?, nnz?, schema?)
    into: >-
      `save`(x=x, path=iofilename, format=format, header=header, sep=sep, sparse=sparse, index_sep=indSep,
      dataset=dataset, description=description, blocksize=rows_in_block)
    doc: "Replaces a file and its .mtd together. The arguments from `data_type` on have no effect. See [Files](../files.md)."
