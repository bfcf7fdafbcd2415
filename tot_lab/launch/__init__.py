"""Opening the course in JupyterLab, and checking that this machine is set up for it."""
