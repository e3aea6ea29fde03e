title: Images

opcodes:
  - {opcode: "warp", type: Reorg, outputs: out, own: true, kernel: images.warp.warp, views: [],
    doc: "Resamples images, one to a row. An output pixel with its centre at (x, y) takes the input pixel that holds the
      point `inverse %*% [x; y; 1]`, or `fill` if none does. The top left corner is (0, 0).",
    example: {given: {images: [[1, 2, 3, 4]], height: 2, width: 2, out_height: 2, out_width: 2,
      inverse: [[1, 0, -1], [0, 1, 0]], fill: 9}, gives: [[9, 1, 9, 3]]}}
