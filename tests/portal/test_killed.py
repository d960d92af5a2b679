"""A receipt holds, whatever becomes of the server."""

from benchmarks.portal import Rush
from kktsheets.course.folder import Sheet
from kktsheets.services.deciding import override
from kktsheets.store.opening import open_issued
from tests.support.portal import served


def test_each_hand_in_with_a_receipt_outlives_the_server(course):
    course.put("roster.csv", "id,name\n" + "".join(f"{n},Sample Student {n}\n" for n in range(1001, 1013)))
    sheet = course.with_sheet("title: Quick\nexercises: [{kind: compute-b, difficulty: easy}]")
    rush = Rush(sheet.sheet, seconds=0, pause=0, kill_after=3).run()
    assert len(rush.receipts) >= 3
    assert rush.lost() == []
    sheet.grade()
    assert all(sheet.statuses(student) == {} for student in rush.receipts)


def test_a_portal_that_is_stopped_leaves_no_stale_marks(hw):
    hw.grade({"a.txt": hw.key("1001", answer="")})
    with served("portal", hw.root):
        override(open_issued(Sheet.open(hw.sheet)), "1001", "2.b", "0", "Copied")
    assert hw.results["1001"]["parts"]["2.b"]["marks"] == 0
