"""All that differs when the course runs in a browser, under JupyterLite and Pyodide.

`scripts/` is the JavaScript: the page, the files in the browser's storage, and starting Python.
"""
