import shutil

import pytest
from hypothesis import settings

from tests.support.app import Course, run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=120, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The course that `init` makes, with a fixed secret, three students and week01 built. Do not change it."""
    course = Course(tmp_path_factory.mktemp("built") / "course")
    run("init", course.root)
    (course.root / "course.yaml").write_text("title: Machine Learning\nsecret: tests\n")
    rows = (f"100{n},Sample Student {n},student{n}@example.org,Group {group}\n" for n, group in enumerate("ABC", 1))
    course.put("roster.csv", "".join(["id,name,email,group\n", *rows]))
    run("build", course.sheet)
    return course


@pytest.fixture
def course(built, tmp_path):
    return Course(shutil.copytree(built.root, tmp_path / "course"))
