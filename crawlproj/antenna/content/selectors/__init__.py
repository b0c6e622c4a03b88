"""SELECT and DROP: CSS, XPath and JSONPath, each evaluated in bounded time."""
