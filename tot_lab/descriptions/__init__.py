"""One description for each algorithm. It holds all that the views and the tutor know about it."""
