"""The handout as a static website: JupyterLite, with Python and the libraries in the browser."""
