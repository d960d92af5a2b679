"""The commands with their options, in the groups of --help. Each imports its work only when it runs."""
