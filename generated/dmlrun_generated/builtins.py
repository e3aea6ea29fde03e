# Generated from spec/ by `make generate`. Do not edit.
"""DML's builtin functions and operators. A call becomes the first entry of its name that takes its arguments."""

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.builtin import Builtin
from dmlrun_runtime.core.builtin import BuiltinParameter as P

BUILTINS: dict[str, list[Builtin]] = {
    "!": [Builtin((P("a"),), "`!`(a)")],
    "!=": [Builtin((P("a"), P("b")), "`!=`(a, b)")],
    "%%": [Builtin((P("a"), P("b")), "`%%`(a, b)")],
    "%*%": [Builtin((P("a"), P("b")), "`ba+*`(a, b)")],
    "%/%": [Builtin((P("a"), P("b")), "`%/%`(a, b)")],
    "&": [Builtin((P("a"), P("b")), "`&&`(a, b)")],
    "&&": [Builtin((P("a"), P("b")), "`&&`(a, b)")],
    "*": [Builtin((P("a"), P("b")), "`*`(a, b)")],
    "+": [Builtin((P("a"), P("b")), "`+`(a, b)"), Builtin((P("a"),), "a")],
    "-": [Builtin((P("a"), P("b")), "`-`(a, b)"), Builtin((P("a"),), "`*`(-1, a)")],
    "/": [Builtin((P("a"), P("b")), "`/`(a, b)")],
    "<": [Builtin((P("a"), P("b")), "`<`(a, b)")],
    "<=": [Builtin((P("a"), P("b")), "`<=`(a, b)")],
    "==": [Builtin((P("a"), P("b")), "`==`(a, b)")],
    ">": [Builtin((P("a"), P("b")), "`>`(a, b)")],
    ">=": [Builtin((P("a"), P("b")), "`>=`(a, b)")],
    "Rand": [
        Builtin(
            (
                P("rows", default="1"),
                P("cols", default="1"),
                P("min", default="0.0"),
                P("max", default="1.0"),
                P("sparsity", default="1.0"),
                P("pdf", default='"uniform"'),
                P("seed", default="-1"),
                P("lambda", default="1.0"),
            ),
            "`rand`(rows=rows, cols=cols, low=min, high=max, sparsity=sparsity, seed=seed, pdf=pdf, mean=lambda)",
        )
    ],
    "[]": [Builtin((P("x"), P("r1"), P("r2"), P("c1"), P("c2")), "`rightIndex`(x, r1, r2, c1, c2)")],
    "[]=": [Builtin((P("x"), P("value"), P("r1"), P("r2"), P("c1"), P("c2")), "`leftIndex`(x, value, r1, r2, c1, c2)")],
    "^": [Builtin((P("a"), P("b")), "`^`(a, b)")],
    "abs": [Builtin((P("x"),), "`abs`(x)")],
    "acos": [Builtin((P("x"),), "`acos`(x)")],
    "aggregate": [
        Builtin(
            (P("target"), P("groups"), P("fn"), P("weights", "?"), P("ngroups", "?"), P("order", "?")),
            "`groupedagg`(target, groups, fn, weights=weights, ngroups=ngroups, order=order)",
        )
    ],
    "append": [
        Builtin((P("a", kinds=kinds.LIST), P("b")), "`push`(a, b)"),
        Builtin((P("a", kinds=kinds.STR), P("b", kinds=kinds.SCALAR)), 'a + "\\n" + b'),
        Builtin((P("a"), P("b")), "`append`(a, b, by_column=TRUE)"),
        Builtin((P("a"), P("b"), P("more", "...")), "`cbind`(a, b, more)"),
    ],
    "applySchema": [Builtin((P("data"), P("schema")), "`applySchema`(data, schema)")],
    "as.boolean": [Builtin((P("x"),), "`castvtb`(x)")],
    "as.double": [Builtin((P("x"),), "`castvtd`(x)")],
    "as.frame": [Builtin((P("x"),), "`castdtf`(x)"), Builtin((P("x"), P("names")), "`cast_as_frame`(x, names)")],
    "as.integer": [Builtin((P("x"),), "`castvti`(x)")],
    "as.list": [Builtin((P("x"),), "`castdtl`(x)")],
    "as.logical": [Builtin((P("x"),), "`castvtb`(x)")],
    "as.matrix": [Builtin((P("x"),), "`castdtm`(x)")],
    "as.scalar": [Builtin((P("x"),), "`castdts`(x)")],
    "asin": [Builtin((P("x"),), "`asin`(x)")],
    "assert": [Builtin((P("condition"),), "`assert`(condition)")],
    "atan": [Builtin((P("x"),), "`atan`(x)")],
    "autoDiff": [Builtin((P("output"), P("lineage")), "`autoDiff`(output, lineage)")],
    "avg": [Builtin((P("x"),), "`uamean`(x)"), Builtin((P("x"), P("weights")), "`cm`(x, order=0, weights=weights)")],
    "avg_pool": [
        Builtin(
            (P("input"), P("stride"), P("padding"), P("input_shape"), P("pool_size")),
            "`avgpooling`(input, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])",
        )
    ],
    "avg_pool_backward": [
        Builtin(
            (P("input"), P("dout"), P("stride"), P("padding"), P("input_shape"), P("pool_size")),
            "`avgpooling_backward`(input, dout, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])",
        )
    ],
    "batch_norm2d": [
        Builtin(
            (P("x"), P("gamma"), P("beta"), P("ema_mean"), P("ema_var"), P("mode"), P("epsilon"), P("mu")),
            "`batch_norm2d`(x, gamma, beta, ema_mean, ema_var, mode, epsilon, mu)",
        )
    ],
    "batch_norm2d_backward": [
        Builtin(
            (P("x"), P("dout"), P("gamma"), P("epsilon"), P("cache_mean"), P("cache_inv_std")),
            "`batch_norm2d_backward`(x, dout, gamma, cache_mean, cache_inv_std, epsilon=epsilon)",
        )
    ],
    "bias_add": [Builtin((P("input"), P("bias")), "`bias_add`(input, bias)")],
    "bias_multiply": [Builtin((P("input"), P("bias")), "`bias_multiply`(input, bias)")],
    "bitwAnd": [Builtin((P("a"), P("b")), "`bitwAnd`(a, b)")],
    "bitwOr": [Builtin((P("a"), P("b")), "`bitwOr`(a, b)")],
    "bitwShiftL": [Builtin((P("a"), P("b")), "`bitwShiftL`(a, b)")],
    "bitwShiftR": [Builtin((P("a"), P("b")), "`bitwShiftR`(a, b)")],
    "bitwXor": [Builtin((P("a"), P("b")), "`bitwXor`(a, b)")],
    "castAsScalar": [Builtin((P("x"),), "`castdts`(x)")],
    "cbind": [
        Builtin((P("first", kinds=kinds.LIST), P("item")), "`push`(first, item)"),
        Builtin((P("first"), P("more", "...")), "`cbind`(first, more)"),
    ],
    "cdf": [
        Builtin(
            (
                P("target"),
                P("dist", default='"normal"'),
                P("mean", "?"),
                P("sd", "?"),
                P("rate", "?"),
                P("df", "?"),
                P("df1", "?"),
                P("df2", "?"),
                P("lower.tail", "?"),
            ),
            "`cdf`(target, dist, mean=mean, sd=sd, rate=rate, df=df, df1=df1, df2=df2, lower.tail=lower.tail)",
        )
    ],
    "ceil": [Builtin((P("x"),), "`ceil`(x)")],
    "ceiling": [Builtin((P("x"),), "`ceil`(x)")],
    "centralMoment": [
        Builtin((P("x"), P("order")), "`cm`(x, order)"),
        Builtin((P("x"), P("weights"), P("order")), "`cm`(x, order, weights)"),
    ],
    "cholesky": [Builtin((P("x"),), "`cholesky`(x)")],
    "colCountDistinct": [Builtin((P("data"),), "`uacdc`(data)")],
    "colCountDistinctApprox": [Builtin((P("data"), P("type", default='"KMV"', literal="KMV")), "`uacdapc`(data)")],
    "colMaxs": [Builtin((P("x"),), "`uacmax`(x)")],
    "colMeans": [Builtin((P("x"),), "`uacmean`(x)")],
    "colMins": [Builtin((P("x"),), "`uacmin`(x)")],
    "colProds": [Builtin((P("x"),), "`uac*`(x)")],
    "colSds": [Builtin((P("x"),), "`sqrt`(`uacvar`(x))")],
    "colSums": [Builtin((P("x"),), "`uack+`(x)")],
    "colVars": [Builtin((P("x"),), "`uacvar`(x)")],
    "colnames": [Builtin((P("x"),), "`colnames`(x)")],
    "compress": [Builtin((P("x"),), "`compress`(x)"), Builtin((P("x"), P("bins")), "`compress`(x, bins)")],
    "contains": [Builtin((P("target"), P("pattern")), "`contains`(target=target, pattern=pattern)")],
    "conv2d": [
        Builtin(
            (P("input"), P("filter"), P("stride"), P("padding"), P("input_shape"), P("filter_shape"), P("bias")),
            "bias_add(conv2d(input, filter, stride, padding, input_shape, filter_shape), bias)",
        ),
        Builtin(
            (P("input"), P("filter"), P("stride"), P("padding"), P("input_shape"), P("filter_shape")),
            "`conv2d`(input, filter, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], filter_shape[1], filter_shape[3], filter_shape[4], filter_channels=filter_shape[2])",
        ),
    ],
    "conv2d_backward_data": [
        Builtin(
            (P("filter"), P("dout"), P("stride"), P("padding"), P("input_shape"), P("filter_shape")),
            "`conv2d_backward_data`(filter, dout, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], filter_shape[1], filter_shape[3], filter_shape[4], filter_channels=filter_shape[2])",
        )
    ],
    "conv2d_backward_filter": [
        Builtin(
            (P("input"), P("dout"), P("stride"), P("padding"), P("input_shape"), P("filter_shape")),
            "`conv2d_backward_filter`(input, dout, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], filter_shape[1], filter_shape[3], filter_shape[4], filter_channels=filter_shape[2])",
        )
    ],
    "cos": [Builtin((P("x"),), "`cos`(x)")],
    "cosh": [Builtin((P("x"),), "`cosh`(x)")],
    "countDistinct": [
        Builtin((P("data"), P("dir", default='"rc"', literal="rc")), "`uacd`(data)"),
        Builtin((P("data"), P("dir", literal="r")), "`uacdr`(data)"),
        Builtin((P("data"), P("dir", literal="c")), "`uacdc`(data)"),
    ],
    "countDistinctApprox": [
        Builtin(
            (P("data"), P("dir", default='"rc"', literal="rc"), P("type", default='"KMV"', literal="KMV")),
            "`uacdap`(data)",
        ),
        Builtin((P("data"), P("dir", literal="r"), P("type", default='"KMV"', literal="KMV")), "`uacdapr`(data)"),
        Builtin((P("data"), P("dir", literal="c"), P("type", default='"KMV"', literal="KMV")), "`uacdapc`(data)"),
    ],
    "cov": [Builtin((P("x"), P("y"), P("weights", "?")), "`cov`(x, y, weights)")],
    "ctable": [
        Builtin((P("a"), P("b"), P("weights", default="1.0")), "`ctable`(a, b, weights)"),
        Builtin((P("a"), P("b"), P("odim1"), P("odim2")), "`ctable`(a, b, 1.0, odim1, odim2)"),
        Builtin(
            (P("a"), P("b"), P("weights"), P("odim1"), P("odim2"), P("outputEmptyBlocks", "?")),
            "`ctable`(a, b, weights, odim1, odim2)",
        ),
        Builtin((P("a"), P("b"), P("rows"), P("cols")), "`ctable`(a, b, 1.0, rows, cols)"),
        Builtin((P("a"), P("b"), P("weights"), P("rows"), P("cols")), "`ctable`(a, b, weights, rows, cols)"),
    ],
    "cummax": [Builtin((P("x"),), "`ucummax`(x)")],
    "cummin": [Builtin((P("x"),), "`ucummin`(x)")],
    "cumprod": [Builtin((P("x"),), "`ucum*`(x)")],
    "cumsum": [Builtin((P("x"),), "`ucumk+`(x)")],
    "cumsumprod": [Builtin((P("x"),), "`ucumk+*`(x)")],
    "decompress": [Builtin((P("x"),), "`decompress`(x)")],
    "det": [Builtin((P("x"),), "`det`(x)")],
    "detectSchema": [Builtin((P("x"),), "`detectSchema`(x)")],
    "diag": [Builtin((P("x"),), "`rdiag`(x)")],
    "dropInvalidLength": [Builtin((P("data"), P("lengths")), "`dropInvalidLength`(data, lengths)")],
    "dropInvalidType": [Builtin((P("data"), P("schema")), "`dropInvalidType`(data, schema)")],
    "eigen": [Builtin((P("x"),), "`eigen`(x)")],
    "einsum": [Builtin((P("equation"), P("first"), P("more", "...")), "`einsum`(equation, first, more)")],
    "eval": [Builtin((P("name"), P("arguments", "...")), "`eval`(name, arguments, out='MATRIX')")],
    "evalList": [Builtin((P("name"), P("arguments", "...")), "`eval`(name, arguments, out='LIST')")],
    "exists": [Builtin((P("variable"),), "`exists`(variable)")],
    "exp": [Builtin((P("x"),), "`exp`(x)")],
    "federated": [
        Builtin(
            (P("addresses"), P("ranges"), P("type", default='"matrix"')), "`fedinit`(type, addresses, ranges, out=type)"
        ),
        Builtin(
            (P("local_matrix"), P("addresses"), P("ranges"), P("type", default='"matrix"')),
            "`fedinit`(type, addresses, ranges, local_matrix, out=type)",
        ),
    ],
    "fft": [Builtin((P("re"), P("im", "?")), "`fft`(real=re, imaginary=im)")],
    "fft_linearized": [Builtin((P("re"), P("im", "?")), "`fft_linearized`(real=re, imaginary=im)")],
    "floor": [Builtin((P("x"),), "`floor`(x)")],
    "frame": [
        Builtin(
            (P("data", default='""'), P("rows"), P("cols"), P("schema", "?")),
            "`frame`(`list`(data), rows, cols, `list`(schema))",
        )
    ],
    "freplicate": [Builtin((P("data"), P("row")), "`freplicate`(data, row)")],
    "getCategoricalMask": [Builtin((P("meta"), P("spec")), "`get_categorical_mask`(meta, spec)")],
    "groupedAggregate": [
        Builtin(
            (P("target"), P("groups"), P("fn"), P("weights", "?"), P("ngroups", "?"), P("order", "?")),
            "`groupedagg`(target, groups, fn, weights=weights, ngroups=ngroups, order=order)",
        )
    ],
    "icdf": [
        Builtin(
            (
                P("target"),
                P("dist", default='"normal"'),
                P("mean", "?"),
                P("sd", "?"),
                P("rate", "?"),
                P("df", "?"),
                P("df1", "?"),
                P("df2", "?"),
            ),
            "`invcdf`(target, dist, mean=mean, sd=sd, rate=rate, df=df, df1=df1, df2=df2)",
        )
    ],
    "ifelse": [Builtin((P("test"), P("yes"), P("no")), "`ifelse`(test, yes, no)")],
    "ifft": [Builtin((P("re"), P("im", "?")), "`ifft`(real=re, imaginary=im)")],
    "ifft_linearized": [Builtin((P("re"), P("im", "?")), "`ifft_linearized`(real=re, imaginary=im)")],
    "interQuantile": [
        Builtin((P("x"), P("p")), "`qpick`(`qsort`(x), p=p, kind='RANGEPICK', out='MATRIX')"),
        Builtin((P("x"), P("weights"), P("p")), "`qpick`(`qsort`(x, weights), p=p, kind='RANGEPICK', out='MATRIX')"),
    ],
    "interQuartileMean": [Builtin((P("x"), P("weights", "?")), "`iqm`(x, weights)")],
    "inv": [Builtin((P("x"),), "`inverse`(x)")],
    "inverse": [Builtin((P("x"),), "`inverse`(x)")],
    "is.infinite": [Builtin((P("x"),), "`isinf`(x)")],
    "is.na": [Builtin((P("x"),), "`isna`(x)")],
    "is.nan": [Builtin((P("x"),), "`isnan`(x)")],
    "isInf": [Builtin((P("x"),), "`isinf`(x)")],
    "isNA": [Builtin((P("x"),), "`isna`(x)")],
    "isNaN": [Builtin((P("x"),), "`isnan`(x)")],
    "length": [Builtin((P("x"),), "`length`(x)")],
    "lineage": [Builtin((P("x"),), "`lineage`(x)")],
    "list": [Builtin((P("items", "..."),), "`list`(items)"), Builtin((P("items", "=..."),), "`nvlist`(items)")],
    "local": [Builtin((P("x"),), "x")],
    "log": [Builtin((P("x"),), "`log`(x)"), Builtin((P("x"), P("base")), "`log`(left=x, right=base)")],
    "lower.tri": [
        Builtin(
            (P("target"), P("diag", default="FALSE"), P("values", default="FALSE")),
            "`lowertri`(target=target, diag=diag, values=values)",
        )
    ],
    "lstm": [
        Builtin(
            (P("x"), P("weights"), P("bias"), P("out0"), P("c0"), P("return_sequences")),
            "`lstm`(x, weights, bias, out0, c0, return_sequences)",
        )
    ],
    "lstm_backward": [
        Builtin(
            (
                P("x"),
                P("weights"),
                P("bias"),
                P("out0"),
                P("c0"),
                P("given_sequences"),
                P("dout"),
                P("dc"),
                P("cache_out"),
                P("cache_c"),
                P("cache_gates"),
            ),
            "`lstm_backward`(x, weights, bias, out0, c0, given_sequences, dout, dc, cache_out, cache_c, cache_gates)",
        )
    ],
    "lu": [Builtin((P("x"),), "`lu`(x)")],
    "map": [Builtin((P("x"), P("lambda"), P("margin", default="0")), "`_map`(x, lambda, margin)")],
    "matrix": [
        Builtin(
            (P("data", kinds=kinds.NUMBER), P("rows"), P("cols"), P("byrow", default="TRUE"), P("dimnames", "?")),
            "`fill`(data, rows, cols)",
        ),
        Builtin(
            (P("data", kinds=kinds.STR), P("rows"), P("cols"), P("byrow", default="TRUE"), P("dimnames", "?")),
            "`sinit`(data, rows, cols)",
        ),
        Builtin(
            (P("data", kinds=kinds.MATRIX), P("rows"), P("cols"), P("byrow", default="TRUE"), P("dimnames", "?")),
            "`rshape`(data, rows, cols, byrow)",
        ),
        Builtin(
            (P("data"), P("rows"), P("cols"), P("byrow", default="TRUE"), P("dimnames", "?")),
            "`matrix`(data, rows, cols, byrow)",
        ),
    ],
    "max": [
        Builtin((P("x"),), "`uamax`(x)"),
        Builtin((P("a"), P("b")), "`max`(a, b)"),
        Builtin((P("a"), P("b"), P("c"), P("more", "...")), "`nmax`(a, b, c, more)"),
    ],
    "max_pool": [
        Builtin(
            (P("input"), P("stride"), P("padding"), P("input_shape"), P("pool_size")),
            "`maxpooling`(input, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])",
        )
    ],
    "max_pool_backward": [
        Builtin(
            (P("input"), P("dout"), P("stride"), P("padding"), P("input_shape"), P("pool_size")),
            "`maxpooling_backward`(input, dout, stride[1], stride[2], padding[1], padding[2], input_shape[1], input_shape[2], input_shape[3], input_shape[4], pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])",
        )
    ],
    "mean": [Builtin((P("x"),), "`uamean`(x)"), Builtin((P("x"), P("weights")), "`cm`(x, order=0, weights=weights)")],
    "median": [Builtin((P("x"), P("weights", "?")), "`median`(x, weights)")],
    "min": [
        Builtin((P("x"),), "`uamin`(x)"),
        Builtin((P("a"), P("b")), "`min`(a, b)"),
        Builtin((P("a"), P("b"), P("c"), P("more", "...")), "`nmin`(a, b, c, more)"),
    ],
    "moment": [
        Builtin((P("x"), P("order")), "`cm`(x, order)"),
        Builtin((P("x"), P("weights"), P("order")), "`cm`(x, order, weights)"),
    ],
    "ncol": [Builtin((P("x"),), "`ncol`(x)")],
    "nrow": [Builtin((P("x"),), "`nrow`(x)")],
    "order": [
        Builtin(
            (P("target"), P("by", default="1"), P("decreasing", default="FALSE"), P("index.return", default="FALSE")),
            "`rsort`(target, by, decreasing, index.return)",
        )
    ],
    "outer": [
        Builtin((P("column"), P("row"), P("op", literal="&")), '`outer`("&&", column, row)'),
        Builtin((P("column"), P("row"), P("op", literal="|")), '`outer`("||", column, row)'),
        Builtin((P("column"), P("row"), P("op")), "`outer`(op, column, row)"),
    ],
    "paramserv": [
        Builtin(
            (
                P("model"),
                P("features"),
                P("labels"),
                P("upd"),
                P("agg"),
                P("epochs"),
                P("hyperparams", "?"),
                P("mode", "?"),
                P("utype", "?"),
                P("freq", "?"),
                P("batchsize", "?"),
                P("nbatches", "?"),
                P("k", "?"),
                P("scheme", "?"),
                P("modelAvg", "?"),
                P("num_backup_workers", "?"),
                P("val", "?"),
                P("val_features", "?"),
                P("val_labels", "?"),
                P("seed", "?"),
                P("checkpointing", "?"),
                P("runtime_balancing", "?"),
                P("weighting", "?"),
                P("he", "?"),
            ),
            "`paramserv`(model, features, labels, upd, agg, epochs, hyperparams=hyperparams, mode=mode, utype=utype, freq=freq, batchsize=batchsize, nbatches=nbatches, k=k, scheme=scheme, modelAvg=modelAvg, num_backup_workers=num_backup_workers, val=val, val_features=val_features, val_labels=val_labels, seed=seed, runtime_balancing=runtime_balancing, weighting=weighting, he=he)",
        )
    ],
    "pchisq": [
        Builtin((P("target"), P("df"), P("lower.tail", "?")), "cdf(target, 'chisq', df=df, lower.tail=lower.tail)")
    ],
    "pexp": [
        Builtin(
            (P("target"), P("rate", default="1"), P("lower.tail", "?")),
            "cdf(target, 'exp', rate=rate, lower.tail=lower.tail)",
        )
    ],
    "pf": [
        Builtin(
            (P("target"), P("df1"), P("df2"), P("lower.tail", "?")),
            "cdf(target, 'f', df1=df1, df2=df2, lower.tail=lower.tail)",
        )
    ],
    "pmax": [
        Builtin((P("a"), P("b")), "`max`(a, b)"),
        Builtin((P("a"), P("b"), P("c"), P("more", "...")), "`nmax`(a, b, c, more)"),
    ],
    "pmin": [
        Builtin((P("a"), P("b")), "`min`(a, b)"),
        Builtin((P("a"), P("b"), P("c"), P("more", "...")), "`nmin`(a, b, c, more)"),
    ],
    "pnorm": [
        Builtin(
            (P("target"), P("mean", default="0"), P("sd", default="1"), P("lower.tail", "?")),
            "cdf(target, mean=mean, sd=sd, lower.tail=lower.tail)",
        )
    ],
    "ppred": [
        Builtin((P("a"), P("b"), P("op", literal="==")), "`==`(a, b)"),
        Builtin((P("a"), P("b"), P("op", literal="!=")), "`!=`(a, b)"),
        Builtin((P("a"), P("b"), P("op", literal="<")), "`<`(a, b)"),
        Builtin((P("a"), P("b"), P("op", literal="<=")), "`<=`(a, b)"),
        Builtin((P("a"), P("b"), P("op", literal=">")), "`>`(a, b)"),
        Builtin((P("a"), P("b"), P("op", literal=">=")), "`>=`(a, b)"),
    ],
    "print": [
        Builtin((P("x", default='""', kinds=kinds.SCALAR),), "`print`(x)"),
        Builtin((P("x"),), "`print`(toString(x))"),
        Builtin((P("format"), P("values", "...")), "`printf`(format, values)"),
    ],
    "prod": [Builtin((P("x"),), "`ua*`(x)")],
    "pt": [Builtin((P("target"), P("df"), P("lower.tail", "?")), "cdf(target, 't', df=df, lower.tail=lower.tail)")],
    "qchisq": [Builtin((P("target"), P("df")), "icdf(target, 'chisq', df=df)")],
    "qexp": [Builtin((P("target"), P("rate", default="1")), "icdf(target, 'exp', rate=rate)")],
    "qf": [Builtin((P("target"), P("df1"), P("df2")), "icdf(target, 'f', df1=df1, df2=df2)")],
    "qnorm": [Builtin((P("target"), P("mean", default="0"), P("sd", default="1")), "icdf(target, mean=mean, sd=sd)")],
    "qr": [Builtin((P("x"),), "`qr`(x)")],
    "qt": [Builtin((P("target"), P("df")), "icdf(target, 't', df=df)")],
    "quantile": [
        Builtin((P("x"), P("p")), "`quantile`(x, p)"),
        Builtin((P("x"), P("weights"), P("p")), "`quantile`(x, p, weights)"),
    ],
    "quantize_compress": [Builtin((P("x"), P("factor")), "`quantize_compress`(x, factor)")],
    "rand": [
        Builtin(
            (
                P("dims", kinds=kinds.MATRIX | kinds.STR | kinds.LIST),
                P("min", default="0.0"),
                P("max", default="1.0"),
                P("sparsity", default="1.0"),
                P("pdf", default='"uniform"'),
                P("seed", default="-1"),
                P("lambda", default="1.0"),
            ),
            "`rand`(dims=dims, low=min, high=max, sparsity=sparsity, seed=seed, pdf=pdf, mean=lambda)",
        ),
        Builtin(
            (
                P("rows", default="1"),
                P("cols", default="1"),
                P("min", default="0.0"),
                P("max", default="1.0"),
                P("sparsity", default="1.0"),
                P("pdf", default='"uniform"'),
                P("seed", default="-1"),
                P("lambda", default="1.0"),
            ),
            "`rand`(rows=rows, cols=cols, low=min, high=max, sparsity=sparsity, seed=seed, pdf=pdf, mean=lambda)",
        ),
    ],
    "rbind": [
        Builtin((P("first", kinds=kinds.LIST), P("item")), "`push`(first, item)"),
        Builtin((P("first"), P("more", "...")), "`rbind`(first, more)"),
    ],
    "rcm": [Builtin((P("A"), P("B")), "`rcm`(A, B)")],
    "read": [
        Builtin(
            (
                P("iofilename"),
                P("data_type", "?"),
                P("value_type", "?"),
                P("format", "?"),
                P("rows", "?"),
                P("cols", "?"),
                P("nnz", "?"),
                P("rows_in_block", "?"),
                P("cols_in_block", "?"),
                P("schema", "?"),
                P("header", "?"),
                P("sep", "?"),
                P("fill", "?"),
                P("default", "?"),
                P("naStrings", "?"),
                P("indSep", "?"),
                P("dataset", "?"),
                P("quotes", "?"),
            ),
            "`load`(path=iofilename, data_type=data_type, value_type=value_type, format=format, rows=rows, cols=cols, nnz=nnz, rows_in_block=rows_in_block, cols_in_block=cols_in_block, schema=schema, header=header, sep=sep, fill=fill, default=default, naStrings=`list`(naStrings), indSep=indSep, dataset=dataset, quotes=quotes, out=data_type)",
        )
    ],
    "read.csv": [Builtin((P("iofilename"), P("options", "=...")), "read(iofilename, options, format='csv')")],
    "readMM": [Builtin((P("iofilename"), P("options", "=...")), "read(iofilename, options, format='mm')")],
    "remove": [Builtin((P("list"), P("position")), "`remove`(list, position)")],
    "removeEmpty": [
        Builtin(
            (P("target"), P("margin"), P("select", "?"), P("empty.return", default="TRUE")),
            "`rmempty`(target=target, margin=margin, select=select, empty.return=empty.return)",
        )
    ],
    "replace": [
        Builtin(
            (P("target"), P("pattern"), P("replacement")),
            "`replace`(target=target, pattern=pattern, replacement=replacement)",
        )
    ],
    "rev": [Builtin((P("x"),), "`rev`(x)")],
    "roll": [Builtin((P("x"), P("shift")), "`roll`(x, shift)")],
    "round": [Builtin((P("x"),), "`round`(x)")],
    "rowClassMeet": [Builtin((P("A"), P("B")), "`rcm`(A, B)")],
    "rowCountDistinct": [Builtin((P("data"),), "`uacdr`(data)")],
    "rowCountDistinctApprox": [Builtin((P("data"), P("type", default='"KMV"', literal="KMV")), "`uacdapr`(data)")],
    "rowIndexMax": [Builtin((P("x"),), "`uarimax`(x)")],
    "rowIndexMin": [Builtin((P("x"),), "`uarimin`(x)")],
    "rowMaxs": [Builtin((P("x"),), "`uarmax`(x)")],
    "rowMeans": [Builtin((P("x"),), "`uarmean`(x)")],
    "rowMins": [Builtin((P("x"),), "`uarmin`(x)")],
    "rowProds": [Builtin((P("x"),), "`uar*`(x)")],
    "rowSds": [Builtin((P("x"),), "`sqrt`(`uarvar`(x))")],
    "rowSums": [Builtin((P("x"),), "`uark+`(x)")],
    "rowVars": [Builtin((P("x"),), "`uarvar`(x)")],
    "rowcumsum": [Builtin((P("x"),), "`urowcumk+`(x)")],
    "sample": [
        Builtin(
            (P("range"), P("size"), P("replace", default="FALSE"), P("seed", default="-1")),
            "`sample`(range, size, replace, seed)",
        )
    ],
    "sd": [Builtin((P("x"),), "`sqrt`(`uavar`(x))")],
    "seq": [
        Builtin((P("from"), P("to"), P("incr", default="1")), "`seq`(from, to, incr)"),
        Builtin((P("from"), P("to"), P("by")), "`seq`(from, to, by)"),
    ],
    "sign": [Builtin((P("x"),), "`sign`(x)")],
    "sin": [Builtin((P("x"),), "`sin`(x)")],
    "sinh": [Builtin((P("x"),), "`sinh`(x)")],
    "solve": [Builtin((P("A"), P("b")), "`solve`(A, b)")],
    "sql": [
        Builtin((P("conn"), P("user"), P("password"), P("query")), "`sql`(conn, user, password, query)"),
        Builtin(
            (P("conn"), P("query"), P("user", default='""'), P("password", default='""')),
            "`sql`(conn, user, password, query)",
        ),
        Builtin(
            (
                P("conn"),
                P("query"),
                P("data_type", literal="matrix"),
                P("user", default='""'),
                P("password", default='""'),
            ),
            "`sql`(conn, user, password, query, out=data_type)",
        ),
        Builtin(
            (
                P("conn"),
                P("query"),
                P("data_type", literal="frame"),
                P("user", default='""'),
                P("password", default='""'),
            ),
            "`sql`(conn, user, password, query, out=data_type)",
        ),
    ],
    "sqrt": [Builtin((P("x"),), "`sqrt`(x)")],
    "sqrtMatrixJava": [Builtin((P("x"),), "`sqrt_matrix_java`(x)")],
    "stft": [
        Builtin((P("re"), P("windowSize"), P("overlap")), "`stft`(real=re, window=windowSize, overlap=overlap)"),
        Builtin((P("re"), P("im"), P("windowSize"), P("overlap")), "`stft`(re, windowSize, overlap, imaginary=im)"),
    ],
    "stop": [Builtin((P("message"),), "`stop`(message)")],
    "sum": [Builtin((P("x"),), "`uak+`(x)")],
    "svd": [Builtin((P("x"),), "`svd`(x)")],
    "t": [Builtin((P("x"),), "`r'`(x)")],
    "table": [
        Builtin((P("a"), P("b"), P("weights", default="1.0")), "`ctable`(a, b, weights)"),
        Builtin((P("a"), P("b"), P("odim1"), P("odim2")), "`ctable`(a, b, 1.0, odim1, odim2)"),
        Builtin(
            (P("a"), P("b"), P("weights"), P("odim1"), P("odim2"), P("outputEmptyBlocks", "?")),
            "`ctable`(a, b, weights, odim1, odim2)",
        ),
        Builtin((P("a"), P("b"), P("rows"), P("cols")), "`ctable`(a, b, 1.0, rows, cols)"),
        Builtin((P("a"), P("b"), P("weights"), P("rows"), P("cols")), "`ctable`(a, b, weights, rows, cols)"),
    ],
    "tan": [Builtin((P("x"),), "`tan`(x)")],
    "tanh": [Builtin((P("x"),), "`tanh`(x)")],
    "time": [Builtin((), "`time`()")],
    "toString": [
        Builtin(
            (
                P("target"),
                P("rows", "?"),
                P("cols", "?"),
                P("decimal", "?"),
                P("sparse", "?"),
                P("sep", "?"),
                P("linesep", "?"),
            ),
            "`toString`(target=target, rows=rows, cols=cols, decimal=decimal, sparse=sparse, sep=sep, linesep=linesep)",
        )
    ],
    "tokenize": [
        Builtin(
            (P("target"), P("spec"), P("max_tokens")), "`tokenize`(target=target, spec=spec, max_tokens=max_tokens)"
        )
    ],
    "tr": [Builtin((P("x"),), "`uaktrace`(x)")],
    "trace": [Builtin((P("x"),), "`uaktrace`(x)")],
    "transformapply": [
        Builtin(
            (P("target"), P("spec"), P("meta"), P("embedding", "?")),
            "`transformapply`(target=target, spec=spec, meta=meta, embedding=embedding)",
        )
    ],
    "transformcolmap": [Builtin((P("target"), P("spec")), "`transformcolmap`(target=target, spec=spec)")],
    "transformdecode": [
        Builtin((P("target"), P("spec"), P("meta")), "`transformdecode`(target=target, spec=spec, meta=meta)")
    ],
    "transformencode": [Builtin((P("target"), P("spec")), "`transformencode`(target, spec)")],
    "transformmeta": [
        Builtin(
            (P("spec"), P("transformPath"), P("sep", "?")),
            "`transformmeta`(spec=spec, transformPath=transformPath, sep=sep)",
        )
    ],
    "typeOf": [Builtin((P("x"),), "`typeOf`(x)")],
    "typeof": [Builtin((P("x"),), "`typeOf`(x)")],
    "unique": [
        Builtin((P("data"), P("dir", default='"rc"', literal="rc")), "`unique`(data)"),
        Builtin((P("data"), P("dir", literal="r")), "`uniquer`(data)"),
        Builtin((P("data"), P("dir", literal="c")), "`uniquec`(data)"),
    ],
    "upper.tri": [
        Builtin(
            (P("target"), P("diag", default="FALSE"), P("values", default="FALSE")),
            "`uppertri`(target=target, diag=diag, values=values)",
        )
    ],
    "valueSwap": [Builtin((P("data"), P("schema")), "`valueSwap`(data, schema)")],
    "var": [Builtin((P("x"),), "`uavar`(x)")],
    "write": [
        Builtin(
            (
                P("x"),
                P("iofilename"),
                P("format", "?"),
                P("header", "?"),
                P("sep", "?"),
                P("sparse", "?"),
                P("indSep", "?"),
                P("dataset", "?"),
                P("description", "?"),
                P("cols_in_block", default="1000"),
                P("rows_in_block", default="cols_in_block"),
                P("data_type", "?"),
                P("value_type", "?"),
                P("rows", "?"),
                P("cols", "?"),
                P("nnz", "?"),
                P("schema", "?"),
            ),
            "`save`(x=x, path=iofilename, format=format, header=header, sep=sep, sparse=sparse, index_sep=indSep, dataset=dataset, description=description, blocksize=rows_in_block)",
        )
    ],
    "xor": [Builtin((P("a"), P("b")), "`xor`(a, b)")],
    "|": [Builtin((P("a"), P("b")), "`||`(a, b)")],
    "||": [Builtin((P("a"), P("b")), "`||`(a, b)")],
}
