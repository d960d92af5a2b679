"""Each family is one body of mathematics with its kinds of exercise. Only the registry knows which there are."""
