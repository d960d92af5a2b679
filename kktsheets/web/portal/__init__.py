"""The students' portal and the tutors' desk. Every page lies below /u/<ticket>/, which says who is visiting."""
