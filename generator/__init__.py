"""The mathematics and the exercises. Knows nothing of students' text."""
