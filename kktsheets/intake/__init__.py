"""From the files that were handed in to submissions.

uploads (folders, zips) → documents or class_table (the typed answers) → identity (whose) → history (which counts).
services/receiving.py runs these steps and records the outcome.
"""
