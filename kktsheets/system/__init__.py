"""What any program needs: files, tables, processes."""
