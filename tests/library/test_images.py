"""The img_* functions against NumPy and scipy.ndimage. Models wrote these tests."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage, sparse

import dmlrun
from dmlrun import library as lib
from tests.library.support import NAN, close, rng
from tests.support import dense

HEIGHT, WIDTH = 6, 9
IMAGES = rng().integers(0, 256, (3, HEIGHT, WIDTH)).astype(float)
IMAGE, BATCH = IMAGES[0], IMAGES.reshape(3, -1)
SHAPES = [(6, 9), (7, 4), (1, 5), (5, 1), (1, 1)]


def images_of(shape):
    """With a gap and an infinity, which must stay in their own pixels."""
    images = rng(1).normal(size=(3, *shape))
    images[0, 0, -1], images[1, -1, 0] = NAN, np.inf
    return images


def in_rows(images):
    return np.reshape(images, (len(images), -1))


def check_both(single, linearized, images, oracle, *arguments):
    expected = [oracle(image) for image in images]
    for image, result in zip(images, expected, strict=True):
        assert_array_equal(dense(single(image, *arguments)), result, strict=True)
    assert_array_equal(dense(linearized(in_rows(images), *arguments, *images.shape[:0:-1])), in_rows(expected))


def mapped(image, out_w, out_h, a, b, c, d, e, f, fill):
    """SciPy counts (row, column) from the centre of the first pixel, and takes the inverse map."""
    inverse = np.linalg.inv([[e, d, f], [b, a, c], [0, 0, 1]])
    offset = inverse[:2] @ [0.5, 0.5, 1] - 0.5
    return ndimage.affine_transform(image, inverse[:2, :2], offset, (out_h, out_w), None, 0, "grid-constant", fill)


@pytest.mark.parametrize("function", [lib.img_brightness, lib.img_brightness_linearized])
@pytest.mark.parametrize("value", [60, -60.5, 0])
def test_brightness_is_clipped_at_both_ends(function, value):
    close(function(IMAGE, value, 200), np.clip(IMAGE + value, 0, 200))


@pytest.mark.parametrize("function", [lib.img_invert, lib.img_invert_linearized])
def test_invert_gives_the_negative(function):
    close(function(IMAGE, 255), np.invert(IMAGE.astype(np.uint8)))


@pytest.mark.parametrize("function", [lib.img_posterize, lib.img_posterize_linearized])
def test_posterize_keeps_the_high_bits(function):
    for bits in range(9):
        close(function(IMAGE, bits), IMAGE.astype(int) & (0xFF00 >> bits))


@pytest.mark.parametrize("weight", [0, 0.25, 1])
def test_pairing_is_a_weighted_mean(weight):
    def blend(*pair):
        return np.average(np.broadcast_arrays(*pair), axis=0, weights=[1 - weight, weight])

    close(lib.img_sample_pairing(IMAGE, IMAGES[1], weight), blend(IMAGE, IMAGES[1]))
    for others in (BATCH[2:], BATCH[::-1]):
        close(lib.img_sample_pairing_linearized(BATCH, others, weight), blend(BATCH, others))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("axis", [0, 1])
def test_mirror_flips(shape, axis, either_tier):
    images = images_of(shape)
    assert_array_equal(lib.img_mirror(images[0], axis == 0), np.flip(images[0], axis))
    assert_array_equal(
        lib.img_mirror_linearized(in_rows(images), axis == 0, *shape), in_rows(np.flip(images, axis + 1))
    )


@pytest.mark.parametrize(("w", "h", "x", "y"), [(2, 2, 1, 1), (9, 6, 0, 0), (1, 1, 8, 5), (4, 3, 5, 0)])
def test_crop_begins_at_its_offsets(w, h, x, y):
    assert_array_equal(lib.img_crop(IMAGE * 1e-20, w, h, x, y), IMAGE[y : y + h, x : x + w] * 1e-20)


@pytest.mark.parametrize(
    ("w", "h", "x", "y", "left", "top"),
    [(5, 2, 1, 1, 2, 2), (9, 6, 1, 1, 0, 0), (4, 3, 0, 0, 2, 1), (3, 2, -2, 3, 0, 4)],
)
def test_crop_of_rows_is_placed_from_the_centre(w, h, x, y, left, top):
    got = lib.img_crop_linearized(BATCH * 1e-20, w, h, x, y, WIDTH, HEIGHT)
    assert_array_equal(got, in_rows(IMAGES[:, top : top + h, left : left + w]) * 1e-20)


@pytest.mark.parametrize(
    ("x", "y", "w", "h"), [(3, 2, 4, 2), (-1, 0, 4, 3), (8, 5, 5, 5), (20, 1, 2, 2), (-9, -9, 2, 2), (2, 2, 0, 3)]
)
@pytest.mark.parametrize("fill", [-1, NAN])
def test_cutout_fills_what_lies_in_the_image(x, y, w, h, fill):
    rows, cols = np.indices((HEIGHT, WIDTH)) + 1
    covered = (rows >= y) & (rows < y + h) & (cols >= x) & (cols < x + w)
    images = images_of((HEIGHT, WIDTH))
    check_both(
        lib.img_cutout, lib.img_cutout_linearized, images, lambda each: np.where(covered, fill, each), x, y, w, h, fill
    )


@pytest.mark.parametrize(("x", "y"), [(2, -1), (8, 0), (0, -5), (-8, 5), (40, 0), (0.5, -0.5), (1.4, -1.6)])
@pytest.mark.parametrize(("out_w", "out_h"), [(9, 6), (4, 3), (12, 7), (1, 1)])
def test_translate_shifts(x, y, out_w, out_h):
    def shifted(image):
        padded = np.pad(image, (0, 20), constant_values=7)
        return ndimage.shift(padded, np.floor([y + 0.5, x + 0.5]), order=0, cval=7)[:out_h, :out_w]

    check_both(lib.img_translate, lib.img_translate_linearized, images_of((6, 9)), shifted, x, y, out_w, out_h, 7)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_transform_samples_the_nearest_pixel(shape, either_tier):
    for seed in range(6):
        terms = rng(seed).normal(size=6) * 0.5 + [1, 0, 0, 0, 1, 0]
        arguments = *rng(seed).integers(1, 12, 2).tolist(), *terms, [-1, NAN][seed % 2]
        functions = lib.img_transform, lib.img_transform_linearized
        check_both(*functions, images_of(shape), lambda image, given=arguments: mapped(image, *given), *arguments)


def test_transform_enlarges_and_takes_a_corner():
    close(lib.img_transform(IMAGE, 18, 12, 2, 0, 0, 0, 2, 0, 0), np.kron(IMAGE, np.ones((2, 2))))
    close(lib.img_transform(IMAGE, 4, 3, 1, 0, 0, 0, 1, 0, 0), IMAGE[:3, :4])
    close(lib.img_transform(IMAGE, 2, 2, 1, 0, 1e300, 0, 1, 0, 5), [5] * 4)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("radians", [0, 0.3, -2.1, np.pi, 7])
def test_rotate_turns_about_the_centre(shape, radians):
    def turned(image):
        return ndimage.rotate(image, np.degrees(radians), reshape=False, order=0, mode="grid-constant", cval=-1)

    check_both(lib.img_rotate, lib.img_rotate_linearized, images_of(shape), turned, radians, -1)


@pytest.mark.parametrize("quarters", [1, 3, -1])
def test_a_quarter_turn_repeats_no_pixel(quarters, either_tier):
    """With one side odd, every point falls on an edge between pixels."""
    close(lib.img_rotate(IMAGE[:, :6], quarters * np.pi / 2, 0), np.rot90(IMAGE[:, :6], quarters))
    turned = lib.img_rotate(np.arange(40.0 * 61).reshape(40, 61), quarters * np.pi / 2, -1)
    assert len(np.unique(turned[turned >= 0])) == (turned >= 0).sum() == 40 * 40


@pytest.mark.parametrize(("x", "y"), [(2, 0), (0.37, 0.11), (-0.23, 0.71)])
def test_shear_moves_lines_by_their_distance(x, y):
    def sheared(image):
        return mapped(image, WIDTH, HEIGHT, 1, x, 0, y, 1, 0, 9)

    check_both(lib.img_shear, lib.img_shear_linearized, images_of((HEIGHT, WIDTH)), sheared, x, y, 9)


@pytest.mark.parametrize("shape", [(1, 700, 500), (900, 20, 21)], ids=["one large", "many small"])
def test_threads_share_the_pixels(shape, either_tier):
    images = rng().random(shape)
    got = lib.img_mirror_linearized(np.asfortranarray(in_rows(images)), False, *shape[1:])
    assert_array_equal(got, in_rows(images[:, :, ::-1]))


@pytest.mark.parametrize("fill", [0, 3])
@pytest.mark.parametrize(
    "call", ["img_rotate_linearized(X, 0.4, fill, 30, 20)", "img_cutout_linearized(X, 3, 4, 9, 9, fill, 30, 20)"]
)
def test_sparse_images_stay_sparse_unless_filled(call, fill):
    X = sparse.random_array((500, 600), density=0.02, format="csr", rng=rng())
    X.data[::50] = NAN
    got, expected = (dmlrun.run(f"R = {call}", {"X": each, "fill": fill}, ["R"])["R"] for each in (X, X.toarray()))
    assert_array_equal(dense(got), expected)
    assert fill or sparse.issparse(got)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("img_crop(X, 4, 2, 6, 0)", "columns 7 to 10 are not within an image of 6x9"),
        ("img_crop(X, 0, 2, 0, 0)", "at least 1"),
        ("img_crop_linearized(B, 9, 6, 0, 0, 9, 6)", "rows 0 to 5"),
        ("img_cutout(X, 1, 1, -2, 2, 0)", "must not be negative"),
        ("img_cutout_linearized(B, 1, 1, 2, 2, 0, 5, 5)", "needs 25 columns"),
        ("img_mirror_linearized(B, TRUE, 5, 5)", "needs 25 columns"),
        ("img_rotate_linearized(B, 1, 0, -9, -6)", "must have from 1 to"),
        ("img_rotate(X, NaN, 0)", "finite"),
        ("img_shear(X, 2, 0.5, 0)", "determinant is 0"),
        ("img_transform(X, 0, 3, 1, 0, 0, 0, 1, 0, 0)", "must have from 1 to"),
        ("img_translate(X, NaN, 0, 9, 6, 0)", "finite"),
        ("img_translate(X, 1, 0, 0, 6, 0)", "at least 1"),
        ("img_sample_pairing(X, X, 1.5)", "from 0 to 1"),
        ("img_sample_pairing_linearized(B, X, 0.5)", "54 and 9 pixels"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(dmlrun.DMLError, match=cause):
        dmlrun.run(f"R = {call}", {"X": IMAGE, "B": BATCH}, ["R"])
