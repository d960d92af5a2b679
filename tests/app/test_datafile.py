"""The files of points that solve and check read, and how long solving may take."""

import json
from itertools import count

import numpy as np
import pytest

import kktsheets
from generator.families.svm import solver
from generator.families.svm.problem import Polynomial, make_problem
from kktsheets.cli import console
from kktsheets.solver import deadline
from tests.support.app import CASES, Course, run

POINTS = CASES / "points"
PLANE = (["2/3", "1/3"], "-1")  # of (0, 0) against (2, 2) and (3, 0)


def solved(path, *options):
    return json.loads(run("solve", path, "--json", *options))


def plane(path, *options):
    found = solved(path, *options)
    return found["w"], found["b"]


@pytest.mark.parametrize("name", ["-r-write-table.txt", "-unnamed-index.csv", "-numbered-header.csv", ".libsvm"])
def test_the_reported_files(name):
    assert plane(POINTS / f"points{name}") == PLANE


WRITTEN = {
    "write.table, a subset": '"V1" "V2" "V3"\n"51" 0 0 -1\n"7" 2 2 1\n"12" 3 0 1\n',
    "write.table, no quotes": "x1 x2 y\n1 0 0 -1\n2 2 2 1\n3 3 0 1\n",
    "write.table, tabs": '"a"\t"b"\t"kind"\n"1"\t0\t0\tFALSE\n"2"\t2\t2\tTRUE\n"3"\t3\t0\tTRUE\n',
    "write.table, names": '"a b" "c" "kind"\n"Fiat 128" 0 0 "kind a"\n"Ford" 2 2 "kind b"\n"VW 2" 3,0 0 "kind b"\n',
    "write.table, label first": '"y" "x1" "x2"\n"1" -1 0 0\n"2" 1 2 2\n"3" 1 3 0\n',
    "write.table, no header": '"1" 0 0 -1\n"2" 2 2 1\n"3" 3 0 1\n',
    "write.csv": '"","x1","x2","y"\n"1",0,0,"a"\n"2",2,2,"b"\n"3",3,0,"b"\n',
    "write.csv2": '"";"x";"y";"z"\n"4";0,0;0;-1\n"9";2;2,0;1\n"2";3;0;1\n',
    "readr": "...1,a,b,y\n1,0,0,-1\n2,2,2,1\n3,3,0,1\n",
    "pandas, index": ",0,1,2\n0,0.0,0.0,-1.0\n1,2.0,2.0,1.0\n2,3.0,0.0,1.0\n",
    "pandas, named label": "0,1,label\n0,0,0\n2,2,1\n3,0,1\n",
    "pandas, other label": ",0,1,kind\n7,0,0,a\n3,2,2,b\n5,3,0,b\n",
    "pandas, label first": "y,0,1\nFalse,0,0\nTrue,2,2\nTrue,3,0\n",
    "pandas, saved thrice": ",Unnamed: 0.1,Unnamed: 0,a,b,y\n0,0,0,0,0,-1\n1,1,1,2,2,1\n2,2,2,3,0,1\n",
    "pandas, spaces": " 0 1 2\n0 0 0 -1\n1 2 2 1\n2 3 0 1\n",
    "pandas, printed": "   x1  x2  y\n0   0   0 -1\n1   2   2  1\n2   3   0  1\n",
    "savetxt, header": "# made by hand\n# label x1 x2\n1 0 0\n2 2 2\n2 3 0\n# the end\n",
    "savetxt, commas": "# id,x1,x2,y\n1,0,0,-1\n2,2,2,1\n3,3,0,1\n",
    "savetxt, prose": "# two class data\n0 0 -1\n2 2 1\n3 0 1\n",
    "libsvm, comments": "# toy\n-1 # origin\n+1 1:2 2:2.0 # a, b\r\n+1\t1:3e0\n",
    "libsvm, from 0": "0 qid:1\n1 qid:1 0:2 1:2\n1 qid:2 0:3\n",
    "label first": "-1,0,0\n1,2,2\n1,3,0\n",
    "name first": "cat 0 0\ndog 2 2\ndog 3 0\n",
    "accents in two forms": "0,0,a\n2,2,b\u00e4\n3,0,ba\u0308\n",
    "notes without a heading": "x1,x2,y\n0,0,-1,ok\n2,2,1,ok\n3,0,1,ok\n",
    "many counted rows": "1,0,0,-1\n2,2,2,1\n" + "".join(f"{n},{n},0,1\n" for n in range(3, 12)),
}


@pytest.mark.parametrize("writer", WRITTEN)
def test_what_programs_write(tmp_path, writer):
    assert plane(Course(tmp_path).put("a.txt", WRITTEN[writer])) == PLANE


def test_numpy_s_digits_stand_for_the_shortest_decimal(tmp_path):
    np.savetxt(tmp_path / "a.txt", [[0, 0, 0], [0.2, 0.2, 1], [0.3, 0, 1]], header="x1,x2,y")
    found = solved(tmp_path / "a.txt")
    assert (found["w"], found["labels"]) == (["20/3", "10/3"], "0 is class -1, 1 is class +1")


@pytest.mark.parametrize(
    ("text", "w"),
    [
        ("1,-1\n2,-1\n3,1\n4,1", ["2"]),
        ("0,0,-1\n1,1,1", ["1", "1"]),
        ("x,y,label\n1,0,-1\n2,0,1\n3,0,1", ["2", "0"]),
        ("0,1,A\n2,1,B\n3,1,B", ["1", "0"]),
        ("0,1,Y\n2,1,N\n3,1,N\n-1,1,Y", ["-1", "0"]),
        ("name,x,kind\np,0,a\nq,2,b", ["1"]),
    ],
)
def test_coordinates_may_count(tmp_path, text, w):
    assert solved(Course(tmp_path).put("a.csv", text))["w"] == w


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("1,0,0,-1\n2,2,2,1\n3,3,0,1", "--columns 2,3"),
        ("X,a,b,y\n1,0,0,-1\n2,2,2,1\n3,3,0,1", "--columns a,b"),
        ("a b kind\n51 0 0 -1\n7 2 2 1\n12 3 0 1", "--columns 2,3"),
        (",b,y\n0,0,-1\n2,2,1\n3,0,1\n-1,0,-1", "--columns 1,b"),
        ("0,1,2\n0,0,1\n2,2,2\n3,0,2", "--header"),
        ("a,kind,b\n0,-1,0\n2,1,2\n3,1,0\n9,1,9", "--label"),
    ],
)
def test_doubt_names_the_option_that_settles_it(tmp_path, text, option):
    data = Course(tmp_path).put("a.csv", text)
    assert option in run("solve", data, status=2)
    assert plane(data, *option.replace("--label", "--label kind").split()) == PLANE


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('"x1" "x2" "y"\n"1" NA NA -1\n"2" 2 2 1\n"3" 3 0 -1', "", "row 2, column \"x1\": 'NA' is not"),
        ("x1,x2,y\n,,1\n2,2,1\n3,0,-1", "", 'row 2, column "x1": the cell is empty'),
        ("x1,x2,y\n0,0,NA\n2,2,a\n3,0,a", "", "row 2 has no label"),
        ("x1,x2,y\n0,0,-1\n2,1,1,1\n3,0,1", "", "row 3 has more cells"),
        (",0,a\n2.5,2,b\n3,0,b\n-1,1,a", "", "row 1, column 1: the cell is empty"),
        ("a;b;y\n0,5;0;-1\n1.400;2;1", "", "'1.400' may be a decimal or thousands"),
        ("id,a,y\n1,0,-1\n2,2,1\n3,3,1\nTotal,5,1", "", "row 5 holds a total"),
        ("a,y\n0,1\n2,-1\n5,1", "--json", 'Coordinates: column "a"; label: column "y"'),
        ("1 1:2 1:3\n-1 1:0", "", "index 1 twice"),
        ("1 1:2 3\n-1 1:0", "", "not index:value"),
        ("1 1:2 999999:3\n-1 1:0", "", "the limit is 1000"),
        ("a,b,y\n0,0,-1\n2,2,1", "--label z", 'the columns are "a", "b", "y"'),
        ("a,b,y\n0,0,-1\n2,2,1", "--label y --columns 1-3", "both the label and a coordinate"),
        ("a,b,y\n0,0,-1\n2,2,1", "--columns a,1", "twice"),
    ],
)
def test_faults_are_named(tmp_path, text, options, message):
    assert message in run("solve", Course(tmp_path).put("a.csv", text), *options.split(), status=2)


def test_the_columns_are_named_and_can_be_chosen():
    data = POINTS / "points-label-first.train"
    printed = run("solve", data)
    assert "Coordinates: columns 1, 2, 3; label: column 4" in printed
    assert "add --label 1" in printed
    assert plane(data, "--label", "1") == (["2", "0", "0"], "-1")
    assert plane(data, "--label", "1", "--columns", "3,2") == (["0", "2"], "-1")


def test_check_names_the_columns_too():
    check = ("check", POINTS / "points-r-write-table.txt", "--b", "-1", "--alpha", "(5/18, 1/6, 1/9, 0, 0)")
    assert 'Coordinates: columns "x1", "x2"; label: column "y"; passed over: column 1' in run(*check)
    assert json.loads(run(*check, "--json", "--label", "Y", "--columns", "x2,x1")) == {
        "violated": [],
        "labels": None,
        "columns": {
            "coordinates": [{"number": 3, "heading": "x2"}, {"number": 2, "heading": "x1"}],
            "label": {"number": 4, "heading": "y"},
            "passed_over": [{"number": 1, "heading": None}],
            "other_label": None,
        },
    }


def test_long_solving_says_so_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(console, "monotonic", count(step=2).__next__)
    with console.steps("Solving") as on_step:
        for _ in range(7):
            on_step()
    assert capsys.readouterr() == ("", "Solving: step 3, 6 s\nSolving: step 6, 12 s\n")
    monkeypatch.setattr(console, "monotonic", count(step=6).__next__)
    assert "Solving: step 1, 6 s" in run("solve", POINTS / "points.libsvm")


def test_solving_ends_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", count(step=61).__next__)
    assert "limit of 60 seconds" in run("solve", POINTS / "points.libsvm", status=2)
    with pytest.raises(kktsheets.InputError, match="limit of 60 seconds"):
        kktsheets.solve([0, 1], [-1, 1])


def test_a_solution_that_would_be_too_long_is_refused():
    points = np.random.default_rng(0).normal(size=(64, 10)) * 1e35
    with pytest.raises(kktsheets.InputError, match="the limit is 20000"):
        kktsheets.solve(points, [1, -1] * 32, C=1, kernel=Polynomial(6))


def test_large_coordinates_do_not_spoil_the_first_guess():
    random, steps = np.random.default_rng(0), count()
    points = random.normal(0, 1000, size=(200, 2)).round()
    labels = np.where(points.sum(axis=1) > random.normal(0, 2000, size=200), 1, -1)
    solver.solve(make_problem(points, labels, 1, Polynomial(4)), steps.__next__)
    assert next(steps) < 60
