"""From the files that were handed in to submissions.

uploads (folders, zips) → finding (the typed answers) → identity, sheet_signs, sorting (whose, and to what) → novelty.
services/receiving.py runs these steps and records the outcome.
"""
