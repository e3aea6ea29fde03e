title: Images

functions:
  img_brightness: {does: "Adds a value to each pixel, within 0 and a limit.", oracle: NumPy's `clip`}
  img_brightness_linearized: {does: "The same for images in rows.", oracle: NumPy's `clip`}
  img_invert: {does: The negative of an image., oracle: NumPy}
  img_invert_linearized: {does: The same for images in rows., oracle: NumPy}
  img_posterize: {does: Keeps the high bits of 8-bit pixels., oracle: NumPy's `bitwise_and`}
  img_posterize_linearized: {does: The same for images in rows., oracle: NumPy's `bitwise_and`}
  img_sample_pairing: {does: Blends two images., oracle: NumPy's `average`,
    differs: "A weight outside 0 to 1 is an error, and does not become 0.5."}
  img_sample_pairing_linearized: {does: "Blends images in rows with one image, or each with its own.",
    oracle: NumPy's `average`, differs: As `img_sample_pairing`.}
  img_cutout: {does: Fills a rectangle., oracle: NumPy's indexing,
    differs: "A rectangle outside the image changes nothing, and a negative size is an error."}
  img_cutout_linearized: {does: The same for images in rows., oracle: NumPy's indexing,
    differs: "As `img_cutout`. A rectangle over the top or left edge is clipped, and not moved."}
  img_mirror: {does: Flips an image on either axis., oracle: NumPy's `flip`}
  img_mirror_linearized: {does: The same for images in rows., oracle: NumPy's `flip`}
  img_crop: {does: "A region of an image, from its top left corner.", oracle: NumPy's indexing,
    differs: "The offsets count from the corner, as documented, and not from the centre. A region outside the image is an
      error, and does not give the whole image."}
  img_crop_linearized: {does: "A region of images in rows, placed from their centre.", oracle: NumPy's indexing,
    differs: "A region outside the image is an error, and small values keep their digits."}
  img_translate: {does: Moves an image by whole pixels., oracle: SciPy's `ndimage.shift`,
    differs: Keeps a lone row or column.}
  img_translate_linearized: {does: The same for images in rows., oracle: SciPy's `ndimage.shift`}
  img_transform: {does: "An affine map of an image, by nearest-neighbour sampling.",
    oracle: SciPy's `ndimage.affine_transform`,
    differs: "Takes any output size. A point on the edge of two pixels always takes the later one, whatever the rounding.
      A map with no inverse is an error, and does not give the input."}
  img_transform_linearized: {does: The same for images in rows., oracle: SciPy's `ndimage.affine_transform`,
    differs: As `img_transform`.}
  img_rotate: {does: Turns an image about its centre., oracle: SciPy's `ndimage.rotate`,
    differs: "A point on the edge of two pixels always takes the later one, whatever the rounding."}
  img_rotate_linearized: {does: The same for images in rows., oracle: SciPy's `ndimage.rotate`, differs: As `img_rotate`.}
  img_shear: {does: Shears an image along both axes., oracle: SciPy's `ndimage.affine_transform`,
    differs: As `img_transform`.}
  img_shear_linearized: {does: The same for images in rows., oracle: SciPy's `ndimage.affine_transform`,
    differs: As `img_transform`.}
