"""LTI 1.3: an LMS signs its users in, and takes their marks."""
