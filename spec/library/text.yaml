title: Text
functions:
  cooccurrenceMatrix: {does: Counts how often words occur near each other., oracle: A count of all pairs of positions,
    differs: Letters beyond ASCII belong to their words.}
  glove: {does: Learns a vector for each word from those counts., oracle: AdaGrad on the published loss in NumPy,
    differs: "Pairs that never occur have no weight even if `alpha` is 0, and seed -1 follows the run's."}
  wer: {does: Gives the word error rate of each text against a reference., oracle: The recursive definition of edit distance,
    differs: "It divides by the length of the reference, and not of the longer text, and any white space separates words."}
  correctTypos: {does: Replaces rare strings by common ones that are spelt almost alike.,
    oracle: The recursive definition of edit distance,
    differs: "A string is never replaced by a rarer one, and the distances are sparse for more than 2,000 distinct strings."}
  correctTyposApply: {does: Makes the same replacements in other strings., oracle: The result of `correctTypos`,
    differs: What counts as rare does not depend on how many strings are given.}
