"""The command line: a module for each command, which only calls the library."""
