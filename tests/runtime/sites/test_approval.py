"""Sites that run only the scripts which their owners allow."""

import re
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from systemds.operator.algorithm import lmCG

import dmlrun
from dmlrun import cli
from dmlrun.cli.site import exchange
from dmlrun.cli.site.approval.preview import described
from dmlrun.compat import SystemDSContext
from dmlrun_runtime.core.errors import PrivacyError
from dmlrun_runtime.sites import announcing
from dmlrun_runtime.sites.link import Link, fetch
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import reorganise
from tests.runtime.sites import test_algorithms, test_operations
from tests.runtime.sites.support import ChangingSite, Site, call, connected, opening
from tests.support import assert_same

RANDOM = np.random.default_rng(5)
DATA = test_algorithms.data(100)
TABLE = np.hstack([DATA["X"], DATA["y"], DATA["k"], 1000.0 + np.arange(100)[:, None]])
CLUSTERS = RANDOM.normal(size=(100, 3)) + 12 * RANDOM.normal(size=(4, 3))[np.arange(100) % 4]
OPENING = """D = federated(addresses=list($north + "/table.npy", $south + "/table.npy"),
    ranges=list(list(0, 0), list(60, 9), list(60, 0), list(100, 9)))
X = D[, 1:6]; y = D[, 7]; k = D[, 8]
"""
SCRIPTS = {name: OPENING + text for name, text in test_algorithms.CALLS.items()}
SCRIPTS["kmeans"] = """P = federated(addresses=list($north + "/points.npy", $south + "/points.npy"),
    ranges=list(list(0, 0), list(60, 3), list(60, 0), list(100, 3)))
[C, labels] = kmeans(P, k=4, runs=3, seed=1); R = order(target=C)
"""


@pytest.fixture(scope="module")
def owners(tmp_path_factory):
    """Two processes that allow all of `SCRIPTS`, and the coordinator's arguments. A site ignores hosts and ports."""
    folders = [tmp_path_factory.mktemp("owner") for _ in range(3)]
    for name, text in SCRIPTS.items():
        (folders[2] / f"{name}.dml").write_text(text)
    flags = ["--allow", *(folders[2] / f"{name}.dml" for name in SCRIPTS), "-nvargs", "north=north:1", "south=south:1"]
    with Site(folders[0], *flags) as north, Site(folders[1], *flags) as south:
        for site, rows in ((north, slice(60)), (south, slice(60, 100))):
            np.save(site.root / "table.npy", TABLE[rows])
            np.save(site.root / "other.npy", TABLE[rows])
            np.save(site.root / "points.npy", CLUSTERS[rows])
        yield north, {"north": north.address, "south": south.address}


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_allowed_script_gives_the_local_answer(owners, name):
    got = dmlrun.run(SCRIPTS[name], outputs=["R"], args=owners[1])
    local = SCRIPTS[name].split("\n", 2)[2]
    assert_same(got, dmlrun.run(local, {"D": TABLE, "P": CLUSTERS}, ["R"]))


THEFTS = [
    "R = sum(D[, 3] * (D[, 9] == 1002))",
    "R = colSums(X[1:31, ]) - colSums(X[1:30, ])",
    "q = quantile(y, seq(1, 100) / 100); K = outer(y, t(q), '=='); R = colSums(K * X[, 1] + 1)",
]


@pytest.mark.parametrize("theft", THEFTS)
@pytest.mark.parametrize("line", [4, 5])
def test_a_line_added_to_an_allowed_script_is_refused(owners, capsys, theft, line):
    lines = (SCRIPTS["lmCG"] + "; print(sum(R))").splitlines()
    lines.insert(line - 1, f"{theft}; print('stolen' + toString(R))")
    with pytest.raises(PrivacyError, match=rf"^<script>:{line}:\d+: error: at the site .*no allowed script"):
        dmlrun.run("\n".join(lines), args=owners[1])
    assert "stolen" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "theft",
    [
        *THEFTS,
        "R = colSums(D)",
        "R = t(X) %*% (X %*% diag(matrix(1, 6, 1)) * 3)",
        "R = X",
    ],
)
def test_any_other_script_is_refused_with_its_line_and_logged(owners, theft):
    site, arguments = owners
    start = len(site.log)
    with pytest.raises(PrivacyError, match=r"^<script>:4:\d+: error: at the site .*no allowed script"):
        dmlrun.run(f"{OPENING}{theft}; print(toString(R))", args=arguments)
    site.wait_for("was refused: no allowed script", start)
    assert "took" not in site.log[start:]


@pytest.mark.parametrize(
    ("old", "new"), [("table.npy", "other.npy"), ("D[, 7]", "D[, 9]"), ("D[, 1:6]", "D[, 2:7]"), ("$south", "$north")]
)
def test_other_files_and_constants_are_refused(owners, old, new):
    with pytest.raises(PrivacyError, match="no allowed script has this"):
        dmlrun.run(SCRIPTS["lmCG"].replace(old, new), outputs=["R"], args=owners[1])


@pytest.mark.parametrize(("old", "new"), [("°60·", "°31·"), ("uack+", "uacmax"), ("XtXv", "XtXvy")])
def test_a_changed_client_cannot_alter_a_step(owners, monkeypatch, old, new):
    queue = Link.queue
    monkeypatch.setattr(Link, "queue", lambda link, x: queue(link, x.replace(old, new) if isinstance(x, str) else x))
    with pytest.raises(PrivacyError, match=r"this is not what the step at .*\.dml:\d+:\d+.* does"):
        dmlrun.run(SCRIPTS["lmCG"], outputs=["R"], args=owners[1])


def test_a_changed_client_cannot_ask_for_more_or_leave_out_the_call(owners, monkeypatch):
    with connected(owners[0]) as link, pytest.raises(PrivacyError, match="no part of an allowed script"):
        fetch([link.read("table.npy", "matrix", (60, 9))])
    ask = Link.ask
    monkeypatch.setattr(Link, "ask", lambda link, names: ask(link, [*names, "v1"]))
    with pytest.raises(PrivacyError, match="no allowed script takes this value"):
        dmlrun.run(SCRIPTS["lmCG"], outputs=["R"], args=owners[1])


def test_a_changed_client_cannot_reuse_a_name(owners, monkeypatch):
    announce = Link.announce

    def starting_again(link, step, place):
        link.parts_made = 0
        announce(link, step, place)

    monkeypatch.setattr(Link, "announce", starting_again)
    with pytest.raises(PrivacyError, match="under the name of an earlier one"):
        dmlrun.run(SCRIPTS["lmCG"], outputs=["R"], args=owners[1])


def test_a_step_of_conjugate_gradient_is_still_one_request(owners, capsys):
    def requests(steps):
        script = SCRIPTS["lmCG"].replace("tol=1e-12, maxi=30", f"tol=0, maxi={steps}") + "; print(sum(R))"
        assert cli.main(["-stats", "-s", script, "-nvargs", *(f"{key}={x}" for key, x in owners[1].items())]) == 0
        return int(re.search(rf"^ *(\d+) [\d, ]+{owners[0].address}$", capsys.readouterr().err, re.MULTILINE)[1])

    assert requests(5) - requests(2) == 3


def test_the_log_has_what_left(owners):
    site, start = owners[0], len(owners[0].log)
    dmlrun.run(SCRIPTS["lmDS"], outputs=["R"], args=owners[1])
    site.wait_for(r"took 6x6 for scripts/\S+\.dml:\d+:\d+, called at \S+lmDS\.dml:4:5", start)


def test_an_owner_can_limit_the_runs(tmp_path):
    script = 'X = federated(list($1 + "/x.npy"), list(list(0, 0), list(100, 9))); R = sum(X) + max(X)'
    (tmp_path / "a.dml").write_text(script)
    with Site(tmp_path, "--allow", tmp_path / "a.dml", "--max-runs", "2", "-args", "north:1") as site:
        np.save(site.root / "x.npy", TABLE)
        with pytest.raises(PrivacyError, match="another file"):  # which uses up none
            dmlrun.run(script.replace("x.npy", "y.npy"), outputs=["R"], args=[site.address])
        for _ in range(2):
            assert_same(dmlrun.run(script, outputs=["R"], args=[site.address])["R"], float(TABLE.sum() + TABLE.max()))
        for _ in range(2):
            with pytest.raises(PrivacyError, match="all the runs"):
                dmlrun.run(script, outputs=["R"], args=[site.address])


def test_a_site_must_be_told_what_it_may_run(tmp_path, capsys):
    for flags in ([], ["--allow", "x.dml", "--allow-queries"], ["--allow-queries", "--max-runs", "1"]):
        with pytest.raises(SystemExit, match="2"):
            cli.main(["-w", "0", "--root", str(tmp_path), *flags])
    assert re.search("(?s)--allow FILE.*--allow-queries .*trusts.*--share-rows", capsys.readouterr().err)


def preview(tmp_path, capsys, script):
    (path := tmp_path / "a.dml").write_text(script)
    status = cli.main([str(path), "--preview", "-nvargs", "north=north:1", "south=south:1"])
    printed = capsys.readouterr()
    return (printed.err if status else printed.out).replace(str(path), "a.dml")


def test_the_preview_has_what_leaves_and_what_is_supplied(tmp_path, capsys):
    script = """w = matrix(0, 6, 1); steps = 0
    while (steps < 7 & sum(w) < 1) { w = w - t(X) %*% (X %*% w - y); steps = steps + 1 }
    if (ncol(X) > 6) print(max(y))
    while (sum(y * as.scalar(w[1, 1])) > 0) w = w / 2
    print(toString(X[first:9, ]))"""
    taken, supplied, inputs = preview(tmp_path, capsys, OPENING + script).split("\n\n")[2:]
    assert re.findall(r"a\.dml:(\d+):\d+: `.*`: (.*)", taken) == [
        ("5", "6x1; at most 7 times"),
        ("7", "a scalar, or 1x2 with its counts and rounding errors; any number of times"),
        ("8", "?x6, the rows themselves: refused without --share-rows; at most once"),
    ]
    assert re.findall(r"a\.dml:(\d+):\d+: `.*`: (.*);", supplied) == [
        ("5", "v, 6x1"),
        ("7", "right, a value"),
        ("8", "first_row, a value, which can pick out single rows"),
    ]
    assert inputs.split()[-1] == "first"


def test_the_preview_warns_of_a_value_for_each_row(tmp_path, capsys):
    text = preview(tmp_path, capsys, OPENING + "print(sum(X * rand(rows=100, cols=1) * rand(rows=1, cols=6)))")
    assert re.findall(r"(\w+), which can pick out single rows", text) == ["100x1"]
    assert ", 1x6;" in text


def test_a_script_must_fix_its_files(tmp_path, capsys):
    script = 'X = federated(list("north:1/" + as.scalar(rand(rows=1, cols=1))), list(list(0, 0), list(9, 9)))'
    assert re.match(r"a\.dml:1:5: error: .* its addresses follow from its constants", preview(tmp_path, capsys, script))


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    """Pairs of sites that keep their rows, and that share them."""
    roots = [tmp_path_factory.mktemp("changing") for _ in range(4)]
    with ExitStack() as stack:
        sites = [stack.enter_context(ChangingSite(root, shares_rows=at > 1)) for at, root in enumerate(roots)]
        yield (*sites[:2],), (*sites[2:],)


def run(sites, allowed, asked=None, inputs=None, outputs=("R",), optimise=True):
    for site in sites:
        site.allow(allowed, optimise)
    return dmlrun.run(asked or allowed, inputs, outputs, optimise=optimise)


U = {"u": DATA["y"] * 2}


@pytest.mark.parametrize(
    ("allowed", "asked", "problem"),
    [
        ("R = t(X) %*% y", "R = t(X) %*% (u + 1)", "another value for `right`"),  # a site's operand is called local
        ("R = sum(abs(X))", "R = sum(X)", "another value for `x`"),  # a step is left out
        ("R = sum(X * (y > 0))", "R = sum(X * (y > 3))", "another value for `right`"),
        ("R = sum(X * (y < 17e11))", "R = sum(X * (y < 17e11 + 1))", "another value for `right`"),
        ("R = sum(X * (seq(1, 100) > 50))", "R = sum(X * (seq(1, 100) > 51))", "not what the step"),
        ("R = sum(X %*% u[1:6, 1])", "R = sum(X %*% cbind(u, u)[1:6, ])", "another value for `right`"),
        ("for (j in 1:3) R = sum(X[, j] + u)", "R = sum(X[, 4] + u)", "another value for `first_col`"),
        ("R = 0; for (i in 1:3) R += sum(y * u[i, ])", "R = 0; for (i in 1:4) R += sum(y * u[i, ])", "at most 3 times"),
        ("R = 0; if (ncol(X) > 6) R = sum(X)", "R = sum(X)", "no allowed script has this step"),
        (
            "Z = removeEmpty(target=X, margin='rows', select=y > 0); R = sum(Z[, 1])",
            "Z = removeEmpty(target=X, margin='rows', select=y > 0); R = sum(Z[1:9, 1])",
            "another value for `last_row`",
        ),
    ],
)
def test_steps_connect_as_in_the_plan(changing, allowed, asked, problem):
    start = opening(changing[0], X=DATA["X"], y=DATA["y"])
    assert_same(run(changing[0], start + allowed, inputs=U), dmlrun.run(allowed, DATA | U, ["R"]))
    with pytest.raises(PrivacyError, match=problem):
        run(changing[0], start + allowed, start + asked, U)


def test_a_mask_cannot_hide_in_the_rounding_of_a_constant(changing):
    script = opening(changing[0], X=DATA["X"]) + "R = colSums(X * ((seq(1, 100) > 50){}))"
    honest, masked = script.format(""), script.format(" + 1e-12 * (seq(1, 100) == 3)")
    assert np.array_equal(run(changing[0], honest, masked)["R"], run(changing[0], honest)["R"])


def test_the_log_of_a_command_is_in_its_preview(changing, monkeypatch):
    """With `G` as an output the product is another line's."""
    logged = []
    monkeypatch.setattr(exchange, "log", logged.append)
    script = "G = t(X) %*% X\nprint(sum(G %*% seq(1, 6)) + sum(colMeans(X)) + sd(X[, 1]))"
    script = opening(changing[0], X=DATA["X"]) + script
    run(changing[0], script, outputs=())
    text = described(changing[0][0].allow(script))
    taken = {re.search(r"took (\S+) for \S+(dml:\S+)", each).groups() for each in logged}
    assert len(taken) == 3
    for size, line in taken:
        assert re.search(rf"{line}: `.*`: (.*, or )?{size}\b", text)


def test_the_log_names_each_script_that_a_step_fits(owners):
    site, start = owners[0], len(owners[0].log)
    dmlrun.run(SCRIPTS["pca"], outputs=["R"], args=owners[1])
    site.wait_for(r"took 6x6 .*/pca\.dml:4", start)
    assert all("/pca.dml:4" in line for line in site.log[start:].splitlines() if " took " in line)


MASKS = """
colSums(X * (seq(1, 40) == 3)); colMaxs(X * (y == max(y))); t(u) %*% (X * (seq(1, 40) == 3)); t(X) %*% (y == max(y))
colSums(X[1:3, ] * (seq(1, 3) == 2)); t(cbind(X, seq(1, 40) == 3)[, 7]) %*% X; colSums(X * L * (seq(1, 40) == 3))
t(table(seq(1, 40), round(X[, 1] * 100) + 999)) %*% y; colSums(diag(u * 0 + 1) * y); t(X) %*% isNaN(y); t(X) %*% !y
colMaxs(ifelse(y == max(y), X, -1 / 0)); t(X * (y == max(y))) %*% (X * (y == max(y)))
"""


def test_no_mask_or_group_picks_out_a_row(changing):
    start = opening(changing[0], X=test_operations.X, y=test_operations.DATA["y"])
    for site in changing[0]:
        site.allow(start + "R = lmCG(X, y); S = list(max(y), sum(u), sum(L))")
    for expression in test_operations.cases(MASKS):
        with pytest.raises(PrivacyError, match="no allowed script"):
            dmlrun.run(f"{start}R = {expression}", test_operations.LOCAL, ["R"])


def test_a_changed_client_cannot_say_that_an_operand_is_at_another_site(changing, monkeypatch):
    describing = announcing._described

    def elsewhere(x, link):
        return ["elsewhere", *x.layout()] if getattr(x, "shape", None) == (100, 1) else describing(x, link)

    monkeypatch.setattr(announcing, "_described", elsewhere)
    with pytest.raises(PrivacyError, match="another value for `right`"):
        run(changing[0], opening(changing[0], X=DATA["X"], y=DATA["y"]) + "R = t(X) %*% y")


def test_a_changed_client_cannot_slice_by_lying_about_a_count(changing, monkeypatch):
    monkeypatch.setattr(reorganise, "agreed", lambda compute: agreed(lambda: [count - 1 for count in compute()]))
    script = "R = colSums(removeEmpty(target=X, margin='rows', select=y > 0)[, 1:2])"
    with pytest.raises(PrivacyError, match="not what the step"):
        run(changing[0], opening(changing[0], X=DATA["X"], y=DATA["y"]) + script)


def test_two_allowed_scripts_do_not_mix(owners):
    with pytest.raises(PrivacyError, match="no allowed script"):
        dmlrun.run(SCRIPTS["lmDS"] + "; S = multiLogReg(X, k, verbose=FALSE)", outputs=["R", "S"], args=owners[1])


def test_two_allowed_scripts_do_not_add_up_their_bounds(changing):
    script = opening(changing[0], y=DATA["y"]) + "R = 0; for (i in 1:{}) R += sum(y * u[i, ])"
    for site in changing[0]:
        site._scripts[:] = [site.allow(script.format(2)), site.allow(script.format(3))]
    with pytest.raises(PrivacyError, match="at most 3 times"):
        dmlrun.run(script.format(4), U, ["R"])


def test_a_copy_may_have_other_names_and_a_constant_for_an_input(changing):
    start = opening(changing[0], X=DATA["X"])
    got = run(changing[0], start + "R = colSums(X * by)", start + "S = colSums(X * 3)", outputs=["S"])
    assert_same(got["S"], 3 * DATA["X"].sum(0, keepdims=True))


def test_the_drop_in_runs_what_a_script_allows(changing):
    sites, ranges = changing[0], [([0, 0], [60, 7]), ([60, 0], [100, 7])]
    addresses = [sites[0].hold(TABLE[:60, :7]), sites[1].hold(TABLE[60:, :7])]
    start = call([(addresses[0], (0, 60), (0, 7)), (addresses[1], (60, 100), (0, 7))])
    script = "R = lmCG(X=D[, 1:6], y=D[, 7], verbose=FALSE)"
    for site in sites:
        site.allow(f"D = {start}; {script}")
    with SystemDSContext() as context:
        table = context.federated(addresses, ranges)
        got = lmCG(table[:, 0:6], table[:, 6:7], verbose=False).compute()
    assert_same(got, dmlrun.run(script, {"D": TABLE}, ["R"])["R"])


def test_shared_rows_leave_only_where_the_script_takes_them(changing):
    start = opening(changing[1], X=DATA["X"]) + "R = cumsum(X[, 1]); "
    assert_same(run(changing[1], start)["R"], DATA["X"][:, :1].cumsum(axis=0))
    with pytest.raises(PrivacyError, match="no allowed script takes this value"):
        run(changing[1], start, start + "R = cumsum(X)")


def test_an_allowed_script_takes_no_rows_unless_they_are_shared(changing):
    with pytest.raises(PrivacyError, match="needs its rows"):
        run(changing[0], opening(changing[0], X=DATA["X"]) + "R = X[1:9, ]")


CONTROL = """
f = function(Matrix[Double] A, int n) return (double s) { s = sum(A); if (n > 0) s += f(A * 2, n - 1) }; R = f(X, 3)
g = function(Matrix[Double] A, Double by) return (Matrix[Double] B) { B = A * by }; R = sum(eval("g", list(X, 2)))
L = list(a=X, b=y); M = append(list(), L["b"]); R = sum(as.matrix(L["a"])) + max(as.matrix(M[1]))
L = list(); for (i in 1:100) L = append(L, y * i); R = sum(as.matrix(L[as.integer(sum(u > 0))]))
R = matrix(0, 1, 6); parfor (j in 1:6) R[1, j] = sum(X[, j] * y)
Z = X; parfor (j in 1:6) Z[, j] = X[, j] * j; R = colSums(Z)
Z = u; if (sum(y) != 0) Z = y; R = t(X) %*% Z
R = sum(X[61:100, ] * 2) + sum(rbind(X[1:20, ] + 1, X[61:100, ]))
[E, M] = transformencode(F, "{dummycode: [a], bin: [{name: b, method: equi-height, numbins: 3}]}"); R = colSums(E)
[E, M] = transformencode(F, "{recode: [a], impute: [{name: b, method: global_mean}]}"); R = M
s = "{recode: [a], omit: [b]}"; [E, M] = transformencode(F, s); R = colSums(transformapply(target=F, spec=s, meta=M))
"""


@pytest.mark.parametrize("script", CONTROL.strip().splitlines())
def test_calls_lists_loops_and_frames(changing, script):
    numbers = np.where(np.arange(100) % 9 | ("bin" in script), DATA["y"].ravel(), np.nan)
    held = {"X": DATA["X"], "y": DATA["y"], "F": pd.DataFrame({"a": [*"pqrs"] * 25, "b": numbers})}
    assert_same(run(changing[0], opening(changing[0], **held) + script, inputs=U), dmlrun.run(script, held | U, ["R"]))


@pytest.mark.parametrize("first", range(8))
def test_what_runs_as_queries_runs_when_allowed_and_takes_what_its_preview_says(changing, monkeypatch, first):
    """Each script has an eighth of the statements, one on a line."""
    lines, logged = test_operations.STATEMENTS[first::8], []
    script = "\n".join(f"{line}; S{at} = sum(atan(as.matrix(R)) > 0)" for at, line in enumerate(lines))
    outputs, local = [f"S{at}" for at in range(len(lines))], test_operations.LOCAL
    want = dmlrun.run(script, test_operations.DATA | local, outputs)
    monkeypatch.setattr(exchange, "log", logged.append)
    whole = test_operations.federating(changing[0], script)
    assert run(changing[0], whole, None, local, outputs) == want
    previewed = {str(step.place.line) for step in changing[0][0].allow(whole).widest.steps if step.leaves}
    assert set() < {re.search(r"allowed\.dml:(\d+)", each)[1] for each in logged if " took " in each} <= previewed
    whole = test_operations.federating(changing[1], script, ("columns", "ragged")[first % 2])
    assert run(changing[1], whole, None, local, outputs, optimise=first < 4) == want
