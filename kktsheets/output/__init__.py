"""What goes into out/: documents, marks and the report."""
