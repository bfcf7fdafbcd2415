"""A file or folder for each task: its rules, prompts, readers, exact check and stand-in."""
