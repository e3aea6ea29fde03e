title: Shapes

# The sizes of an opcode's results, and what its kernel `needs` of its operands. An entry serves the opcodes under `of`, their
# aliases, and those of a `class` that no other entry names. docs/adding-an-opcode.md has the notation.
shapes:
  - {class: cell, shape: "broadcast(matrices, arity == 2)"}
  - {class: aggregate_all, of: [uacd, uacdap], needs: x.rows >= 0, shape: scalar}
  - {class: aggregate_diagonal, of: det, needs: x.rows == x.cols, shape: scalar}
  - {class: aggregate_row, of: [uacdr, uacdapr], shape: "dense(x.rows, 1)"}
  - {class: aggregate_col, of: [uacdc, uacdapc, colmodes, colmarks], shape: "dense(1, x.cols)"}
  - {class: cumulative_aggregate_col, shape: "dense(unknown, x.cols)"}
  - {of: [uarimax, uarimin], needs: ["picks in (None, 1, 2)", x.cols > 0], shape: "dense(x.rows, picks or 1)"}
  - {of: ["tack+*"], shape: "dense(1, first.cols) if broadcast(matrices, True) else scalar"}
  - {of: [outer], let: &pairs {is_outer: left.cols == 1 == right.rows},
    shape: "matrix(left.rows, right.cols) if is_outer else matrix(unknown, unknown)"}
  - {of: [uaggouterchain], let: *pairs, shape: "aggregated(left.rows, right.cols, aggregate) if is_outer else dense(unknown, unknown)"}
  - {of: [uapartial], shape: "aggregated(x.rows, x.cols, aggregate, True)"}

  # The size of one operand.
  - class: [cumulative_col, cumulative_row, cumulative_offset_col, cumulative_offset_row]
    of: [rev, roll, softmax, batch_norm2d_test, update_nesterov_x, collookup, carry, linear_filter, binuaggchain,
      decompress, partition, castdtm, castdtf, cast_as_frame, replace_words, rblk, csvrblk, libsvmrblk, chkpoint, prefetch, local,
      broadcast, trigremote, tee, _evict]
    shape: x
  - {of: [compress], shape: "matrix(x.rows, x.cols), matrix(unknown, x.cols)"}
  - {of: [inverse, cholesky, sqrt_matrix_java, sqrtm], needs: x.rows == x.cols, shape: x}
  - {of: [replace, lowertri, uppertri], shape: target}
  - {of: [precision_factors, quantize_compress], shape: left}
  - {of: ["ucumk+*", "bcumoff+*"], needs: x.cols == 2, shape: "dense(x.rows, 1)"}
  - {of: [link_within, closest_centroid, connected_components, predict_trees, predict_boosted, similar_rows],
    shape: "dense(x.rows, 1)"}

  # Products.
  - of: ["ba+*"]
    let: {a: left.flipped(transpose_left), b: right.flipped(transpose_right)}
    needs: a.cols == b.rows
    shape: matrix(a.rows, b.cols, a.maybe_sparse and b.maybe_sparse)
  - {of: [tsmm], let: {n: "x.cols if side == 'LEFT' else x.rows"}, shape: "matrix(n, n)"}
  - {of: [mmchain], needs: x.cols == v.rows, shape: "matrix(x.cols, matrices[-1].cols if v.cols == 1 else v.cols)"}  # `w` broadcasts
  - {of: [masked_product, select], needs: left.cols == right.rows, shape: "matrix(left.rows, right.cols)"}
  - {of: [zipmm], needs: left.rows == right.rows, shape: "matrix(left.cols, right.cols)"}
  - {of: [pmm], needs: [targets.rows == x.rows, targets.cols == 1], shape: "matrix(rows, x.cols)"}
  - of: [wdivmm]
    let: &stretched {rows: u.rows if x.rows == 1 else x.rows, cols: v.rows if x.cols == 1 else x.cols}
    shape: matrix(cols, u.cols) if 'LEFT' in kind else matrix(rows, u.cols) if 'RIGHT' in kind else matrix(rows, cols, x.maybe_sparse)
  - {of: [wsigmoid, wumm], let: *stretched, shape: "matrix(rows, cols, x.maybe_sparse)"}
  - {of: [batch_product], needs: [left.rows == right.rows, left.cols % inner == right.cols % inner == 0],
    shape: "dense(left.rows, left.cols // inner * (right.cols // inner))"}

  # Indexing, reorganisation and generators.
  - of: [rightIndex]
    needs: &in_range [1 <= first_row // 1 <= last_row // 1 <= x.rows, 1 <= first_col // 1 <= last_col // 1 <= x.cols]
    shape: matrix(last_row // 1 - first_row // 1 + 1, last_col // 1 - first_col // 1 + 1)
  - {of: [leftIndex], needs: *in_range, shape: x}
  - {of: [cell, framecell], needs: &in_matrix [1 <= row // 1 <= x.rows, 1 <= col // 1 <= x.cols], shape: scalar}
  - {of: [setcell, setframecell], needs: *in_matrix, shape: x}
  - {of: [castdts], needs: x.cells == 1, shape: scalar}
  - {of: ["r'"], shape: x.flipped()}
  - {of: [rdiag], needs: "x.cols in (1, x.rows)", shape: "matrix(x.rows, x.rows if x.cols == 1 else 1)"}
  - {of: [rsort], shape: "dense(x.rows, 1) if indexes else x"}
  - {of: [append], shape: "bind(matrices, by_column)"}
  - {of: [cbind], shape: "bind(matrices, True)"}
  - {of: [rbind], shape: "bind(matrices, False)"}
  - {of: [rshape], needs: rows // 1 * (cols // 1) == x.cells, shape: "matrix(rows, cols)"}
  - {of: [rand, sinit, fill, matrix, frame], needs: [rows > -1, cols > -1], shape: "matrix(rows, cols)"}
  - {of: [ctable, ctableexpand], shape: "matrix(rows, cols) if rows > 0 < cols else matrix(unknown, unknown)"}
  - {of: [embedded_matrix], shape: "dense(first, second)"}
  - {of: [rexpand], needs: target.cols == 1, shape: "matrix(target.rows, max).flipped(dir == 'rows')"}
  - {of: [rmempty], shape: "matrix(unknown, target.cols) if margin == 'rows' else matrix(target.rows, unknown)"}
  - of: [seq]
    let: {is_whole: first % 1 == last % 1 == step % 1 == 0 and (last - first) * step > 0}
    shape: dense((last - first) // step + 1 if is_whole else unknown, 1)
  - {of: [sample], shape: "dense(size, 1)"}

  # Linear algebra.
  - {of: [solve], needs: left.cols <= left.rows == right.rows, shape: "dense(left.cols, right.cols)"}
  - {of: [solve_tridiagonal], shape: right}
  - {of: [eigen], needs: x.rows == x.cols, shape: "dense(x.rows, 1), x"}
  - {of: [qr], shape: "x, x"}
  - {of: [lu], needs: x.rows == x.cols, shape: "x, x, x"}
  - {of: [svd], let: {rank: "min(x.rows, x.cols)"}, shape: "dense(x.rows, rank), dense(rank, rank), dense(x.cols, rank)"}
  - {of: [fft, fft_linearized, ifft, ifft_linearized], shape: "real, real"}
  - {of: [rcm], let: {each: "left if left.rows == right.rows and left.cols == right.cols else matrix(unknown, unknown)"},
    shape: "each, each"}
  - of: [stft]
    let: {cols: (real.cols - overlap + window - overlap - 1) // (window - overlap) * window if real.cols >= window else unknown}
    shape: dense(real.rows, cols), dense(real.rows, cols)

  # Statistics and distinct values.
  - {of: [unique, combine_sets], shape: "matrix(unknown, 1)"}
  - {of: [uniquer], shape: "matrix(x.rows, unknown)"}
  - {of: [uniquec], shape: "matrix(unknown, x.cols)"}
  - {of: [union_distinct], needs: left.cols == right.cols, shape: "matrix(unknown, left.cols)"}
  - {of: [qsort, wordcounts], needs: x.cols == 1, shape: "matrix(unknown, 2)"}
  - {of: [quantile], shape: "dense(p.cells, 1)"}
  - {of: [qpick], needs: 1 <= x.cols <= 2,
    shape: "scalar if kind in ('IQM', 'MEDIAN') else dense(unknown if kind == 'RANGEPICK' else p.cells, 1)"}
  - {of: [rowsat], needs: right.cols == 1, shape: "matrix(right.rows, left.cols)"}
  - {of: [qrank], needs: left.cols == 2, shape: right}
  - {of: [dense_rank], needs: x.cols == 1, shape: "dense(x.rows, 1), dense(unknown, 1)"}
  - of: [groupedagg, mapgroupedagg]
    let: {is_row: target.rows == 1 and target.cols == groups.cells}
    needs: ["1 in (groups.rows, groups.cols)", (target.cols if is_row else target.rows) == groups.cells]
    shape: matrix(ngroups if (ngroups or 0) > 0 else unknown, 1 if is_row else target.cols)

  # Frames. `matrix` gives the size of a frame too.
  - {of: [typeOf, detectSchema, colnames], shape: "matrix(min(1, x.cols), x.cols)"}
  - {of: [colheader], shape: "matrix(0, x.cols)"}
  - {of: [coltotal], needs: x.cols == 1, shape: "matrix(1, 3)"}
  - {of: [applySchema, dropInvalidType, dropInvalidLength, valueSwap, freplicate, colwiden], needs: left.cols == right.cols,
    shape: left}
  - {of: [sort_frame], needs: is_text.cells == x.cols, shape: x}
  - {of: [_map], shape: "x if margin and x.cols and '->' in code else matrix(unknown, unknown)"}
  - {of: [transformdecode], shape: "matrix(target.rows, unknown)"}
  - {of: [transformencode], shape: "matrix(unknown, unknown), matrix(unknown, target.cols)"}
  - {of: [transformcolmap], shape: "dense(target.cols, 3)"}
  - {of: [get_categorical_mask], shape: "dense(1, unknown)"}
  - {of: [word_edits], needs: x.cols == 2, shape: x}
  - {of: [edit_distances], needs: left.cols == 1 == right.cols, shape: "dense(left.rows, right.rows)"}

  # Layers. A row is an image, and each of its windows gives a cell for each filter or channel.
  - of: [conv2d, conv2d_bias_add]
    let: &windows
      windows: ((height + 2 * pad_h - filter_h) // stride_h + 1) * ((width + 2 * pad_w - filter_w) // stride_w + 1)
    needs: [&images left.cols == channels * height * width, right.cols == channels * filter_h * filter_w]
    shape: dense(left.rows, filters * windows)
  - {of: [maxpooling, avgpooling, relu_maxpooling], let: *windows, needs: x.cols == channels * height * width,
    shape: "dense(x.rows, channels * windows)"}
  - {of: [conv2d_backward_filter], needs: [*images, left.rows == right.rows], shape: "dense(filters, channels * filter_h * filter_w)"}
  - {of: [conv2d_backward_data, avgpooling_backward], shape: "dense(right.rows, channels * height * width)"}
  - {of: [maxpooling_backward, relu_maxpooling_backward], needs: [*images, left.rows == right.rows], shape: left}
  - {of: [relu_backward], needs: [left.rows == right.rows, left.cols == right.cols], shape: left}
  - {of: [bias_add, bias_multiply], needs: [right.cols == 1, left.cols % right.rows == 0], shape: left}
  - {of: [swap_axes], needs: x.cols % (outer * inner) == 0, shape: x}
  - {of: [batch_norm2d, batch_norm2d_train], shape: "x, gamma, gamma, gamma, gamma"}
  - {of: [batch_norm2d_backward], shape: "x, gamma, gamma"}
  - of: [lstm]
    let: {steps: x.cols // (weights.rows - c0.cols), cells: x.rows * c0.cols}
    shape: dense(x.rows, c0.cols * (steps if sequences else 1)), c0, dense(steps, cells), dense(steps, cells), dense(steps, 4 * cells)
  - {of: [lstm_backward], shape: "x, weights, bias, out0, c0"}
  - {of: [channel_sums], needs: x.cols == channels * cells, shape: "dense(channels, 1)"}
  - {of: [perceptron_scores], shape: "dense(x.rows, (parameters.rows - x.cols - 1) // 2)"}
  - {of: [perceptron_steps], needs: [y.rows == x.rows, state.rows == 3 * (x.cols + 1 + 2 * y.cols)], shape: "state, y"}

  # The library's opcodes.
  - {of: [nearest], needs: x.cols == queries.cols, shape: "dense(queries.rows, k), dense(queries.rows, k)"}
  - {of: [count_within, first_within], needs: x.cols == queries.cols, shape: "dense(queries.rows, 1)"}
  - {of: [distances], shape: "dense(x.rows, x.rows)"}
  - {of: [rows_at], shape: "matrix(right.cells, left.cols)"}
  - {of: [tsne_exact, tsne_barnes_hut], shape: points}
  - {of: [ridge_rows], shape: "dense(x.rows, factor.cols)"}
  - {of: [descend_nonnegative], shape: start}
  - {of: [shortest_paths], shape: distances}
  - {of: [random_walks], shape: "dense(origins.rows, draws.cols + 1)"}
  - {of: [skip_gram], shape: "vectors, branches"}
  - {of: [stable_matching], shape: "dense(wishes.rows, 2)"}
  - {of: [largest_products], shape: "dense(left.rows, count), dense(left.rows, count)"}
  - {of: [matrix_profile], let: {starts: series.cells - window + 1}, shape: "dense(starts, 1), dense(starts, 1)"}
  - {of: [spread_out], shape: "dense(chances.cells, sample.cols)"}
  - {of: [warp], shape: "dense(images.rows, out_height * out_width)"}
  - {of: [colquantiles], shape: "dense(p.cells, x.cols)"}
  - {of: [colcounts], shape: "dense(x.cols, codes)"}
  - {of: [lagged], shape: "dense(x.rows, lags.cells)"}
  - {of: [lloyd], needs: x.cols == centroids.cols, shape: "centroids, dense(unknown, 1), scalar"}
  - {of: [join], shape: "matrix(unknown, left.cols + right.cols)"}
  - {of: [risk_sets], shape: "dense(unknown, 2), dense(unknown, 1), dense(unknown, unknown), dense(unknown, unknown)"}
  - {of: [grow_trees], needs: [x.rows == y.rows, seeds.cols == 3], shape: "dense(seeds.rows, x.cols), matrix(seeds.rows, unknown)"}
  - {of: [boost_trees], needs: [x.rows == y.rows, nominal.cols == x.cols], shape: "dense(6, unknown)"}
  - {of: [link_trees], shape: "dense(unknown, 3), scalar"}
  - {of: [top_slices], needs: x.rows == e.rows, shape: "dense(unknown, x.cols), dense(unknown, 4), dense(unknown, 5)"}

  # Neither size follows from the operands' sizes.
  - {of: [load, createvar, sql, transformmeta, fedinit], depends_on: "what is in the file, the database or the sites"}
  - {of: [tokenize, transformapply, group_rows], depends_on: the cells}
  - {of: [eval], depends_on: the function that it calls}
  - {of: [einsum], depends_on: the text of the equation}
