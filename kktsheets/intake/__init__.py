"""From the files that were handed in to submissions in the records.

uploads (folders, zips) → documents or class_table (the typed answers) → identity (whose) → history (which counts).
receive.py runs these steps and records the outcome.
"""
