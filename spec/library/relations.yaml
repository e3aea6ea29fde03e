title: Relations and sets
functions:
  raSelection: {does: Keeps the rows whose column meets a condition., oracle: pandas' `query`,
    differs: "An empty result has no row of zeros, and an unknown operator is an error."}
  raJoin: {does: Joins two tables on equal keys., oracle: pandas' `merge`,
    differs: "Every method takes any keys, repeated or unmatched, and an empty result has all the columns."}
  raGroupby: {does: Gathers the rows of each key into one row., oracle: pandas' `factorize`,
    differs: "Keys may be any numbers, and groups are in order of first appearance."}
  union: {does: Gives the distinct rows of two matrices., oracle: pandas' `drop_duplicates`}
  intersect: {does: Gives the values that two sets share., oracle: NumPy's `intersect1d`,
    differs: An empty result has no 0.}
  setdiff: {does: Gives the values of one set that another lacks., oracle: NumPy's `setdiff1d`,
    differs: Disjoint or equal sets gain no 0.}
  symmetricDifference: {does: Gives the values that are in just one of two sets., oracle: NumPy's `setxor1d`,
    differs: Disjoint or equal sets gain no 0.}
  frameSort: {does: Sorts a frame by its first column., oracle: pandas' `sort_values`,
    differs: "Text sorts by its characters, and not by where it first appears."}
  vectorToCsv: {does: Lists the positions of a mask's marks as text., oracle: NumPy's `flatnonzero`,
    differs: "A mask may be a column or hold other marks than 1, and no marks give no text, not `0`."}
