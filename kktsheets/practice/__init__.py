"""The practice page. It is given no secret, roster or record, and stores nothing."""
