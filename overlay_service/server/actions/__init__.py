"""`POST /api/actions/<name>`. An action's fields are its JSON body, and its docstring is its description in the API."""
