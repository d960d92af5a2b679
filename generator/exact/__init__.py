"""Exact numbers, polynomials and linear algebra."""
