"""The img_* functions. The rows of a batch are images of 28x28, and those of one image are 1,000 pixels wide."""

import numpy as np
from scipy import ndimage

from benchmarks.library.cases import case

SIDE, WIDTH = 28, 1000
SIZES = {"s_cols": SIDE, "s_rows": SIDE}
TERMS = dict(zip("abcdef", (1.1, 0.2, -2.0, -0.1, 0.9, 1.0), strict=True))
INVERSE = np.linalg.inv([[0.9, -0.1, 1.0], [0.2, 1.1, -2.0], [0, 0, 1]])  # for (row, column)
UNSHEAR = np.linalg.inv([[1, 0.1, 0], [0.3, 1, 0], [0, 0, 1]])


def of_image(function, peer="NumPy"):
    return case(function, peer, small=100, large=10_000)


def of_batch(function, peer="NumPy"):
    return case(function, peer, small=100, large=25_000)


def pixels(rows, random, width=WIDTH):
    return random.integers(256, size=(rows, width)).astype(float)


def batch(rows, random):
    images = pixels(rows, random, SIDE * SIDE)
    return images, images.reshape(-1, SIDE, SIDE)


def affine(image, inverse):
    return ndimage.affine_transform(image, inverse, order=0, mode="grid-constant")


def gathered(images, warp):
    """Warping the pixels' numbers once is much quicker than warping each image."""
    sources = warp(np.arange(1, SIDE * SIDE + 1).reshape(SIDE, SIDE)).ravel() - 1
    out = images.take(sources, axis=1)
    out[:, sources < 0] = 0
    return out


def filled(images):
    out = images.copy()
    out[..., 4:12, 4:12] = 0
    return out


def shifted(images):
    out = np.zeros(images.shape)
    out[..., 2:, 3:] = images[..., :-2, :-3]
    return out


def enrol_pixelwise(function, arguments, peer):
    """These treat a batch as they treat an image."""
    for name, enrol, width in [(function, of_image, WIDTH), (f"{function}_linearized", of_batch, SIDE * SIDE)]:

        def make(rows, random, width=width):
            X = pixels(rows, random, width)
            return {"img_in": X, **arguments}, lambda: peer(X)

        make.__name__ = name
        enrol(name)(make)


enrol_pixelwise("img_brightness", {"value": 30.0, "channel_max": 255}, lambda X: np.clip(X + 30, 0, 255))
enrol_pixelwise("img_invert", {"max_value": 255.0}, lambda X: 255 - X)
enrol_pixelwise("img_posterize", {"bits": 3}, lambda X: np.trunc(X / 32) * 32)


@of_image("img_sample_pairing")
def img_sample_pairing(rows, random):
    X, Y = pixels(rows, random), pixels(rows, random)
    return {"img_in1": X, "img_in2": Y, "weight": 0.25}, lambda: 0.75 * X + 0.25 * Y


@of_batch("img_sample_pairing_linearized")
def img_sample_pairing_linearized(rows, random):
    X, Y = batch(rows, random)[0], batch(1, random)[0]
    return {"img_in1": X, "img_in2": Y, "weight": 0.25}, lambda: 0.75 * X + 0.25 * Y


@of_image("img_mirror")
def img_mirror(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "horizontal_axis": False}, lambda: X[:, ::-1].copy()


@of_batch("img_mirror_linearized")
def img_mirror_linearized(rows, random):
    X, images = batch(rows, random)
    arguments = {"img_matrix": X, "horizontal_axis": False, "original_rows": SIDE, "original_cols": SIDE}
    return arguments, lambda: images[:, :, ::-1].copy()


@of_image("img_crop")
def img_crop(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "w": WIDTH - 8, "h": rows - 8, "x_offset": 4, "y_offset": 4}, lambda: X[4:-4, 4:-4].copy()


@of_batch("img_crop_linearized")
def img_crop_linearized(rows, random):
    X, images = batch(rows, random)
    return {"img_in": X, "w": 24, "h": 24, "x_offset": 1, "y_offset": 1, **SIZES}, lambda: images[:, 2:-2, 2:-2].copy()


@of_image("img_cutout")
def img_cutout(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "x": 5, "y": 5, "width": 8, "height": 8, "fill_value": 0.0}, lambda: filled(X)


@of_batch("img_cutout_linearized")
def img_cutout_linearized(rows, random):
    X, images = batch(rows, random)
    return {"img_in": X, "x": 5, "y": 5, "width": 8, "height": 8, "fill_value": 0.0, **SIZES}, lambda: filled(images)


@of_image("img_translate")
def img_translate(rows, random):
    X = pixels(rows, random)
    arguments = {"img_in": X, "offset_x": 3.0, "offset_y": 2.0, "out_w": WIDTH, "out_h": rows, "fill_value": 0.0}
    return arguments, lambda: shifted(X)


@of_batch("img_translate_linearized")
def img_translate_linearized(rows, random):
    X, images = batch(rows, random)
    sizes = dict.fromkeys(["out_w", "out_h", "o_w", "o_h"], SIDE)
    return {"img_in": X, "offset_x": 3.0, "offset_y": 2.0, "fill_value": 0.0, **sizes}, lambda: shifted(images)


@of_image("img_rotate", "SciPy")
def img_rotate(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "radians": np.radians(5), "fill_value": 0.0}, lambda: ndimage.rotate(
        X, 5, reshape=False, order=0
    )


@of_batch("img_rotate_linearized", "SciPy")
def img_rotate_linearized(rows, random):
    X, _ = batch(rows, random)
    arguments = {"img_in": X, "radians": np.radians(20), "fill_value": 0.0, **SIZES}
    return arguments, lambda: gathered(X, lambda image: ndimage.rotate(image, 20, reshape=False, order=0))


@of_image("img_shear", "SciPy")
def img_shear(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "shear_x": 0.3, "shear_y": 0.1, "fill_value": 0.0}, lambda: affine(X, UNSHEAR)


@of_batch("img_shear_linearized", "SciPy")
def img_shear_linearized(rows, random):
    X, _ = batch(rows, random)
    arguments = {"img_in": X, "shear_x": 0.3, "shear_y": 0.1, "fill_value": 0.0, **SIZES}
    return arguments, lambda: gathered(X, lambda image: affine(image, UNSHEAR))


@of_image("img_transform", "SciPy")
def img_transform(rows, random):
    X = pixels(rows, random)
    return {"img_in": X, "out_w": WIDTH, "out_h": rows, **TERMS, "fill_value": 0.0}, lambda: affine(X, INVERSE)


@of_batch("img_transform_linearized", "SciPy")
def img_transform_linearized(rows, random):
    X, _ = batch(rows, random)
    arguments = {"img_in": X, "out_w": SIDE, "out_h": SIDE, **TERMS, "fill_value": 0.0, **SIZES}
    return arguments, lambda: gathered(X, lambda image: affine(image, INVERSE))
