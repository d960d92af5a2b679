"""The records: what was issued, handed in, decided and marked."""
