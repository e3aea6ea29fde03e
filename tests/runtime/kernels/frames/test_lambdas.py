import random
import re

import pandas as pd
import pytest

import dmlrun
from dmlrun.execution.exchange import from_python
from dmlrun_runtime.kernels.frames.lambdas import mapping
from dmlrun_runtime.state.session import Session
from tests.runtime.kernels.frames.support import cells
from tests.support import value_of

WORDS = pd.DataFrame([["banana", "A b.c", "é7"]])

# What SystemDS 3.4.0 gives for WORDS.
RECORDED = {
    "x -> x.length() / 2 + 0.5": "3.5|2.5|1.5",
    "x -> x.charAt(0) + 1": "99|66|234",
    "x -> (char)(x.charAt(0) + 1)": "c|B|ê",
    'x -> "" + x.charAt(0) + 1': "b1|A1|é1",
    "x -> x.length() > 3 ? 1 : 2.5": "1.0|1.0|2.5",
    "x -> x.hashCode()": "-1396355227|61077880|7278",
    "x -> x.hashCode() * 100000": "-1840939744|344505088|727800000",
    "x -> x.hashCode() * 100000L": "-139635522700000|6107788000000|727800000",
    "x -> -x.length() % 3": "0|-2|-2",
    "x -> -x.length() / 2": "-3|-2|-1",
    "x -> -x.length() >>> 28": "15|15|15",
    "x -> x.length() << 30": "-2147483648|1073741824|-2147483648",
    "x -> 1.1f * x.length()": "6.6000004|5.5|2.2",
    "x -> Math.round(x.length() / -2.0)": "-3|-2|-1",
    "x -> Math.pow(10, x.length())": "1000000.0|100000.0|100.0",
    'x -> Math.sqrt(-1) + "" + 1 / 0.0': "NaNInfinity|NaNInfinity|NaNInfinity",
    "x -> (int) 1e20 + x.length()": "-2147483643|-2147483644|-2147483647",
    'x -> x.split("").length': "6|5|2",
    'x -> x.split("a", -1).length': "4|1|1",
    'x -> x.split("[a-z]").length': "0|2|1",
    'x -> x.split(" +", 2)[0]': "banana|A|é7",
    'x -> x.replaceAll("(\\\\w)(\\\\w)", "$2$1")': "abanan|A b.c|é7",
    'x -> x.replaceAll("\\\\p{Punct}", "\\\\$")': "banana|A b$c|é7",
    'x -> x.replaceAll("\\\\P{L}", "_")': "banana|A_b_c|é_",
    'x -> x.replaceAll("a*", "-")': "-b--n--n--|-A- -b-.-c-|-é-7-",
    'x -> x.replaceFirst("\\\\Q.\\\\E", "!")': "banana|A b!c|é7",
    'x -> x.replaceAll("(?i)[^A]", "")': "aaa|A|",
    'x -> x.compareTo("banana split")': "-6|-33|135",
    'x -> x.lastIndexOf("a", 3)': "3|-1|-1",
    "x -> x.indexOf(97, 2)": "3|-1|-1",
    "x -> new StringBuilder(x).reverse().toString()": "ananab|c.b A|7é",
    'x -> String.format("%5s|%.2f|%d", new Object[]{x, Double.valueOf(0.125), Integer.valueOf(3)})': (
        "banana|0.13|3|A b.c|0.13|3|   é7|0.13|3"
    ),
    "x -> Character.isUpperCase(x.charAt(0))": "false|true|false",
    "x -> Character.toUpperCase(x.charAt(1))": "A| |7",
    "x -> Character.getNumericValue(x.charAt(0))": "11|10|-1",
    "x -> Integer.toHexString(-x.length())": "fffffffa|fffffffb|fffffffe",
    'x -> Arrays.toString(x.split("a"))': "[b, n, n]|[A b.c]|[é7]",
    "x -> x.trim().isEmpty() || x == null": "false|false|false",
    "x -> Math.max(x.length(), 4.0)": "6.0|5.0|4.0",
    "x -> Math.floorMod(-7, x.length())": "5|3|1",
    "x -> 010 + 0x1F + x.length()": "45|44|41",
    'x -> UtilFunctions.getWordErrorRate(x, "A b")': "1.0|0.5|1.0",
    'x -> Double.valueOf("1e7")': "1.0E7|1.0E7|1.0E7",
    'x -> Double.parseDouble("2.75") % -2': "0.75|0.75|0.75",
    'x -> UtilFunctions.toMillis("2020-02-03 04:05:06")': "1580702706000|1580702706000|1580702706000",
    'x -> UtilFunctions.dateFormat("03-02-2020", "d MMM yyyy")': "3 Feb 2020|3 Feb 2020|3 Feb 2020",
}


def mapped(frame, code, margin=0):
    return cells(value_of("map(F, code, margin)", F=pd.DataFrame(frame), code=code, margin=margin))


@pytest.mark.parametrize(("code", "recorded"), RECORDED.items())
def test_agrees_with_systemds(code, recorded):
    assert "|".join(mapped(WORDS, code)[0]) == recorded


@pytest.mark.parametrize(
    ("word", "code", "in_java"),
    [
        ("\u2003\xa0a\xa0 ", "x.strip()", "\xa0a\xa0"),
        ("\xa0", "x.isBlank() || x.stripLeading().isEmpty() || x.stripTrailing().isEmpty()", "false"),
        ("café é 1", r'x.replaceAll("\\b", "|")', "|café| |é| |1|"),
        ("a-.b,", r'x.replaceAll("[\\w-.]", "")', ","),
        ("a-x b", r'x.replaceAll("[\\p{Blank}-x]", "")', "ab"),
        ("abcdefghij", 'x.replaceAll("(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)", "$10 $11")', "j a1"),
        ("", 'Math.min(-0.0, 0.0) + " " + Math.max(0.0, -0.0) + " " + Double.compare(0.0, -0.0)', "-0.0 0.0 1"),
        ("", 'Math.min(1, Double.NaN) + " " + Math.max(1, Double.NaN)', "NaN NaN"),
        ("", 'Double.compare(Double.NaN, 1 / 0.0) + " " + Integer.signum(0) + " " + Integer.signum(-4)', "1 0 -1"),
    ],
)
def test_fine_points_of_java(word, code, in_java):
    assert mapped([[word]], f"x -> {code}") == [[in_java]]


def test_stems_agree_with_systemds():
    words = ["possibly", "accuracy", "agreed", "as"]
    assert mapped([words], "x -> PorterStemmer.stem(x)") == [["possibl", "accuraci", "agre", "as"]]


def test_positions_count_utf16_units():
    assert mapped([["a😀b"]], "x -> x.length() + x.substring(1, 3) + x.charAt(3)") == [["4😀b"]]


def test_only_the_chosen_branch_runs():
    assert mapped([["", "ab"]], "x -> x.length() > 1 && x.charAt(1) == 'b' ? x.substring(1) : x") == [["", "b"]]


def test_pairs_with_repeats_and_gaps():
    words = ["a", "b", None, "a", "c", "b"]
    want = [[x + y if i < j and x and y else "0.0" for j, y in enumerate(words)] for i, x in enumerate(words)]
    assert mapped({"w": words}, "(x, y) -> x + y") == want


def test_dates_of_a_column():
    dates = {"d": ["2020-02-03", "03/04/2021", None, "2019-12-31"]}
    got = mapped(dates, "x -> UtilFunctions.getDominantDateFormat(x)", 2)
    assert got == [["2020-02-03"], ["2021-03-04"], ["null"], ["2019-12-31"]]


def test_smoothing_agrees_with_systemds():
    series = [str(at**1.5 + at % 3 * 4) if at != 9 else "NaN" for at in range(1, 13)]
    got = mapped({"s": series}, "UtilFunctions.exponentialMovingAverageImputation(1;triple;4;0.5;0.25;0.125)")
    assert [row[0] for row in got[-4:]] == pytest.approx([39.415452, 35.202189, 40.353130, 52.130083], abs=1e-6)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x -> Runtime.getRuntime()", "cannot use Runtime"),
        ("x -> __import__(x)", "cannot use __import__"),
        ("x -> x.getClass()", "cannot call String.getClass"),
        ("x -> x.toUppercase()", "did you mean toUpperCase?"),
        ("x -> x.substring(x)", "cannot call String.substring(String)"),
        ("x -> new File(x)", "cannot use new File"),
        ('x -> x == "a"', "equals() compares strings"),
        ("x -> { return x; }", "found '{' at character 6"),
        ("x -> x.charAt(9)", "fails on 'banana': the index 9 is outside a length of 6"),
        ("x -> Integer.parseInt(x)", "'banana' is not a valid int"),
        ("x -> 1 / 0", "division by zero"),
        ("x -> x.concat(null)", "uses null as a value"),
        ('x -> x.matches("(")', "cannot read the regular expression"),
        ('x -> x.matches("[a-z&&[^b]]")', "nested character classes"),
        ("x -> x.repeat(2000000000).repeat(2000000000)", "GiB of memory"),
        pytest.param("x -> " + "(" * 5000 + "x" + ")" * 5000, "nested too deeply", id="brackets"),
        pytest.param("x -> " + "!" * 5000 + "true", "nested too deeply", id="negations"),
        pytest.param("x -> x" + ".trim()" * 5000, "chains too many", id="calls"),
        pytest.param("x -> x" + " + x" * 5000, "chains too many", id="sums"),
        ("x.length()", "map needs a lambda"),
    ],
)
def test_refusals_name_the_fault(code, message):
    with pytest.raises(dmlrun.DMLError, match=re.escape(message)):
        mapped(WORDS, code)


def test_mutated_lambdas_raise_only_dml_errors():
    rng = random.Random(1)
    samples = [re.findall(r'"[^"]*"|[\w.]*\d\b|\w+|->|\S', code) for code in RECORDED]
    extras = ["null", "-1", "0", "2147483647", "1e999", "9" * 5000, "0x", "09", "1.5L", "'a'", '"\\"', '"("', '"$9"']
    pool = [token for sample in samples for token in sample] + extras * 8
    frame = from_python("F", pd.DataFrame([["banana", "", "😀", None]]))
    outcomes = set()
    with Session().active():
        for _ in range(5000):
            tokens = list(rng.choice(samples))
            for _ in range(rng.randint(1, 2)):
                at = rng.randrange(2, len(tokens) + 1)
                tokens[at : at + rng.randint(0, 1)] = rng.choices(pool, k=rng.randint(0, 1))
            try:
                outcomes.add(type(mapping.apply(frame, " ".join(tokens), rng.choice([0, 0, 0, 1, 2]))))
            except dmlrun.DMLError as error:
                outcomes.add(type(error))
    assert len(outcomes) >= 5
