"""A receipt holds, whatever becomes of the server."""

from benchmarks.portal import Rush


def test_each_hand_in_with_a_receipt_outlives_the_server(course):
    course.put("roster.csv", "id,name\n" + "".join(f"{n},Sample Student {n}\n" for n in range(1001, 1013)))
    sheet = course.with_sheet("title: Quick\nexercises: [{kind: compute-b, difficulty: easy}]")
    rush = Rush(sheet.sheet, seconds=0, pause=0, kill_after=3).run()
    assert len(rush.receipts) >= 3
    assert rush.lost() == []
    sheet.grade()
    assert all(sheet.statuses(student) == {} for student in rush.receipts)
