title: Statistics

layouts:
  CentralMoment:
    fields: ["x: operand", "weights?: operand", "order: operand", "out: result"]
    tails: &placed
      - {exec: [CP, OOC], dialect: "3.4", fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads: int", "placement: FOUT|LOUT|NONE"]}
  Covariance:
    fields: ["x: operand", "y: operand", "weights?: operand", "out: result"]
    tails: *placed
  QSort:
    fields: ["x: operand", "weights?: operand", "out: result"]
    tails: *placed
  QPick:
    fields: ["x: operand", "p?: operand", "out: result", "kind: VALUEPICK|RANGEPICK|IQM|MEDIAN", "in_memory: bool = true"]
    tails:
      - {exec: FED, fields: ["placement: FOUT|LOUT|NONE"]}
  Quantile:
    fields: ["x: operand", "weights?: operand", "p: operand", "out: result"]

opcodes:
  - {opcode: "cm", type: CentralMoment, exec: [CP, SPARK, FED@3.4, OOC@3.4], kernel: statistics.moments.moment,
    doc: "A central moment of a column, of order 2, 3 or 4. Order 0 gives the mean.",
    example: {given: {x: [[1], [5]], weights: [[3], [1]], order: 2}, gives: 3.0}}
  - {opcode: "cov", type: Covariance, exec: [CP, SPARK, FED@3.4], kernel: statistics.moments.covariance,
    doc: "The covariance of two columns, divided by the sum of the weights less 1.",
    example: {given: {x: [[1], [2], [3]], y: [[6], [4], [2]]}, gives: -2.0}}
  - {opcode: "qsort", type: QSort, exec: [CP, SPARK, FED@3.4], kernel: statistics.quantiles.sort,
    doc: "Ascending rows of a value and its weight, with one row for all the zeros.",
    example: {given: {x: [[3], [0], [-1], [0]]}, gives: [[-1, 1], [0, 2], [3, 1]]}}
  - {opcode: "qpick", type: QPick, exec: [CP, SPARK, FED@3.4], kernel: statistics.quantiles.pick,
    doc: "Quantiles, the median, the interquartile mean or the values between two quantiles, from what `qsort` gives.",
    example: {given: {x: [[-1, 1], [0, 2], [3, 2]], p: 0.7, kind: VALUEPICK}, gives: 3.0}}
  - {opcode: "quantile", type: QPick, layout: Quantile, own: true,
    kernel: [statistics.quantiles.quantile, statistics.quantiles.quantiles],
    doc: "What `qsort` and `qpick` give for one probability or a column of them, by selection where that serves.",
    example: {given: {x: [[40], [10], [30], [20]], p: 0.25}, gives: 15.0}}
  - opcode: "{op}"
    each: {op: {median: median, iqm: interquartile_mean}}
    type: QPick
    layout: QSort
    own: true
    kernel: "statistics.quantiles.{op}"
    doc: "The median, or the mean of the middle half, by selection where that serves."
    example: {given: {x: [[9], [1], [100], [2], [3]]}}
    examples: {median: 3.0, iqm: 4.5}
  - {opcode: "dense_rank", type: MultiReturnBuiltin, outputs: [ranks, levels], own: true, kernel: statistics.ranks.dense_rank,
    views: [], doc: "The rank of each cell of a column among its distinct values, and those values, ascending.",
    example: {given: {x: [[7], [-1], [7], [2.5]]}, gives: [[[3], [1], [3], [2]], [[-1], [2.5], [7]]]}}
  - {opcode: "mann_whitney", type: Binary, outputs: out, own: true, kernel: statistics.ranks.mann_whitney,
    doc: "In how many pairs of a marked and an unmarked cell the marked is greater. A tie counts a half.",
    example: {given: {x: [[1], [2], [2], [3]], marks: [[0], [1], [0], [1]]}, gives: 3.5}}
  - {opcode: "groupedagg", type: ParameterizedBuiltin, exec: [CP, SPARK],
    kernel: statistics.grouped.aggregate, tags: [grouped_aggregate],
    doc: "A row for each group, with the count, sum, mean, variance, min, max or centralmoment of its rows.",
    example: {given: {target: [[1], [2], [4]], groups: [[1], [3], [1]], fn: sum}, gives: [[5], [0], [2]]}}
  - opcode: "{op}"
    each: {op: {cdf: false, invcdf: true}}
    type: ParameterizedBuiltin
    kernel: statistics.distributions.evaluate
    with: {inverse: "{op}"}
    doc: "A distribution function, or its inverse: normal, exp, chisq, t or f."
    example: {given: {target: 0.5, dist: exp, rate: 2}}
    examples: {cdf: 0.6321205588, invcdf: 0.3465735903}

builtins:
  - {call: "mean(x, weights)", aliases: [avg], into: "`cm`(x, order=0, weights=weights)"}
  - {call: "moment(x, order)", aliases: [centralMoment], into: "`cm`(x, order)", doc: Divides by the count.}
  - {call: "moment(x, weights, order)", aliases: [centralMoment], into: "`cm`(x, order, weights)"}
  - {call: "cov(x, y, weights?)", into: "`cov`(x, y, weights)", doc: Divides by the count less 1.}
  - {call: "quantile(x, p)", into: "`quantile`(x, p)",
    doc: "The value of rank `ceil(p * n)`. For one `p` and even `n`, its mean with the next."}
  - {call: "quantile(x, weights, p)", into: "`quantile`(x, p, weights)"}
  - {call: "{f}(x, weights?)", each: {f: {median: median, interQuartileMean: iqm}}, into: "`{f}`(x, weights)"}
  - {call: "interQuantile(x, p)", into: "`qpick`(`qsort`(x), p=p, kind='RANGEPICK', out='MATRIX')",
    doc: "The sorted values that rank above the quantile `p`, up to the quantile `1 - p`."}
  - {call: "interQuantile(x, weights, p)", into: "`qpick`(`qsort`(x, weights), p=p, kind='RANGEPICK', out='MATRIX')"}
  - call: "aggregate(target, groups, fn, weights?, ngroups?, order?)"
    aliases: [groupedAggregate]
    into: "`groupedagg`(target, groups, fn, weights=weights, ngroups=ngroups, order=order)"
    doc: "`fn` is count, sum, mean, variance, min, max or centralmoment."
  - call: 'cdf(target, dist = "normal", mean?, sd?, rate?, df?, df1?, df2?, lower.tail?)'
    into: "`cdf`(target, dist, mean=mean, sd=sd, rate=rate, df=df, df1=df1, df2=df2, lower.tail=lower.tail)"
    doc: "`dist` is normal, exp, chisq, t or f."
  - call: 'icdf(target, dist = "normal", mean?, sd?, rate?, df?, df1?, df2?)'
    into: "`invcdf`(target, dist, mean=mean, sd=sd, rate=rate, df=df, df1=df1, df2=df2)"
  - {call: "pnorm(target, mean = 0, sd = 1, lower.tail?)", into: "cdf(target, mean=mean, sd=sd, lower.tail=lower.tail)"}
  - {call: "qnorm(target, mean = 0, sd = 1)", into: "icdf(target, mean=mean, sd=sd)"}
  - {call: "pexp(target, rate = 1, lower.tail?)", into: "cdf(target, 'exp', rate=rate, lower.tail=lower.tail)"}
  - {call: "qexp(target, rate = 1)", into: "icdf(target, 'exp', rate=rate)"}
  - {call: "p{dist}(target, df, lower.tail?)", each: {dist: [chisq, t]},
    into: "cdf(target, '{dist}', df=df, lower.tail=lower.tail)"}
  - {call: "q{dist}(target, df)", each: {dist: [chisq, t]}, into: "icdf(target, '{dist}', df=df)"}
  - {call: "pf(target, df1, df2, lower.tail?)", into: "cdf(target, 'f', df1=df1, df2=df2, lower.tail=lower.tail)"}
  - {call: "qf(target, df1, df2)", into: "icdf(target, 'f', df1=df1, df2=df2)"}
