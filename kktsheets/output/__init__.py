"""What goes into out/: documents, their forms, and the report."""
