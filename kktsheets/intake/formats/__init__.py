"""The formats in which answers are saved. Each reader knows what is harmless; for all else it leaves a mark."""
