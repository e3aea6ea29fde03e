title: Graphs and matchings
functions:
  components: {does: Labels the connected components of a graph., oracle: SciPy's `connected_components`,
    differs: "Edges may have any weights, and `verbose` prints only the count for more than 100 nodes."}
  shortestPath: {does: Gives the distance from one node to every other., oracle: SciPy's `dijkstra`,
    differs: "At sites it needs `--share-rows`, as its first round copies the source's row. A length of NaN is an error."}
  pageRank: {does: Ranks the nodes of a graph by their links., oracle: The stationary distribution from NumPy's `solve`,
    differs: "Unless both `e` and `u` are given, links and jumps are scaled so that the ranks keep their sum, which is 1 by default."}
  deepWalk: {does: Learns a vector for each node from random walks., oracle: Finite differences and planted communities,
    differs: "It runs, where SystemDS's lacks a file that it sources."}
  stableMarriage: {does: Matches proposers with acceptors so that no pair would rather have each other.,
    oracle: A search of all matchings}
  hospitalResidencyMatch: {does: Matches residents with hospitals that have several places., oracle: A search of all matchings,
    differs: "The matching is stable, a hospital prefers a higher score, and a resident may stay unmatched."}
