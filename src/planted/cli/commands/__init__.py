"""One module a command, each with a click command called `command`. Heavy imports go inside the function."""
