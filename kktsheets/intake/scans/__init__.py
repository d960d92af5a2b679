"""Paper that has been scanned or photographed. Only its codes are read; a tutor reads the writing."""
