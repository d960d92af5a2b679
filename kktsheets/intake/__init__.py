"""From the files that were handed in to submissions in the records.

uploads (folders, zips) → documents or class_table (the typed answers) → identity (whose) → receive (record)
"""
