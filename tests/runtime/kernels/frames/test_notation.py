import numpy as np

from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.kernels.frames import notation


def test_doubles_have_the_shortest_digits_in_javas_notation(either_tier):
    rng = np.random.default_rng(0)
    powers = np.concatenate([2.0 ** np.arange(-1074, 1024), [float(f"1e{power}") for power in range(-323, 309)]])
    values = np.concatenate(
        [
            np.frombuffer(rng.bytes(8 * 20_000)),
            np.arange(200).view(np.float64),
            rng.integers(-(10**9), 10**9, 10_000) / 10.0 ** rng.integers(0, 14, 10_000),
            *(powers, np.nextafter(powers, 0), -np.nextafter(powers, np.inf)),
            [0.0, -0.0, np.inf, -np.inf, np.nan, 9999999.0, 1.7976931348623157e308, 1e23],
        ]
    )
    text = notation.text_of(values, np.zeros(len(values), np.uint8), [notation.Style(notation.DOUBLE, " ")])
    assert bytes(text).decode().split() == [double_text(value) for value in values.tolist()]


def test_styles(either_tier):
    forms = notation.DOUBLE, notation.SHORT_ZERO, notation.NO_ZERO, notation.INTEGER
    styles = [notation.Style(form, "·") for form in forms]
    text = notation.text_of(np.repeat([0.0, 2e9], 4), np.tile(np.arange(4, dtype=np.uint8), 2), styles)
    assert bytes(text).decode() == "0.0·0··0·2.0E9·2.0E9·2.0E9·2000000000·"
