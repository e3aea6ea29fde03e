import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.support import apply, printed, value_of

# The arguments of print, and what SystemDS 3.4.0 printed.
FORMATS = [
    (
        '"%g|%g|%g|%.0g|%10.3g|%G|%,g", 0.0, 0.00009999999, 123456.7, 25.0, 999.5, 1e-10, 12345.678',
        "0.00000|0.000100000|123457|3e+01|  1.00e+03|1.00000E-10|12,345.7",
    ),
    (
        '"%a|%.2a|%A|%020a|%a|%.1a", 1.5, 3.14159, -0.1, 1.0, 0.0, 1.999',
        "0x1.8p0|0x1.92p1|-0X1.999999999999AP-4|0x00000000000001.0p0|0x0.0p0|0x1.0p1",
    ),
    (
        '"%h|%h|%h|%h", "abc", 7, 2.5, TRUE',
        "17862|7|40040000|4cf",
    ),
    (
        '"%(,.2f|%(08d|%+010.2f|% d|%,012d|%#x|%#o|%X|%x|%#010x",'
        " -12345.678, -42, 3.14159, 5, 1234567, 255, 8, 255, -1, 255",
        "(12,345.68)|(000042)|+000003.14| 5|0001,234,567|0xff|010|FF|ffffffffffffffff|0x000000ff",
    ),
    (
        '"%010f|%+f|%(f|%E|%+f|%.0f|%#.0f|%.0e|%#.0e|%.2f|%e",'
        " NaN, 1/0, -1/0, 1/0, NaN, 2.5, 2.5, 25.0, 25.0, -0.001, 0.0",
        "       NaN|+Infinity|(Infinity)|INFINITY|NaN|3|3.|3e+01|3.e+01|-0.00|0.000000e+00",
    ),
    (
        '"%2$s %1$s %<s %s|%.2s|%S|%b|%B|%5%|%-5%|%.1b|%n|%s", "a", "bcd", "ef", 0, FALSE, TRUE, 1e7',
        "bcd a a a|bc|EF|true|FALSE|    %|%    |t|\n|1.0E7",
    ),
]


@pytest.mark.parametrize(("arguments", "text"), FORMATS)
def test_formats(arguments, text):
    assert printed(f"print({arguments})") == text


def test_a_format_in_a_variable():
    assert printed("print(layout, 1.005, 3)", {"layout": "%.2f of %d%%"}) == "1.01 of 3%"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'%d', 2.5", "%d in the format needs an integer, found the scalar 2.5"),
        ("'%f', 'a'", "needs a double"),
        ("'%s %s', 1", "no value for %s"),
        ("'%0$s', 1", "no value"),
        ("'%s 100%', 1", "unknown conversion '%'"),
        ("'%05s', 1", "flag '0'"),
        ("'%-d', 1", "needs a width"),
        ("'%-05d', 1", "exclude each other"),
        ("'%.2d', 1", "precision"),
        ("1, 2", "needs a format first"),
        ("'%s', seq(1, 2)", "2x1 matrix"),
    ],
)
def test_bad_formats(arguments, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        printed(f"print({arguments})")


@pytest.mark.parametrize(
    ("decimal", "text"),  # recorded from SystemDS 3.4.0
    [
        (3, "0.000 0.002 0.003 -0.000 2.500 123456789012.346"),
        (0, "0 0 0 -0 2 123456789012"),
        (-1, "0 0.002 0.003 -0 2.5 123456789012.346"),
    ],
)
def test_rounding_of_cells(decimal, text):
    x = np.array([[0.0005, 0.0015, 0.0025, -0.0001, 2.5, 123456789012.3456]])
    assert value_of(f"toString(X, decimal={decimal})", X=x) == text + "\n"


def test_zeros_follow_the_shortest_digits():
    assert apply("toString", target=np.array([[0.1]]), decimal=20) == "0.10000000000000000000\n"


def test_the_older_dialect_keeps_up_to_three_decimals():
    assert apply("toString", "2.0", target=np.array([[1.0, 0.25, 0.12345]]), decimal=1) == "1.0 0.25 0.123\n"


@pytest.mark.parametrize("stored", [np.asfortranarray, scipy.sparse.csr_array])
def test_options(stored):
    x = stored(np.array([[0, np.nan, 5], [-np.inf, -0.0, 0], [7, 0, 0]]))
    assert value_of("toString(X, rows=2, cols=2, sep='', linesep=';')", X=x) == "0.000NaN;-Infinity0.000;"
    assert value_of("toString(X, rows=2, cols=-1, sparse=TRUE, decimal=0)", X=x) == "1 2 NaN\n1 3 5\n2 1 -Infinity\n"


def test_stored_zeros_are_not_listed():
    x = scipy.sparse.csr_array(([0.0, 2.0], [0, 1], [0, 2]), shape=(1, 2))
    assert value_of("toString(X, sparse=TRUE)", X=x) == "1 2 2.000\n"


def test_print_takes_any_value():
    assert printed("print(seq(1, 2)); print(); print(toString('X'))") == "1.000\n2.000\n\n\nX"
    assert printed("print(list(TRUE, 2.5, seq(1, 1)))") == "List containing:\n[TRUE, 2.5, \nMatrix:\n1.000\n]"
