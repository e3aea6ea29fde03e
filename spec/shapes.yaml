title: Shapes

# The sizes of an opcode's results, where they follow from its operands' sizes and scalars. An entry serves the opcodes under
# `of`, their aliases, and those of a `class` that no other entry names. docs/adding-an-opcode.md has the notation.
shapes:
  - {class: cell, shape: "broadcast(matrices, arity == 2)"}
  - {class: aggregate_all, of: [uacd, uacdap], needs: x.rows >= 0, shape: scalar}
  - {class: aggregate_diagonal, needs: x.rows == x.cols, shape: scalar}
  - {class: aggregate_row, of: [uacdr, uacdapr], shape: "dense(x.rows, 1)"}
  - {class: aggregate_col, of: [uacdc, uacdapc], shape: "dense(1, x.cols)"}
  - {of: [uarimax, uarimin], needs: 1 <= (picks or 1) <= 2, shape: "dense(x.rows, picks or 1)"}
  - {of: ["tack+*"], needs: "broadcast(matrices, True)", shape: "dense(1, first.cols)"}
  - {of: [outer], needs: left.cols == 1 == right.rows, shape: "matrix(left.rows, right.cols)"}

  # The size of one operand.
  - class: [cumulative_col, cumulative_row]
    of: [rev, roll, leftIndex, setcell, inverse, cholesky, sqrt_matrix_java, sqrtm, softmax, swap_axes, batch_norm2d_test,
      update_nesterov_x, collookup, carry, linear_filter, wsigmoid, wumm, decompress]
    shape: x
  - {of: [replace, lowertri, uppertri], shape: target}
  - {of: [relu_backward, bias_add, bias_multiply, precision_factors], shape: left}
  - {of: ["ucumk+*", link_within, closest_centroid, connected_components, predict_trees, predict_boosted],
    shape: "dense(x.rows, 1)"}

  # Products.
  - of: ["ba+*"]
    let: {a: left.flipped(transpose_left), b: right.flipped(transpose_right)}
    needs: a.cols == b.rows
    shape: matrix(a.rows, b.cols, a.maybe_sparse and b.maybe_sparse)
  - {of: [tsmm], let: {n: "x.cols if side == 'LEFT' else x.rows"}, shape: "matrix(n, n)"}
  - {of: [mmchain], shape: "matrix(x.cols, v.cols)"}
  - {of: [masked_product], shape: "matrix(left.rows, right.cols)"}
  - {of: [pmm], shape: "matrix(rows, x.cols)"}
  - of: [wdivmm]
    shape: matrix(x.cols, u.cols) if 'LEFT' in kind else matrix(x.rows, u.cols) if 'RIGHT' in kind else x
  - {of: [batch_product], shape: "dense(left.rows, left.cols // inner * (right.cols // inner))"}

  # Reorganisation and generators.
  - {of: ["r'"], shape: x.flipped()}
  - {of: [rdiag], shape: "matrix(x.rows, x.rows if x.cols == 1 else 1)"}
  - {of: [rsort], shape: "dense(x.rows, 1) if indexes else x"}
  - {of: [rightIndex], shape: "matrix(last_row - first_row + 1, last_col - first_col + 1)"}
  - {of: [append], shape: "bind(matrices, by_column)"}
  - {of: [cbind], shape: "bind(matrices, True)"}
  - {of: [rbind], shape: "bind(matrices, False)"}
  - {of: [rshape, rand, sinit, fill, matrix, ctable, ctableexpand], needs: rows >= 0 and cols >= 0, shape: "matrix(rows, cols)"}
  - {of: [rexpand], needs: max >= 0, shape: "matrix(target.rows, max).flipped(dir == 'rows')"}
  - of: [seq]
    needs: first % 1 == last % 1 == step % 1 == 0 and (last - first) * step > 0
    shape: dense((last - first) // step + 1, 1)
  - {of: [sample], shape: "dense(size, 1)"}

  # Linear algebra.
  - {of: [solve], shape: "dense(left.cols, right.cols)"}
  - {of: [solve_tridiagonal], shape: right}
  - {of: [eigen], shape: "dense(x.rows, 1), x"}
  - {of: [qr], shape: "x, x"}
  - {of: [lu], shape: "x, x, x"}
  - of: [svd]
    let: {rank: x.rows if x.rows < x.cols else x.cols}
    shape: dense(x.rows, rank), dense(rank, rank), dense(x.cols, rank)
  - {of: [fft, fft_linearized, ifft, ifft_linearized], shape: "real, real"}
  - {of: [rcm], needs: left.rows == right.rows and left.cols == right.cols, shape: "left, left"}
  - of: [stft]
    let: {cols: (real.cols - overlap + window - overlap - 1) // (window - overlap) * window}
    needs: real.cols >= window
    shape: dense(real.rows, cols), dense(real.rows, cols)

  # Layers. A row is an image, and each of its windows gives a cell for each filter or channel.
  - of: [conv2d, conv2d_bias_add]
    let: &windows
      windows: ((height + 2 * pad_h - filter_h) // stride_h + 1) * ((width + 2 * pad_w - filter_w) // stride_w + 1)
    shape: dense(left.rows, filters * windows)
  - {of: [maxpooling, avgpooling, relu_maxpooling], let: *windows, shape: "dense(x.rows, channels * windows)"}
  - {of: [conv2d_backward_filter], shape: "dense(filters, channels * filter_h * filter_w)"}
  - {of: [conv2d_backward_data, avgpooling_backward], shape: "dense(right.rows, channels * height * width)"}
  - {of: [maxpooling_backward, relu_maxpooling_backward], shape: left}
  - {of: [batch_norm2d, batch_norm2d_train], shape: "x, gamma, gamma, gamma, gamma"}
  - {of: [batch_norm2d_backward], shape: "x, gamma, gamma"}
  - of: [lstm]
    let: {steps: x.cols // (weights.rows - c0.cols), cells: x.rows * c0.cols}
    shape: dense(x.rows, c0.cols * (steps if sequences else 1)), c0, dense(steps, cells), dense(steps, cells), dense(steps, 4 * cells)
  - {of: [lstm_backward], shape: "x, weights, bias, out0, c0"}
  - {of: [channel_sums], shape: "dense(channels, 1)"}

  # The library's opcodes.
  - {of: [nearest], shape: "dense(queries.rows, k), dense(queries.rows, k)"}
  - {of: [count_within, first_within], shape: "dense(queries.rows, 1)"}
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
  - {of: [colmodes], shape: "dense(1, x.cols)"}
  - {of: [colcounts], shape: "dense(x.cols, codes)"}
  - {of: [lagged], shape: "dense(x.rows, lags.cells)"}
