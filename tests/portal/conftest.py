import shutil

import pytest

from tests.support.app import Course
from tests.support.portal import SHEET, TUTORS, Portal


@pytest.fixture(scope="session")
def set_up(built, tmp_path_factory):
    course = Course(shutil.copytree(built.root, tmp_path_factory.mktemp("portal") / "course"))
    course.edit("course.yaml", "secret: tests\n", f"secret: tests\n{TUTORS}")
    return course.with_sheet(SHEET)


@pytest.fixture
def hw(set_up, tmp_path):
    return Course(shutil.copytree(set_up.root, tmp_path / "course"), "hw")


@pytest.fixture
def portal(hw):
    return Portal(hw)
